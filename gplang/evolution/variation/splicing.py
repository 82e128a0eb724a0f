"""Every operator proposes an edit. Only this module judges one and makes the child."""

from typing import NamedTuple

from gplang.machine.genome import (
    DEPTH_UNIT,
    RAN,
    Genome,
    after,
    depth_of,
    has_run,
    part_of,
    size_of,
)


class Edit(NamedTuple):
    """Put a patch in the place of the nodes from `start` to `end`."""

    point: int
    """The first node replaced, or the block that the patch goes into. Negative for no edit."""
    start: int
    end: int
    subtree: Genome
    deeper: int
    """What to add to the patch's depths."""


def replacing(parent: Genome, point: int, subtree: Genome, deeper: int) -> Edit:
    return Edit(point, point, after(parent.nodes, point), subtree, deeper)


def no_edit(parent: Genome) -> Edit:
    return Edit(-1, 0, 0, part_of(parent, 0, 0), 0)


def size_after(parent: Genome, edit: Edit) -> int:
    return len(parent.nodes) - (edit.end - edit.start) + len(edit.subtree.nodes)


def is_within(parent: Genome, edit: Edit, max_size: int, max_depth: int) -> bool:
    deepest = 0
    for i in range(len(edit.subtree.nodes)):
        deepest = max(deepest, depth_of(edit.subtree.nodes[i]) + edit.deeper)
    return deepest <= max_depth and size_after(parent, edit) <= max_size


def changes_nothing(parent: Genome, edit: Edit) -> bool:
    """Whether the patch is the same as what it replaces."""
    subtree = edit.subtree
    if len(subtree.nodes) != edit.end - edit.start:
        return False
    for i in range(len(subtree.nodes)):
        if (subtree.nodes[i] ^ parent.nodes[edit.start + i]) & (DEPTH_UNIT - 1):
            return False
    for i in range(len(subtree.values)):
        if subtree.values[i] != parent.values[edit.start + i]:
            return False
    return True


def is_unseen(parent: Genome, edit: Edit) -> bool:
    """Whether the edit lies in code that never ran, so the child does just as its parent did."""
    return edit.point < 0 or not has_run(parent.nodes[edit.point])


def splice(child: Genome, parent: Genome, edit: Edit, keep_marks: bool) -> None:
    """Write the child. It keeps its parent's marks of what ran only if it is told to."""
    point, start, end, subtree, deeper = edit
    mask, growth = -1 if keep_marks else ~RAN, len(subtree.nodes) - (end - start)
    head, middle, tail = child.nodes[:start], child.nodes[start:], child.nodes[end + growth :]
    rest = parent.nodes[end:]
    for i in range(len(head)):
        is_ancestor = (i <= point) & (i + size_of(parent.nodes[i]) > point)
        head[i] = (parent.nodes[i] & mask) + (growth if is_ancestor else 0)
    for i in range(len(subtree.nodes)):
        middle[i] = (subtree.nodes[i] & ~RAN) + deeper * DEPTH_UNIT
    for i in range(len(tail)):
        tail[i] = rest[i] & mask
    if len(child.values):
        for i in range(start):
            child.values[i] = parent.values[i]
        for i in range(len(subtree.values)):
            child.values[start + i] = subtree.values[i]
        for i in range(end, len(parent.values)):
            child.values[i + growth] = parent.values[i]
