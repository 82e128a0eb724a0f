"""Prints a program's results in the terminal: the summary, the table of cases and its path."""

from collections import Counter
from itertools import zip_longest

from rich.table import Table
from rich.text import Text

from gplang.contract.agent import Case
from gplang.language.tree import Program
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.instructions import Ending
from gplang.machine.stepping.episode import Episode
from gplang.machine.stepping.skipping import poses
from gplang.runs.results import CaseResult, Result, yardstick_curves
from gplang.support.errors import counted
from gplang.ui.graphics.cells import fits, picture
from gplang.ui.graphics.curves import chart
from gplang.ui.terminal import out, plain_table, printable, say

_MOST_NODES_DRAWN, _MOST_INSTRUCTIONS_DRAWN = 5_000, 25_000
"""Paths are traced uncompiled, and a picture is not worth waiting for."""
_MOST_ROWS_DRAWN, _MOST_CASES_LISTED = 100, 30

ENDINGS = {
    Ending.DONE: "was ended by the world",
    Ending.FINISHED: "reached the program's end",
    Ending.OUT_OF_STEPS: "ran out of steps",
    Ending.STALLED: "stalled: too many loop turns without a step; see the option max_idle_turns",
    Ending.OVERSIZED: "made too many calls, or too large an array",
}


def summary(result: Result) -> Text:
    """One line for a set of cases, and one more on those that are not solved."""
    if parts := result.parts():
        titles = "On the cases that trained it: ", "\nOn cases that it has not seen: "
        pairs = zip(titles, parts.values(), strict=True)
        return Text.assemble(*(Text.assemble(title, summary(part)) for title, part in pairs))
    solved, total = result.solved, len(result.cases)
    text = Text(f"Solved {len(solved):,} of {total:,}", "good" if len(solved) == total else "bad")
    scores = f". Error {result.error:.6g}, fitness {result.fitness:.4g}."
    if not result.steps_vary:
        last = f" At the last age it is {result.curve[-1]:.4g}." if result.curve else ""
        return Text.assemble(text, scores, last)
    steps = sum(case.steps for case in solved)
    rest = f" in {counted(steps, 'step')}" if solved else ""
    rest += f" ({steps / len(solved):,.0f} each)" if len(solved) > 1 else ""
    rest += scores
    endings = Counter(case.ending for case in result.cases if not case.solved).most_common()
    if endings:
        told = (
            f"{n:,} {ENDINGS[e] if n == 1 else ENDINGS[e].replace('was', 'were')}"
            for e, n in endings
        )
        rest += f"\nUnsolved: {'; '.join(told)}."
    return Text.assemble(text, rest)


def show_result(result: Result, *, each: bool = False) -> bool:
    """Print a result, and tell whether its cases were listed; many are only if asked for."""
    listed = each or len(result.cases) <= _MOST_CASES_LISTED
    if listed:
        out.print(_case_table(result))
    say(summary(result))
    return listed


def show_curves(evaluator: Evaluator, result: Result, cases: Cases, name: str) -> None:
    """A program's error against its age beside the world's yardsticks, if the world has ages."""
    if result.curve:
        out.print(chart({name: result.curve, **yardstick_curves(evaluator, cases)}, out.width))


def _case_table(result: Result) -> Table:
    cases = result.cases
    table = plain_table()
    table.add_column("case", overflow="fold")
    table.add_column("outcome")
    for column in ("steps", "error", *cases[0].measures):
        table.add_column(column, justify="right")
    if result.unseen:
        table.add_column()
    for case, is_unseen in zip_longest(cases, result.unseen):
        ending = str(case.ending) if result.steps_vary else "unsolved"
        outcome = Text("solved", "good") if case.solved else Text(ending, "bad")
        numbers = (f"{number:.6g}" for number in (case.error, *case.measures.values()))
        note = [Text("unseen", "note")] if is_unseen else []
        table.add_row(Text(printable(case.name)), outcome, f"{case.steps:,}", *numbers, *note)
    return table


def show_path(
    bound: BoundWorld, program: Program, case: Case, result: CaseResult, title: str
) -> None:
    """Draw the path through a case, if the world can be drawn and fits the terminal."""
    if not bound.world.is_drawn or program.size > _MOST_NODES_DRAWN:
        return
    episode = Episode(bound, program, case)
    if not fits(episode.scene(), out.width, _MOST_ROWS_DRAWN):
        return
    # A program with arrays keeps a map, which takes far more instructions a step.
    path = list(poses(episode, _MOST_INSTRUCTIONS_DRAWN * (4 if episode.arrays else 1)))
    outcome = "solved in" if result.solved else "unsolved after"
    part = "" if episode.ended else f"; the first {episode.agent.steps:,} are drawn"
    say(f"{title}: {outcome} {counted(result.steps, 'step')}{part}", "heading")
    out.print(picture(episode.scene(), path, out.width, _MOST_ROWS_DRAWN))
