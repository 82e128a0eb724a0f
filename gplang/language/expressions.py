"""Type checking of expressions, which also desugars `cond` and `let` into nested core nodes."""

import math
from collections.abc import Iterable, Sequence
from typing import cast

from gplang.language import tree
from gplang.language.scope import SPECIAL_FORMS, Scope
from gplang.language.syntax.forms import NOWHERE, Form, Shape
from gplang.language.tree import Kind, Node, Symbol
from gplang.language.types import (
    ARRAY,
    BOOL,
    COMMAND,
    FAMILIES,
    NUMBER,
    STRING,
    VALUES,
    Term,
    Type,
    Unknown,
    known,
    settle,
    unify,
    with_article,
)
from gplang.support import limits
from gplang.support.errors import SourceError, counted
from gplang.support.recursion import Recursive

_MISPLACED = {
    "world": "the world form must come first, and only once",
    "var": "a var must stand at the top level, before the body",
    "define": "a define must stand at the top level, before the body",
    "include": 'an include is written (include "file.lisp"), at the top level, before the body',
    "array": "an array is made only by a var, as in (var map (array 256))",
    "else": "else can start only the last clause of a cond",
}
_UNNAMED = Kind.LITERAL, Kind.BLOCK, Kind.VECTOR, Kind.SET, Kind.SET_LOCAL, Kind.REPEAT, Kind.WHILE


def unknown(families: Iterable[str] = FAMILIES, *, is_block: bool = False) -> Type:
    """A type still to be inferred. Symbols hold these only until the whole program is checked."""
    return cast(Type, Unknown(frozenset(families), is_block))


def misused(form: Form, name: str) -> SourceError:
    return SourceError(form.span, f"{name} is written {SPECIAL_FORMS[name][0]}")


def sequence(forms: Sequence[Form], expected: Term, scope: Scope) -> Recursive[Node]:
    """One expression, or several in a row as a block."""
    return _expression(_as_one(forms), expected, scope)


def first_value(form: Form, scope: Scope) -> Recursive[Node]:
    """That of a `var`, which is the only place where an array is made."""
    if form.head == "array" and scope.is_special("array"):
        if len(form.parts) not in (2, 3):
            raise misused(form, "array")
        form.parts[0].text, symbol = "array", tree.array_symbol(len(form.parts) - 1)
        node = yield from _applied(form, symbol, form.parts[1:], scope)
        if node.children[0].value > limits.ARRAY_NUMBERS:
            cause = f"a program's arrays hold at most {limits.ARRAY_NUMBERS:,} numbers in all"
            raise SourceError(form.parts[1].span, cause)
        return node
    node = yield from _expression(form, unknown(), scope)
    if settle(node.symbol.result) == COMMAND:
        raise SourceError(form.span, "a variable holds a bool, number or vector, not a command")
    if settle(node.symbol.result) == ARRAY:
        raise SourceError(form.span, "a var cannot share another's array; make it its own")
    return node


def _as_one(forms: Sequence[Form]) -> Form:
    if len(forms) == 1:
        return forms[0]
    span = forms[0].span._replace(end=forms[-1].span.end) if forms else NOWHERE
    return Form(Shape.BLOCK, parts=list(forms), span=span)


def _expression(form: Form, expected: Term, scope: Scope) -> Recursive[Node]:
    if form.head in ("let", "cond") and scope.is_special(form.head):
        form.parts[0].text = form.head
        return (_let if form.head == "let" else _cond)(form, expected, scope)
    symbol, arguments = _meaning(form, scope)
    if not unify(symbol.result, expected):
        raise SourceError(form.span, _mismatch(symbol, expected))
    return _applied(form, symbol, arguments, scope)


def _applied(form: Form, symbol: Symbol, arguments: list[Form], scope: Scope) -> Recursive[Node]:
    children = []
    for argument, type_ in zip(arguments, symbol.argument_types(len(arguments)), strict=True):
        if type_ == STRING:
            children.append(Node(tree.string_symbol(argument.text), span=argument.span))
        elif symbol.kind is Kind.FOR and children:
            scope.push(form.parts[1], tree.local_of(symbol))
            children.append((yield _expression(argument, type_, scope)))
            scope.pop()
        else:
            children.append((yield _expression(argument, type_, scope)))
    value = float(form.text) if symbol.kind is Kind.LITERAL else 0.0
    if math.isinf(value):
        raise SourceError(form.span, "this number is too large; the largest is about 1.8e308")
    return Node(symbol, tuple(children), value, form.span)


def _let(form: Form, expected: Term, scope: Scope) -> Recursive[Node]:
    """A node for each name, with the rest as its body."""
    if len(form.parts) < 3 or form.parts[1].shape is not Shape.CALL:
        raise misused(form, "let")
    bindings = []
    for binding in form.parts[1].parts:
        if binding.shape is not Shape.CALL or len(binding.parts) != 2:
            raise misused(binding, "let")
        (name, value), type_ = binding.parts, unknown(VALUES)
        symbol = tree.let_symbol(name.text, type_, cast(Type, expected))
        bindings.append((symbol, (yield _expression(value, type_, scope))))
        scope.push(name, tree.local_of(symbol))
    node: Node = yield sequence(form.parts[2:], expected, scope)
    scope.pop(len(bindings))
    for symbol, value_node in reversed(bindings):
        node = Node(symbol, (value_node, node), span=form.span)
    return node


