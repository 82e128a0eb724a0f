"""Programs whose numbers CMA-ES tunes: linear models, and the champion with more numbers."""

from collections.abc import Iterator
from itertools import combinations

from gplang.language import tree
from gplang.language.primitives import Vocabulary
from gplang.language.tree import LITERAL, Node, Program, Symbol
from gplang.language.types import BOOL, COMMAND, NUMBER
from gplang.machine.codec import Codec

_ZERO, _ONE = Node(LITERAL), Node(LITERAL, value=1.0)
_MOST_COMMANDS = 3
"""With more, a choice between two of them is unlikely to be a whole program."""


def has_linear_models(vocabulary: Vocabulary) -> bool:
    commands = sum(p.result == COMMAND and not p.parameters for p in vocabulary.own)
    return vocabulary.result != COMMAND or 1 < commands <= _MOST_COMMANDS


def linear_models(codec: Codec) -> Iterator[Program]:
    """Each gives a weighted sum of the world's inputs, or decides by whether that is above 0."""
    core, result = _core(codec), codec.bound.vocabulary.result
    if not core.keys() >= {"+", "*", "<"} or not has_linear_models(codec.bound.vocabulary):
        return
    terms = [Node(core["*"], (_ZERO, Node(s))) for s in codec.symbols if _is_own(s, NUMBER)]
    inputs = (Node(symbol) for symbol in codec.symbols if _is_own(symbol, BOOL))
    terms += [Node(tree.if_symbol(NUMBER), (each, _ZERO, _ZERO)) for each in inputs]
    total = Node(core["+"], (*terms, _ZERO)) if terms else _ZERO
    test = Node(core["<"], (_ZERO, total))
    bodies = {NUMBER: total, BOOL: test}
    if result == COMMAND:
        for pair in combinations((Node(s) for s in codec.symbols if _is_own(s, COMMAND)), 2):
            yield Program(Node(tree.if_symbol(COMMAND), (test, *pair)), codec.definitions)
    elif result.name == "vector":
        body = Node(tree.vector_symbol(result.length), (total,) * result.length)
        yield Program(body, codec.definitions)
    elif (types := codec.bound.vocabulary.outputs) and bodies.keys() >= set(types):
        body = Node(tree.outputs_symbol(types), tuple(bodies[type_] for type_ in types))
        yield Program(body, codec.definitions)
    elif result in bodies:
        yield Program(bodies[result], codec.definitions)


def weighted(program: Program, codec: Codec) -> Program:
    """The same program, with a factor of 1 for each input that has no number beside it."""
    times = _core(codec).get("*")

    def weigh(node: Node) -> Node:
        if not times or any(child.symbol == LITERAL for child in node.children):
            return node
        children = (
            Node(times, (_ONE, child)) if _is_own(child.symbol, NUMBER) else child
            for child in node.children
        )
        return Node(node.symbol, tuple(children), node.value)

    return program.rebuilt(weigh)


def _core(codec: Codec) -> dict[str, Symbol]:
    return {s.name: s for s in codec.symbols if s.primitive and not s.primitive.takes_agent}


def _is_own(symbol: Symbol, type_: object) -> bool:
    """Whether it is a primitive of the world's, of this type, that takes no arguments."""
    is_own = bool(symbol.primitive and symbol.primitive.takes_agent)
    return is_own and symbol.result == type_ and not symbol.parameters
