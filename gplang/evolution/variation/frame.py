"""The frame, which all programs of a run share, and the regions in it where code evolves.

A region is what a hole holds, or else a whole tree. Each has its own scope.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gplang.evolution.settings import SearchSettings
from gplang.jit.arrays import Ints
from gplang.language.tree import Kind, Node, Program, Symbol
from gplang.machine.bound_world import BoundWorld
from gplang.machine.codec import Codec
from gplang.machine.genome import Genomes, after, depth_of, size_of, symbol_of
from gplang.support.errors import SourceError


class Region(NamedTuple):
    """A subtree that evolves, and its place in one program."""

    code: Node
    tree: int
    start: int
    depth: int
    locals: tuple[Symbol, ...]
    """Those bound around it, innermost last."""

    @property
    def size(self) -> int:
        return sum(1 for _ in self.code.walk())

    @property
    def height(self) -> int:
        return max(depth for _, depth in self.code.walk())


class Layout(NamedTuple):
    """Where the regions lie in every genome of a run, as compiled code reads it."""

    gaps: Ints
    """By region, the nodes of the frame between it and the one before."""
    depths: Ints
    """By region, that of its root."""
    has_holes: bool
    """If not, only the first region has a gap."""


def regions_of(program: Program, added: Collection[Symbol] = ()) -> list[Region]:
    """Of the definitions that the settings `added`, functions evolve and variables do not."""
    has_holes, regions, start = program.has(Kind.HOLE), [], 0
    owners = [*(definition.symbol for definition in program.definitions), None]
    for tree, (root, owner) in enumerate(zip(program.trees, owners, strict=True)):
        if owner.kind is Kind.CALL if owner and owner in added else not has_holes:
            regions.append(Region(root, tree, start, 0, ()))
        for (node, depth), (_, locals_) in zip(root.walk(), root.walk_scopes(), strict=True):
            start += 1
            if node.symbol.kind is Kind.HOLE:
                if regions and start <= regions[-1].start + regions[-1].size:
                    raise SourceError(node.span, "this hole is in another; take one of them away")
                regions.append(Region(node.children[0], tree, start, depth + 1, locals_))
    return regions


class FramedCodec(Codec):
    """The codec of a run, whose programs all have the frame of this one."""

    def __init__(
        self,
        bound: BoundWorld,
        program: Program,
        added: Sequence[Symbol],
        symbols: Iterable[Symbol],
    ) -> None:
        super().__init__(bound, program.definitions, symbols)
        self.added, self.regions = added, regions_of(program, added)
        starts, depths = np.array([(each.start, each.depth) for each in self.regions]).T.copy()
        ends = starts + [each.size for each in self.regions]
        self.layout = Layout(starts - np.append(0, ends[:-1]), depths, program.has(Kind.HOLE))
        walked = list(program.walk())
        stretches = zip([0, *ends], [*starts, len(walked)], strict=True)
        self._frame = [each for start, end in stretches for each in walked[start:end]]

    def widened(self, settings: SearchSettings) -> SearchSettings:
        """With limits for whole programs, as those that are given do not count the frame."""
        depths = [int(self.layout.depths.max()) + settings.max_depth, *(d for _, d in self._frame)]
        limits = {"max_size": settings.max_size + len(self._frame), "max_depth": max(depths)}
        return settings.model_copy(update=limits)

    def has_frame(self, genomes: Genomes) -> bool:
        """Whether each of some genomes, which lie side by side, is the frame with code in it."""
        nodes, ends, places = genomes.nodes, genomes.starts, []
        gaps = self.layout.gaps.tolist()
        for gap in gaps:
            places.append(ends[:, None] + np.arange(gap))
            ends = ends + gap + size_of(nodes.take(ends + gap, mode="clip"))
        rest = len(self._frame) - sum(gaps)
        if (ends + rest != genomes.starts + genomes.sizes).any():
            return False
        found = np.hstack([*places, ends[:, None] + np.arange(rest)])
        symbols = [self.numbers[node.symbol] for node, _ in self._frame]
        is_hole = self.symbol_table.symbols["kind"] == Kind.HOLE
        values = [node.value for node, _ in self._frame]
        return bool(
            (symbol_of(nodes[found]) == symbols).all()
            and (depth_of(nodes[found]) == [depth for _, depth in self._frame]).all()
            and (not self.has_numbers or (genomes.values[found] == values).all())
            and is_hole[symbol_of(nodes)].sum() == is_hole[symbols].sum() * len(found)
        )


def region_of(layout: Layout, nodes: Ints, node: int) -> int:
    """Which region a node is in. It must be in one."""
    region, end = 0, after(nodes, layout.gaps[0])
    while end <= node:
        region += 1
        end = after(nodes, end + layout.gaps[region])
    return region


def start_of(layout: Layout, nodes: Ints, region: int) -> int:
    start = int(layout.gaps[0])
    for later in range(1, region + 1):
        start = after(nodes, start) + layout.gaps[later]
    return start
