"""A run's Pareto front: of size against error, or of the objectives of its `pareto` selection."""

from typing import NamedTuple

import numpy as np

from gplang.evolution.front import undominated
from gplang.evolution.population import Population
from gplang.evolution.selection import pareto
from gplang.evolution.simplify.rewriting import rewritten
from gplang.language.tree import Program
from gplang.machine.cases import Cases
from gplang.machine.codec import Codec
from gplang.machine.genome import together
from gplang.runs.run import Conclusion, Run


class FrontEntry(NamedTuple):
    """A program that no other matches in every objective."""

    program: Program
    values: dict[str, float]
    """Its size, its error and any other objective, on the fixed cases."""
    test_error: float | None
    """None if there are no test cases, or they would take long."""


def front_of(run: Run, conclusion: Conclusion) -> list[FrontEntry]:
    """From the smallest program on."""
    search, is_pareto = run.search, run.settings.selection == "pareto"
    objectives = run.settings.objectives if is_pareto else ("size", "error")
    has_measures = bool(pareto.detail_columns(objectives, run.bound))
    candidates = [] if has_measures and search.is_told else search.front.members
    if is_pareto:
        latest = search.population
        values = pareto.objective_values(latest, objectives, run.bound)
        firsts, fronts = pareto.fronts_of(pareto.points_of(values, objectives))
        candidates += map(latest.take, firsts[fronts == 0, None])
    programs = list(map(run.program, candidates))
    if not search.is_told:
        programs = [*map(rewritten, programs), conclusion.champion]
        known = 0 if is_pareto else len(candidates)
        candidates[known:] = [_scored(run, p, run.cases, has_measures) for p in programs[known:]]
    if not candidates:
        return []
    rows = [pareto.objective_values(each, objectives, run.bound) for each in candidates]
    values = {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
    values["size"] = np.array([program.size for program in programs])
    if is_pareto:
        firsts, fronts = pareto.fronts_of(pareto.points_of(values, objectives))
        chosen = sorted(firsts[fronts == 0], key=lambda i: (values["size"][i], values["error"][i]))
    else:
        chosen = list(undominated(values["size"].astype(np.int64), values["error"]))
    is_quick = run.bound.world.compiled or run.environment.on
    test = run.test_cases if is_quick and not search.is_told else None
    return [
        FrontEntry(
            programs[index],
            {name: column[index].item() for name, column in values.items()},
            float(_scored(run, programs[index], test, False).errors[0]) if test else None,
        )
        for index in chosen
    ]


def _scored(run: Run, program: Program, cases: Cases, details: bool) -> Population:
    codec = Codec.of(run.bound, program)
    genomes = together([codec.encode(program)])
    scores = run.evaluator.score(genomes, codec.symbol_table, cases, details=details)
    return Population.of(genomes, scores, run.settings)
