"""Call-graph checks: no recursion, and a bound on a program's size with every call inlined."""

from collections import Counter
from collections.abc import Sequence

from gplang.language.tree import Definition, Kind, Node, Program, Symbol
from gplang.language.types import COMMAND
from gplang.support import limits
from gplang.support.errors import SourceError
from gplang.support.recursion import Recursive, unwind


def callees_first(functions: Sequence[Definition]) -> list[Definition]:
    """The functions, each before its callers and otherwise as they were. Recursion is refused."""
    by_name = {function.symbol.name: function for function in functions}
    ordered: dict[str, Definition] = {}
    chain: dict[str, None] = {}

    def visit(name: str) -> Recursive[None]:
        chain[name] = None
        for node, _ in by_name[name].body.walk():
            callee = node.symbol.name
            if node.symbol.kind is not Kind.CALL or callee in ordered:
                continue
            if callee in chain:
                circle = list(chain)[list(chain).index(callee) + 1 :]
                through = f" through {', '.join(circle[:5])}" if circle else ""
                raise SourceError(node.span, f"{callee} calls itself{through}; use a loop instead")
            yield visit(callee)
        del chain[name]
        ordered[name] = by_name[name]

    for name in by_name:
        if name not in ordered:
            unwind(visit(name))
    return list(ordered.values())


def check_expansion(program: Program) -> None:
    """Refuse a program that would be too large with every call written out."""
    functions = {d.symbol: d for d in program.definitions if d.symbol.kind is Kind.CALL}
    if not functions:
        return
    # Each function's own nodes, under None, and how often it runs each command that it is given.
    tallies: dict[Symbol, Counter[Symbol | None]] = {}

    def tally(node: Node, times: int, total: Counter[Symbol | None]) -> Recursive[None]:
        symbol, repeats = node.symbol, [1] * len(node.children)
        total[None] += times
        if symbol.kind is Kind.PARAMETER:
            total[symbol] += times
        elif symbol.kind is Kind.CALL:
            total[None] += times * tallies[symbol][None]
            parameters = functions[symbol].parameters
            repeats = [tallies[symbol][p] if p.result == COMMAND else 1 for p in parameters]
        if total[None] > limits.NODES:
            cause = f"with its calls written out, the program passes {limits.NODES:,} nodes here"
            raise SourceError(node.span, cause)
        for child, count in zip(node.children, repeats, strict=True):
            yield tally(child, times * count, total)

    for symbol, function in functions.items():
        tallies[symbol] = Counter()
        unwind(tally(function.body, 1, tallies[symbol]))
    unwind(tally(program.body, 1, Counter()))
