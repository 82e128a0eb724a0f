"""Only what is in a seed's holes evolves; and programs can evolve state without any seed."""

from dataclasses import replace

import pytest

from gplang.evolution.breeding.one_child import one_child
from gplang.evolution.island import UserFunctions
from gplang.evolution.search import Search
from gplang.evolution.settings import Operators, SearchSettings
from gplang.evolution.training import TrainingSet
from gplang.evolution.verifier import verify
from gplang.language import tree
from gplang.language.printer import show
from gplang.language.tree import Kind, Node
from gplang.language.types import BOOL, COMMAND, NUMBER
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import genome_at, together, unmarked
from gplang.support.errors import GplangError
from tests.helpers import bound_world, cases_of, parse, search_for
from tests.slate import ONCE

SLATE = bound_world(ONCE, cases=3, max_idle_turns=200)
SKETCH = (
    "(var a (array 3)) (var n (+ 0.5 (hole 2))) (define (f m place) (* 3 (sin (hole m))))"
    "(for i 2 (let ((j (f i 7))) (if (hole even?) [(say 1.5) (hole (say j))]))) (say (get a n))"
)
ALL = dict.fromkeys(Operators.model_fields, 1)


def frame_of(program):
    def emptied(node):
        return replace(node, children=()) if node.symbol.kind is Kind.HOLE else node

    own = [d for d in program.definitions if d.symbol.name in ("a", "n", "f")]
    return replace(program, definitions=tuple(own)).rebuilt(emptied)


def holes_of(program):
    return [node.children[0] for node in program.nodes if node.symbol.kind is Kind.HOLE]


def names_in(nodes):
    return {each.symbol.name for node in nodes for each, _ in node.walk()}


def everyone(search):
    programs = []
    for _ in search:
        genomes = search.population.genomes
        assert verify(unmarked(genomes), search.codec)
        programs += [search.codec.decode(genome_at(genomes, i)) for i in range(len(genomes.sizes))]
    return programs


@pytest.mark.parametrize(
    "settings",
    [
        {"operators": ALL, "atom_mutation": 0.5, "number_mutation": 0.5, "restart_after": 2},
        {"operators": {"crossover": 1}, "siblings": True, "islands": 2, "migrate_every": 2},
        {"operators": ALL, "functions": 2, "variables": 1, "memory": 2, "tune": 5},
        {"method": "random"},
        {"fixed_shape": True},
    ],
    ids=["operators", "siblings", "state", "random", "fixed-shape"],
)
def test_the_frame_stays_and_the_limits_count_only_the_holes(settings):
    limits = {"max_size": 20, "max_depth": 3}
    search = search_for(SLATE, [SKETCH], population=50, generations=5, **limits, **settings)
    programs, frame = everyone(search), frame_of(parse(SKETCH, SLATE))
    for program in programs:
        assert frame_of(program) == frame
        depths = [depth for hole in holes_of(program) for _, depth in hole.walk()]
        assert len(depths) <= 20
        assert max(depths) <= 3
    assert len(set(map(show, programs))) > 40
    assert all(parse(show(program), SLATE).size == program.size for program in programs[::10])
    search.restore(search.snapshots(), search.history)


def test_each_hole_is_grown_from_the_names_in_its_scope():
    programs = everyone(search_for(SLATE, [SKETCH], population=400, generations=0))
    first, in_f, _, last = (names_in(each) for each in zip(*map(holes_of, programs), strict=True))
    names = {"a", "n", "f", "m", "i", "j", "put", "sin"}
    assert (first & names, in_f & names) == ({"a"}, {"a", "n", "m"})
    assert last & names == names - {"m", "sin"}
    hidden = (node for p in programs for node, _ in holes_of(p)[1].walk())
    assert {node.symbol.kind for node in hidden if node.symbol.name == "place"} == {Kind.PARAMETER}


def test_a_users_operator_may_change_only_the_holes():
    def double(program, rng):
        child = program.rebuilt(lambda node: node)
        rng.choice([node for node in child.nodes if node.symbol == tree.LITERAL]).value *= 2
        return child

    settings = SearchSettings(
        population=20, generations=4, operator_functions={"d": 1}, operators={}, fixed_shape=True
    )
    seed, functions = parse(SKETCH, SLATE), UserFunctions(operators={"d": double})
    search = Search(Evaluator(SLATE), settings, [TrainingSet(cases_of(SLATE))], [seed], functions)
    programs = everyone(search)
    assert all(frame_of(program) == frame_of(seed) for program in programs)
    assert set(map(show, programs[20:])) - set(map(show, programs[:20]))


def test_one_child_differs_only_in_a_hole():
    seed = parse(SKETCH, SLATE)
    child = one_child(SLATE, SearchSettings(), Operators(point_mutation=1), [seed])
    assert frame_of(child) == frame_of(seed)
    assert holes_of(child) != holes_of(seed)


def test_the_verifier_refuses_another_frame():
    codec = search_for(SLATE, [SKETCH]).codec
    for old, new in ("1.5", "2.5"), ("(hole m)", "m"), ("(hole m)", "(hole (hole m))"):
        assert not verify(together([codec.encode(parse(SKETCH.replace(old, new), SLATE))]), codec)


@pytest.mark.parametrize(
    ("seeds", "settings", "message"),
    [
        (["(hole [hop (hole hop)])"], {}, "1:12: this hole is in another"),
        (["(say (hole 1))", "(say 1)"], {}, "only if they are alike outside them"),
        (["(say 1)", "(say (hole 1))"], {}, "only if they are alike outside them"),
        (["(say (hole (+ 1 2)))"], {"max_size": 2}, "its holes' size is 3"),
    ],
)
def test_unfit_sketches_are_refused(seeds, settings, message):
    with pytest.raises(GplangError, match=message):
        search_for(SLATE, seeds, **settings)


def test_state_evolves_with_no_seed_and_keeps_its_first_values():
    state = {"variables": 2, "flags": 1, "memory": 4, "loops": True, "functions": 2}
    types = {"arguments": 2, "argument_types": "number bool", "result_types": "bool command"}
    changes = {"operators": ALL, "atom_mutation": 0.5, "number_mutation": 0.5, "tune": 5}
    search = search_for(SLATE, population=80, generations=4, **state, **types, **changes)
    programs, zero = everyone(search), Node(tree.LITERAL)
    array = Node(tree.array_symbol(1), (Node(tree.LITERAL, value=4.0),))
    assert all(p.trees[:4] == [zero, zero, Node(tree.FALSE), array] for p in programs)
    used = names_in(program.body for program in programs)
    assert used >= {"n1", "n2", "flag1", "get", "put", "while", "repeat", "f1", "f2"}
    f1, f2 = (definition.symbol for definition in programs[0].definitions[4:])
    assert (f1.result, f2.result, f2.parameters) == (BOOL, COMMAND, (NUMBER, BOOL))
    for program in (each.without_unused() for each in programs[::4]):
        assert parse(show(program), SLATE).size == program.size
