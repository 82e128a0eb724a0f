"""Applying the laws that primitives declare, such as `(* ?a 1) => ?a`."""

from functools import cache

from gplang.language import tree
from gplang.language.syntax.forms import Form, Shape
from gplang.language.syntax.reader import read
from gplang.language.tree import Kind, Node
from gplang.support.errors import Source, SourceError, Span

_TRUTHS = {"true": tree.TRUE, "false": tree.FALSE}


def by_law(law: str, node: Node) -> Node | None:
    """What a law makes of a node, if it applies."""
    pattern, result = _sides(law)
    found: dict[str, Node] = {}
    return _build(result, found) if _matches(pattern, node, found) else None


@cache
def _sides(law: str) -> tuple[Form, Form]:
    source = Source("a law", law)
    match read(source).forms:
        case [pattern, Form(text="=>"), result]:
            return pattern, result
    raise SourceError(Span(source, 0, len(law)), "a law is written PATTERN => RESULT")


def _matches(pattern: Form, node: Node, found: dict[str, Node]) -> bool:
    """`found` gets the node for each `?variable`, and for each name."""
    if pattern.shape is Shape.NUMBER:
        return node.symbol.kind is Kind.LITERAL and node.value == float(pattern.text)
    if pattern.text.startswith("?"):
        return found.setdefault(pattern.text, node) == node
    name, *arguments = pattern.parts or [pattern]
    if (name.text, len(arguments)) != (node.symbol.name, len(node.children)):
        return False
    if tree.declaration_of(node.symbol):
        return False  # the program's own, which only shares the name
    found[name.text] = node
    return all(map(_matches, arguments, node.children, [found] * len(arguments)))


def _build(result: Form, found: dict[str, Node]) -> Node:
    if result.shape is Shape.NUMBER:
        return Node(tree.LITERAL, value=float(result.text))
    if result.text in _TRUTHS:
        return Node(_TRUTHS[result.text])
    name, *arguments = result.parts or [result]
    if name.text not in found:
        raise SourceError(name.span, f"{name.text} is not in the law's pattern")
    if not arguments:
        return found[name.text]
    return Node(found[name.text].symbol, tuple(_build(part, found) for part in arguments))
