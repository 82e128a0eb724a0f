"""The REPL's commands for browsing a saved run."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from gplang.evolution.analysis.census import FIGURES
from gplang.language.syntax.forms import Form
from gplang.language.syntax.reader import read
from gplang.runs.storage.censuses import modules_in
from gplang.runs.storage.saved import FrontRow, SavedRun
from gplang.support.errors import GplangError, Source, counted
from gplang.ui.code import highlighted
from gplang.ui.progress import sparkline
from gplang.ui.repl.programs import take
from gplang.ui.repl.registry import command, number_in, path_in
from gplang.ui.repl.session import ProgramInHand, Session
from gplang.ui.terminal import out, plain_table, printable, say

_ROWS = 15


def _run(session: Session) -> SavedRun:
    if session.browsing is None:
        raise GplangError("no run is open; :open a run folder, or :evolve")
    return session.browsing


@command(":open RUN")
def open_(session: Session, text: str) -> None:
    """Open a run folder, with its cases, and take its champion in hand."""
    run = SavedRun(path_in(text))
    (_, bound, on), last, champion = run.origin.environment, run.history[-1], run.champion()
    missing = [path for path in on if not path.exists()]
    session.enter(bound, () if missing else on)
    session.browsing, session.options = run, {}
    take(session, ProgramInHand(champion, origin=None if missing else run.origin))
    say(f"{counted(last.evaluations, 'evaluation')}, to generation {last.generation:,}.", "note")
    if missing:
        say(f"Its cases in {missing[0]} are gone, so generated ones are in use.", "bad")


@command(":population [N]")
def population(session: Session, text: str) -> None:
    """List the last generation, best first, from place N. #N stands for a program there."""
    run, first = _run(session), max(1, number_in(text))
    errors, sizes = run.checkpoint.errors(), run.checkpoint.sizes()
    places = enumerate(run.ranking[first - 1 : first - 1 + _ROWS], first)
    rows = ((f"#{place}", errors[i], sizes[i], run.ranked(place)) for place, i in places)
    _table(session, "place", rows)
    say(
        f"Of {len(errors):,}, with errors on their last training cases. :program #N takes one.",
        "note",
    )


@command(":front [SIZE]")
def front(session: Session, text: str) -> None:
    """List the programs on the Pareto front, or take the best of a size."""
    run = _run(session)
    if not text:
        names = list(run.front[0].others) if run.front else []
        rows = ((_others(row), row.error, row.size, run.on_front(row)) for row in run.front)
        _table(session, ", ".join(names).replace("_", " "), rows)
    elif chosen := [row for row in run.front if row.size == number_in(text)]:
        take(session, ProgramInHand(run.on_front(chosen[0]), origin=run.origin))
    else:
        sizes = dict.fromkeys(row.size for row in run.front)
        raise GplangError(f"the sizes on the front are {', '.join(map(str, sizes))}")


def _others(row: FrontRow) -> str:
    return ", ".join(f"{value:.4g}" for value in row.others.values())


@command(":generation [N]")
def generation(session: Session, text: str) -> None:
    """List the generations that found a new champion, or take the best of one."""
    run = _run(session)
    history = run.history
    if not text:
        firsts = {(s.champion_error, s.champion_size): s.generation for s in reversed(history)}
        latest = list(firsts.items())[:_ROWS][::-1]
        _table(
            session, "generation", ((str(n), *standing, run.best_of(n)) for standing, n in latest)
        )
        bars = sparkline([each.champion_error for each in history], max(1, out.width - 20))
        say(Text.assemble(("champion's error ", "note"), (bars, "good")))
    elif number_in(text) < len(history):
        take(session, ProgramInHand(run.best_of(number_in(text)), origin=run.origin))
    else:
        raise GplangError(f"the last generation is {len(history) - 1}")


@command(":modules")
def modules(session: Session, _: str) -> None:
    """List the subtrees that spread through the population, and show how varied it stayed."""
    censuses = _run(session).censuses
    if not censuses:
        raise GplangError("this run took no census; evolve with census_every above 0")
    table = plain_table(expand=True)
    for column in ("since", "peak", "last", "over time"):
        table.add_column(column, justify="right", no_wrap=True)
    table.add_column("module", no_wrap=True, overflow="ellipsis", ratio=1)
    for text, since, peak, share in modules_in(censuses)[:_ROWS]:
        bars = sparkline([each.subtrees.get(text, 0) for each in censuses], 12)
        code = highlighted(printable(text), session.bound.vocabulary)
        table.add_row(f"{since:,}", f"{peak:.0%}", f"{share:.0%}", Text(bars, "good"), code)
    out.print(table if table.rows else "No subtree has spread enough to be a module.")
    for name in FIGURES:
        values = [getattr(each, name) for each in censuses]
        label = f"{name.replace('_', ' '):<19}{values[-1]:5.2f} "
        say(Text.assemble((label, "note"), (sparkline(values, max(1, out.width - 26)), "good")))


def _table(session: Session, key: str, rows: Iterable[tuple[str, float, int, Source]]) -> None:
    table = plain_table(expand=True)
    for column in (key, "training error", "size"):
        table.add_column(column, justify="right", no_wrap=True)
    table.add_column("program", no_wrap=True, overflow="ellipsis", ratio=1)
    for name, error, size, source in rows:
        start = _body_start(read(source).forms)
        line = " ".join(source.text[start : start + 20 * out.width].split())[: out.width]
        table.add_row(
            name, f"{error:.4g}", f"{size:,}", highlighted(line, session.bound.vocabulary)
        )
    out.print(table)


def _body_start(forms: Sequence[Form]) -> int:
    return next((form.span.start for form in forms if form.head != "world"), 0)
