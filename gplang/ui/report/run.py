"""A run's HTML report."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from gplang.evolution.simplify.factoring import factored
from gplang.language.checker import check
from gplang.language.infix import infix
from gplang.language.printer import show
from gplang.language.syntax.reader import read
from gplang.machine.cases import read_cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.stepping.attribution import Step, specialisation, trace
from gplang.machine.stepping.episode import Episode
from gplang.runs.results import assess, yardstick_curves
from gplang.runs.single_program import assess_apart
from gplang.runs.storage.censuses import modules_in
from gplang.runs.storage.saved import SavedRun
from gplang.support.files import read_source
from gplang.support.threads import ThreadPool
from gplang.ui.code import pieces
from gplang.ui.graphics.recording import record
from gplang.ui.graphics.svg import svg
from gplang.ui.graphics.trees import svg_tree
from gplang.ui.report.charts import census_charts, charts, lines, scatter
from gplang.ui.report.overlay import ArrayHistory
from gplang.ui.report.search import search_section
from gplang.ui.report.templates import render
from gplang.ui.results import summary

_REPLAYS, _MOST_STEPS_REPLAYED, _MOST_NODES_DRAWN, _MOST_ON_FRONT, _MOST_CASES = (
    3,
    3000,
    400,
    40,
    1000,
)
_MOST_MODULES = 12


def page(run: SavedRun, on: Sequence[Path] = ()) -> str:
    """The champion is replayed on the cases in `on`, or else on unseen ones if there are any."""
    settings, bound = run.setup.settings, run.origin.environment.bound
    world, source = bound.world, run.champion()
    champion = check(read(source), bound.vocabulary)
    evaluator, (training_set, test) = Evaluator(bound, ThreadPool()), run.origin.split
    training = assess(evaluator, champion, training_set.fixed)
    cases, about, result = training_set.fixed, "the cases it evolved on", training
    if on or test:
        cases = read_cases(world, bound.options, on) if on or not test else test
        about = "the cases given" if on else "cases that it has not seen"
        result = assess_apart(evaluator, champion, cases, run.origin)

    shown = cases.all[: _REPLAYS * world.is_drawn]
    episodes = [Episode(bound, champion, case) for case in shown]
    histories = {episode: ArrayHistory(episode) for episode in episodes}
    recordings = [record(each, _MOST_STEPS_REPLAYED, histories[each].note) for each in episodes]
    most = _MOST_STEPS_REPLAYED if "phase" in world.hooks and champion.definitions else 0
    traces = [list(islice(trace(bound, champion, case), most)) for case in shown]
    replays = [
        {
            "case": case,
            "recording": recording,
            "svg": svg(recording, case.name, moving=True),
            "strips": strips,
        }
        for case, recording, strips in zip(result.cases, recordings, _strips(traces), strict=False)
    ]
    front = [
        (entry, list(pieces(run.on_front(entry).text, bound.vocabulary)))
        for entry in run.front[-_MOST_ON_FRONT:]
    ]
    drawn = {
        f"{up} against {x}": scatter(result.cases[:_MOST_CASES], x, up) for x, up in world.plots
    }
    if result.curve:
        curves = {"champion": result.curve, **yardstick_curves(evaluator, cases)}
        drawn["Learning curves"] = lines(range(1, bound.ages + 1), curves, "age", log=True)
    modules, named = modules_in(run.censuses)[:_MOST_MODULES], factored(champion, bound.vocabulary)
    values: dict[str, Any] = {
        "specialisation": specialisation(chain.from_iterable(traces)),
        "plots": drawn,
        "infix": infix(champion),
        "factored": named.size < champion.size and list(pieces(show(named), bound.vocabulary)),
        "modules": [(each, list(pieces(each.text, bound.vocabulary))) for each in modules],
        "census_charts": census_charts(run.censuses, [each.text for each in modules]),
        "name": run.path.resolve().name,
        "settings": settings,
        "settings_text": read_source(run.path / "settings.toml").text,
        "last": run.history[-1],
        "size": champion.size,
        "about": about,
        "summary": summary(result).plain,
        "result": result,
        "headline": result.parts().get("test", result),
        "training": training,
        "cases": result.cases[:_MOST_CASES],
        "search": search_section(run, training, result if test and not on else None),
        "charts": charts(run.history, run.front),
        "code": list(pieces(source.text, bound.vocabulary)),
        "tree": svg_tree(champion, _MOST_NODES_DRAWN),
        "replays": replays,
        "arrays": [history.as_json() for history in histories.values()],
        "front": front,
    }
    return render("run.html", **values)


def _strips(traces: Sequence[Sequence[Step]]) -> Iterator[dict[str, list[tuple[str, int, int]]]]:
    """For the phase and each motor, stretches of steps: who had it, their colour, and how long."""
    colours: dict[str, dict[str, int]] = {}
    for steps in traces:
        rows = {"phase": [step.phase for step in steps]} if steps else {}
        for motor in dict.fromkeys(motor for step in steps for motor in step.motors):
            rows[motor] = [step.motors.get(motor) or "the body" for step in steps]
        strips = {}
        for label, row in rows.items():
            known = colours.setdefault(label, {})
            runs = ((who, len(list(run))) for who, run in groupby(row))
            strips[label] = [(who, known.setdefault(who, len(known)), n) for who, n in runs]
        yield strips
