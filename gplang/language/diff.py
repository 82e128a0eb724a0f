"""Tree difference: the smallest replacement that turns one program into another."""

from collections.abc import Sequence
from typing import NamedTuple

from gplang.language.tree import Kind, Node, Program


class Change(NamedTuple):
    """A replacement: adjacent nodes of the old program, and those in their place in the new."""

    removed: Sequence[Node]
    added: Sequence[Node]


def change_between(old: Program, new: Program) -> Change:
    """The smallest replacement that turns one body into the other, or else the definitions."""
    change = _trimmed([old.body], [new.body])
    if not change.added:
        change = _trimmed(old.trees, new.trees)
    while len(change.removed) == len(change.added) == 1:
        (before,), (after,) = change
        if before.symbol != after.symbol or not before.children:
            break
        inner = _trimmed(before.children, after.children)
        is_one_argument = len(inner.removed) == len(inner.added) == 1
        if before.symbol.kind is not Kind.BLOCK and not is_one_argument:
            break
        change = inner
    return change


def _trimmed(old: Sequence[Node], new: Sequence[Node]) -> Change:
    start, most = 0, min(len(old), len(new))
    while start < most and old[start] == new[start]:
        start += 1
    end = 0
    while start + end < most and old[-1 - end] == new[-1 - end]:
        end += 1
    return Change(old[start : len(old) - end], new[start : len(new) - end])
