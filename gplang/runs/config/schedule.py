"""The environments that a run's schedule takes it through."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from gplang.evolution import settings
from gplang.machine.bound_world import Switch
from gplang.runs.config.layers import Given, plain_key, validated

Paths = Annotated[tuple[Path, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Change(settings.Change):
    """What it leaves out stays as it was."""

    options: dict[str, Any] | None = None
    on: Paths | None = None


class Environment(NamedTuple):
    start: int
    """Its first generation."""
    switch: Switch
    on: tuple[Path, ...]


def environments(
    first: Environment, schedule: Sequence[Change], given: Given
) -> Iterator[Environment]:
    """`given` is where the schedule was written."""
    now, world = first, first.switch.world
    changes = [change for change in schedule if change.options or change.on is not None]
    yield now
    for change in sorted(changes, key=lambda change: change.generation):
        when = f"at generation {change.generation}"
        if change.generation == now.start:
            raise given.blame(f"the environment changes twice {when}; make that one change")
        values = now.switch.options.model_dump(exclude_none=True)
        values |= {plain_key(key): value for key, value in (change.options or {}).items()}
        layer = {key: given._replace(value=value) for key, value in values.items()}
        switch = Switch(world, validated(world.options, layer, f"{world.name} option"))
        if (switch.vocabulary, switch.ages) != (first.switch.vocabulary, first.switch.ages):
            raise given.blame(f"the change {when} alters the primitives, or the number of ages")
        now = Environment(change.generation, switch, now.on if change.on is None else change.on)
        yield now
