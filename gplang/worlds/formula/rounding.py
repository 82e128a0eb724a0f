"""Tolerances: how far an exact formula may miss a table's targets, by rounding alone."""

import numpy as np
from numpy.typing import NDArray

_SAVED = 1e-14
"""Of a number's size. Spreadsheets save 15 digits, which are within half of this."""
COMPUTED = 1e-13
"""Of the size of a formula's terms, for all its operations together."""
_MOST_CARRIED = 1e-10
_MOST_OF_RANGE = 0.01
_ROWS_FITTED = 1_000


def tolerances(inputs: NDArray[np.float64], targets: NDArray[np.float64]) -> NDArray[np.float64]:
    """The tolerance of each row. It scales with the targets; an offset adds only its last digit."""
    unit = abs(targets).max() or 1.0  # so that nothing overflows
    y = targets / unit
    deviations = abs(y - np.median(y))
    if not deviations.any():
        return _SAVED * abs(targets)
    # Terms may cancel to a target of 0, so their size is judged by how much the targets vary.
    terms = deviations + np.median(deviations[deviations > 0])
    carried = np.clip(_SAVED * _contributions(inputs, y), COMPUTED * terms, _MOST_CARRIED * terms)
    allowed: NDArray[np.float64] = np.minimum(_SAVED * abs(y) + carried, _MOST_OF_RANGE * np.ptp(y))
    return allowed * float(unit)


def _contributions(inputs: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    """By row, the summed sizes of the terms of a linear fit.

    The inputs are rounded too, which counts where the target is a small difference of large ones.
    """
    sizes = abs(inputs).max(axis=0)
    x = inputs / np.where(sizes > 0, sizes, 1)
    some = slice(None, None, -(-len(y) // _ROWS_FITTED))
    slopes = np.linalg.lstsq(x[some] - x[some].mean(axis=0), y[some] - y[some].mean(), 1e-12)[0]
    return np.asarray(abs(x) @ abs(slopes))
