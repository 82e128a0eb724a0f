"""The fitness evaluator: scores genomes on cases, compiled and on threads."""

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
from gplang.jit.linking import Bindings
from gplang.jit.packing import Layout, Packed
from gplang.machine import batch, intrinsics, scoring
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases
from gplang.machine.codec import SymbolTable
from gplang.machine.genome import Genomes, take
from gplang.machine.instructions import Code, Ending, enlarged, new_code
from gplang.machine.lowering.builder import Task, Unit
from gplang.machine.lowering.extensions import open_extension
from gplang.machine.lowering.selection import select
from gplang.machine.scoring import CURSOR, DESCRIPTION, NO_SEEDS, Details, Job, Scores, ThreadState
from gplang.support.errors import MISTAKES, GplangError
from gplang.support.threads import ThreadPool, counter, private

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
"""`scoring.score` or `batch.score_batches`."""
SideTask: TypeAlias = Callable[[], object] | None
Listener: TypeAlias = Callable[[int, Code], object]
"""Is told of each `print`, with the index of the case, and the code as it stands."""

_kernels: WeakKeyDictionary[World[Any], dict[object, Kernel[..., int]]] = WeakKeyDictionary()


def _open_nothing(unit: Unit, task: Task) -> bool:
    return False


_BASIC: Bindings = {
    select: _open_nothing,
    open_extension: _open_nothing,
    intrinsics.execute: intrinsics.finish,
}


