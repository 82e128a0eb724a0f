"""Optimising the constants of many programs at once, by Levenberg and Marquardt's method."""

import numpy as np

from gplang.jit.arrays import Floats, Ints
from gplang.language.tree import Kind
from gplang.machine.cases import Cases
from gplang.machine.codec import SymbolTable
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import Genomes, size_of, symbol_of, take

_MOST_NUMBERS = 16
"""Of a program; any more stay as they are."""
_MOST_ROUNDS, _FAST_GAIN = 30, 2
"""Past the rounds asked for, a program goes on while each at least halves its error."""
_DAMPINGS = np.array([1e-14, 1e-10, 1e-3, 1])

_FIRST_WIDTH = 1e-5
"""Of a finite difference, as a share of the number."""
_CLEARANCE, _LEEWAY = 1e5, 10
"""A difference should move the residuals by at least this many times their rounding error, and
else by no more than their size. Its width is changed if it is out by more than the leeway."""
_WIDENINGS = (1e4, 1e8, 1e16, 1e32, 1e64, 1, 1)
"""The factors tried in turn on the width of a difference that shows nothing at all."""

_DIGITS = np.array([1, 2, 3, 4, 6, 9, 12, 14, 16, 19, np.inf])
_PRICE_OF_ROUNDING = 1.001


def tune(
    evaluator: Evaluator,
    genomes: Genomes,
    indices: Ints,
    symbol_table: SymbolTable,
    cases: Cases,
    rounds: int,
    fixed: int = 0,
) -> None:
    """Change these genomes' numbers in place, where that lowers their errors.

    It leaves alone their first `fixed` nodes, and if they have holes, all that is outside those.
    """
    batch = _Batch(evaluator, genomes, indices, symbol_table, cases, fixed)
    if not batch.used.size:
        return
    with np.errstate(all="ignore"):
        numbers, every = batch.numbers.copy(), np.arange(len(batch.numbers))
        errors = batch.errors(every, numbers[:, None])[:, 0]
        before, sensitivities = errors.mean(axis=1), np.zeros(numbers.shape)
        active = every[(before > 0) & (before < np.inf)]
        for done in range(1, _MOST_ROUNDS + 1):
            if not len(active):
                break
            slopes, sensitivities[active] = batch.slopes(active, numbers[active], errors[active])
            tries = numbers[active, None] + _steps(slopes, errors[active])
            outcomes = batch.errors(active, tries)
            means, old = outcomes.mean(axis=2), errors[active].mean(axis=1)
            # Moving one number is a last resort, as it leads into narrow valleys.
            means[means[:, :-1].min(axis=1) < old, -1] = np.inf
            best, new = means.argmin(axis=1), means.min(axis=1)
            gains = new < old
            numbers[active[gains]] = tries[gains, best[gains]]
            errors[active[gains]] = outcomes[gains, best[gains]]
            active = active[(new > 0) & (new * (1 if done < rounds else _FAST_GAIN) < old)]

        # The fewest digits that are about as good.
        moved = every[errors.mean(axis=1) < before]
        if len(moved):
            tries = _rounded(numbers[moved], sensitivities[moved])
            means = batch.errors(moved, tries).mean(axis=2)
            best = (means <= _PRICE_OF_ROUNDING * means.min(axis=1, keepdims=True)).argmax(axis=1)
            gains = means[np.arange(len(moved)), best] < before[moved]
            batch.store(moved[gains], tries[gains, best[gains]])


def _steps(slopes: Floats, errors: Floats) -> Floats:
    """By program, one for each damping, and then one that moves only the most useful number.

    Far from the answer, factors that each make up the whole distance overshoot it together.
    """
    scales, unit = np.linalg.norm(slopes, axis=2), np.eye(slopes.shape[1])
    slopes = _finite(slopes / scales[:, :, None])
    matrices = (slopes @ slopes.swapaxes(1, 2))[:, None] + _DAMPINGS[:, None, None] * unit
    gradients = _finite(slopes @ np.sqrt(errors)[:, :, None])[:, None]
    damped, alone = np.linalg.solve(matrices, gradients)[..., 0], gradients[..., 0]
    alone = alone * unit[abs(alone).argmax(axis=2)]
    return _finite(-np.concatenate([damped, alone], axis=1) / scales[:, None])


def _rounded(numbers: Floats, sensitivities: Floats) -> Floats:
    """By program and count of digits, which is that of the number with the most effect.

    One with a tenth of that effect has a digit less, and one that is left with none becomes 0.
    """
    effects = abs(numbers) * sensitivities
    fewer = np.floor(_finite(np.log10(effects.max(axis=1, keepdims=True) / effects)))
    digits = np.minimum(_DIGITS[:, None] - fewer[:, None], 17).astype(int)
    tries = np.where(digits > 0, numbers[:, None], 0.0)
    places = tries.nonzero()
    pairs = zip(tries[places].tolist(), digits[places].tolist(), strict=True)
    tries[places] = [float(f"{number:.{count}g}") for number, count in pairs]
    return tries


