import numpy as np
import pytest

from gplang.evolution.population import Population
from gplang.evolution.selection.schemes import LEXICASE_POOL, LexicaseScratch, select, selection_of
from gplang.evolution.settings import SearchSettings
from gplang.jit.kernel import compiled
from gplang.machine.genome import Genomes
from gplang.machine.scoring import Scores
from gplang.support.random_streams import stream

INF = np.inf


@compiled
def _tally(rng, selection, scratch, counts):
    for turn in range(40_000):
        counts[select(rng, selection, scratch, turn)] += 1


def shares(errors, sizes=1, **settings):
    errors = np.array(errors, float).reshape(len(errors), -1)
    ones = np.ones(len(errors), np.int64)
    scores = Scores(errors, errors == 0, np.zeros((*errors.shape, 0)))
    population = Population.of(
        Genomes(ones, np.zeros(0), ones, ones * sizes), scores, SearchSettings()
    )
    scratch = LexicaseScratch(
        np.zeros(LEXICASE_POOL, np.int64), np.zeros(errors.shape[1] + 1, np.int64)
    )
    counts = np.zeros(len(errors))
    _tally(stream(1), selection_of(population, SearchSettings(**settings)), scratch, counts)
    return pytest.approx(counts / counts.sum(), abs=0.01)


def test_roulette_is_in_proportion_to_fitness():
    assert shares([0, 1, 3, INF], selection="roulette") == np.array([4, 2, 1, 0]) / 7


def test_a_tournament_of_two_favours_by_rank():
    assert shares([5, 1, 9], tournament=2) == np.array([3, 5, 1]) / 9


@pytest.mark.parametrize("unit", [1e-300, 1, 1e300])
def test_size_can_break_ties_and_nothing_more(unit):
    errors, sizes = np.array([1, 1, np.nextafter(1, 2)]) * unit, [90, 89, 1]
    broken = shares(errors, sizes, tournament=2, size_breaks_ties=True)
    assert broken == np.array([3, 5, 1]) / 9
    assert shares(errors, sizes, tournament=2) == np.array([4, 4, 1]) / 9


def test_lexicase_picks_specialists_over_an_all_rounder():
    errors = [[0, 9], [9, 0], [4, 4], *[[9, 9]] * 4]
    assert shares(errors, selection="lexicase") == np.array([0.5, 0.5, 0, 0, 0, 0, 0])


def test_lexicase_counts_size_as_a_case():
    errors, sizes = [[0], [9], [9]], [9, 1, 9]
    assert shares(errors, sizes, selection="lexicase") == np.array([0.5, 0.5, 0])
    assert shares(errors, sizes, selection="lexicase", size_case=False) == np.array([1, 0, 0])


def test_lexicase_lets_near_misses_through():
    errors = [[0], [0.5], [3], [4], [5]]  # the median absolute deviation is 2
    assert shares(errors, selection="lexicase") == np.array([0.5, 0.5, 0, 0, 0])


def test_lexicase_never_picks_a_program_with_any_error_that_is_not_finite():
    assert shares([[0, INF], [5, 5]], selection="lexicase") == np.array([0, 1])


@pytest.mark.parametrize("selection", ["tournament", "roulette", "lexicase"])
def test_selection_goes_on_when_no_error_is_finite(selection):
    assert shares([INF, INF], selection=selection) == np.array([0.5, 0.5])


@pytest.mark.parametrize("programs", [LEXICASE_POOL + 1, 2 * LEXICASE_POOL, 5000])
@pytest.mark.parametrize("gap", [1, 2, 64, 1024, 2048])
def test_lexicase_chooses_among_a_random_pool_wherever_programs_stand(programs, gap):
    """The best wins whenever it is in the pool, and the second only when the best is not."""
    errors = np.full(programs, 2.0)
    errors[[0, gap]] = 0, 1
    found = shares(errors, selection="lexicase", size_case=False).expected[[0, gap]]
    first = LEXICASE_POOL / programs
    second = (1 - first) * LEXICASE_POOL / (programs - 1)
    assert found == pytest.approx([first, second], abs=0.01)
