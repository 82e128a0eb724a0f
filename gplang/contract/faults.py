"""Diagnostics: turns failures in a user's world into errors located at the user's own line."""

import dis
import linecache
import re
import site
import sysconfig
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType

from gplang.support.errors import GplangError, Source, SourceError, Span

ANY_PYTHON = "To use any Python here, at a far lower speed, give the World compiled=False."

_world_files: set[Path] = set()
compiled_functions: dict[str, CodeType] = {}
"""By the name that each has in machine code."""
_PACKAGE = str(Path(__file__).parents[1])
_PLACE = re.compile(
    r'File "(.+?)", line (\d+)|(?:^During: .* at|Raised from) (.+?) \((\d+)\)', re.MULTILINE
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PLAINER = {
    r"NRT required": "compiled code cannot make a list, string or array; keep one in the agent",
    r"Unknown attribute '(\w+)' of type Agent": r"the agent has no field \1",
    r"Cannot resolve setattr: \(Agent\)\.(\w+)": r"the agent has no field \1 that can take this",
    r"name '(\w+)' is not defined": r"\1 is not defined",
    r"argument \d+: Cannot determine": "numba.njit cannot take this; use no decorator",
    r"Untyped global name '(\w+)'": r"compiled code cannot use \1",
    r"(?:>>> setitem\(|modify )readonly": "this array is Final or global, so it cannot be written",
    r"Unknown attribute '(\w+)' of type Module": r"compiled code cannot use \1",
    r">>> (.+)": r"compiled code has no \1",
}


class IntegerOverflow(GplangError):
    """An overflow in compiled code, which knows only its function and a line within that."""

    def __init__(self, function: str, line: int) -> None:
        code = compiled_functions[function]
        cause = "this whole number overflows: compiled, an int has 64 bits"
        error = at_line(code.co_filename, code.co_firstlineno + line, cause)
        super().__init__(f"{error}\nUse a float, or mask it here, as in (a * x + c) & 0xFFFFFFFF.")

    def __reduce__(self) -> tuple[type[GplangError], tuple[str]]:
        """From a worker, it comes as its message."""
        return GplangError, (str(self),)


def note_world_file(file: str) -> None:
    """One that a world has come from, wherever it lies."""
    _world_files.add(Path(file).resolve())


@contextmanager
def blaming() -> Iterator[None]:
    """An exception that came through a user's code is told as a mistake at its last line there."""
    try:
        yield
    except GplangError:
        raise
    except Exception as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # as a library in mid-import tells it
            raise KeyboardInterrupt from None
        frames = traceback.extract_tb(error.__traceback__)
        ours = [index for index, frame in enumerate(frames) if frame.filename.startswith(_PACKAGE)]
        called = (f for i, f in enumerate(frames) if i > ours[-1] or _is_declared(f.filename))
        places = [(frame.filename, frame.lineno) for frame in called]
        cause = f"{type(error).__name__}: {error}"
        if type(error).__module__.startswith("numba."):
            cause = _gist(str(error))
        if isinstance(error, SyntaxError) and error.filename:
            places, cause = [(error.filename, error.lineno)], f"{type(error).__name__}: {error.msg}"
        for file, line in reversed(places):
            if is_users(file):
                raise at_line(file, line or 1, cause) from error
        raise


def uncompilable(error: Exception, helpers: Mapping[str, CodeType]) -> GplangError | None:
    """Numba's pages on a failure, as a few lines; None if it is in no user's code."""
    text = _COLOUR.sub("", str(error))
    places = [(m[1] or m[3], int(m[2] or m[4])) for m in _PLACE.finditer(text)]
    callees = [helpers[name] for name in re.findall(r"<function (\S+) at", text) if name in helpers]
    undefined = re.search(r"name '(\w+)' is not defined", text)
    for code in callees[:1]:  # of some failures, Numba tells only who was called
        uses = (i for i in dis.get_instructions(code) if undefined and i.argval == undefined[1])
        line = next((use.positions.lineno for use in uses if use.positions), None)
        places.insert(0 if line else len(places), (code.co_filename, line or code.co_firstlineno))
    if place := next(((file, line) for file, line in places if is_users(file)), None):
        return GplangError(f"{at_line(*place, _gist(text))}\n{ANY_PYTHON}")
    if file := next((c.co_filename for c in helpers.values() if is_users(c.co_filename)), None):
        return GplangError(f"{file}: this world cannot be compiled: {_gist(text)}\n{ANY_PYTHON}")
    return None


def _gist(message: str) -> str:
    """Of one of Numba's."""
    text = _COLOUR.sub("", message)
    lines = (
        line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")
    )
    found = (
        m.expand(plain) for pattern, plain in _PLAINER.items() if (m := re.search(pattern, text))
    )
    return next(found, next(lines, "Numba cannot compile this").partition(". Raised from")[0][:200])


def in_function(function: Callable[..., object], cause: str) -> GplangError:
    return at_line(function.__code__.co_filename, function.__code__.co_firstlineno, cause)


def at_line(file: str, line: int, cause: str) -> GplangError:
    linecache.checkcache(file)
    lines = linecache.getlines(file)
    if not 0 < line <= len(lines):
        return GplangError(f"{file}:{line}: {cause}")
    path, before, text = Path(file).resolve(), len("".join(lines[: line - 1])), lines[line - 1]
    name = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else file)
    start, end = before + len(text) - len(text.lstrip()), before + len(text.rstrip())
    return SourceError(Span(Source(name, "".join(lines)), start, end), cause)


def is_users(file: str) -> bool:
    """Whether code from this file is a user's, rather than gplang's or a library's."""
    if file.startswith(("<dispatch", "<frozen", "<string", "<unknown")):
        return False
    path = Path(file).resolve()
    if path.is_relative_to(_PACKAGE):
        return path.parent.name == "examples"
    return _is_declared(file) or not any(map(path.is_relative_to, _libraries()))


def _is_declared(file: str) -> bool:
    return Path(file).resolve() in _world_files


@cache
def _libraries() -> list[Path]:
    folders = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
    return [Path(folder).resolve() for folder in folders]
