"""A world made ready to score programs, on threads."""

import logging
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, NoReturn, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from gplang.contract.faults import blaming
from gplang.contract.world import World
from gplang.jit.arrays import Ints
from gplang.jit.kernel import Kernel
from gplang.jit.packing import Layout, Packed
from gplang.machine import batch, scoring
from gplang.machine.bound_world import Switch
from gplang.machine.cases import Cases
from gplang.machine.codec import Rules
from gplang.machine.genome import Genomes, take
from gplang.machine.instructions import Code, Ending, new_code, roomier
from gplang.machine.scoring import CURSOR, DESCRIPTION, Desk, Details, Job, Scores
from gplang.support.errors import MISTAKES, GplangError
from gplang.support.threads import Crew, counter, private

log = logging.getLogger(__name__)

_FUEL = 20_000_000
"""Instructions between returns to Python, which alone hears Ctrl-C."""
_BRIEF, _FUEL_ALONE = 0.001, 50_000
"""After a job of under so many seconds, the next starts on one thread with this much fuel. How far
that gets tells how many more are worth waking."""
_PIECES_PER_THREAD = 8
_CASES_AT_ONCE = 16
"""Threads that claimed fewer would wait on each other, and write the same lines of the cache."""

Scorer: TypeAlias = Callable[..., int]
"""`scoring.score` or `blocks.score_blocks`."""
Chore: TypeAlias = Callable[[], object] | None

_kernels: WeakKeyDictionary[World[Any], dict[object, Kernel[..., int]]] = WeakKeyDictionary()


