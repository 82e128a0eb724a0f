"""The type checker: resolves names and infers types, from parsed forms to a typed syntax tree."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from gplang.language import tree
from gplang.language.calls import callees_first, check_expansion
from gplang.language.header import read_header
from gplang.language.primitives import Vocabulary
from gplang.language.scope import SPECIAL_FORMS, Scope
from gplang.language.syntax.forms import NOWHERE, Form, Shape
from gplang.language.syntax.reader import Document
from gplang.language.tree import Definition, Kind, Node, Program, Symbol
from gplang.language.types import COMMAND, Term, Type, Unknown, known, settle, unify
from gplang.support import limits
from gplang.support.errors import SourceError, Span, counted
from gplang.support.recursion import Recursive, unwind

_MISPLACED = {
    "world": "the world form must come first, and only once",
    "var": "a var must stand at the top level, before the body",
    "define": "a define must stand at the top level, before the body",
}


def check(document: Document, vocabulary: Vocabulary) -> Program:
    """The program that a document holds. Its names are respelt as they were declared."""
    header = read_header(document)
    forms = document.forms[header is not None :]
    count = next((i for i, form in enumerate(forms) if form.head not in ("var", "define")), None)
    if count is None:
        end = len(document.source.text.rstrip())
        cause = "the program has no body; write [] for one that does nothing"
        raise SourceError(Span(document.source, end, end), cause)
    program = check_forms(forms[:count], forms[count:], vocabulary, vocabulary.result)
    return replace(program, header=header)


def check_forms(
    definitions: Sequence[Form], body: Sequence[Form], vocabulary: Vocabulary, expected: Term
) -> Program:
    """The program made of these `var` and `define` forms and this body."""
    scope = Scope.of(vocabulary)
    # Variables go first, so their first values can use only the world and earlier variables.
    variables = [_variable(form, scope) for form in definitions if form.head == "var"]
    defines = [form for form in definitions if form.head == "define"]
    symbols = [_signature(form, scope) for form in defines]
    functions = [_function(*pair, scope) for pair in zip(defines, symbols, strict=True)]
    main = unwind(_sequence(body, expected, scope))

    program = Program(main, (*variables, *callees_first(functions)))
    for node in program.nodes:
        node.symbol = _settled(node.symbol)
    settled = tuple(
        Definition(_settled(d.symbol), d.body, tuple(map(_settled, d.parameters)))
        for d in program.definitions
    )
    program = replace(program, definitions=settled)
    check_expansion(program)
    return program


def _unknown(*, is_vector: bool = False) -> Type:
    """A type still to be inferred. Symbols hold these only until `_settled` has seen them."""
    return cast(Type, Unknown(is_vector))


def _settled(symbol: Symbol) -> Symbol:
    if not any(isinstance(term, Unknown) for term in (symbol.result, *symbol.parameters)):
        return symbol
    parameters = tuple(map(settle, symbol.parameters))
    return symbol._replace(result=settle(symbol.result), parameters=parameters)


def _misused(form: Form, name: str) -> SourceError:
    return SourceError(form.span, f"{name} is written {SPECIAL_FORMS[name][0]}")


def _variable(form: Form, scope: Scope) -> Definition:
    if len(form.parts) != 3:
        raise _misused(form, "var")
    _, name, value = form.parts
    type_ = _unknown()
    body = unwind(_expression(value, type_, scope))
    if known(type_) == COMMAND:
        raise SourceError(value.span, "a variable holds a bool, number or vector, not a command")
    symbol = Symbol(Kind.VARIABLE, name.text, settle(type_))
    scope.introduce(name, symbol)
    return Definition(symbol, body)


def _heading(define: Form) -> list[Form]:
    """The name and parameters of a `define`; without parameters it needs no brackets."""
    if len(define.parts) < 3 or not (define.parts[1].head or define.parts[1].shape is Shape.NAME):
        raise _misused(define, "define")
    return define.parts[1].parts or [define.parts[1]]


def _signature(define: Form, scope: Scope) -> Symbol:
    name, *parameters = _heading(define)
    symbol = Symbol(Kind.CALL, name.text, _unknown(), tuple(_unknown() for _ in parameters))
    scope.introduce(name, symbol)
    return symbol


def _function(define: Form, symbol: Symbol, outer: Scope) -> Definition:
    scope = Scope(outer)
    parameters = []
    for name, type_ in zip(_heading(define)[1:], symbol.parameters, strict=True):
        parameters.append(Symbol(Kind.PARAMETER, name.text, type_, owner=symbol.name))
        scope.introduce(name, parameters[-1])
    body = unwind(_sequence(define.parts[2:], symbol.result, scope))
    return Definition(symbol, body, tuple(parameters))


def _sequence(forms: Sequence[Form], expected: Term, scope: Scope) -> Recursive[Node]:
    """One expression, or several commands in a row as a block."""
    if len(forms) > 1 and not unify(COMMAND, expected):
        cause = f"expected one {known(expected)}, but more follows; only commands can go in a row"
        raise SourceError(forms[1].span, cause)
    return _expression(_as_one(forms), expected, scope)


def _as_one(forms: Sequence[Form]) -> Form:
    if len(forms) == 1:
        return forms[0]
    span = forms[0].span._replace(end=forms[-1].span.end) if forms else NOWHERE
    return Form(Shape.BLOCK, parts=list(forms), span=span)


def _expression(form: Form, expected: Term, scope: Scope) -> Recursive[Node]:
    symbol, arguments = _meaning(form, scope)
    if not unify(symbol.result, expected):
        raise SourceError(form.span, _mismatch(symbol, expected))
    children = []
    for index, argument in enumerate(arguments):
        parameter = symbol.parameters[min(index, len(symbol.parameters) - 1)]
        children.append((yield _expression(argument, parameter, scope)))
    value = float(form.text) if symbol.kind is Kind.LITERAL else 0.0
    if math.isinf(value):
        raise SourceError(form.span, "this number is too large; the largest is about 1.8e308")
    return Node(symbol, tuple(children), value, form.span)


def _mismatch(symbol: Symbol, expected: Term) -> str:
    found, wanted = known(symbol.result), known(expected)
    if symbol.kind is Kind.IF:
        return f"expected a {wanted}, so this if needs an else branch"
    named = symbol.kind in (Kind.PRIMITIVE, Kind.CONSTANT, Kind.VARIABLE, Kind.CALL, Kind.PARAMETER)
    cause = f"expected a {wanted}, but {symbol.name if named else 'this'} is a {found}"
    if (str(wanted), str(found)) == ("bool", "number"):
        return f"{cause}; compare it, as in (< a b)"
    return cause


def _meaning(form: Form, scope: Scope) -> tuple[Symbol, list[Form]]:
    """The symbol that a form uses, and its arguments, of which there are the right number."""
    match form.shape:
        case Shape.NUMBER:
            return tree.LITERAL, []
        case Shape.BLOCK:
            return tree.BLOCK, form.parts
        case Shape.VECTOR:
            return _vector(form, form.parts), form.parts
        case Shape.STRING | Shape.KEYWORD:
            cause = f"a {form.shape.name.lower()} can stand only in the world form"
            raise SourceError(form.span, cause)
        case Shape.CALL if not form.head:
            cause = "a call starts with a name; commands in a row go in [square brackets]"
            raise SourceError(form.span, cause)
    name, *arguments = form.parts or [form]
    meanings = scope.look_up(name)
    if not meanings:
        return _special(form, name.text, arguments, scope)
    for symbol in meanings:
        folds = symbol.primitive is not None and symbol.primitive.folds
        if len(arguments) == len(symbol.parameters) or (folds and len(arguments) > 2):
            if symbol.primitive and symbol.primitive.is_generic:
                return tree.primitive_symbol(symbol.primitive, _unknown(is_vector=True)), arguments
            return symbol, arguments
    raise SourceError(form.span, _miscount(form, meanings[-1], len(arguments)))


def _miscount(form: Form, symbol: Symbol, given: int) -> str:
    at_least = "at least " if symbol.primitive and symbol.primitive.folds else ""
    wanted = counted(len(symbol.parameters), "argument") if symbol.parameters else "no arguments"
    cause = f"{symbol.name} takes {at_least}{wanted}, but has {given or 'none'}"
    if form.shape is Shape.NAME:
        return f"{cause}; write ({symbol.name} ...)"
    if not symbol.parameters and symbol.result == COMMAND:
        return f"{cause}; commands in a row go in [square brackets]"
    return cause


def _special(form: Form, name: str, parts: list[Form], scope: Scope) -> tuple[Symbol, list[Form]]:
    match name, parts:
        case "if", [_, _]:
            return tree.if_symbol(COMMAND), parts
        case "if", [_, _, _]:
            return tree.if_symbol(_unknown()), parts
        case "repeat" | "while", [first, _, *_]:
            return tree.REPEAT if name == "repeat" else tree.WHILE, [first, _as_one(parts[1:])]
        case "and" | "or", [_, *_]:
            return tree.AND if name == "and" else tree.OR, parts
        case "not", [_]:
            return tree.NOT, parts
        case "vector", [_, *_]:
            return _vector(form, parts), parts
        case "progn", _ if form.shape is Shape.CALL:
            return tree.BLOCK, parts
        case "set", [Form(shape=Shape.NAME) as target, value]:
            meanings = scope.look_up(target)
            if not meanings or meanings[0].kind is not Kind.VARIABLE:
                raise SourceError(target.span, f"only a var can be set, and {target.text} is not")
            return tree.set_symbol(meanings[0]), [value]
        case "world" | "var" | "define", _:
            raise SourceError(form.span, _MISPLACED[name])
    raise _misused(form, name)


def _vector(form: Form, parts: list[Form]) -> Symbol:
    if not 1 <= len(parts) <= limits.VECTOR_LENGTH:
        raise SourceError(form.span, f"a vector holds from 1 to {limits.VECTOR_LENGTH:,} numbers")
    for part in parts:
        if form.shape is Shape.VECTOR and part.shape is not Shape.NUMBER:
            raise SourceError(part.span, "#( ) holds only plain numbers; use (vector ...) instead")
    return tree.vector_symbol(len(parts))