def _cond(form: Form, expected: Term, scope: Scope) -> Recursive[Node]:
    """An `if` for each test, with the rest as its else."""
    clauses, has_else = form.parts[1:], scope.is_special("else")
    for clause in clauses or [form]:
        if clause.shape is not Shape.CALL or len(clause.parts) < 2:
            raise misused(clause, "cond")
    last = clauses.pop() if has_else and clauses[-1].head == "else" else None
    if not last and not unify(COMMAND, expected):
        raise SourceError(
            form.span, f"expected {with_article(expected)}, so this cond needs an else"
        )
    branches = []
    for clause in clauses:
        test = yield _expression(clause.parts[0], BOOL, scope)
        branches.append((test, (yield sequence(clause.parts[1:], expected, scope))))
    rest: list[Node] = []
    if last:
        last.parts[0].text, rest = "else", [(yield sequence(last.parts[1:], expected, scope))]
    # Evolution may give it an else, which can be printed only while that word is free.
    symbol = tree.if_symbol(cast(Type, expected), "cond" if has_else else "if")
    for branch in reversed(branches):
        rest = [Node(symbol, (*branch, *rest), span=form.span)]
    return rest[0]


def _mismatch(symbol: Symbol, expected: Term) -> str:
    found, wanted = with_article(symbol.result), with_article(expected)
    if symbol.kind is Kind.IF:
        return f"expected {wanted}, so this if needs an else branch"
    name = "this" if symbol.kind in (*_UNNAMED, Kind.FOR) else symbol.name
    cause = f"expected {wanted}, but {name} is {found}"
    if (known(expected), known(symbol.result)) == (BOOL, NUMBER):
        return f"{cause}; compare it, as in (< a b)"
    return cause


def _meaning(form: Form, scope: Scope) -> tuple[Symbol, list[Form]]:
    """The symbol that a form uses, and its arguments, of which there are the right number."""
    match form.shape:
        case Shape.NUMBER:
            return tree.LITERAL, []
        case Shape.BLOCK:
            return _block(form.parts), form.parts
        case Shape.VECTOR:
            return _vector(form, form.parts), form.parts
        case Shape.STRING:
            cause = "a string can stand only in the world form, an include or a print"
            raise SourceError(form.span, cause)
        case Shape.KEYWORD:
            raise SourceError(form.span, "a keyword can stand only in the world form")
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
                return tree.primitive_symbol(symbol.primitive, unknown({"vector"})), arguments
            if symbol.primitive and symbol.name == "=":
                return symbol._replace(parameters=(unknown({"number", "enum"}),) * 2), arguments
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
            return tree.if_symbol(unknown()), parts
        case "repeat" | "while", [first, _, *_]:
            return tree.REPEAT if name == "repeat" else tree.WHILE, [first, _as_one(parts[1:])]
        case "for", [Form(shape=Shape.NAME) as index, count, _, *_]:
            return tree.for_symbol(index.text), [count, _as_one(parts[2:])]
        case "and" | "or", [_, *_]:
            return tree.AND if name == "and" else tree.OR, parts
        case "not", [_]:
            return tree.NOT, parts
        case "vector", [_, *_]:
            return _vector(form, parts), parts
        case "progn", _ if form.shape is Shape.CALL:
            return _block(parts), parts
        case "set", [Form(shape=Shape.NAME) as target, value]:
            return _assignment(target, scope), [value]
        case "hole", [_, *_]:
            return tree.hole_symbol(unknown()), [_as_one(parts)]
        case "print", _ if form.shape is Shape.CALL:
            types = (STRING if part.shape is Shape.STRING else unknown(VALUES) for part in parts)
            return tree.print_symbol(tuple(types)), parts
        case ("get", [_, _]) | ("length", [_]):
            symbol = tree.get_symbol if name == "get" else tree.length_symbol
            return symbol(unknown({"array", "vector"})), parts
        case ("put", [_, _, _]) | ("fill", [_, _]) | ("random", []):
            return {"put": tree.PUT, "fill": tree.FILL, "random": tree.RANDOM}[name], parts
        case "outputs", _:
            if not (types_taken := scope.vocabulary.outputs) or len(parts) != len(types_taken):
                taken = ", ".join(map(str, types_taken)) or "none"
                raise SourceError(form.span, f"the outputs that this world takes are: {taken}")
            return tree.outputs_symbol(types_taken), parts
    raise SourceError(form.span, _MISPLACED[name]) if name in _MISPLACED else misused(form, name)


def _block(parts: list[Form]) -> Symbol:
    return tree.block_symbol(unknown(is_block=True)) if parts else tree.BLOCK


def _assignment(target: Form, scope: Scope) -> Symbol:
    meanings = scope.look_up(target)
    if not meanings or meanings[0].kind not in (Kind.VARIABLE, Kind.LOCAL):
        cause = f"only a var or a name from let can be set, and {target.text} is neither"
        raise SourceError(target.span, cause)
    if not unify(unknown(VALUES - {"array"}), meanings[0].result):
        raise SourceError(target.span, "an array cannot be set; use put or fill")
    return tree.set_symbol(meanings[0])


def _vector(form: Form, parts: list[Form]) -> Symbol:
    if not 1 <= len(parts) <= limits.VECTOR_LENGTH:
        raise SourceError(form.span, f"a vector holds from 1 to {limits.VECTOR_LENGTH:,} numbers")
    for part in parts:
        if form.shape is Shape.VECTOR and part.shape is not Shape.NUMBER:
            raise SourceError(part.span, "#( ) holds only plain numbers; use (vector ...) instead")
    return tree.vector_symbol(len(parts))
