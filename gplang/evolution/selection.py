"""Choosing parents."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.settings import SearchSettings
from gplang.machine.genome import Floats, Ints
from gplang.machine.randomness import Stream, below, weighted

LEXICASE_POOL = 2048
"""Lexicase picks among this many at most, so that its cost does not grow with the square."""

_NO_TOTALS, _NO_ERRORS = np.zeros(0), np.zeros((0, 0))


class Method(IntEnum):
    TOURNAMENT = 0
    ROULETTE = 1
    LEXICASE = 2


class Selection(NamedTuple):
    """A population's standing, as compiled code reads it."""

    method: int
    tournament: int
    ranks: Floats
    """Lower is better."""
    running_totals: Floats
    errors: Floats
    """By case, then program."""
    epsilons: Floats


class Ballot(NamedTuple):
    """One thread's scratch space for lexicase."""

    candidates: Ints
    cases: Ints


def by_tournament(ranks: Floats, size: int) -> Selection:
    return Selection(Method.TOURNAMENT.value, size, ranks, _NO_TOTALS, _NO_ERRORS, _NO_TOTALS)


def by_weight(weights: Floats) -> Selection:
    """In proportion to the weights, or evenly if all are 0."""
    totals = np.cumsum(weights if weights.any() else np.ones(len(weights)))
    return Selection(Method.ROULETTE.value, 0, weights, totals, _NO_ERRORS, _NO_TOTALS)


def selection_of(population: Population, settings: SearchSettings) -> Selection:
    """Curiosity needs an archive's counts of tries; without one, it is a tournament."""
    if settings.selection in ("tournament", "curiosity"):
        return by_tournament(population.ranks, settings.tournament)
    if settings.selection == "roulette":
        return by_weight(1 / (1 + np.maximum(population.ranks, 0)))
    sizes = [population.genomes.sizes] * settings.size_case
    errors = np.ascontiguousarray(np.vstack([population.scores.errors.T, *sizes]))
    errors[:, ~np.isfinite(population.errors)] = np.inf
    epsilons = settings.epsilon * _deviations(errors[:, np.isfinite(population.errors)])
    return Selection(Method.LEXICASE.value, 0, population.ranks, _NO_TOTALS, errors, epsilons)


def _deviations(errors: Floats) -> Floats:
    """Each case's median absolute deviation, which is the ε of ε-lexicase."""
    if not errors.size:
        return np.zeros(len(errors))
    deviations: Floats = np.median(abs(errors - np.median(errors, axis=1, keepdims=True)), axis=1)
    return deviations


def select(rng: Stream, selection: Selection, ballot: Ballot) -> int:
    if selection.method == Method.TOURNAMENT:
        return _tournament(rng, selection.ranks, selection.tournament)
    if selection.method == Method.ROULETTE:
        return weighted(rng, selection.running_totals)
    return _lexicase(rng, selection, ballot)


def _tournament(rng: Stream, ranks: Floats, size: int) -> int:
    winner = below(rng, len(ranks))
    best = ranks[winner]
    for _ in range(size - 1):
        rival = below(rng, len(ranks))
        winner = rival if ranks[rival] < best else winner
        best = min(best, ranks[rival])
    return winner


def _lexicase(rng: Stream, selection: Selection, ballot: Ballot) -> int:
    """Take the cases in a random order; at each, keep those within ε of the best still in."""
    candidates, order = ballot
    cases, programs = selection.errors.shape
    count, first = min(programs, LEXICASE_POOL), below(rng, programs)
    for place in range(count):
        candidates[place] = first + place - (programs if first + place >= programs else 0)
    for turn in range(cases):
        order[turn] = turn
    for turn in range(cases):
        swap = turn + below(rng, cases - turn)
        case, order[swap] = order[swap], order[turn]
        errors, best, kept = selection.errors[case], np.inf, 0
        for place in range(count):
            best = min(best, errors[candidates[place]])
        for place in range(count):
            candidates[kept] = candidates[place]
            kept += errors[candidates[place]] <= best + selection.epsilons[case]
        count = kept
        if count == 1:
            break
    return int(candidates[below(rng, count)])
