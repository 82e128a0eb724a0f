"""Your own selection: Luke and Panait's double tournament, which holds down bloat."""

import numpy as np

import gplang


def double_tournament(errors, sizes, count, rng):
    """Two programs each win a tournament on error, and then the smaller usually goes on."""
    entrants = rng.integers(len(sizes), size=(2, count, 7))
    places = errors.mean(axis=1)[entrants].argmin(axis=2, keepdims=True)
    first, second = np.take_along_axis(entrants, places, axis=2)[:, :, 0]
    takes_smaller = rng.random(count) < 0.7
    return np.where((sizes[first] <= sizes[second]) == takes_smaller, first, second)


plain = gplang.evolve(preset="koza", seed=1)
own = gplang.evolve(preset="koza", seed=1, selection=double_tournament)

for name, run in (("tournament", plain), ("double tournament", own)):
    size = run.population.sizes.mean()
    print(f"{name}: {run.result.error:g} pellets left, and {size:.0f} nodes a program")
