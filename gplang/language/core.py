"""The standard library: primitives of every world. None raises, compiled or not."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from gplang.language.primitives import Primitive, Vector, declare

F = TypeVar("F", bound=Callable[..., Any])

CORE: list[Primitive] = []


def core(*names: str, **traits: Any) -> Callable[[F], F]:
    def register(function: F) -> F:
        CORE.extend(declare(function, name, **traits) for name in names)
        return function

    return register


@core("+", folds=True, laws=("(+ ?a 0) => ?a", "(+ 0 ?a) => ?a"))
def add(a: float, b: float) -> float:
    """The sum."""
    return a + b


@core("-", folds=True, laws=("(- ?a 0) => ?a",))
def subtract(a: float, b: float) -> float:
    """The first less the rest."""
    return a - b


@core("-", laws=("(- (- ?a)) => ?a",))
def negate(x: float) -> float:
    """The number with its sign changed."""
    return -x


@core("*", folds=True, laws=("(* ?a 1) => ?a", "(* 1 ?a) => ?a"))
def multiply(a: float, b: float) -> float:
    """The product."""
    return a * b


@core(
    "/",
    "%",
    folds=True,
    laws=("(% ?a 1) => ?a", "(/ ?a 1) => ?a", "(% ?a 0) => 1", "(/ ?a 0) => 1"),
)
def divide(a: float, b: float) -> float:
    """Protected division: 1 when the divisor is 0."""
    return a / b if b != 0 else 1.0


@core("<", laws=("(< ?a ?a) => false",))
def less(a: float, b: float) -> bool:
    """Whether the first is less than the second."""
    return a < b


@core(">", laws=("(> ?a ?a) => false",))
def greater(a: float, b: float) -> bool:
    """Whether the first is greater than the second."""
    return a > b


@core("<=")
def at_most(a: float, b: float) -> bool:
    """Whether the first is at most the second."""
    return a <= b


@core(">=")
def at_least(a: float, b: float) -> bool:
    """Whether the first is at least the second."""
    return a >= b


@core("=")
def equal(a: float, b: float) -> bool:
    """Whether two numbers, or two members of one enum, are equal."""
    return a == b


@core("abs", laws=("(abs (abs ?a)) => (abs ?a)", "(abs (- ?a)) => (abs ?a)"))
def magnitude(x: float) -> float:
    """The number without its sign."""
    return abs(x)


@core("min", folds=True, laws=("(min ?a ?a) => ?a",))
def least(a: float, b: float) -> float:
    """The least; NaN if any is NaN."""
    return a if a <= b or a != a else b


@core("max", folds=True, laws=("(max ?a ?a) => ?a",))
def greatest(a: float, b: float) -> float:
    """The greatest; NaN if any is NaN."""
    return a if a >= b or a != a else b


@core("Psqr", laws=("(Psqr (abs ?a)) => (Psqr ?a)",))
def protected_root(x: float) -> float:
    """The square root of |x|."""
    return math.sqrt(abs(x))


@core("Pexp")
def protected_exp(x: float) -> float:
    """e to the power of min(x, 13)."""
    return math.exp(least(x, 13.0))


@core("Plog", laws=("(Plog (abs ?a)) => (Plog ?a)",))
def protected_log(x: float) -> float:
    """The natural logarithm of |x|, and 0 at 0."""
    return math.log(abs(x)) if x != 0 else 0.0


@core("sin")
def sine(x: float) -> float:
    """The sine of an angle in radians."""
    return math.sin(x) if abs(x) < math.inf else math.nan


@core("cos")
def cosine(x: float) -> float:
    """The cosine of an angle in radians."""
    return math.cos(x) if abs(x) < math.inf else math.nan


@core("sigmoid")
def sigmoid(x: float) -> float:
    """1 / (1 + exp(−x))."""
    return 0.0 if x < -709 else 1 / (1 + math.exp(-x))


@core("floor", optional=True, laws=("(floor (floor ?a)) => (floor ?a)",))
def floor(x: float) -> float:
    """The number rounded down."""
    return float(np.floor(x))


@core("mod", optional=True, laws=("(mod ?a 0) => 0",))
def modulo(a: float, b: float) -> float:
    """The remainder, with the divisor's sign; 0 when the divisor is 0."""
    if 0 <= a < b:  # the usual case, and far quicker than a division
        return abs(a)
    return a % b if b != 0 else 0.0


@core("tanh", optional=True)
def hyperbolic_tangent(x: float) -> float:
    """The hyperbolic tangent."""
    return math.tanh(x)


@core("pow", optional=True)
def protected_power(a: float, b: float) -> float:
    """Protected power: of |a| unless b is whole, at most 1e300 in size, and 1 for 0 to below 0."""
    if a == 0 and b < 0:
        return 1.0
    size = 1e300 if b * protected_log(a) > 691 else least(math.pow(abs(a), b), 1e300)
    return -size if a < 0 and floor(b) == b and floor(b / 2) != b / 2 else size


@core("p.")
def dot(a: Vector, b: Vector) -> float:
    """The dot product."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@core("pN.")
def mean_dot(a: Vector, b: Vector) -> float:
    """The dot product, divided by the vectors' length."""
    return dot(a, b) / len(a)


@core("ev*", laws=("(ev* 1 ?v) => ?v",))
def scale(factor: float, v: Vector, out: Vector) -> None:
    """A number times a vector."""
    for i in range(len(out)):
        out[i] = factor * v[i]


@core("vv+")
def add_vectors(a: Vector, b: Vector, out: Vector) -> None:
    """The sum of two vectors."""
    for i in range(len(out)):
        out[i] = a[i] + b[i]


@core("vv-")
def subtract_vectors(a: Vector, b: Vector, out: Vector) -> None:
    """The first vector less the second."""
    for i in range(len(out)):
        out[i] = a[i] - b[i]
