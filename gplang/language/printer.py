"""The pretty-printer: a typed tree, or a parsed file, to text that reads back as the same."""

from bisect import bisect
from collections.abc import Iterable, Mapping

from gplang.language.hygiene import renamings
from gplang.language.syntax.forms import Form, Shape
from gplang.language.syntax.includes import is_include
from gplang.language.syntax.layout import WIDTH, lay_out
from gplang.language.syntax.reader import Document
from gplang.language.tree import (
    Definition,
    Header,
    Kind,
    Node,
    OptionValue,
    Program,
    Symbol,
    declaration_of,
)
from gplang.support.recursion import Recursive, unwind


def show(program: Program, width: int = WIDTH) -> str:
    """The text of a program. It includes no file, but holds all that it uses."""
    forms, names = [_header(program.header)] if program.header else [], renamings(program)
    forms += (_definition(definition, names) for definition in program.definitions)
    return lay_out([*forms, unwind(_form(program.body, names))], width)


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
            elif form.head in ("world", "var", "define") or is_include(form):
                parts = [Form(Shape.NAME, form.head, span=parts[0].span), *parts[1:]]
            parts = yield tidy(parts, form.span.end)
            is_heading = forms[0].text == "define" and form is forms[1]
            is_bare = len(parts) == 1 and form.head not in ("", "print")
            if shape is Shape.CALL and is_bare and not is_heading:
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


def _spelt(symbol: Symbol, names: Mapping[Symbol, str]) -> str:
    """`names` has those that differ from the symbols' own."""
    return names.get(declaration_of(symbol) or symbol, symbol.name) if names else symbol.name


def _definition(definition: Definition, names: Mapping[Symbol, str]) -> Form:
    name, body = _spelt(definition.symbol, names), unwind(_form(definition.body, names))
    if definition.symbol.kind is Kind.VARIABLE:
        return _call("var", [_name(name), body])
    parameters = (_name(_spelt(parameter, names)) for parameter in definition.parameters)
    return _call("define", [_call(name, parameters), body])


def _form(node: Node, names: Mapping[Symbol, str]) -> Recursive[Form]:
    if node.symbol.kind is Kind.LET:
        return _let(node, names)
    return _cond(node, names) if _is_clause(node) else _application(node, names)


def _application(node: Node, names: Mapping[Symbol, str]) -> Recursive[Form]:
    name, parts = _spelt(node.symbol, names), []
    for child in node.children:
        parts.append((yield _form(child, names)))
    match node.symbol.kind:
        case Kind.LITERAL:
            return Form(Shape.NUMBER, show_number(node.value))
        case Kind.STRING:
            return Form(Shape.STRING, name)
        case Kind.BLOCK:
            return Form(Shape.BLOCK, parts=parts)
        case Kind.VECTOR if name == "vector" and all(p.shape is Shape.NUMBER for p in parts):
            return Form(Shape.VECTOR, parts=parts)
        case Kind.SET | Kind.SET_LOCAL:
            return _call("set", [_name(name), *parts])
        case Kind.FOR:
            return _call("for", [_name(name), parts[0], *_in_a_row(parts[1])])
        case Kind.PRINT:
            return _call(name, parts)
    return _call(name, parts) if parts else _name(name)


def _let(node: Node, names: Mapping[Symbol, str]) -> Recursive[Form]:
    bindings = []
    while node.symbol.kind is Kind.LET:
        name, (value, node) = _spelt(node.symbol, names), node.children
        bindings.append(_call(name, [(yield _form(value, names))]))
    return _call("let", [Form(Shape.CALL, parts=bindings), *_in_a_row((yield _form(node, names)))])


def _cond(node: Node, names: Mapping[Symbol, str]) -> Recursive[Form]:
    clauses, rest = [], [node]
    while rest and _is_clause(rest[0]):
        test, body, *rest = rest[0].children
        parts = [(yield _form(test, names)), *_in_a_row((yield _form(body, names)))]
        clauses.append(Form(Shape.CALL, parts=parts))
    if rest:
        clauses.append(_call("else", _in_a_row((yield _form(rest[0], names)))))
    return _call("cond", clauses)


def _is_clause(node: Node) -> bool:
    return node.symbol.kind is Kind.IF and node.symbol.name == "cond"


def _in_a_row(body: Form) -> list[Form]:
    """A block of several forms needs no brackets as a body."""
    return body.parts if body.shape is Shape.BLOCK and len(body.parts) > 1 else [body]
