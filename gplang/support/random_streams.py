"""Random streams for compiled code (SplitMix64), each derived from a seed and a purpose.

NumPy's generators cannot be made inside compiled code, nor cheaply enough for each individual.
"""

import hashlib
import math
import secrets
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Stream: TypeAlias = NDArray[np.uint64]
Bits = TypeVar("Bits", np.uint64, Stream)

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


def derive(*keys: int | str) -> int:
    """A seed, below 2**53, that depends on every key and on nothing else."""
    digest = hashlib.blake2b(" ".join(map(str, keys)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 11


def new_seed() -> int:
    """A random seed for a user who gave none; it is short enough to type again."""
    return secrets.randbelow(10**6)


def stream(seed: int) -> Stream:
    return np.array([seed], np.uint64)


def mix(bits: Bits) -> Bits:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


def branch(rng: Stream, seed: int, index: int) -> None:
    """Start the stream that belongs to one of many things under a seed."""
    rng[0] = mix(np.uint64(seed) + np.uint64(index) * _GAMMA)


def _draw(rng: Stream) -> np.uint64:
    rng[0] += _GAMMA
    bits: np.uint64 = mix(rng[0])
    return bits


def below(rng: Stream, count: int) -> int:
    """A whole number from 0 to count − 1, for counts up to 2**32."""
    return int(np.int64(((_draw(rng) >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32)))


def uniform(rng: Stream) -> float:
    """A number from 0 up to, but never, 1."""
    return float(np.int64(_draw(rng) >> np.uint64(11))) * 2.0**-53


def normal(rng: Stream) -> float:
    """A standard normal number."""
    return math.sqrt(-2 * math.log(1 - uniform(rng))) * math.cos(math.tau * uniform(rng))


def fill_normal(rng: Stream, numbers: NDArray[np.float64]) -> None:
    for i in range(len(numbers)):
        numbers[i] = normal(rng)


def weighted(rng: Stream, running_totals: NDArray[np.float64]) -> int:
    """An index, as likely as its share of the last running total."""
    target = uniform(rng) * running_totals[-1]
    low, high = 0, len(running_totals) - 1
    while low < high:
        middle = (low + high) // 2
        if running_totals[middle] > target:
            high = middle
        else:
            low = middle + 1
    return low
