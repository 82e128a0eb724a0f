"""`gplang worlds`: lists, describes, creates and checks worlds."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from gplang.language.core import CORE
from gplang.language.scope import SPECIAL_FORMS
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import cases_for
from gplang.machine.evaluator import Evaluator
from gplang.runs.config.layers import from_assignments
from gplang.runs.config.programs import bind
from gplang.runs.conformance import CHECKS, THOROUGH, check_world
from gplang.support.errors import GplangError
from gplang.support.files import SHIPPED, read_source, write_text
from gplang.ui.reference import option_rows, own_rows
from gplang.ui.terminal import command_line, out, plain_table, printable, say
from gplang.worlds import NAMES, admit, load_world, names

_GYM_ROW = "gym:ID", "A Gymnasium environment, such as gym:CartPole-v1."


def worlds(words: Sequence[str], on: Sequence[Path], assignments: Sequence[str]) -> None:
    def bound_world(name: str) -> BoundWorld:
        return bind(load_world(admit(name)), from_assignments(assignments), on)

    match words:
        case []:
            _table(("world", "about"), [*((n, load_world(n).about) for n in names()), _GYM_ROW])
            say("gplang worlds NAME describes one; gplang worlds new NAME starts your own.", "note")
        case ["new", name]:
            _new(name)
        case ["check", name]:
            bound = bound_world(name)
            check_world(Evaluator(bound), cases_for(bound.world, bound.options, on), THOROUGH)
            say(f"The {bound.world.name} world passes, with {THOROUGH} random programs:", "good")
            say("\n".join(f"  {line}" for line in CHECKS))
        case [name] if name not in ("new", "check"):
            _describe(bound_world(name))
        case _:
            raise GplangError("write gplang worlds, then NAME, new NAME or check NAME")


def _new(name: str) -> None:
    path = Path(name.removesuffix(".py") + ".py")
    if not re.fullmatch(r"[^\W\d_][\w-]*", path.stem) or path.stem.casefold() in NAMES:
        raise GplangError(f"{name}: a new world needs a new name, of letters, digits and -")
    if path.exists():
        raise GplangError(f"{path} exists, and is left as it is")
    text = read_source(SHIPPED / "examples" / "forager.py").text
    write_text(path, text.replace('"forager"', f'"{path.stem}"'))
    say(f"Wrote {path}. Try: {command_line('evolve', '--world', path)}")


def _describe(bound: BoundWorld) -> None:
    world = bound.world
    out.print(printable(world.about), end="\n\n")
    _table(("primitive", "type", "meaning"), own_rows(bound.vocabulary))
    _table(("option", "default", "meaning"), option_rows(world.options))
    if world.measures:
        _table(("measure", "meaning"), ((n, f.__doc__ or "") for n, f in world.measures.items()))
    core = dict.fromkeys([*SPECIAL_FORMS, *(primitive.name for primitive in CORE)])
    out.print(f"In every world: {' '.join(core)}", style="note")


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = plain_table(*columns)
    table.columns[0].style, table.columns[0].no_wrap = "code.reporter", True
    for row in rows:
        table.add_row(*map(printable, row))
    out.print(table, "")
