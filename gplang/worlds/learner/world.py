"""The learner world: a program is the rule by which a student perceptron learns from a teacher."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gplang.contract import world
from gplang.contract.agent import Agent
from gplang.jit.kernel import compiled
from gplang.language.core import dot, protected_root
from gplang.language.primitives import Vector
from gplang.support import limits
from gplang.support.errors import GplangError
from gplang.support.random_streams import fill_normal, stream

Weights = Annotated[Vector, "dimensions"]

_SERIES = np.array([math.comb(2 * n, n) / 8**n / (2 * n + 1) for n in range(15, -1, -1)])
"""Of arccos(1 − u) / √(2u) in powers of u, from the highest."""
_normals = compiled(fill_normal)


class Options(world.Options):
    """The learner world's options: the teachers and their examples."""

    cases: int = Field(
        50, ge=1, le=limits.CASES, alias="teachers", description="How many are generated."
    )
    dimensions: int = Field(11, ge=1, le=limits.VECTOR_LENGTH, description="N, the length of J.")
    examples: int = Field(100, ge=1, le=limits.AGES, description="P, the examples in a case.")
    drift: float = Field(
        0, ge=0, le=100, description="About how many radians the teacher turns after each example."
    )
    replace_at: int = Field(
        0, ge=0, description="After so many examples another teacher takes over; 0 for never."
    )


@dataclass(kw_only=True, eq=False)
class Student(Agent):
    """The student perceptron's state in one case, with its teacher and training examples."""

    teachers: Final[NDArray[np.float64]]
    """Of length 1, for each example; or only one, if it never changes."""
    examples: Final[NDArray[np.float64]]
    labels: Final[NDArray[np.float64]]
    """These have a spare at the end, to look at once the case is over."""
    weights: Vector
    errors: Vector
    """The generalisation error after each update."""
    norm: float = 0.0
    field: float = 0.0
    """J·S, for the example that is next."""


learner = world.World(
    "learner",
    Student,
    Options,
    about="A rule by which a perceptron J learns a teacher B. The program is a vector, and after "
    "each example J grows by that / N. The error is the generalisation error after each update, "
    "weighted by age; a case is solved if it ends below 0.1.",
    lockstep=True,
    settings=Path(__file__).with_suffix(".toml"),
    bounds_checks=False,
)


@learner.generator
def generate(options: Options, seed: int) -> Student:
    rng, ages, size = stream(seed), options.examples + 1, options.dimensions
    if options.cases * options.examples * size > limits.CELLS:
        raise GplangError(f"teachers × examples × dimensions is over the limit of {limits.CELLS:,}")

    def normals(rows: int) -> NDArray[np.float64]:
        _normals(rng, numbers := np.empty(rows * size))
        return numbers.reshape(rows, size)

    examples, teachers = normals(ages), normals(ages if options.drift or options.replace_at else 1)
    for age, teacher in enumerate(teachers):
        if age not in (0, options.replace_at):
            teacher[:] = teachers[age - 1] + options.drift * teacher / math.sqrt(size)
        teacher /= math.hypot(*teacher)
    return Student(
        limit=options.examples,
        teachers=teachers,
        examples=examples,
        labels=np.sign((examples * teachers).sum(axis=1)),
        weights=np.zeros(size),
        errors=np.full(options.examples, 0.5),
    )


def angle(cosine: float) -> float:
    """The arccosine, to 14 digits. Unlike the library's, it can be vectorised."""
    u, series = max(1 - math.sqrt((1 + abs(cosine)) / 2), 0.0), 0.0
    for i in range(len(_SERIES)):
        series = series * u + _SERIES[i]
    acute = 2 * math.sqrt(2 * u) * series + 0 * cosine  # a NaN stays one
    return math.pi / 2 if cosine == 0 else acute if cosine > 0 else math.pi - acute


def overlap(student: Student, age: int) -> float:
    """The cosine between J and the teacher of an example; 0 while J is 0."""
    product = dot(student.weights, student.teachers[min(age, len(student.teachers) - 1)])
    return product / student.norm if student.norm != 0 else 0.0


@learner.reporter()
def sigma_b(student: Student) -> float:
    """The teacher's answer: the sign of B·S."""
    return float(student.labels[student.steps])


@learner.reporter()
def sigma_j(student: Student) -> float:
    """The student's answer: the sign of J·S, and 0 while J is 0."""
    return 1.0 if student.field > 0 else -1.0 if student.field < 0 else 0.0


@learner.reporter()
def h(student: Student) -> float:
    """J·S / |J|, and 0 while J is 0."""
    return student.field / student.norm if student.norm != 0 else 0.0


@learner.reporter("S")
def example(student: Student, out: Weights) -> None:
    """The example, of standard normal numbers."""
    for i in range(len(out)):
        out[i] = student.examples[student.steps, i]


@learner.reporter("J")
def weights(student: Student, out: Weights) -> None:
    """The student's weights, which start at 0."""
    for i in range(len(out)):
        out[i] = student.weights[i]


@learner.after_pass
def learn(student: Student, change: Weights) -> None:
    age, weights = student.steps - 1, student.weights
    for i in range(len(change)):
        weights[i] += change[i] * (1 / len(change))
    student.norm = protected_root(dot(weights, weights))
    student.field = dot(weights, student.examples[student.steps])
    student.errors[age] = angle(overlap(student, age)) / math.pi


@learner.error
def error(student: Student) -> float:
    total, ages = 0.0, len(student.errors)
    for age in range(ages):
        total += (age + 1) * student.errors[age]
    return total / (ages * (ages + 1) / 2)


@learner.measure
def eg(student: Student) -> float:
    """The final generalisation error: the angle between J and B, over π."""
    return float(student.errors[max(0, student.steps - 1)])


@learner.solved
def solved(student: Student) -> bool:
    return eg(student) < 0.1


@learner.curve
def curve(student: Student, out: Annotated[Vector, "examples"]) -> None:
    for age in range(len(out)):
        out[age] = student.errors[age]


@learner.behaviour
def behaviour(student: Student) -> tuple[float, float]:
    """How well it has learnt in hundredths, early and at the end."""
    return 100 * student.errors[len(student.errors) // 5], 100 * eg(student)


@learner.yardstick("Hebb")
def hebb(student: Student, out: Weights) -> None:
    for i in range(len(out)):
        out[i] = sigma_b(student) * student.examples[student.steps, i]


@learner.yardstick("optimal")
def optimal(student: Student, out: Weights) -> None:
    """Kinouchi and Caticha's modulation of Hebb's rule, which is told the true overlap."""
    cosine = min(max(overlap(student, student.steps), 0.1), 1 - 1e-12)
    tangent = math.sqrt(1 - cosine * cosine) / cosine
    margin = max(sigma_b(student) * h(student) / tangent, -30.0)
    surprise = math.exp(-margin * margin / 2) / math.erfc(-margin / math.sqrt(2))
    modulation = student.norm * tangent * math.sqrt(2 / math.pi) * surprise
    hebb(student, out)
    for i in range(len(out)):
        out[i] *= modulation if student.norm != 0 else 1.0
