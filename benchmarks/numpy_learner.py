"""The learner world as one would write it in NumPy, with all teachers in each array."""

from collections.abc import Callable

import numpy as np

from gplang.language.tree import Node, Program
from gplang.machine.cases import Cases

_OPERATORS = {
    **dict.fromkeys(("+", "vv+"), np.add),
    **dict.fromkeys(("-", "vv-"), np.subtract),
    **dict.fromkeys(("*", "ev*"), np.multiply),
    "%": lambda a, b: np.where(b != 0, a / b, 1),
    "abs": np.abs,
    "Psqr": lambda x: np.sqrt(np.abs(x)),
    "Pexp": lambda x: np.exp(np.minimum(x, 13)),
    "Plog": lambda x: np.where(x != 0, np.log(np.abs(x)), 0),
    "p.": lambda a, b: (a * b).sum(axis=0),
    "pN.": lambda a, b: (a * b).sum(axis=0) / len(a),
}


def lessons(cases: Cases) -> tuple[np.ndarray, ...]:
    """The teachers, examples and labels, with the teacher as the last axis."""
    parts = ((c.agent.teachers[0], c.agent.examples[:-1], c.agent.labels[:-1]) for c in cases.all)
    return tuple(np.stack(arrays, axis=-1) for arrays in zip(*parts, strict=True))


def _closure(node: Node) -> Callable[[dict], np.ndarray]:
    name, parts = node.symbol.name, list(map(_closure, node.children))
    if not parts:
        return lambda known: known[name]
    operator, first, last = _OPERATORS[name], parts[0], parts[-1]
    if len(parts) == 1:
        return lambda known: operator(first(known))
    return lambda known: operator(first(known), last(known))


def error(
    program: Program, teachers: np.ndarray, examples: np.ndarray, labels: np.ndarray
) -> float:
    rule, weights, norm = _closure(program.body), np.zeros_like(teachers), np.zeros(labels.shape[1])
    cosines = np.empty(labels.shape)
    with np.errstate(all="ignore"):
        for age, (example, label) in enumerate(zip(examples, labels, strict=True)):
            field = (weights * example).sum(axis=0)
            h = np.where(norm != 0, field / norm, 0)
            known = {
                "sigma-b": label,
                "sigma-j": np.sign(field),
                "h": h,
                "S": example,
                "J": weights,
            }
            weights = weights + rule(known) / len(weights)
            norm = np.sqrt((weights * weights).sum(axis=0))
            cosines[age] = np.where(norm != 0, (weights * teachers).sum(axis=0) / norm, 0)
        errors = np.arccos(cosines.clip(-1, 1)).mean(axis=1) / np.pi
    return float(np.nan_to_num(np.average(errors, weights=range(1, len(errors) + 1))))
