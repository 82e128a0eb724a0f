"""Making seed programs fit to breed with each other."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from gplang.evolution.settings import SearchSettings
from gplang.evolution.variation.frame import regions_of
from gplang.language.tree import Definition, Kind, Node, Program, Symbol, set_symbol
from gplang.support.errors import GplangError


def aligned(seeds: Sequence[Program]) -> list[Program]:
    """The seeds, each with the same variables and functions, so that they can cross.

    Seeds that declare just the same keep their own versions. Others are each given the
    definitions of all the rest, renamed where names clash.
    """
    families: dict[tuple[object, ...], dict[Symbol, Symbol]] = {}
    shared: dict[Symbol, Definition] = {}
    globals_: set[str] = set()
    parameters: set[str] = set()
    renamed = []
    for seed in seeds:
        family = tuple((d.symbol, d.parameters) for d in seed.definitions)
        if family not in families:
            families[family] = _new_names(seed, globals_, parameters)
        renamed.append(_rename(seed, families[family]))
        shared = {d.symbol: d for d in renamed[-1].definitions} | shared
    order = sorted(shared, key=lambda symbol: symbol.kind is not Kind.VARIABLE)

    programs = []
    for seed in renamed:
        own = shared | {definition.symbol: definition for definition in seed.definitions}
        programs.append(Program(seed.body, tuple(own[symbol] for symbol in order)))
    return programs


def extended(
    program: Program, variables: Sequence[Definition], functions: Sequence[Definition]
) -> Program:
    """With more definitions. The functions go last, or where every hole can call them."""
    own, has_holes = program.definitions, program.has(Kind.HOLE)
    place = sum(d.symbol.kind is Kind.VARIABLE or not has_holes for d in own)
    return replace(program, definitions=(*variables, *own[:place], *functions, *own[place:]))


def check_seeds(
    seeds: Sequence[Program], settings: SearchSettings, added: Collection[Symbol]
) -> None:
    if len(seeds) > settings.population:
        raise GplangError(
            f"there are {len(seeds)} seed programs, but population is {settings.population}"
        )
    for seed in seeds:
        _check_limits(seed, settings, added)


def _new_names(seed: Program, globals_: set[str], parameters: set[str]) -> dict[Symbol, Symbol]:
    """A name for each of the seed's own symbols that no earlier seed stands in the way of."""
    own = {s.name for d in seed.definitions for s in (d.symbol, *d.parameters)}

    def free(name: str, taken: set[str]) -> str:
        others = (f"{name}-{n}" for n in count(2) if f"{name}-{n}" not in taken | own | globals_)
        return next(others) if name in taken else name

    names: dict[Symbol, Symbol] = {}
    for definition in seed.definitions:
        old = definition.symbol
        names[old] = old._replace(name=free(old.name, globals_ | parameters))
        names[set_symbol(old)] = set_symbol(names[old])
        for parameter in definition.parameters:
            name = free(parameter.name, globals_)
            names[parameter] = parameter._replace(name=name, owner=names[old].name)
    for symbol in names.values():
        (parameters if symbol.kind is Kind.PARAMETER else globals_).add(symbol.name)
    return names


def _rename(seed: Program, names: dict[Symbol, Symbol]) -> Program:
    def change(node: Node) -> Node:
        return replace(node, symbol=names.get(node.symbol, node.symbol))

    seed = seed.rebuilt(change)
    definitions = tuple(
        Definition(names[d.symbol], d.body, tuple(names[p] for p in d.parameters))
        for d in seed.definitions
    )
    return replace(seed, definitions=definitions)


def _check_limits(seed: Program, settings: SearchSettings, added: Collection[Symbol]) -> None:
    regions, its = regions_of(seed, added), "its holes'" if seed.has(Kind.HOLE) else "its"
    for measure, amount, limit in (
        ("size", sum(region.size for region in regions), settings.max_size),
        ("depth", max(region.height for region in regions), settings.max_depth),
    ):
        if amount > limit:
            raise GplangError(
                f"{seed.body.span.source.name}: as a seed {its} {measure} is {amount}, over the "
                f"limit of {limit}; raise it with --set max_{measure}={amount}, or more"
            )
