"""Operators that write a patch to take the place of one subtree. Each tells whether it could."""

from typing import Any

import numpy as np

from gplang.evolution.variation.context import VariationContext, grow_subtree, region_at, symbol_at
from gplang.evolution.variation.growing import put, put_copy, put_new, rounded
from gplang.evolution.variation.points import NONE, root_of
from gplang.evolution.variation.scopes import is_binder
from gplang.language.tree import Kind
from gplang.machine.genome import Genome, after, depth_of, symbol_of
from gplang.support.random_streams import below, normal, uniform


def rename(context: VariationContext, parent: Genome, point: int) -> bool:
    """Pick, by weight, another symbol that takes the same arguments. A `let` or `for` has none."""
    grammar, old = context.grammar, symbol_of(parent.nodes[point])
    if is_binder(grammar.symbols[old]):
        return False
    type_ = grammar.symbols[old].type
    sort = region_at(context, parent, point) * grammar.sorts_per_region + type_
    total, chosen = 0.0, NONE
    for index in range(grammar.first_production[sort], grammar.first_production[sort + 1]):
        production = grammar.productions[index]
        is_new = production.symbol != old or grammar.symbols[old].kind == Kind.LITERAL
        if is_new and _takes_children(context, production, parent, point):
            total += production.weight
            if uniform(context.patch.rng) * total < production.weight:
                chosen = production.symbol
    if chosen != NONE:
        put_new(context.patch, grammar, chosen, depth_of(parent.nodes[point]))
        put_copy(context.patch, parent, point + 1, after(parent.nodes, point), 0)
    return chosen != NONE


def _takes_children(context: VariationContext, production: Any, parent: Genome, point: int) -> bool:
    child, end = point + 1, after(parent.nodes, point)
    for argument in range(production.first_argument, production.first_argument + production.arity):
        if child == end or symbol_at(context, parent, child).type != _type_of(context, argument):
            return False
        child = after(parent.nodes, child)
    return child == end


def _type_of(context: VariationContext, argument: int) -> int:
    sort = int(context.grammar.arguments[argument]) % context.grammar.sorts_per_region
    return 0 if sort == context.grammar.command_sort else sort


def wrap(context: VariationContext, parent: Genome, point: int, nodes: int) -> bool:
    """Pick, by weight, a symbol that can take the subtree, and grow its other arguments."""
    grammar, type_ = context.grammar, symbol_at(context, parent, point).type
    sort = region_at(context, parent, point) * grammar.sorts_per_region + type_
    total, chosen, place = 0.0, NONE, NONE
    for index in range(grammar.first_production[sort], grammar.first_production[sort + 1]):
        production = grammar.productions[index]
        first = production.first_argument
        for argument in range(first, first + production.arity):
            if _type_of(context, argument) == type_:
                total += production.weight / production.arity
                if uniform(context.patch.rng) * total < production.weight / production.arity:
                    chosen, place = index, argument
    if chosen == NONE:
        return False
    production, depth = grammar.productions[chosen], depth_of(parent.nodes[point])
    end = after(parent.nodes, point)
    put(context.patch, production.symbol, depth, 0.0)
    for argument in range(production.first_argument, production.first_argument + production.arity):
        room = nodes - (end - point if argument < place else 0)
        if argument == place:
            put_copy(context.patch, parent, point, end, 1)
        elif not grow_subtree(context, grammar.arguments[argument], depth + 1, room):
            return False
    return True


def duplicate(context: VariationContext, parent: Genome, call: int) -> bool:
    """The body of the function that is called, with the call's leaves for its parameters."""
    root = root_of(parent.nodes, int(symbol_at(context, parent, call).operand))
    for node in range(root, after(parent.nodes, root)):
        symbol, source, offset = symbol_at(context, parent, node), node, 0
        if symbol.kind == Kind.PARAMETER:
            for index in range(symbol_at(context, parent, call).arity):
                width = symbol_at(context, parent, call + 1 + index).width
                if width == symbol.width and (offset if width else index) == symbol.operand:
                    source = call + 1 + index
                offset += width
        deeper = depth_of(parent.nodes[node]) - depth_of(parent.nodes[source])
        put_copy(context.patch, parent, source, source + 1, deeper)
    return True


def nudge(context: VariationContext, parent: Genome, point: int) -> bool:
    value = nudged(context, parent.values[point])
    put(context.patch, symbol_of(parent.nodes[point]), depth_of(parent.nodes[point]), value)
    return True


def nudged(context: VariationContext, old: float) -> float:
    """Steps range over three powers of ten, so that a number is both moved and tuned."""
    grammar, rng = context.grammar, context.patch.rng
    reach = max(grammar.highest - grammar.lowest, abs(old)) * 10 ** (-3 * uniform(rng))
    value = rounded(grammar, old + reach * normal(rng) / 2)
    if value == old:
        value = rounded(grammar, old + (2 * below(rng, 2) - 1) / grammar.scale)
    if grammar.clamp:
        return min(max(value, grammar.lowest), grammar.highest)
    return value if np.isfinite(value) else old
