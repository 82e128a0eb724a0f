"""The ways to vary a program. Each proposes an edit that keeps it well typed."""

from gplang.evolution.variation.context import (
    Operator,
    VariationContext,
    grow_subtree,
    region_at,
    sort_at,
    symbol_at,
)
from gplang.evolution.variation.frame import start_of
from gplang.evolution.variation.growing import put, put_copy, seal
from gplang.evolution.variation.mutations import duplicate, nudge, rename, wrap
from gplang.evolution.variation.points import (
    ANYWHERE,
    INNER,
    LEAF,
    NONE,
    PointFilter,
    parent_of,
    pick,
    pick_evolvable,
)
from gplang.evolution.variation.scopes import can_move
from gplang.evolution.variation.splicing import Edit, no_edit, replacing
from gplang.language.tree import Kind
from gplang.machine.genome import Genome, after, depth_of, part_of
from gplang.support.random_streams import below, uniform

_END = 8
"""The last so many nodes are a program's end."""


def propose(context: VariationContext, operator: int, parent: Genome, mate: Genome) -> Edit:
    """An edit by this operator, or none if it finds nothing to do."""
    rng, variation, size = context.patch.rng, context.variation, len(parent.nodes)
    at_end = variation.at_end > 0 and uniform(rng) < variation.at_end
    level = INNER if operator == Operator.HOISTING else _level(context, operator)
    wanted = PointFilter(variation.targets[operator], level, _aims(context))
    point = pick_evolvable(rng, variation.layout, parent.nodes, _END if at_end else size, wanted)
    context.patch.length[0] = 0
    if point == NONE:
        return no_edit(parent)
    if operator == Operator.CROSSOVER or operator == Operator.HOISTING:
        return _transplant(context, operator, parent, point, mate)
    if operator == Operator.INSERTION or operator == Operator.GUARDED_INSERTION:
        return _insert(context, parent, point, operator == Operator.GUARDED_INSERTION, at_end)
    if operator == Operator.DELETION:
        return _delete(context, parent, point)

    nodes = variation.max_size - size + after(parent.nodes, point) - point
    if operator == Operator.SUBTREE_MUTATION:
        sort = sort_at(context, parent, point, int(symbol_at(context, parent, point).type))
        written = grow_subtree(context, sort, depth_of(parent.nodes[point]), nodes)
    elif operator == Operator.POINT_MUTATION:
        written = rename(context, parent, point)
    elif operator == Operator.WRAPPING:
        written = wrap(context, parent, point, nodes)
    elif operator == Operator.DUPLICATION:
        point = _an_alias(context, parent)
        written = point != NONE and duplicate(context, parent, point)
    else:
        written = nudge(context, parent, point)
    return replacing(parent, point, seal(context.patch), 0) if written else no_edit(parent)


def _an_alias(context: VariationContext, parent: Genome) -> int:
    """The root of a function that is only a call, with leaves for arguments; or NONE."""
    layout, end, chosen, count = context.variation.layout, 0, NONE, 0
    for region in range(len(layout.gaps)):
        root = end + layout.gaps[region]
        symbol, end = symbol_at(context, parent, root), after(parent.nodes, root)
        is_function = layout.depths[region] == 0 and end < len(parent.nodes)
        if is_function and symbol.kind == Kind.CALL and end == root + 1 + symbol.arity:
            count += 1
            chosen = root if below(context.patch.rng, count) == 0 else chosen
    return chosen


def _aims(context: VariationContext) -> bool:
    return context.variation.aim > 0 and uniform(context.patch.rng) < context.variation.aim


def _level(context: VariationContext, operator: int) -> int:
    if operator != Operator.CROSSOVER:
        return ANYWHERE
    return INNER if uniform(context.patch.rng) < context.variation.inner_points else LEAF


def _transplant(
    context: VariationContext, operator: int, parent: Genome, point: int, mate: Genome
) -> Edit:
    """Put in a subtree from below the point, or from the same region of the mate."""
    level, ran = _level(context, operator), _aims(context)
    if operator == Operator.HOISTING:
        wanted = PointFilter(
            context.variation.of_type[symbol_at(context, parent, point).type], level, ran
        )
        mate, end = parent, after(parent.nodes, point)
        donor = pick(context.patch.rng, parent.nodes, point + 1, end, wanted)
    else:
        donor = _pick_donor(context, parent, point, mate, level, ran)
    if donor == NONE or not _fits(context, parent, point, mate, donor):
        return no_edit(parent)
    return graft(parent, point, mate, donor)


