import numpy as np
import pytest

from gplang.evolution.selection.pareto import crowded_order
from tests.helpers import bound_world, search_for, story_of


def naive_order_keys(points):
    """Deb's front number and crowding distance of each point, straight from their definitions."""
    keys, left, front = {}, set(range(len(points))), 0
    while left:
        members = [i for i in left if sum((points[j] <= points[i]).all() for j in left) == 1]
        distances = dict.fromkeys(members, 0.0)
        for values in points.T:
            order = sorted(members, key=values.__getitem__)
            for before, middle, after in zip(order, order[1:], order[2:], strict=False):
                distances[middle] += (values[after] - values[before]) / np.ptp(values[members])
            distances[order[0]] = distances[order[-1]] = np.inf
        keys |= {i: (front, -round(distances[i], 9)) for i in members}
        left, front = left - set(members), front + 1
    return keys


@pytest.mark.parametrize("objectives", [2, 3, 5])
def test_the_order_is_nsga_ii_s(objectives):
    points = np.random.default_rng(objectives).random((60, objectives))
    keys = naive_order_keys(points)
    assert [keys[i] for i in crowded_order(points)] == sorted(keys.values())


def test_repeats_come_last():
    points = np.array([[0, 0], [0, 0], [5, 5], [0, 0]], float)
    assert crowded_order(points).tolist() == [0, 2, 1, 3]


def test_the_ends_of_the_front_are_never_lost_and_threads_change_nothing():
    settings = {"selection": "pareto", "population": 300, "generations": 12, "seed": 2}
    search = search_for(bound_world("ant"), **settings)
    story = story_of(search)
    errors = [row.best_error for row in search.history]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < errors[0]
    assert search.population.genomes.sizes.min() == 1
    assert story_of(search_for(bound_world("ant"), threads=3, **settings)) == story
