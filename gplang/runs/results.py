"""How one program did on a set of cases."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, get_type_hints

import numpy as np

from gplang.language.tree import Kind, Node, Program, primitive_symbol
from gplang.machine.cases import Cases
from gplang.machine.codec import Codec
from gplang.machine.evaluator import Evaluator, Listener
from gplang.machine.genome import together
from gplang.machine.instructions import Code, Ending
from gplang.machine.scoring import DESCRIPTION, ENDING, STEPS
from gplang.machine.values import Output, printed_line
from gplang.support.errors import GplangError


class CaseResult(NamedTuple):
    """How one program did on one case."""

    name: str
    error: float
    solved: bool
    steps: int
    ending: Ending
    measures: dict[str, float]


class Result(NamedTuple):
    """How one program did on a set of cases: its mean error, and each case's result."""

    error: float
    cases: Sequence[CaseResult]
    curve: Sequence[float] = ()
    """The mean error at each age, in a world that has ages."""
    steps_vary: bool = True
    """False if every program takes the same steps, so that they are not worth telling."""
    unseen: Sequence[bool] = ()
    """By case, if some of them trained the program and others did not."""

    @property
    def fitness(self) -> float:
        return 1 / (1 + self.error)

    @property
    def solved(self) -> list[CaseResult]:
        return [case for case in self.cases if case.solved]

    def parts(self) -> dict[str, "Result"]:
        """The results on `training` and on `test` cases, if it has both."""
        if not self.unseen:
            return {}
        parts = {}
        for name, wanted in (("training", False), ("test", True)):
            cases = [c for c, new in zip(self.cases, self.unseen, strict=True) if new == wanted]
            error = float(np.mean([case.error for case in cases]))
            parts[name] = Result(error, cases, (), self.steps_vary)
        return parts

    def as_json(self) -> dict[str, Any]:
        cases = [
            {
                "name": case.name,
                "error": finite(case.error),
                "solved": case.solved,
                "steps": case.steps,
                "ending": str(case.ending),
                **{name: finite(value) for name, value in case.measures.items()},
            }
            for case in self.cases
        ]
        for case, unseen in zip(cases, self.unseen, strict=False):
            case["unseen"] = unseen
        apart = {f"{name}_error": finite(part.error) for name, part in self.parts().items()}
        return {"error": finite(self.error), "fitness": self.fitness, **apart, "cases": cases}


def finite(number: float) -> float | None:
    """A number as JSON can hold it."""
    return number if math.isfinite(number) else None


def assess(
    evaluator: Evaluator, program: Program, cases: Cases, output: Output | None = None
) -> Result:
    """`output` gets what the program prints; if there are several cases, under their names."""
    bound = evaluator.bound
    codec = Codec.of(bound, program)
    genomes, symbol_table = together([codec.encode(program)]), codec.symbol_table
    if output and program.has(Kind.PRINT):
        evaluator = evaluator.heard_by(_listener(evaluator, program, cases, output))
        symbol_table = symbol_table._replace(prints=True)
    scores = evaluator.score(genomes, symbol_table, cases, details="curves")
    if scores.errors.min() < 0:
        raise GplangError(f"the {bound.world.name} world gave an error below 0, which none may be")
    kinds = {
        name: int if get_type_hints(measure).get("return") is int else float
        for name, measure in bound.world.measures.items()
    }
    results = []
    for case, error, solved, row in zip(cases.all, *(a[0].tolist() for a in scores), strict=True):
        values = row[DESCRIPTION + bound.behaviour_size :][: len(kinds)]
        measures = {name: kinds[name](value) for name, value in zip(kinds, values, strict=True)}
        ending = Ending(int(row[ENDING]))
        results.append(CaseResult(case.name, error, solved, int(row[STEPS]), ending, measures))
    curve = scores.curves(bound.ages)[0].tolist()
    return Result(float(scores.mean_errors()[0]), results, curve, not bound.world.lockstep)


def _listener(evaluator: Evaluator, program: Program, cases: Cases, output: Output) -> Listener:
    nodes, named = program.nodes, {0} if len(cases) == 1 else set()

    def listen(case: int, code: Code) -> None:
        if case not in named:
            named.add(case)
            output(f"; {cases.all[case].name}")
        output(printed_line(code, nodes, evaluator.bound.vocabulary))

    return listen


def yardstick_curves(evaluator: Evaluator, cases: Cases) -> dict[str, Sequence[float]]:
    programs = {p.name: Program(Node(primitive_symbol(p))) for p in evaluator.bound.yardsticks}
    return {name: assess(evaluator, program, cases).curve for name, program in programs.items()}