class Machine:
    """Scores genomes on cases."""

    def __init__(
        self,
        switch: Switch,
        crew: Crew | None = None,
        *,
        compiled: bool = True,
        skip_cycles: bool = True,
        in_blocks: bool = True,
    ) -> None:
        self.switch, self.crew = switch, crew or Crew(1)
        self._compiled, self._skip_cycles = compiled and switch.world.compiled, skip_cycles
        if not switch.world.compiled:
            log.info(f"The {switch.world.name} world runs uncompiled, which is far slower.")
        self._in_blocks = in_blocks and self._compiled and switch.world.lockstep
        self._threads = self.crew.threads if self._compiled else 1
        self._desks: dict[object, list[Desk]] = {}
        self._lanes: list[batch.Lanes] = []
        self._last_seconds = 0.0

    def columns(self, details: Details) -> int:
        described = DESCRIPTION + self.switch.behaviour_size + len(self.switch.world.measures)
        return described * bool(details) + self.switch.ages * (details == "curves")

    def blank_scores(self, programs: int, cases: Cases, *, details: Details = False) -> Scores:
        shape, columns = (programs, len(cases)), self.columns(details)
        return Scores(np.empty(shape), np.empty(shape, bool), np.empty((*shape, columns)))

    def score(
        self, genomes: Genomes, rules: Rules, cases: Cases, *, details: Details = False
    ) -> Scores:
        """Score every genome on every case, and mark the nodes that ran."""
        scores = self.blank_scores(len(genomes.sizes), cases, details=details)
        self.fill(scores, np.arange(len(genomes.sizes)), genomes, rules, cases)
        return scores

    def fill(
        self,
        scores: Scores,
        todo: Ints,
        genomes: Genomes,
        rules: Rules,
        cases: Cases,
        meanwhile: Chore = None,
    ) -> None:
        """As `score`, for only the genomes in `todo`, and with a chore as in `Crew.run`."""

        def job_on(starts: Any) -> Job:
            pieces = self._threads * _PIECES_PER_THREAD if self._threads > 1 else 1
            stretches = min(len(starts), -(-pieces // max(1, len(todo))))
            batch = max(1, min(_CASES_AT_ONCE // len(starts), len(todo) // pieces))
            return Job(
                genomes, rules, todo, stretches, batch, starts, scores, self._skip_cycles, counter()
            )

        if packed := self._in_blocks and cases.in_blocks:
            left_over = np.zeros(len(genomes.sizes), bool)
            self._lanes = self._lanes or [batch.new_lanes() for _ in range(self._threads)]
            lanes = [[each._replace(left_over=left_over)] for each in self._lanes]
            desks = self._clean_desks(batch.block_code, rules, packed)
            kernel = self.kernel(batch.score_blocks, packed)
            self._share_out(kernel, job_on(packed.words), cases, desks, meanwhile, lanes)
            todo, meanwhile = np.flatnonzero(left_over), None
            if not len(todo):
                return
        if self._compiled:
            kernel, job = self.kernel(scoring.score, cases.packed), job_on(cases.packed.words)
        else:
            kernel, job = self.switch.plain(scoring.score), job_on([c.agent for c in cases.all])
        desks = self._clean_desks(new_code, rules, cases.packed if self._compiled else None)
        self._share_out(kernel, job, cases, desks, meanwhile, [()] * self._threads)

    def kernel(self, scorer: Scorer, packed: Packed) -> Scorer:
        """The scorer, linked to this world and compiled."""
        key = scorer, self.switch.source, packed.layout
        known = _kernels.setdefault(self.switch.world, {})
        if key not in known:
            known[key] = self._new_kernel(scorer, packed.layout)
        return known[key]

    def _new_kernel(self, scorer: Scorer, layout: Layout) -> Kernel[..., int]:
        """Only a vector's length is compiled in, so that another table finds its code cached."""
        switch = self.switch
        layout = tuple(s if s.length in switch.lengths else s._replace(length=0) for s in layout)
        checks = switch.world.bounds_checks
        return Kernel(scorer, switch.bindings(), layout=layout, check_world=checks)

    def _share_out(
        self,
        kernel: Scorer,
        job: Job,
        cases: Cases,
        desks: list[Desk],
        meanwhile: Chore,
        extras: Sequence[Sequence[object]],
    ) -> None:
        def shift(thread: int, fuel: int = _FUEL) -> bool:
            try:
                ending = kernel(job, desks[thread], fuel, *extras[thread])
            except Exception as error:  # a world may raise anything
                if self._compiled and not isinstance(error, MISTAKES):
                    self._locate(error, job, int(desks[thread].cursor[0].program), cases)
                raise
            if ending == Ending.CRAMPED:
                desks[thread] = desks[thread]._replace(code=roomier(desks[thread].code))
            return ending == Ending.FINISHED

        if isinstance(kernel, Kernel):
            kernel.load(job, desks[0], _FUEL, *extras[0])
        pieces, started = len(job.todo) * job.stretches, perf_counter()
        threads = min(len(desks), pieces)
        with np.errstate(all="ignore"):
            if threads > 1 and self._last_seconds < _BRIEF:
                shift(0, _FUEL_ALONE)
                threads = min(threads, pieces // (2 * int(desks[0].cursor[0].piece) - 1))
            self.crew.run(shift, max(1, threads), meanwhile)
        self._last_seconds = perf_counter() - started

    def _locate(self, error: Exception, job: Job, program: int, cases: Cases) -> NoReturn:
        """Compiled code cannot say where it failed, but the same program uncompiled can."""
        with blaming():
            genomes = take(job.genomes, np.array([program]))
            Machine(self.switch, compiled=False).score(genomes, job.rules, cases)
        cause = f"{type(error).__name__}: {error}"
        raise GplangError(f"the {self.switch.world.name} world failed: {cause}") from None

    def _clean_desks(
        self, code: Callable[[int], Code], rules: Rules, packed: Packed | None
    ) -> list[Desk]:
        """A desk for each thread. They are kept, as making them costs more than a small job."""
        words, scratch = (packed.words.shape[1], packed.scratch_words) if packed else (0, 0)
        desks = self._desks.get(code)
        if not desks or len(desks[0].code.roots) < rules.trees or len(desks[0].scratch) < scratch:
            desks = self._desks[code] = [
                Desk(
                    code(rules.trees),
                    private(1, CURSOR),
                    private(words, np.int64) if packed else [None],
                    private(scratch, np.int64),
                )
                for _ in range(self._threads)
            ]
        for desk in desks:
            desk.cursor.view(np.uint8).fill(0)
        return desks
