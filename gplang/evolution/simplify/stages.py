"""Making a program readable: first by exact rewrites, then by checked pruning."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gplang.evolution.evaluation.constant_optimization import tune
from gplang.evolution.simplify.pruning import Pruner
from gplang.evolution.simplify.rewriting import rewritten
from gplang.language.tree import Program
from gplang.machine.cases import Cases
from gplang.machine.codec import Codec
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import genome_at, together
from gplang.support.errors import counted


class Simplified(NamedTuple):
    """A program before and after each stage of simplifying."""

    original: Program
    rewritten: Program
    """Does exactly what the original does, on every case."""
    pruned: Program
    """Does no worse on the cases checked, and may differ on others."""
    cases_checked: int
    gave_up: bool = False
    tuned: bool = False

    def labels(self) -> list[str]:
        """What each stage did, and what it promises."""
        before, between, after = self.original.size, self.rewritten.size, self.pruned.size
        labels = []
        if between < before:
            labels.append(
                f"Rewritten from {before:,} to {counted(between, 'node')}: the same on every case."
            )
        if after < between:
            cases = counted(self.cases_checked, "case")
            promise = f"no worse on {cases}; others may differ"
            labels.append(f"Pruned from {between:,} to {counted(after, 'node')}: {promise}.")
        if self.tuned:
            labels.append("Its numbers were tuned again, on all the cases that it was chosen on.")
        if self.gave_up:
            labels.append("Pruning stopped at its limit on work; gplang simplify can go on.")
        return labels


def simplify(evaluator: Evaluator, program: Program, sets: Sequence[Cases]) -> Simplified:
    """With no sets of cases, nothing is pruned."""
    exact = pruned = rewritten(program)
    pruner = Pruner(evaluator, sets)
    while sets and not pruner.exhausted:
        smaller = rewritten(pruner.sweep(pruned))
        if smaller.size >= pruned.size:
            break
        pruned = smaller
    return Simplified(program, exact, pruned, sum(map(len, sets)), pruner.exhausted)


def with_constants_optimized(
    evaluator: Evaluator, simplified: Simplified, cases: Cases
) -> Simplified:
    """Pruning moves the best values, and in the search each had only a round or two."""
    program = simplified.pruned
    codec = Codec.of(evaluator.bound, program)
    genomes = together([codec.encode(program)])
    tune(
        evaluator,
        genomes,
        np.zeros(int(codec.has_numbers), np.int64),
        codec.symbol_table,
        cases,
        12,
    )
    tuned = replace(codec.decode(genome_at(genomes, 0)), header=program.header)
    return (
        simplified if tuned == program else simplified._replace(pruned=rewritten(tuned), tuned=True)
    )
