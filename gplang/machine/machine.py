"""A world made ready to score programs, on threads."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from gplang.machine import scoring
from gplang.machine.agent import Cases, Layout
from gplang.machine.codec import Rules
from gplang.machine.compiler import Kernel
from gplang.machine.genome import Genomes, Ints
from gplang.machine.instructions import Ending, new_code, roomier
from gplang.machine.scoring import CURSOR, DESCRIPTION, Desk, Job, Scores
from gplang.machine.switch import Switch
from gplang.machine.threads import Crew, private
from gplang.machine.world import World

_FUEL = 20_000_000
"""Instructions between returns to Python, which alone hears Ctrl-C."""
_PIECES_PER_THREAD = 8

_kernels: WeakKeyDictionary[World[Any], dict[tuple[str, Layout], Kernel[..., int]]]
_kernels = WeakKeyDictionary()


class Machine:
    """Scores genomes on cases."""

    def __init__(
        self,
        switch: Switch,
        crew: Crew | None = None,
        *,
        compiled: bool = True,
        skip_cycles: bool = True,
    ) -> None:
        self.switch, self.crew = switch, crew or Crew()
        self._compiled, self._skip_cycles = compiled and switch.world.compiled, skip_cycles
        self._desks: list[Desk] = []
        self.detail_columns = DESCRIPTION + switch.behaviour_size + len(switch.world.measures)

    def blank_scores(self, programs: int, cases: Cases, *, details: bool = False) -> Scores:
        shape, columns = (programs, len(cases)), self.detail_columns * details
        return Scores(np.empty(shape), np.empty(shape, bool), np.empty((*shape, columns)))

    def score(
        self, genomes: Genomes, rules: Rules, cases: Cases, *, details: bool = False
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
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """As `score`, for only the genomes in `todo`, and with an errand as in `Crew.run`."""
        threads = self.crew.threads if self._compiled else 1
        wanted = 1 if threads == 1 else -(-threads * _PIECES_PER_THREAD // max(1, len(todo)))
        starts = cases.packed.words if self._compiled else [case.agent for case in cases.all]
        stretches, claimed = min(len(cases), wanted), private(1, np.int64)
        job = Job(genomes, rules, todo, stretches, starts, scores, self._skip_cycles, claimed)
        kernel = self.kernel(cases)
        desks = self._clean_desks(threads, rules, cases)

        def shift(thread: int) -> bool:
            ending = kernel(job, desks[thread], _FUEL)
            if ending == Ending.CRAMPED:
                desks[thread] = desks[thread]._replace(code=roomier(desks[thread].code))
            return ending == Ending.FINISHED

        with np.errstate(all="ignore"):
            self.crew.run(shift, max(1, min(threads, len(todo) * stretches)), meanwhile)

    def kernel(self, cases: Cases) -> Callable[..., int]:
        """`scoring.score`, linked to this world."""
        switch = self.switch
        if not self._compiled:
            return switch.plain(scoring.score)
        layout, known = cases.packed.layout, _kernels.setdefault(switch.world, {})
        if (switch.source, layout) not in known:
            checks = switch.world.bounds_checks
            kernel = Kernel(scoring.score, switch.bindings(), layout=layout, check_world=checks)
            known[switch.source, layout] = kernel
        return known[switch.source, layout]

    def _clean_desks(self, threads: int, rules: Rules, cases: Cases) -> list[Desk]:
        """A desk for each thread. They are kept, as making them costs more than a small job."""
        packed = cases.packed if self._compiled else None
        words, scratch = (packed.words.shape[1], packed.scratch_words) if packed else (0, 0)
        if not self._desks or (
            len(self._desks[0].code.roots) < rules.trees or len(self._desks[0].scratch) < scratch
        ):
            self._desks = [
                Desk(
                    new_code(rules.trees),
                    private(1, CURSOR),
                    private(words, np.int64) if packed else [None],
                    private(scratch, np.int64),
                )
                for _ in range(threads)
            ]
        for desk in self._desks:
            desk.cursor.view(np.uint8).fill(0)
        return self._desks
