"""Draws a program's syntax trees, in the terminal and as SVG."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup, escape
from rich.text import Text
from rich.tree import Tree

from gplang.language.printer import show_number
from gplang.language.tree import Kind, Node, Program
from gplang.language.types import COMMAND
from gplang.ui.terminal import printable

_ROW, _CHARACTER, _GAP, _PADDING = 24, 7.3, 22, 12


class DisplayNode(NamedTuple):
    """A node of a drawn tree: its label, its style and its depth."""

    label: str
    role: str
    """As in the styles of code: special, command, reporter, number or comment."""
    depth: int


def shown_nodes(program: Program, most: int) -> list[DisplayNode]:
    """The first `most` nodes in prefix order, each definition under a root of its own."""

    def every() -> Iterator[DisplayNode]:
        for definition in program.definitions:
            word = "var" if definition.symbol.kind is Kind.VARIABLE else "define"
            names = " ".join(s.name for s in (definition.symbol, *definition.parameters))
            yield DisplayNode(printable(f"{word} {names}"), "special", 0)
            yield from (_display_node(node, depth + 1) for node, depth in definition.body.walk())
        yield from (_display_node(node, depth) for node, depth in program.body.walk())

    shown = list(islice(every(), most + 1))
    if len(shown) > most:
        shown[most] = DisplayNode("and so on …", "comment", 0)
    return shown


def _display_node(node: Node, depth: int) -> DisplayNode:
    kind, name = node.symbol.kind, printable(node.symbol.name)
    if kind in (Kind.LITERAL, Kind.CONSTANT):
        label = show_number(node.value) if kind is Kind.LITERAL else name
        return DisplayNode(label, "number", depth)
    if kind in (Kind.PRIMITIVE, Kind.VARIABLE, Kind.PARAMETER, Kind.LOCAL, Kind.CALL):
        return DisplayNode(name, "command" if node.symbol.result == COMMAND else "reporter", depth)
    word = {Kind.SET: "set ", Kind.SET_LOCAL: "set ", Kind.LET: "let ", Kind.FOR: "for "}.get(
        kind, ""
    )
    label = {Kind.BLOCK: "[ ]", Kind.STRING: f'"{name}"'}.get(kind, word + name)
    return DisplayNode(label, "special", depth)


def terminal_tree(program: Program, most: int) -> Tree:
    branches = [Tree("", hide_root=True, guide_style="note")]
    for label, role, depth in shown_nodes(program, most):
        branches[depth + 1 :] = [branches[depth].add(Text(label, f"code.{role}"))]
    return branches[0]


def svg_tree(program: Program, most: int) -> Markup:
    """From left to right: a leaf a row, and each parent in the middle of its children."""
    shown = shown_nodes(program, most)
    widths = [len(node.label) * _CHARACTER + _PADDING for node in shown]
    children: list[list[int]] = [[] for _ in shown]
    xs, ys, ancestors, rows = [1.0] * len(shown), [0.0] * len(shown), list[int](), 0
    for index, node in enumerate(shown):
        ancestors[node.depth :] = [index]
        if node.depth:
            parent = ancestors[-2]
            children[parent].append(index)
            xs[index] = xs[parent] + widths[parent] + _GAP
        if index + 1 == len(shown) or shown[index + 1].depth <= node.depth:
            ys[index], rows = (rows + 0.5) * _ROW, rows + 1
    parts = []
    for index in reversed(range(len(shown))):
        below, right = children[index], xs[index] + widths[index]
        y = ys[index] = (ys[below[0]] + ys[below[-1]]) / 2 if below else ys[index]
        bend = right + _GAP / 2
        for child in below:
            curve = f"{bend:g} {y:g} {bend:g} {ys[child]:g} {xs[child]:g} {ys[child]:g}"
            parts.append(f'<path d="M{right:g} {y:g}C{curve}"/>')
        parts.append(
            f'<g class="{shown[index].role}"><rect x="{xs[index]:g}" y="{y - 9:g}" rx="5" '
            f'height="18" width="{widths[index]:g}"/>'
            f'<text x="{xs[index] + _PADDING / 2:g}" y="{y + 4:g}">'
            f"{escape(shown[index].label)}</text></g>"
        )
    width = max(x + w for x, w in zip(xs, widths, strict=True)) + 2
    return Markup(
        f'<svg class="tree" width="{width:.0f}" height="{rows * _ROW}">{"".join(parts)}</svg>'
    )
