"""The REPL's commands that choose the world, its cases and options."""

from pathlib import Path

from gplang.evolution.settings import Operators
from gplang.machine.bound_world import BoundWorld
from gplang.runs.config.layers import Given, Layer, from_assignments, validated
from gplang.runs.config.programs import world_of
from gplang.runs.config.relevance import excluded
from gplang.runs.config.settings import Settings, set_up
from gplang.support.errors import counted
from gplang.ui.repl.registry import command, path_in, words
from gplang.ui.repl.session import Session
from gplang.ui.terminal import out, printable, say
from gplang.worlds import admit, names


def _setting_names(session: Session) -> list[str]:
    keys = *session.bound.world.options.names(), *Operators.model_fields, *Settings.model_fields
    return [f"{name}=" for name in keys if name != "seeds"]


def describe(session: Session) -> None:
    cases = counted(len(session.cases), "case")
    say(f"The {session.bound.world.name} world, with {cases}; now in {session.case.name}.")


@command(":world [NAME | FILE]", lambda _: names())
def world(session: Session, name: str) -> None:
    """Go to a world, with its own cases and options. A .py file is read anew."""
    if name:
        chosen = world_of(Given(admit(str(path_in(name))), ":world"))
        session.enter(BoundWorld(chosen, chosen.options()), ())
        session.options = {}
    describe(session)


@command(":on [PATH...]")
def on(session: Session, text: str) -> None:
    """Use the cases in files or folders; with none, generated ones."""
    whole = text and path_in(text).exists()
    paths = [path_in(text)] if whole else [Path(word).expanduser() for word in words(text)]
    session.enter(session.bound, paths)
    describe(session)


@command(":case NAME", lambda session: (case.name for case in session.cases.all))
def case(session: Session, name: str) -> None:
    """Go to the start of a case, by its name or number."""
    session.case_index = session.cases.index(name)
    reset(session, "")


@command(":reset")
def reset(session: Session, _: str) -> None:
    """Go back to the start of the case."""
    session.reset()
    say(f"At the start of {session.case.name}.")


@command(":set [KEY=VALUE...]", _setting_names)
def set_(session: Session, text: str) -> None:
    """Change options of the world, or settings of evolution such as the operators' rates."""
    layer = from_assignments(words(text), ":set")
    rates = apply(session, layer)
    if not text:
        given = (world_layer(session) | session.settings).items()
        out.print(
            printable(f"Set: {' '.join(f'{k}={each.value}' for k, each in given) or 'nothing'}")
        )
    if not text or any(map(_is_rate, layer)):
        out.print("Rates: " + " ".join(f"{name}={rate:g}" for name, rate in rates))


def _is_rate(key: str) -> bool:
    return key.startswith("operators") or key in Operators.model_fields


def apply(session: Session, layer: Layer) -> Operators:
    """Change options and settings, and give the rates. A run goes on only if just those changed."""
    world = session.bound.world
    layer = {key.removeprefix("options."): given for key, given in layer.items()}
    options = {key: given for key, given in layer.items() if key in world.options.names()}
    settings = {key: given for key, given in layer.items() if key not in options}
    settings |= {"seed": layer["seed"]} if "seed" in layer else {}
    bound = BoundWorld(world, validated(world.options, world_layer(session) | options, "option"))
    place = {"world": Given(world.name, ":set"), "on": Given(session.on, ":on")}
    chosen = set_up(place, session.settings, settings).settings
    session.enter(bound, session.on)
    session.options, session.settings = session.options | options, session.settings | settings
    for name in excluded(chosen):
        session.settings.pop(name, None)
    if not all(map(_is_rate, settings)):
        session.end_run()
    return chosen.operators


def world_layer(session: Session) -> Layer:
    """The world's options as they are, for those that have been given."""
    given = session.bound.options.model_dump(exclude_unset=True)
    return {key: Given(value, f"the option {key}") for key, value in given.items()}
