"""The type checker: resolves names and infers types, from parsed forms to a typed syntax tree."""

from collections.abc import Sequence
from dataclasses import replace

from gplang.language.calls import callees_first, check_expansion
from gplang.language.expressions import first_value, misused, sequence, unknown
from gplang.language.header import read_header
from gplang.language.primitives import Vocabulary
from gplang.language.scope import Scope
from gplang.language.syntax.forms import Form, Shape
from gplang.language.syntax.includes import is_declaration, with_includes
from gplang.language.syntax.reader import Document
from gplang.language.tree import Definition, Kind, Program, Symbol
from gplang.language.types import Term, Unknown, settle
from gplang.support import limits
from gplang.support.errors import SourceError, Span
from gplang.support.recursion import unwind


def check(document: Document, vocabulary: Vocabulary) -> Program:
    """The program that a document holds. Its names are respelt as they were declared."""
    header = read_header(document)
    forms = document.forms[header is not None :]
    count = next((i for i, form in enumerate(forms) if not is_declaration(form)), None)
    if count is None:
        end = len(document.source.text.rstrip())
        cause = "the program has no body; write [] for one that does nothing"
        raise SourceError(Span(document.source, end, end), cause)
    program = check_forms(forms[:count], forms[count:], vocabulary, vocabulary.result)
    return replace(program, header=header)


def check_forms(
    definitions: Sequence[Form], body: Sequence[Form], vocabulary: Vocabulary, expected: Term
) -> Program:
    """The program made of these `var`, `define` and `include` forms and this body."""
    scope, definitions = Scope(vocabulary), with_includes(definitions)
    # Variables go first, so their first values can use only the world and earlier variables.
    variables = [_variable(form, scope) for form in definitions if form.head == "var"]
    defines = [form for form in definitions if form.head == "define"]
    symbols = [_signature(form, scope) for form in defines]
    functions = [_function(*pair, scope) for pair in zip(defines, symbols, strict=True)]
    main = unwind(sequence(body, expected, scope))

    program = Program(main, (*variables, *callees_first(functions)))
    for node, depth in program.walk():
        node.symbol = _settled(node.symbol)
        if depth > limits.DEPTH:
            cause = f"the program is over {limits.DEPTH:,} levels deep; each cond clause is one"
            raise SourceError(node.span, cause)
    settled = tuple(
        Definition(_settled(d.symbol), d.body, tuple(map(_settled, d.parameters)))
        for d in program.definitions
    )
    program = replace(program, definitions=settled)
    check_expansion(program)
    return program


def _settled(symbol: Symbol) -> Symbol:
    if not any(isinstance(term, Unknown) for term in (symbol.result, *symbol.parameters)):
        return symbol
    parameters = tuple(map(settle, symbol.parameters))
    return symbol._replace(result=settle(symbol.result), parameters=parameters)


def _variable(form: Form, scope: Scope) -> Definition:
    if len(form.parts) != 3:
        raise misused(form, "var")
    _, name, value = form.parts
    body = unwind(first_value(value, scope))
    symbol = Symbol(Kind.VARIABLE, name.text, settle(body.symbol.result))
    scope.declare(name, symbol)
    return Definition(symbol, body)


def _heading(define: Form) -> list[Form]:
    """The name and parameters of a `define`; without parameters it needs no brackets."""
    if len(define.parts) < 3 or not (define.parts[1].head or define.parts[1].shape is Shape.NAME):
        raise misused(define, "define")
    return define.parts[1].parts or [define.parts[1]]


def _signature(define: Form, scope: Scope) -> Symbol:
    name, *parameters = _heading(define)
    symbol = Symbol(Kind.CALL, name.text, unknown(), tuple(unknown() for _ in parameters))
    scope.declare(name, symbol)
    return symbol


def _function(define: Form, symbol: Symbol, scope: Scope) -> Definition:
    parameters = []
    for name, type_ in zip(_heading(define)[1:], symbol.parameters, strict=True):
        parameters.append(Symbol(Kind.PARAMETER, name.text, type_, owner=symbol.name))
        scope.push(name, parameters[-1])
    body = unwind(sequence(define.parts[2:], symbol.result, scope))
    scope.pop(len(parameters))
    return Definition(symbol, body, tuple(parameters))
