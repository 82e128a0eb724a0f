"""Tuning the numbers in many programs at once, by Levenberg and Marquardt's method.

The root of a case's error serves as its residual, so it needs to know nothing of the world.
"""

import numpy as np

from gplang.language.tree import Kind
from gplang.machine.cases import Cases
from gplang.machine.codec import Rules
from gplang.machine.genome import Floats, Genomes, Ints, symbol_of, take
from gplang.machine.machine import Machine

_MOST_NUMBERS = 16
"""Of a program; any more stay as they are."""
_STEP = 1e-6
_DAMPINGS = np.array([1e-10, 1e-3, 1])
_DIGITS = (1, 2, 3, 4, 6, 9, 12)
_PRICE_OF_ROUNDING = 1.001


def tune(
    machine: Machine, genomes: Genomes, indices: Ints, rules: Rules, cases: Cases, rounds: int
) -> None:
    """Change these genomes' numbers in place, where that lowers their errors."""
    batch = _Batch(machine, genomes, indices, rules, cases)
    if not batch.used.size:
        return
    with np.errstate(all="ignore"):
        numbers = first = batch.numbers
        errors = batch.errors(numbers[:, None])[:, 0]
        before, every = errors.mean(axis=1), np.arange(len(numbers))
        for _ in range(rounds):
            tries = numbers[:, None] + batch.steps(numbers, errors)
            outcomes = np.concatenate([errors[:, None], batch.errors(tries)], axis=1)
            best = outcomes.mean(axis=2).argmin(axis=1)
            numbers = np.concatenate([numbers[:, None], tries], axis=1)[every, best]
            errors = outcomes[every, best]

        # The fewest digits that are about as good.
        tries = np.stack([_rounded(numbers, digits) for digits in _DIGITS], axis=1)
        means = batch.errors(tries).mean(axis=2)
        best = (means <= _PRICE_OF_ROUNDING * means.min(axis=1, keepdims=True)).argmax(axis=1)
        batch.store(np.where((means[every, best] < before)[:, None], tries[every, best], first))


def _rounded(numbers: Floats, digits: int) -> Floats:
    """A number that is as nothing beside 1 and beside the program's others becomes 0."""
    floor = np.minimum(1, abs(numbers).max(axis=1, keepdims=True)) * 10.0 ** (-2 - digits)
    kept = np.where(abs(numbers) < floor, 0.0, numbers).ravel().tolist()
    return np.array([float(f"{n:.{digits}g}") if n else 0.0 for n in kept]).reshape(numbers.shape)


class _Batch:
    """Those of the programs that have numbers. The numbers are by program, padded with zeros."""

    def __init__(
        self, machine: Machine, genomes: Genomes, indices: Ints, rules: Rules, cases: Cases
    ) -> None:
        self._machine, self._genomes, self._rules, self._cases = machine, genomes, rules, cases
        chosen = take(genomes, indices)
        nodes = np.flatnonzero(rules.symbols["kind"][symbol_of(chosen.nodes)] == Kind.LITERAL)
        owners, firsts, counts = np.unique(
            chosen.starts.searchsorted(nodes, "right") - 1, return_index=True, return_counts=True
        )
        columns = np.arange(min(_MOST_NUMBERS, int(counts.max(initial=0))))
        self._indices, self.used = indices[owners], columns < counts[:, None]
        places = nodes.take(firsts[:, None] + columns, mode="clip")
        self._offsets = places - chosen.starts[owners, None]
        self.numbers = np.where(self.used, chosen.values[places], 0.0)

    def errors(self, tries: Floats, wanted: np.typing.NDArray[np.bool_] | None = None) -> Floats:
        """By program, try and case. A try that is not wanted has errors of 0."""
        wanted = np.ones(tries.shape[:2], bool) if wanted is None else wanted
        owners = wanted.nonzero()[0]
        copies, used = take(self._genomes, self._indices[owners]), self.used[owners]
        copies.values[(copies.starts[:, None] + self._offsets[owners])[used]] = tries[wanted][used]
        errors = np.zeros((*wanted.shape, len(self._cases)))
        errors[wanted] = self._machine.score(copies, self._rules, self._cases).errors
        errors[~np.isfinite(tries).all(axis=2)] = np.inf
        return errors

    def steps(self, numbers: Floats, errors: Floats) -> Floats:
        """By program and damping. Slopes are of the errors, as their roots have a corner at 0."""
        widths, unit = _STEP * np.where(numbers == 0, 1, abs(numbers)), np.eye(numbers.shape[1])
        above, below = (
            self.errors(numbers[:, None] + sign * widths[:, None] * unit, self.used)
            for sign in (1, -1)
        )
        residuals = np.sqrt(errors)[:, None]
        slopes = _finite((above - below) / (4 * widths[:, :, None] * residuals))
        scales = np.sqrt((slopes**2).sum(axis=2))
        slopes = _finite(slopes / scales[:, :, None])
        matrices = (slopes @ slopes.swapaxes(1, 2))[:, None] + _DAMPINGS[:, None, None] * unit
        gradients = _finite(slopes @ residuals.swapaxes(1, 2))[:, None]
        return _finite(-np.linalg.solve(matrices, gradients)[..., 0] / scales[:, None])

    def store(self, numbers: Floats) -> None:
        places = self._genomes.starts[self._indices, None] + self._offsets
        self._genomes.values[places[self.used]] = numbers[self.used]


def _finite(numbers: Floats) -> Floats:
    return np.where(np.isfinite(numbers), numbers, 0.0)
