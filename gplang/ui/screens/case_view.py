"""The debugger's display: the world beside the program, with the node that runs next."""

from bisect import bisect
from collections.abc import Mapping
from itertools import accumulate, zip_longest

from rich.text import Text

from gplang.contract.agent import Agent, Case
from gplang.language.checker import check
from gplang.language.printer import one_line, reformat
from gplang.language.syntax.includes import self_contained
from gplang.language.syntax.reader import Document, read
from gplang.language.tree import Kind, Node, Program
from gplang.machine.bound_world import BoundWorld
from gplang.machine.instructions import Ending
from gplang.machine.stepping.debugger import Debugger
from gplang.machine.stepping.episode import Fragment, Value
from gplang.machine.values import show_value
from gplang.support.errors import Source
from gplang.ui.code import highlighted
from gplang.ui.graphics.cells import picture
from gplang.ui.graphics.overlay import Overlay, overlays
from gplang.ui.results import ENDINGS
from gplang.ui.terminal import printable

_TRAIL = 400
"""How many of the latest steps are drawn."""
_COMPASS = ("north", "east", "south", "west")
_GUTTER, _CLOSING_BRACKETS, _MOST_NUMBERS = 2, 3, 16


def brief(value: Value, most: int = _MOST_NUMBERS) -> str:
    """Fractions to three digits, so that a vector fits on a line."""
    if isinstance(value, tuple):
        return f"#({' '.join(map(brief, value[:most]))}{' …' * (len(value) > most)})"
    return f"{value:.3g}" if value % 1 and abs(value) < 100 else show_value(value)


def excerpt(node: Node, width: int = 60) -> str:
    text = one_line(Program(node))
    return text if len(text) <= width else f"{text[: width - 1]}…"


def status_line(bound: BoundWorld, agent: Agent, ending: Ending = Ending.PAUSED) -> Text:
    """One line on an agent: its steps, its position, its measures, and how its case ended."""
    world, parts = bound.world, [f"step {agent.steps:,}"]
    if world.is_drawn:
        x, y, heading = world.hooks["pose"](agent)
        facing = f"{90 * heading % 360:.0f}°" if heading % 1 else _COMPASS[round(heading) % 4]
        parts.append(f"at {x // 1:.0f},{y // 1:.0f} facing {facing}")
    if "phase" in world.hooks:
        parts.append(printable(world.hooks["phase"](agent)))
    parts += [f"{name} {measure(agent):g}" for name, measure in world.measures.items()]
    line = Text(" · ".join(parts), "note")
    if ending is Ending.PAUSED:
        return line
    error = world.hooks["error"](agent)
    solved = ending is not Ending.STALLED and bound.is_solved(agent)
    outcome = ("solved", "good") if solved else (ENDINGS[ending], "bad")
    return Text.assemble(line, " · ", outcome, f", error {error:.4g}")


