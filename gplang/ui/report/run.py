"""A run's report."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gplang.language.checker import check
from gplang.language.files import read_source
from gplang.language.primitives import Vocabulary
from gplang.language.reader import read
from gplang.machine.cases import read_cases
from gplang.machine.episode import Episode
from gplang.machine.machine import Machine
from gplang.machine.threads import Crew, available_threads
from gplang.runs.materials import material_of
from gplang.runs.results import assess
from gplang.runs.saved import SavedRun
from gplang.ui.code import styles
from gplang.ui.outcomes import summary
from gplang.ui.outline import svg_tree
from gplang.ui.report.charts import charts
from gplang.ui.report.templates import filled
from gplang.ui.svg import film, svg

_REPLAYS, _MOST_STEPS_REPLAYED, _MOST_TWIGS, _MOST_ON_FRONT, _MOST_CASES = 3, 3000, 400, 40, 1000


def page(run: SavedRun, on: Sequence[Path] = ()) -> str:
    """The champion is replayed on the cases in `on`, or else on unseen ones if there are any."""
    settings, switch = run.setup.settings, run.environment.switch
    world, source = switch.world, run.champion()
    champion = check(read(source), switch.vocabulary)
    if on:
        cases, about = read_cases(world, switch.options, on), "the cases given"
    elif (material := material_of(settings, run.environment)).test:
        cases, about = material.test, "cases that it has not seen"
    else:
        cases, about = material.given, "the cases it evolved on"
    machine = Machine(switch, Crew(available_threads()))
    result = assess(machine, champion, cases)

    replays = []
    for case, outcome in list(zip(cases.all, result.cases, strict=True))[
        : _REPLAYS * world.is_drawn
    ]:
        filmed = film(Episode(switch, champion, case), _MOST_STEPS_REPLAYED)
        replays.append(
            {"case": outcome, "film": filmed, "svg": svg(filmed, case.name, moving=True)}
        )
    front = [
        (entry, list(_pieces(run.on_front(entry.size).text, switch.vocabulary)))
        for entry in run.front[-_MOST_ON_FRONT:]
    ]
    values: dict[str, Any] = {
        "name": run.path.resolve().name,
        "settings": settings,
        "settings_text": read_source(run.path / "settings.toml").text,
        "last": run.history[-1],
        "size": champion.size,
        "about": about,
        "summary": summary(result).plain,
        "result": result,
        "cases": result.cases[:_MOST_CASES],
        "charts": charts(run.history, run.front),
        "code": list(_pieces(source.text, switch.vocabulary)),
        "tree": svg_tree(champion, _MOST_TWIGS),
        "replays": replays,
        "front": front,
    }
    return filled("run.html", **values)


def _pieces(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """A program's text in stretches, each with its role or none."""
    done = 0
    for style, start, end in styles(text, vocabulary):
        yield from (("", text[done:start]), (style.removeprefix("code."), text[start:end]))
        done = end
    yield "", text[done:].rstrip()