def donor_in(
    context: VariationContext, parent: Genome, point: int, mate: Genome, level: int, ran: bool
) -> int:
    """A subtree of the mate's that can change places with the parent's, or NONE."""
    donor = _pick_donor(context, parent, point, mate, level, ran)
    if donor == NONE or not _fits(context, parent, point, mate, donor):
        return NONE
    return donor if _fits(context, mate, donor, parent, point) else NONE


def _fits(context: VariationContext, parent: Genome, point: int, mate: Genome, donor: int) -> bool:
    if not context.variation.has_locals:
        return True
    return can_move(context.grammar.symbols, mate.nodes, donor, parent.nodes, point)


def _pick_donor(
    context: VariationContext, parent: Genome, point: int, mate: Genome, level: int, ran: bool
) -> int:
    start = start_of(context.variation.layout, mate.nodes, region_at(context, parent, point))
    wanted = PointFilter(
        context.variation.of_type[symbol_at(context, parent, point).type], level, ran
    )
    return pick(context.patch.rng, mate.nodes, start, after(mate.nodes, start), wanted)


def graft(parent: Genome, point: int, source: Genome, donor: int) -> Edit:
    deeper = depth_of(parent.nodes[point]) - depth_of(source.nodes[donor])
    return replacing(parent, point, part_of(source, donor, after(source.nodes, donor)), deeper)


def _insert(
    context: VariationContext, parent: Genome, point: int, guarded: bool, at_end: bool
) -> Edit:
    """Put new code before or after a command, in its block or a new one; or after the body."""
    patch, variation, nodes = context.patch, context.variation, parent.nodes
    if at_end:
        point = start_of(variation.layout, nodes, region_at(context, parent, point))
    if variation.block == NONE or symbol_at(context, parent, point).width:
        return no_edit(parent)
    end, block = after(nodes, point), point if at_end else parent_of(nodes, point)
    in_block = block != NONE and symbol_at(context, parent, block).kind == Kind.BLOCK
    goes_after = at_end or below(patch.rng, 2) == 1
    depth, room = depth_of(nodes[block if in_block else point]) + 1, variation.max_size - len(nodes)

    if not in_block:
        put(patch, variation.block, depth - 1, 0.0)
        if goes_after:
            put_copy(patch, parent, point, end, 1)
            room += end - point
    if not _new_command(context, parent, point, guarded, depth, room):
        return no_edit(parent)
    if not in_block and not goes_after:
        put_copy(patch, parent, point, end, 1)
    subtree = seal(patch)
    if not in_block:
        return replacing(parent, point, subtree, 0)
    # A new block gives up its commands to the old one, so that no nesting builds up.
    unnest = int(symbol_at(context, subtree, 0).kind == Kind.BLOCK)
    place = end if goes_after else point
    return Edit(block, place, place, part_of(subtree, unnest, len(subtree.nodes)), -unnest)


def _new_command(
    context: VariationContext, parent: Genome, point: int, guarded: bool, depth: int, room: int
) -> bool:
    if guarded and context.variation.guard != NONE:
        put(context.patch, context.variation.guard, depth, 0.0)
        depth += 1
        if not grow_subtree(
            context, sort_at(context, parent, point, context.variation.bool_type), depth, room
        ):
            return False
    return grow_subtree(context, sort_at(context, parent, point, 0), depth, room)


def _delete(context: VariationContext, parent: Genome, point: int) -> Edit:
    """Of a block of two, only the other command is left."""
    nodes, block = parent.nodes, parent_of(parent.nodes, point)
    if block == NONE or symbol_at(context, parent, block).kind != Kind.BLOCK:
        return no_edit(parent)
    second, end = after(nodes, block + 1), after(nodes, block)
    if second < end and after(nodes, second) == end:
        other = second if point < second else block + 1
        return replacing(parent, block, part_of(parent, other, after(nodes, other)), -1)
    return replacing(parent, point, part_of(parent, 0, 0), 0)
