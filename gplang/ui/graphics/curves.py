"""Draws learning curves, of error against age, in terminal characters."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from rich.text import Text

_ROWS, _MOST_COLUMNS, _MARGIN = 12, 60, 7
_PENS = (("●", "ink.agent"), ("+", "ink.path"), ("·", "code.reporter"))


def chart(curves: Mapping[str, Sequence[float]], width: int) -> Text:
    """The curves on a logarithmic scale, with a legend. The first is drawn on top."""
    values = np.array(list(curves.values()))
    ages, is_drawn = values.shape[1], np.isfinite(values) & (values > 0)
    low, high = np.quantile(values[is_drawn], [0, 1]) if is_drawn.any() else (1.0, 1.0)
    high, columns = max(high, 1.01 * low), max(2, min(_MOST_COLUMNS, width - _MARGIN - 1))
    cells = [[(" ", "")] * columns for _ in range(_ROWS)]
    pens = dict(zip(curves, cycle(_PENS)))
    for curve, drawn, pen in reversed(list(zip(values, is_drawn, pens.values(), strict=True))):
        for column, age in enumerate(np.linspace(0, ages - 1, columns).round().astype(int)):
            if drawn[age]:
                depth = np.log(high / curve[age]) / np.log(high / low)
                cells[round(depth * (_ROWS - 1))][column] = pen
    lines = [
        Text.assemble((f"{level:{_MARGIN - 2}.3f} │", "note"), *row)
        for level, row in zip(np.geomspace(high, low, _ROWS), cells, strict=True)
    ]
    lines.append(Text(f"{'age 1':>{_MARGIN + 1}}{ages:>{columns - 1},}", "note"))
    keys = (Text.assemble(pens[name], f" {name} {curve[-1]:.3f}") for name, curve in curves.items())
    return Text("\n").join([*lines, Text("   ").join([Text("At the end:"), *keys])])
