"""Printer of numeric programs in infix notation, for reading only."""

from gplang.language.printer import show_number
from gplang.language.syntax.forms import quote
from gplang.language.tree import Kind, Node, Program
from gplang.language.types import NUMBER
from gplang.support.recursion import Recursive, unwind

_SUM, _PRODUCT, _POWER, _ATOM = range(2, 6)
_LEVELS = {
    **dict.fromkeys(("and", "or"), 0),
    **dict.fromkeys(("<", ">", "<=", ">=", "="), 1),
    **dict.fromkeys(("+", "-"), _SUM),
    **dict.fromkeys(("*", "/", "%"), _PRODUCT),
}


def infix(program: Program) -> str | None:
    """The body, then a line for each variable and function; None unless it is a number."""
    if program.body.symbol.result != NUMBER:
        return None
    lines = [unwind(_written(program.body))[0]]
    for each in program.definitions:
        parameters = ", ".join(_name(parameter.name) for parameter in each.parameters)
        heading = _name(each.symbol.name) + (f"({parameters})" if parameters else "")
        lines.append(f"where {heading} = {unwind(_written(each.body))[0]}")
    return "\n".join(lines)


def _name(name: str) -> str:
    """Bars would read as an absolute value."""
    return name if name.isidentifier() else f"[{name}]"


def _written(node: Node) -> Recursive[tuple[str, int]]:
    """With how tightly it binds."""
    name = node.symbol.name
    parts: list[tuple[str, int]] = []
    for child in node.children:
        parts.append((yield _written(child)))
    if node.symbol.kind is Kind.LITERAL:
        return show_number(node.value), _SUM if node.value < 0 else _ATOM
    if (statement := _statement(node, [text for text, _ in parts])) is not None:
        return statement, _ATOM
    if node.symbol.kind is Kind.HOLE:
        return parts[0]
    if not parts:
        return _name(name), _ATOM
    name = "if" if node.symbol.kind is Kind.IF else name
    if name not in _LEVELS:
        return f"{name}({', '.join(text for text, _ in parts)})", _ATOM
    if name == "-" and len(parts) == 1:
        return f"-{_bound(parts[0], _POWER)}", _SUM
    if name == "*" and len(set(parts)) == 1:
        return f"{_bound(parts[0], _ATOM)}^{len(parts)}", _POWER
    level = _LEVELS[name]
    text = _bound(parts[0], level + (level < _SUM))
    for part in parts[1:]:
        if name == "+" and part[0].startswith("-"):
            text += f" - {part[0][1:]}" if part[1] == _SUM else f" + ({part[0]})"
        else:
            regroups = name == "+" or (name == "*" and " / " not in part[0])
            text += f" {name.replace('%', '/')} {_bound(part, level + (not regroups))}"
    return text, level


def _statement(node: Node, parts: list[str]) -> str | None:
    """For the forms that mathematics has no notation for."""
    name = _name(node.symbol.name)
    match node.symbol.kind:
        case Kind.BLOCK:
            return f"{{{'; '.join(parts)}}}"
        case Kind.LET:
            return f"(let {name} = {parts[0]} in {parts[1]})"
        case Kind.FOR:
            return f"for {name} < {parts[0]}: {parts[1]}"
        case Kind.SET | Kind.SET_LOCAL:
            return f"{name} := {parts[0]}"
        case Kind.STRING:
            return quote(node.symbol.name, '"')
    return None


def _bound(part: tuple[str, int], level: int) -> str:
    return part[0] if part[1] >= level else f"({part[0]})"
