"""The pretty-printer: a typed tree, or a parsed file, to text that reads back as the same."""

from bisect import bisect
from collections.abc import Iterable

from gplang.language.syntax.forms import Form, Shape
from gplang.language.syntax.layout import WIDTH, lay_out
from gplang.language.syntax.reader import Document
from gplang.language.tree import Definition, Header, Kind, Node, OptionValue, Program
from gplang.support.recursion import Recursive, unwind


def show(program: Program, width: int = WIDTH) -> str:
    """The text of a program."""
    forms = [_header(program.header)] if program.header else []
    forms += map(_definition, program.definitions)
    return lay_out([*forms, unwind(_form(program.body))], width)


def one_line(program: Program) -> str:
    return " ".join(show(program).split())


def show_header(header: Header) -> str:
    return lay_out([_header(header)])


def show_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(value).removesuffix(".0")


def reformat(document: Document, width: int = WIDTH) -> str:
    """A checked document in the standard style, with its comments and its own numerals."""
    comments = document.comments[::-1]

    def tidy(forms: list[Form], end: int) -> Recursive[list[Form]]:
        """These forms tidied, among them the comments that start before `end`."""
        tidied = []
        for form in forms:
            tidied += take_comments(form.span.start)
            parts, shape = form.parts, form.shape
            if form.head == "progn":
                parts, shape = parts[1:], Shape.BLOCK
            elif form.head in ("world", "var", "define"):
                parts = [Form(Shape.NAME, form.head, span=parts[0].span), *parts[1:]]
            parts = yield tidy(parts, form.span.end)
            is_heading = forms[0].text == "define" and form is forms[1]
            if shape is Shape.CALL and len(parts) == 1 and not is_heading:
                tidied.append(Form(Shape.NAME, parts[0].text, span=form.span))
            else:
                tidied.append(Form(shape, form.text, parts, form.span))
        return tidied + take_comments(end)

    def take_comments(before: int) -> list[Form]:
        first = bisect(comments, -before, key=lambda comment: -comment.span.start)
        taken = comments[first:][::-1]
        del comments[first:]
        return taken

    return lay_out(unwind(tidy(document.forms, len(document.source.text))), width)


def _name(text: str) -> Form:
    return Form(Shape.NAME, text)


def _call(name: str, parts: Iterable[Form]) -> Form:
    return Form(Shape.CALL, parts=[_name(name), *parts])


def _header(header: Header) -> Form:
    parts = [_name(header.world)]
    for option, value in header.options.items():
        parts += [Form(Shape.KEYWORD, f":{option}"), _option(value)]
    if header.evolved_on:
        parts += [Form(Shape.KEYWORD, ":evolved-on"), _option(header.evolved_on)]
    return _call("world", parts)


def _option(value: OptionValue) -> Form:
    if isinstance(value, bool):
        return _name(str(value).lower())
    return Form(Shape.STRING, value) if isinstance(value, str) else Form(Shape.NUMBER, repr(value))


def _definition(definition: Definition) -> Form:
    name, body = definition.symbol.name, unwind(_form(definition.body))
    if definition.symbol.kind is Kind.VARIABLE:
        return _call("var", [_name(name), body])
    return _call("define", [_call(name, [_name(p.name) for p in definition.parameters]), body])


def _form(node: Node) -> Recursive[Form]:
    parts = []
    for child in node.children:
        parts.append((yield _form(child)))
    match node.symbol.kind:
        case Kind.LITERAL:
            return Form(Shape.NUMBER, show_number(node.value))
        case Kind.BLOCK:
            return Form(Shape.BLOCK, parts=parts)
        case Kind.VECTOR if all(part.shape is Shape.NUMBER for part in parts):
            return Form(Shape.VECTOR, parts=parts)
        case Kind.SET:
            return _call("set", [_name(node.symbol.name), *parts])
    return _call(node.symbol.name, parts) if parts else _name(node.symbol.name)
