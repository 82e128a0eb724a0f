"""Programs, and how they do."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gplang.contract.world import World
from gplang.language import tree
from gplang.language.infix import infix
from gplang.language.printer import show
from gplang.language.syntax.reader import Document, read
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases, cases_for
from gplang.machine.evaluator import Evaluator
from gplang.machine.stepping.episode import Episode
from gplang.runs import conformance, results
from gplang.runs.config.layers import Given, Layer, plain_key
from gplang.runs.config.programs import bound_world_of, header_for, open_document, read_document
from gplang.runs.config.provenance import Origin, evolved_on, files_for, known_origin
from gplang.runs.single_program import assess_apart, evaluator_for
from gplang.support.errors import GplangError, Source
from gplang.support.threads import ThreadPool
from gplang.ui import notebook
from gplang.ui.results import summary
from gplang.worlds import GYM, admit

WorldLike: TypeAlias = str | Path | World[Any]
"""A name, a `.py` file or a `World`."""
Paths: TypeAlias = str | PathLike[str] | Iterable[str | PathLike[str]]

_MOST_STEPS_SHOWN = 1000


class Program:
    """A checked program with its world. `str` gives text that reads back as the same."""

    def __init__(
        self, checked: tree.Program, bound: BoundWorld, origin: Origin | None = None
    ) -> None:
        header = checked.header or header_for(bound, generated=False)
        self.tree, self._bound = replace(checked, header=header), bound
        self._origin = origin

    @property
    def size(self) -> int:
        return self.tree.size

    @property
    def infix(self) -> str | None:
        """None unless the program is a number."""
        return infix(self.tree)

    def save(self, path: str | PathLike[str]) -> None:
        """To a file that does not exist yet."""
        with Path(path).open("x", encoding="utf-8", newline="") as file:
            file.write(str(self))

    def policy(self) -> Callable[[Any], Any]:
        """For a `gym:` world, a function from an observation to an action."""
        if not self._bound.world.name.startswith(GYM):
            raise GplangError("only a program for a gym: world is a policy")
        from gplang.worlds.gym.world import policy_of

        return policy_of(self._bound, self.tree)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and self.tree == other.tree

    def __hash__(self) -> int:
        return hash(str(self))

    def __repr__(self) -> str:
        return show(self.tree)

    def _repr_html_(self) -> str:
        return notebook.cell(notebook.code(str(self), self._bound.vocabulary))


class Result:
    """How a program did. Each array has an entry for each case."""

    def __init__(self, result: results.Result, program: Program, cases: Cases) -> None:
        self._result, self._program, self._case = result, program, cases.all[0]
        self.error: float = result.error
        self.fitness: float = result.fitness
        self.names: list[str] = [case.name for case in result.cases]
        self.errors: NDArray[np.float64] = np.array([case.error for case in result.cases])
        self.solved: NDArray[np.bool_] = np.array([case.solved for case in result.cases])
        self.steps: NDArray[np.int64] = np.array([case.steps for case in result.cases])
        self.measures: dict[str, NDArray[Any]] = {
            name: np.array([case.measures[name] for case in result.cases])
            for name in result.cases[0].measures
        }
        self.unseen: NDArray[np.bool_] = np.array(result.unseen, bool)
        """Which cases are new to a champion, if others trained it; else empty."""
        self.curve: NDArray[np.float64] = np.array(result.curve)
        """The mean error at each age; empty in a world that has no ages."""

    def as_dict(self) -> dict[str, Any]:
        """What `gplang run --json` prints."""
        return self._result.as_json()

    def __repr__(self) -> str:
        return summary(self._result).plain

    def _repr_html_(self) -> str:
        from gplang.ui.graphics.recording import record
        from gplang.ui.graphics.svg import svg

        bound, name, drawings = self._program._bound, self._case.name, {}
        if bound.world.is_drawn:
            recording = record(Episode(bound, self._program.tree, self._case), _MOST_STEPS_SHOWN)
            drawings[name] = svg(recording, name, moving=True)
        return notebook.cell(notebook.paragraph(repr(self)), notebook.figures(drawings))


def parse(text: str, world: WorldLike | None = None, *, on: Paths = (), **options: Any) -> Program:
    """A program from its text. The world and options given win over its own `world` form."""
    return _opened(read(Source("<text>", text)), world, on, options)


def load(
    path: str | PathLike[str], world: WorldLike | None = None, *, on: Paths = (), **options: Any
) -> Program:
    """As `parse`, from a file or the name of one that ships with gplang."""
    document = read_document(Path(path))
    program = _opened(document, world, on, options)
    program._origin = known_origin(Path(path), document, program._bound.world.name)
    return program


def run(
    program: Program | str,
    world: WorldLike | None = None,
    *,
    on: Paths = (),
    threads: int | None = None,
    **options: Any,
) -> Result:
    """Score a program, or its text, on the cases in files and folders, or else on those that
    it was evolved on, or on generated ones."""
    settings = layer_of({key: options.pop(key) for key in options.keys() & {"short_cuts"}})
    origin = program._origin if isinstance(program, Program) else None
    if isinstance(program, Program) and world is None:
        world = program._bound.world
    document = read(Source("<text>", str(program)))
    on = paths_in(on) or files_for(document, origin, layer_of(options))
    program = _opened(document, world, on, options)
    bound = program._bound
    cases = cases_for(bound.world, bound.options, paths_in(on))
    evaluator = evaluator_for(bound, settings, ThreadPool(threads))
    return Result(assess_apart(evaluator, program.tree, cases, origin), program, cases)


def check_world(world: WorldLike, *, on: Paths = (), **options: Any) -> None:
    """Raise a `GplangError` if a world leaks state between cases, or has unseeded chance."""
    bound = bound_world_of(None, admit(world), layer_of(options), paths_in(on))
    cases = cases_for(bound.world, bound.options, paths_in(on))
    conformance.check_world(Evaluator(bound), cases, conformance.THOROUGH)


def layer_of(values: Mapping[str, Any]) -> Layer:
    return {plain_key(key): Given(value, f"the argument {key}") for key, value in values.items()}


def paths_in(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))


def _opened(
    document: Document, world: WorldLike | None, on: Paths, options: Mapping[str, Any]
) -> Program:
    name = None if world is None else admit(world)
    _, program, bound = open_document(document, name, layer_of(options), paths_in(on))
    if name or options or on:  # so that its text says so too
        generated = bool({"seed", "cases"} & bound.options.model_fields_set)
        header = replace(header_for(bound, generated=generated), evolved_on=evolved_on(document))
        program = replace(program, header=header)
    return Program(program, bound)
