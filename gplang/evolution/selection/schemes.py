"""Tournament, roulette and lexicase selection in compiled code."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.settings import SearchSettings
from gplang.jit.arrays import Floats, Ints
from gplang.support.random_streams import Stream, below, weighted

LEXICASE_POOL = 2048
"""Lexicase picks among this many at most, so that its cost does not grow with the square."""

_NO_TOTALS, _NO_ERRORS = np.zeros(0), np.zeros((0, 0))
_EVERYONE = np.zeros(0, np.int64)


class Scheme(IntEnum):
    """A selection scheme that compiled code can run."""

    TOURNAMENT = 0
    ROULETTE = 1
    LEXICASE = 2
    AGE = 3
    TURNS = 4


class Selection(NamedTuple):
    """A selection scheme with the tables that it draws from, for one population."""

    scheme: int
    tournament: int
    keys: Floats
    """By program, what a tournament compares. Lower is better."""
    running_totals: Floats
    errors: Floats
    """By case or age, then program."""
    epsilons: Floats


class Pairing(NamedTuple):
    """How a child's first parent and its mate are each selected."""

    firsts: Selection
    mates: Selection
    top: Ints
    """The programs that `firsts` chooses among; empty for all."""

    @classmethod
    def of(cls, selection: Selection) -> "Pairing":
        return cls(selection, selection, _EVERYONE)


class LexicaseScratch(NamedTuple):
    """One thread's scratch space for lexicase."""

    candidates: Ints
    cases: Ints


def by_tournament(keys: Floats, size: int) -> Selection:
    return Selection(Scheme.TOURNAMENT.value, size, keys, _NO_TOTALS, _NO_ERRORS, _NO_TOTALS)


def tournament_of(keys: Floats, sizes: Ints, settings: SearchSettings) -> Selection:
    """Breaking ties by size is lexicographic parsimony, which suits errors in any unit."""
    if settings.size_breaks_ties:
        keys = np.unique(keys, return_inverse=True)[1] * (sizes.max() + 1.0) + sizes
    return by_tournament(keys, settings.tournament)


def by_weight(weights: Floats) -> Selection:
    """In proportion to the weights, or evenly if all are 0."""
    totals = np.cumsum(weights if weights.any() else np.ones(len(weights)))
    return Selection(Scheme.ROULETTE.value, 0, weights, totals, _NO_ERRORS, _NO_TOTALS)


def by_turns(chosen: Ints, programs: int) -> Pairing:
    """These programs in turn are the first parents, and mates are drawn evenly from among them."""
    turns = by_tournament(np.zeros(len(chosen)), 1)._replace(scheme=Scheme.TURNS.value)
    return Pairing(turns, by_weight(np.bincount(chosen, minlength=programs).astype(float)), chosen)


def selection_of(population: Population, settings: SearchSettings, ages: int = 0) -> Selection:
    """The tables of the scheme that the settings name; for any that needs none, a tournament."""
    keys = population.penalized_errors
    if settings.selection == "turns":
        return by_tournament(keys, 1)._replace(scheme=Scheme.TURNS.value)
    if settings.selection == "roulette":
        return by_weight(1 / (1 + np.maximum(keys, 0)))
    if settings.selection == "age":
        curves = np.ascontiguousarray(population.scores.curves(ages).T)
        curves[:, ~np.isfinite(population.errors)] = np.inf
        totals = np.arange(1.0, ages + 1).cumsum()
        return Selection(Scheme.AGE.value, settings.tournament, keys, totals, curves, _NO_TOTALS)
    if settings.selection == "lexicase":
        sizes = [population.genomes.sizes] * settings.size_case
        errors = np.ascontiguousarray(np.vstack([population.scores.errors.T, *sizes]))
        errors[:, ~np.isfinite(population.errors)] = np.inf
        epsilons = settings.epsilon * _deviations(errors[:, np.isfinite(population.errors)])
        return Selection(Scheme.LEXICASE.value, 0, keys, _NO_TOTALS, errors, epsilons)
    return tournament_of(keys, population.genomes.sizes, settings)


def _deviations(errors: Floats) -> Floats:
    """Each case's median absolute deviation, which is the ε of ε-lexicase."""
    if not errors.size:
        return np.zeros(len(errors))
    deviations: Floats = np.median(abs(errors - np.median(errors, axis=1, keepdims=True)), axis=1)
    return deviations


def first_parent(rng: Stream, pairing: Pairing, scratch: LexicaseScratch, turn: int) -> int:
    chosen = select(rng, pairing.firsts, scratch, turn)
    return int(pairing.top[chosen]) if len(pairing.top) else chosen


def select(rng: Stream, selection: Selection, scratch: LexicaseScratch, turn: int) -> int:
    scheme = selection.scheme
    if scheme == Scheme.LEXICASE:
        return _lexicase(rng, selection, scratch)
    if scheme == Scheme.TURNS:
        return turn % len(selection.keys)
    drawn = 0 if scheme == Scheme.TOURNAMENT else weighted(rng, selection.running_totals)
    if scheme == Scheme.ROULETTE:
        return drawn
    keys = selection.errors[drawn] if scheme == Scheme.AGE else selection.keys
    return _tournament(rng, keys, selection.tournament)


def _tournament(rng: Stream, keys: Floats, size: int) -> int:
    winner = below(rng, len(keys))
    best = keys[winner]
    for _ in range(size - 1):
        rival = below(rng, len(keys))
        winner = rival if keys[rival] < best else winner
        best = min(best, keys[rival])
    return winner


def _lexicase(rng: Stream, selection: Selection, scratch: LexicaseScratch) -> int:
    """Take the cases in a random order; at each, keep those within ε of the best still in."""
    candidates, order = scratch
    cases, programs = selection.errors.shape
    count = _draw_pool(rng, programs, candidates)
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


def _draw_pool(rng: Stream, programs: int, pool: Ints) -> int:
    """Put all the programs in the pool, or if they are too many, different ones at random.

    Gives how many. They are the start of a random permutation that is computed, not stored, so
    the work does not grow with the population.
    """
    if programs <= LEXICASE_POOL:
        first = below(rng, programs)
        for place in range(programs):
            pool[place] = first + place - (programs if first + place >= programs else 0)
        return programs
    bits = 1
    while 1 << bits < programs:
        bits += 1
    span, half = 1 << bits, bits // 2
    odd, other_odd = below(rng, span) | 1, below(rng, span) | 1
    index, shift, count = below(rng, span), below(rng, span), 0
    while count < LEXICASE_POOL:
        # Each of these steps maps the numbers below the span one to one onto themselves.
        index = (index + odd) & (span - 1)
        program = ((index ^ (index >> half)) * other_odd + shift) & (span - 1)
        pool[count] = program ^ (program >> half)
        count += pool[count] < programs
    return count