class CaseView:
    """A debugger on one case, with its display. Sensors and variables in use are watched."""

    def __init__(self, bound: BoundWorld, document: Document, case: Case, columns: int) -> None:
        """The document is laid out anew with all that it includes, to fit beside the world."""
        self.bound, self.case = bound, case
        self._code_width = max(30, min(80, columns * 9 // 16)) if bound.world.is_drawn else columns
        document = read(document.source._replace(text=self_contained(document)))
        check(document, bound.vocabulary)
        text = reformat(document, self._code_width - _GUTTER - _CLOSING_BRACKETS)
        self.program = check(read(Source(document.source.name, text)), bound.vocabulary)
        self._lines = text.rstrip("\n").split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self.debugger = Debugger(bound, self.program, case)
        self._focus = self.program.body
        self.overlay = ""
        """The name of the array that is laid over the world, if it fits."""
        sensors = {
            node.symbol.name: node.symbol
            for node in self.debugger.nodes
            if node.symbol.primitive and node.symbol.primitive.pure and not node.children
        }
        self._sensors = set(sensors)
        self.watches = {name: Fragment(bound, Program(Node(s))) for name, s in sensors.items()}

    def view(self, columns: int, rows: int) -> Text:
        debugger, episode = self.debugger, self.debugger.episode
        footer = [status_line(self.bound, episode.agent, episode.ending), self._events()]
        if any((motors := debugger.attribution.motors).values()):
            footer += _flowed({f"{m} ←": who or "the body" for m, who in motors.items()}, columns)
        footer += _flowed(self._readings(), columns)[: max(1, rows // 6)]
        footer += [Text(printable(line).replace("\n", " ")) for line in debugger.printed[-1:]]
        height, code_width = max(3, rows - len(footer)), min(self._code_width, columns)
        lines = self._code(code_width, height)
        if self.bound.world.is_drawn and columns - code_width > 10:
            room = columns - code_width - 2
            path, overlay = debugger.path[-_TRAIL:], self.overlays().get(self.overlay)
            world = picture(episode.scene(), path, room, height, overlay=overlay).split()
            blank = Text(" " * max(map(len, world)))
            for line in world:
                line.set_length(len(blank))
            pairs = zip_longest(world, lines)
            lines = [Text.assemble(left or blank, "  ", right or "") for left, right in pairs]
        return Text("\n", no_wrap=True, overflow="ellipsis").join([*lines, *footer])

    def overlays(self) -> dict[str, Overlay]:
        episode = self.debugger.episode
        return overlays(episode.scene(), episode.arrays) if self.bound.world.is_drawn else {}

    def _events(self) -> Text:
        last, node, line = self.debugger.last, self.debugger.node, Text()
        if last:
            result = "" if last.value is None else f" → {brief(last.value)}"
            line.append("ran ", "note").append(printable(_label(last.node) + result) + "   ")
        if node:
            line.append("next ", "note").append(printable(_label(node)), "heading")
        return line

    def _readings(self) -> Mapping[str, str]:
        """What the user watches comes first, as there may not be room for all."""
        episode = self.debugger.episode
        variables, local = episode.variables, episode.locals
        asked = {name: each.ask(episode.agent, variables) for name, each in self.watches.items()}
        chosen = {name: value for name, value in asked.items() if name not in self._sensors}
        named = local | {name: value for name, value in variables.items() if name not in local}
        short = {n: v for n, v in named.items() if n not in episode.arrays or _is_short(v)}
        return {name: brief(value) for name, value in (chosen | short | asked).items()}

    def _code(self, width: int, height: int) -> list[Text]:
        """The lines around the current node. Only these are coloured, however long the program."""
        node = self._focus = self.debugger.node or self._focus
        _, start, end = node.span
        current = bisect(self._starts, start) - 1
        top = max(0, min(current - height // 2, len(self._lines) - height))
        shift = max(0, min(end, start + 16) - self._starts[current] + _GUTTER + 1 - width)
        lines = []
        for number in range(top, min(top + height, len(self._lines))):
            line = highlighted(self._lines[number], self.bound.vocabulary)
            offset = self._starts[number]
            if self.debugger.node and end > offset:
                indent = len(line) - len(line.plain.lstrip())
                line.stylize("code.current", max(indent, start - offset), end - offset)
            line = line[shift:]
            line.truncate(width - _GUTTER, overflow="ellipsis")
            is_current = number == current and self.debugger.node
            lines.append(Text.assemble(("→ ", "ink.agent") if is_current else "  ", line))
        return lines


def _is_short(value: Value) -> bool:
    return not isinstance(value, tuple) or 0 < len(value) <= _MOST_NUMBERS


def _label(node: Node) -> str:
    if node.symbol.kind is Kind.REPEAT:
        return "repeat"
    return excerpt(node, 34)


def _flowed(readings: Mapping[str, str], columns: int) -> list[Text]:
    lines: list[Text] = []
    for name, value in readings.items():
        item = Text.assemble((printable(name), "code.reporter"), printable(f" {value}  "))
        if not lines or len(lines[-1]) + len(item) > columns:
            lines.append(Text())
        lines[-1].append(item)
    return lines
