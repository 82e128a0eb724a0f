"""Variation operators that a user writes in Python. They act on trees, after compiled breeding."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from gplang.evolution.breeding.offspring import BUILT_IN_OPERATORS, Offspring
from gplang.evolution.settings import SearchSettings
from gplang.evolution.variation.frame import FramedCodec, regions_of
from gplang.language.tree import Kind, Program
from gplang.machine.genome import Genome, genome_at, together
from gplang.support.errors import GplangError

OperatorFunction: TypeAlias = Callable[[Program, np.random.Generator], Program]


class UserOperators:
    """The functions that `operator_functions` names, set up for one run."""

    def __init__(
        self,
        settings: SearchSettings,
        codec: FramedCodec,
        functions: Mapping[str, OperatorFunction],
    ) -> None:
        self._settings, self._codec, self._functions = settings, codec, functions
        self._failed: set[tuple[int, int]] = set()
        """The seed and index of each child whose operator raised. On another try it is a clone."""

    def applied(self, offspring: Offspring) -> Offspring:
        """With the children that drew one of these operators, which are clones so far, made."""
        names, children = list(self._settings.operator_functions), offspring.children
        genomes = [genome_at(children, child) for child in range(len(children.sizes))]
        for child in np.flatnonzero(offspring.operators >= BUILT_IN_OPERATORS).tolist():
            if (offspring.seed, child) not in self._failed:
                name = names[offspring.operators[child] - BUILT_IN_OPERATORS]
                self._failed.add((offspring.seed, child))
                rng = np.random.default_rng([offspring.seed, child])
                if made := self._child(name, genomes[child], rng):
                    genomes[child], offspring.known[child] = made, False
                self._failed.remove((offspring.seed, child))
        return offspring._replace(children=together(genomes))

    def _child(self, name: str, genome: Genome, rng: np.random.Generator) -> Genome | None:
        """None if no attempt gives a new program that keeps to the limits and the frame."""
        settings, whole = self._settings, self._codec.decode(genome)
        parent = whole.without_unused()
        for _ in range(settings.attempts):
            try:
                child = self._completed(self._functions[name](parent, rng), whole)
                if child != whole and _holes(child) == _holes(whole) and self._fits(child):
                    made = self._encoded(child)
                    if self._codec.has_frame(together([made])):
                        return made
            except GplangError as error:
                raise GplangError(f"the operator {name}: {error}") from error
        return None

    def _fits(self, child: Program) -> bool:
        regions, settings = regions_of(child, self._codec.added), self._settings
        size, depth = sum(each.size for each in regions), max(each.height for each in regions)
        return size <= settings.max_size and depth <= settings.max_depth

    def _completed(self, child: Program, parent: Program) -> Program:
        """Every genome of a run has the same definitions, used or not."""
        own = {definition.symbol: definition for definition in child.definitions}
        definitions = tuple(own.pop(each.symbol, each) for each in parent.definitions)
        if own:
            raise GplangError(f"its child declares {next(iter(own)).name}, and its parent does not")
        return replace(child, definitions=definitions, header=None)

    def _encoded(self, child: Program) -> Genome:
        for node in child.nodes:
            if node.symbol not in self._codec.numbers:
                cause = "which is not among this run's primitives; add it to primitives"
                raise GplangError(f"its child uses {node.symbol.name}, {cause}")
        return self._codec.encode(child)


def _holes(program: Program) -> list[int]:
    """The depth of each."""
    return [depth for node, depth in program.walk() if node.symbol.kind is Kind.HOLE]
