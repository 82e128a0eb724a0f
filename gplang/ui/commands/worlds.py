"""gplang worlds"""

from collections.abc import Iterable, Sequence

from rich.table import Table

from gplang.language.core import CORE
from gplang.language.scope import SPECIAL_FORMS
from gplang.ui.reference import option_rows, primitive_rows
from gplang.ui.terminal import out, say
from gplang.worlds import NAMES, load_world


def worlds(name: str | None) -> None:
    if name is None:
        _table(("world", "about"), ((each, load_world(each).about) for each in NAMES))
        say("gplang worlds NAME lists a world's primitives and options.", "note")
        return
    world = load_world(name)
    out.print(world.about, end="\n\n")
    _table(("primitive", "type", "meaning"), primitive_rows(world.primitives(world.options())))
    _table(("option", "default", "meaning"), option_rows(world.options))
    if world.measures:
        _table(("measure", "meaning"), ((n, f.__doc__ or "") for n, f in world.measures.items()))
    core = dict.fromkeys([*SPECIAL_FORMS, *(primitive.name for primitive in CORE)])
    out.print(f"In every world: {' '.join(core)}", style="note")


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*columns, box=None, pad_edge=False, header_style="heading")
    table.columns[0].style, table.columns[0].no_wrap = "code.reporter", True
    for row in rows:
        table.add_row(*row)
    out.print(table, "")
