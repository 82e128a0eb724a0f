"""The environments that a run's schedule takes it through."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from gplang.evolution import settings
from gplang.machine.bound_world import BoundWorld
from gplang.runs.config.layers import Given, plain_key, validated

Paths = Annotated[tuple[Path, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Change(settings.Change):
    """An entry of a run's schedule. What it leaves out stays as it was."""

    options: dict[str, Any] | None = None
    on: Paths | None = None


class Environment(NamedTuple):
    """The world's options and the files of cases, from one generation to the next change."""

    start: int
    """Its first generation."""
    bound: BoundWorld
    on: tuple[Path, ...]


def environments(
    first: Environment, schedule: Sequence[Change], given: Given
) -> Iterator[Environment]:
    """`given` is where the schedule was written."""
    now, world = first, first.bound.world
    changes = [change for change in schedule if change.options or change.on is not None]
    yield now
    for change in sorted(changes, key=lambda change: change.generation):
        when = f"at generation {change.generation}"
        if change.generation == now.start:
            raise given.blame(f"the environment changes twice {when}; make that one change")
        values = now.bound.options.model_dump(exclude_none=True)
        values |= {plain_key(key): value for key, value in (change.options or {}).items()}
        layer = {key: given._replace(value=value) for key, value in values.items()}
        bound = BoundWorld(world, validated(world.options, layer, f"{world.name} option"))
        if (bound.vocabulary, bound.ages) != (first.bound.vocabulary, first.bound.ages):
            raise given.blame(f"the change {when} alters the primitives, or the number of ages")
        if bound.idle_turns != first.bound.idle_turns:
            raise given.blame(f"the change {when} alters max_idle_turns, which holds for a run")
        now = Environment(change.generation, bound, now.on if change.on is None else change.on)
        yield now
