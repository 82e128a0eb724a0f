"""NSGA-II: ranking programs on several objectives, by non-dominated sorting and crowding."""

from collections.abc import Sequence

import numpy as np

from gplang.evolution.population import Population
from gplang.jit.arrays import Floats, Ints
from gplang.machine.bound_world import BoundWorld
from gplang.machine.scoring import DESCRIPTION, STEPS
from gplang.support.errors import GplangError, choices

_HUGE = 1e300
"""Stands for what is not finite. The difference of two such values is still finite."""


def detail_columns(objectives: Sequence[str], bound: BoundWorld) -> dict[str, int]:
    """For each objective other than the error and the size, its column in the scores' details."""
    first = DESCRIPTION + bound.behaviour_size
    columns = {"steps": STEPS} | {name: first + i for i, name in enumerate(bound.world.measures)}
    names = [name.removeprefix("-") for name in objectives]
    for name in names:
        if name not in (known := ["error", "size", *columns]):
            raise GplangError(f"objectives: unknown objective {name}{choices(name, known)}")
    return {name: columns[name] for name in names if name not in ("error", "size")}


def objective_values(
    population: Population, objectives: Sequence[str], bound: BoundWorld
) -> dict[str, Floats]:
    """By name, each program's size, error and mean over the cases of any other objective."""
    details, columns = population.scores.details, detail_columns(objectives, bound)
    with np.errstate(all="ignore"):
        means = {name: details[:, :, column].mean(axis=1) for name, column in columns.items()}
    return {"size": population.genomes.sizes.astype(float), "error": population.errors, **means}


def points_of(values: dict[str, Floats], objectives: Sequence[str]) -> Floats:
    """By program and objective, with lower better. A name after `-` is maximised."""
    columns = [-values[n[1:]] if n.startswith("-") else values[n] for n in objectives]
    points: Floats = np.nan_to_num(np.column_stack(columns), nan=_HUGE).clip(-_HUGE, _HUGE)
    points[~np.isfinite(values["error"])] = _HUGE
    return points


def fronts_of(points: Floats) -> tuple[Ints, Ints]:
    """The first program at each distinct point, and the number of its front, from 0."""
    import moocore

    distinct, firsts = np.unique(points, axis=0, return_index=True)
    return firsts, np.asarray(moocore.pareto_rank(distinct), np.int64)


def crowded_order(points: Floats) -> Ints:
    """The programs from best to worst: by front, and within one the least crowded first.

    Those that repeat a point come after all the others, or their copies would fill a population.
    """
    firsts, fronts = fronts_of(points)
    distances = np.zeros(len(firsts))
    for values in points[firsts].T:
        order = np.lexsort((values, fronts))
        values, own = values[order], fronts[order]
        starts, ends = np.searchsorted(own, own), np.searchsorted(own, own, "right") - 1
        places, spans = np.arange(len(own)), values[ends] - values[starts]
        with np.errstate(over="ignore"):
            gaps = (np.roll(values, -1) - np.roll(values, 1)) / np.where(spans > 0, spans, np.inf)
        distances[order] += np.where((places == starts) | (places == ends), np.inf, gaps)
    repeats = np.setdiff1d(np.arange(len(points)), firsts)
    return np.concatenate([firsts[np.lexsort((-distances, fronts))], repeats])
