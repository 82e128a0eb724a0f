"""File inclusion: replaces each `include` form by the definitions of the file that it names."""

from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from gplang.language.syntax.forms import Form, Shape
from gplang.language.syntax.reader import Document, read
from gplang.support import limits
from gplang.support.errors import SourceError, suggestion
from gplang.support.files import SHIPPED, read_source


def is_include(form: Form) -> bool:
    """No function takes a string, so one that is named `include` is never mistaken for this."""
    return form.head == "include" and [part.shape for part in form.parts[1:]] == [Shape.STRING]


def is_declaration(form: Form) -> bool:
    return form.head in ("var", "define") or is_include(form)


def with_includes(forms: Iterable[Form]) -> list[Form]:
    """The `var` and `define` forms among these and in all that they include, in order."""
    includer = _Includer()
    return [definition for form in forms for definition in includer.definitions(form)]


def self_contained(document: Document) -> str:
    """A document's text, with the definitions that it includes written out in their places."""
    includer, text, pieces, done = _Includer(), document.source.text, [], 0
    for form in filter(is_include, document.forms):
        spans = (definition.span for definition in includer.definitions(form))
        pieces.append(text[done : form.span.start])
        pieces.append("\n".join(source.text[start:end] for source, start, end in spans))
        done = form.span.end
    return "".join([*pieces, text[done:]])


class _Includer:
    """The reader of one program's included files. A file counts once, however often it is named."""

    def __init__(self) -> None:
        self._included: set[Path] = set()
        self._bytes = 0

    def definitions(self, form: Form, within: tuple[Path, ...] = ()) -> list[Form]:
        """`within` are the files that led to the one which holds the form."""
        if not is_include(form):
            return [form] * is_declaration(form)
        name, within = form.parts[1], (*within, Path(form.span.source.name).resolve())
        try:
            path = _find(name, within[-1])
            if path.resolve() in within:
                raise SourceError(name.span, f"{name.text} includes itself")
            if path.resolve() in self._included:
                return []
            self._count(path, name)
            forms = read(read_source(path)).forms
        except OSError as error:
            raise SourceError(name.span, f"{name.text}: {error.strerror}") from None
        return [definition for each in forms for definition in self.definitions(each, within)]

    def _count(self, path: Path, name: Form) -> None:
        self._included.add(path.resolve())
        self._bytes += path.stat().st_size
        if len(self._included) > limits.INCLUDED_FILES or self._bytes > limits.INCLUDED_BYTES:
            most = f"{limits.INCLUDED_FILES} files, of {limits.INCLUDED_BYTES >> 20} MiB in all"
            raise SourceError(name.span, f"a program can include at most {most}")


def _find(name: Form, including: Path) -> Path:
    """Beside or below the including file, or else among the programs that ship."""
    written = PureWindowsPath(name.text)  # which takes both kinds of slash, and knows drives
    outside = SourceError(name.span, "an included file must be in or below the program's folder")
    if written.anchor or ".." in written.parts or "\0" in name.text:
        raise outside
    folders = Path(name.span.source.name).parent, SHIPPED / "programs"
    for folder in folders:
        if (path := folder.joinpath(*written.parts)).is_file():
            if not path.resolve().is_relative_to(folder.resolve()):
                raise outside
            return path
    nearby = {file.name for folder in folders for file in folder.glob("*.lisp")} - {including.name}
    raise SourceError(
        name.span, f"{name.text}: no such file{suggestion(name.text, sorted(nearby))}"
    )