class _Batch:
    """The programs that are being optimised, and their constants by program, padded with zeros."""

    def __init__(
        self,
        evaluator: Evaluator,
        genomes: Genomes,
        indices: Ints,
        symbol_table: SymbolTable,
        cases: Cases,
        fixed: int,
    ) -> None:
        self._evaluator, self._genomes, self._symbol_table, self._cases = (
            evaluator,
            genomes,
            symbol_table,
            cases,
        )
        chosen = take(genomes, indices)
        nodes = free_numbers(chosen, symbol_table, fixed)
        owners, firsts, counts = np.unique(
            chosen.starts.searchsorted(nodes, "right") - 1, return_index=True, return_counts=True
        )
        columns = np.arange(min(_MOST_NUMBERS, int(counts.max(initial=0))))
        self._indices, self.used = indices[owners], columns < counts[:, None]
        places = nodes.take(firsts[:, None] + columns, mode="clip")
        self._offsets = places - chosen.starts[owners, None]
        self.numbers = np.where(self.used, chosen.values[places], 0.0)
        self._is_inert = ~self.used
        """Whether no width has shown any effect of a number, so that none is looked for again."""

    def errors(self, programs: Ints, tries: Floats) -> Floats:
        """By program, try and case."""
        owners, numbers = programs.repeat(tries.shape[1]), tries.reshape(-1, tries.shape[2])
        copies, used = take(self._genomes, self._indices[owners]), self.used[owners]
        copies.values[(copies.starts[:, None] + self._offsets[owners])[used]] = numbers[used]
        errors = self._evaluator.score(copies, self._symbol_table, self._cases).errors
        errors[~np.isfinite(numbers).all(axis=1)] = np.inf
        return errors.reshape(*tries.shape[:2], -1)

    def slopes(self, programs: Ints, numbers: Floats, errors: Floats) -> tuple[Floats, Floats]:
        """The residuals' slopes by program, number and case, and their sizes over all cases.

        They come from differences of the errors, as the roots have a corner at 0.
        """
        widths, residuals = _FIRST_WIDTH * np.where(numbers == 0, 1, abs(numbers)), np.sqrt(errors)
        slopes, sizes = np.zeros((*numbers.shape, errors.shape[1])), np.zeros(numbers.shape)
        length, unit = np.linalg.norm(residuals, axis=1), np.eye(numbers.shape[1])
        rows, columns = self.used[programs].nonzero()
        for widening in _WIDENINGS:
            width = widths[rows, columns]
            shifts = (width[:, None] * unit[columns])[:, None] * [[1], [-1]]
            probes = self.errors(programs[rows], numbers[rows, None] + shifts)
            differences = (probes[:, 0] - probes[:, 1]) / (4 * width[:, None] * residuals[rows])
            moves = np.linalg.norm(np.sqrt(probes) - residuals[rows, None], axis=2).max(axis=1)
            slopes[rows, columns] = differences
            sizes[rows, columns] = np.maximum(sizes[rows, columns], _finite(moves / width))

            # A residual is rounded as coarsely as the largest of the terms that make it up.
            largest = np.maximum(length, (abs(numbers) * sizes).max(axis=1))[rows]
            least = _CLEARANCE * np.finfo(float).eps * largest
            wanted = np.clip(moves, least, least + length[rows])
            is_silent = (moves == 0) & ~self._is_inert[programs[rows], columns]
            factors = np.where(is_silent, widening, _finite(wanted / moves))
            widths[rows, columns] *= factors
            inert = is_silent & (widening == 1)
            self._is_inert[programs[rows[inert]], columns[inert]] = True
            again = abs(_finite(np.log(factors))) > np.log(_LEEWAY)
            rows, columns = rows[again], columns[again]
            if not len(rows):
                break
        return _finite(slopes), sizes

    def store(self, programs: Ints, numbers: Floats) -> None:
        places = self._genomes.starts[self._indices[programs], None] + self._offsets[programs]
        self._genomes.values[places[self.used[programs]]] = numbers[self.used[programs]]


def free_numbers(genomes: Genomes, symbol_table: SymbolTable, fixed: int) -> Ints:
    """Where the numbers are that `tune` may change, in genomes that lie side by side."""
    kinds = symbol_table.symbols["kind"][symbol_of(genomes.nodes)]
    nodes, holes = np.flatnonzero(kinds == Kind.LITERAL), np.flatnonzero(kinds == Kind.HOLE)
    if len(holes):
        ends = np.sort(holes + size_of(genomes.nodes[holes]))
        return nodes[holes.searchsorted(nodes) > ends.searchsorted(nodes, "right")]
    starts = genomes.starts[genomes.starts.searchsorted(nodes, "right") - 1]
    return nodes[nodes - starts >= fixed]


def _finite(numbers: Floats) -> Floats:
    return np.where(np.isfinite(numbers), numbers, 0.0)
