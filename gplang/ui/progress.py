"""Showing a run as it goes: live in a terminal, and in plain lines elsewhere."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from gplang.evolution.history import Statistics
from gplang.language.printer import show
from gplang.runs.config.auto import NO_LIMIT
from gplang.runs.explanation import HEADINGS, Tried
from gplang.runs.run import Run
from gplang.support.errors import counted
from gplang.ui.code import highlighted
from gplang.ui.terminal import out, plain_table, say

_BARS = "▁▂▃▄▅▆▇█"
_ROWS_BESIDES_CODE = 13


@contextmanager
def progress(run: Run, *, quiet: bool = False) -> Iterator[Callable[[Statistics], None]]:
    """Gives a function to call with each new generation."""
    if quiet or not out.is_terminal or out.is_dumb_terminal:
        yield lambda now: None if quiet else _print_line(run, now)
        return
    with Live(console=out, transient=True, refresh_per_second=5, get_renderable=lambda: panel(run)):
        yield lambda _: None


def line(now: Statistics) -> str:
    return (
        f"generation {now.generation:>4}  best {now.best_error:<9.4g} "
        f"median {now.median_error:<9.4g} mean size {now.mean_size:<6.1f} "
        f"champion {now.champion_error:.4g} ({counted(now.champion_size, 'node')})"
    )


def _print_line(run: Run, now: Statistics) -> None:
    """Every generation at first, then every tenth, then every hundredth, and the last."""
    is_change = now.generation in run.search.schedule.starts[1:]
    is_last = run.search.stopped and now is run.search.history[-1]
    if is_change:
        say("The environment changes.", "note")
    if now.generation % 10 ** (len(str(now.generation // 2)) - 1) == 0 or is_change or is_last:
        say(line(now))


def sparkline(values: Sequence[float], width: int) -> str:
    """Values as bars, from their least to their greatest."""
    count = min(width, len(values))
    picked = [values[(len(values) - 1) * i // max(1, count - 1)] for i in range(count)]
    finite = [value for value in picked if value < float("inf")] or [0.0]
    low, high = min(finite), max(finite)
    shares = ((min(value, high) - low) / (high - low or 1) for value in picked)
    return "".join(_BARS[round(share * (len(_BARS) - 1))] for share in shares)


def tried_table(tried: Sequence[Tried]) -> Table:
    table = plain_table(*HEADINGS)
    for column in table.columns[1:-1]:
        column.justify = "right"
    for row in tried:
        table.add_row(*row.cells(), style="good" if row.won else None)
    return table


def panel(run: Run) -> RenderableType:
    """The state of a run. It is drawn on another thread, so it reads only what never changes."""
    settings, search, history = run.settings, run.search, list(run.search.history)
    if not history:
        return Text("Growing generation 0…", "note")
    now, width = history[-1], min(out.width - 3, 100) - 4  # leave room for the ^C that is echoed
    done = max(
        now.generation / max(1, settings.generations),
        now.evaluations / (settings.max_evaluations or float("inf")),
        search.seconds / (settings.max_seconds or float("inf")),
    )
    rate = now.evaluations / max(search.seconds, 1e-9)
    last = "" if settings.generations == NO_LIMIT else f" of {settings.generations:,}"
    pace = f"generation {now.generation:,}{last} · {search.seconds:.1f} s"
    pace += f" · {now.evaluations:,} programs, {rate:,.0f} a second"

    curves = Table.grid(padding=(0, 2))
    for column in ("left", "right", "left"):
        curves.add_column(justify=column, no_wrap=True)
    for name, style in (
        ("champion_error", "good"),
        ("median_error", "cyan"),
        ("mean_size", "yellow"),
    ):
        values = [getattr(statistics, name) for statistics in history]
        bars = Text(sparkline(values, max(1, width - 30)), style)
        curves.add_row(name.replace("_", " "), f"{values[-1]:>9.4g}", bars)

    lines = show(search.program(search.champion), width).splitlines()
    so_far = [row._replace(won=False) for row in run.tried]
    strategies: list[RenderableType] = [tried_table(so_far), ""] if so_far else []
    room = max(1, out.height - _ROWS_BESIDES_CODE - len(so_far) - len(strategies))
    code = "\n".join(lines if len(lines) <= room else [*lines[: room - 1], "…"])
    return Panel(
        Group(
            Padding(ProgressBar(1, done), 0),
            Text(pace, "note"),
            "",
            curves,
            "",
            *strategies,
            Text(f"Champion, {counted(now.champion_size, 'node')}", "heading"),
            highlighted(code, run.bound.vocabulary),
        ),
        title=Text(f"evolving for {settings.world}"),
        subtitle="Ctrl-C stops and saves",
        border_style="note",
        width=width + 4,
    )