class Evaluator:
    """A fitness evaluator for one bound world, which scores genomes on cases."""

    def __init__(
        self,
        bound: BoundWorld,
        pool: ThreadPool | None = None,
        *,
        compiled: bool = True,
        skip_cycles: bool = True,
        in_batches: bool = True,
    ) -> None:
        self.bound, self.pool = bound, pool or ThreadPool(1)
        self._compiled, self._skip_cycles = compiled and bound.world.compiled, skip_cycles
        if not bound.world.compiled:
            log.info(f"The {bound.world.name} world runs uncompiled, which is far slower.")
        self._in_batches = in_batches and self._compiled and bound.world.lockstep
        self._threads = self.pool.threads if self._compiled else 1
        self._states: dict[object, list[ThreadState]] = {}
        self._lanes: list[batch.Lanes] = []
        self._last_seconds = 0.0
        self._listener: Listener | None = None

    def heard_by(self, listener: Listener) -> "Evaluator":
        """One for a symbol table that `prints`. It runs every instruction, case after case."""
        heard = Evaluator(self.bound, compiled=self._compiled, skip_cycles=False, in_batches=False)
        heard._listener = listener
        return heard

    def columns(self, details: Details) -> int:
        described = DESCRIPTION + self.bound.behaviour_size + len(self.bound.world.measures)
        return described * bool(details) + self.bound.ages * (details == "curves")

    def blank_scores(self, programs: int, cases: Cases, *, details: Details = False) -> Scores:
        shape, columns = (programs, len(cases)), self.columns(details)
        return Scores(np.empty(shape), np.empty(shape, bool), np.empty((*shape, columns)))

    def score(
        self, genomes: Genomes, symbol_table: SymbolTable, cases: Cases, *, details: Details = False
    ) -> Scores:
        """Score every genome on every case, and mark the nodes that ran."""
        scores = self.blank_scores(len(genomes.sizes), cases, details=details)
        self.fill(scores, np.arange(len(genomes.sizes)), genomes, symbol_table, cases)
        return scores

    def fill(
        self,
        scores: Scores,
        todo: Ints,
        genomes: Genomes,
        symbol_table: SymbolTable,
        cases: Cases,
        meanwhile: SideTask = None,
    ) -> None:
        """As `score`, for only the genomes in `todo`, with a side task as in `ThreadPool.run`."""
        if symbol_table.idle_turns != self.bound.idle_turns:  # bred under other options
            symbol_table = symbol_table._replace(idle_turns=self.bound.idle_turns)

        def job_on(starts: Any) -> Job:
            pieces = self._threads * _PIECES_PER_THREAD if self._threads > 1 else 1
            stretches = min(len(starts), -(-pieces // max(1, len(todo))))
            per_claim = max(1, min(_CASES_AT_ONCE // len(starts), len(todo) // pieces))
            return Job(
                genomes,
                symbol_table,
                todo,
                stretches,
                per_claim,
                starts,
                cases.seeds if symbol_table.has_random else NO_SEEDS,
                scores,
                self._skip_cycles,
                counter(),
            )

        if packed := self._in_batches and cases.in_batches:
            left_over = np.zeros(len(genomes.sizes), bool)
            self._lanes = self._lanes or [batch.new_lanes() for _ in range(self._threads)]
            lanes = [[each._replace(left_over=left_over)] for each in self._lanes]
            states = self._reset_states(batch.batch_code, symbol_table, packed)
            kernel = self.kernel(batch.score_batches, packed, symbol_table)
            self._share_out(kernel, job_on(packed.words), cases, states, meanwhile, lanes)
            todo, meanwhile = np.flatnonzero(left_over), None
            if not len(todo):
                return
        if symbol_table.is_extended:
            symbol_table = symbol_table._replace(optimized=True)
        if self._compiled:
            kernel = self.kernel(scoring.score, cases.packed, symbol_table)
            job = job_on(cases.packed.words)
        else:
            kernel, job = self.bound.plain(scoring.score), job_on([c.agent for c in cases.all])
        states = self._reset_states(
            new_code, symbol_table, cases.packed if self._compiled else None
        )
        self._share_out(kernel, job, cases, states, meanwhile, [()] * self._threads)

    def kernel(self, scorer: Scorer, packed: Packed, symbol_table: SymbolTable) -> Scorer:
        """The scorer, linked to this world and compiled.

        A basic kernel has no extensions, which saves a twentieth of its time and a quarter of its
        compile. An extended one gives the same results, so once there is one it serves all.
        """
        key = scorer, self.bound.source, packed.layout
        known = _kernels.setdefault(self.bound.world, {})
        extended = symbol_table.is_extended or (key, True) in known
        if (key, extended) not in known:
            known[key, extended] = self._new_kernel(scorer, packed.layout, extended)
        return known[key, extended]

    def _new_kernel(self, scorer: Scorer, layout: Layout, extended: bool) -> Kernel[..., int]:
        """Only a vector's length is compiled in, so that another table finds its code cached."""
        bound = self.bound
        layout = tuple(s if s.length in bound.lengths else s._replace(length=0) for s in layout)
        bindings = {**bound.bindings(extended=extended), **({} if extended else _BASIC)}
        return Kernel(scorer, bindings, layout=layout, check_world=bound.world.bounds_checks)

    def _share_out(
        self,
        kernel: Scorer,
        job: Job,
        cases: Cases,
        states: list[ThreadState],
        meanwhile: SideTask,
        extras: Sequence[Sequence[object]],
    ) -> None:
        def time_slice(thread: int, fuel: int = _FUEL) -> bool:
            try:
                ending = kernel(job, states[thread], fuel, *extras[thread])
            except Exception as error:  # a world may raise anything
                if self._compiled and not isinstance(error, MISTAKES):
                    self._locate(error, job, int(states[thread].cursor[0].program), cases)
                raise
            if ending == Ending.NEEDS_ROOM:
                states[thread] = states[thread]._replace(code=enlarged(states[thread].code))
            elif ending == Ending.PRINTED and self._listener:
                self._listener(int(states[thread].cursor[0].case), states[thread].code)
            return ending == Ending.FINISHED

        if isinstance(kernel, Kernel):
            kernel.load(job, states[0], _FUEL, *extras[0])
        pieces, started = len(job.todo) * job.stretches, perf_counter()
        threads = min(len(states), pieces)
        with np.errstate(all="ignore"):
            if threads > 1 and self._last_seconds < _BRIEF:
                time_slice(0, _FUEL_ALONE)
                threads = min(threads, pieces // (2 * int(states[0].cursor[0].piece) - 1))
            self.pool.run(time_slice, max(1, threads), meanwhile)
        self._last_seconds = perf_counter() - started

    def _locate(self, error: Exception, job: Job, program: int, cases: Cases) -> NoReturn:
        """Compiled code cannot say where it failed, but the same program uncompiled can."""
        with blaming():
            genomes = take(job.genomes, np.array([program]))
            Evaluator(self.bound, compiled=False).score(genomes, job.symbol_table, cases)
        cause = f"{type(error).__name__}: {error}"
        raise GplangError(f"the {self.bound.world.name} world failed: {cause}") from None

    def _reset_states(
        self, code: Callable[[int], Code], symbol_table: SymbolTable, packed: Packed | None
    ) -> list[ThreadState]:
        """A state for each thread. They are kept, as making them costs more than a small job."""
        words, scratch = (packed.words.shape[1], packed.scratch_words) if packed else (0, 0)
        states = self._states.get(code)
        if (
            not states
            or len(states[0].code.roots) < symbol_table.trees
            or len(states[0].scratch) < scratch
        ):
            states = self._states[code] = [
                ThreadState(
                    code(symbol_table.trees),
                    private(1, CURSOR),
                    private(words, np.int64) if packed else [None],
                    private(scratch, np.int64),
                )
                for _ in range(self._threads)
            ]
        for state in states:
            state.cursor.view(np.uint8).fill(0)
        return states
