"""Variables, arrays, locals, chance and printed lines, as the debugger and the REPL see them."""

from gplang.contract.agent import fresh
from gplang.language.checker import check_forms
from gplang.language.syntax.reader import read
from gplang.language.types import Unknown
from gplang.machine.stepping.debugger import Debugger
from gplang.machine.stepping.episode import Fragment, random_stream
from gplang.support.errors import Source
from tests.helpers import bound_world, cases_of, episode_of, parse
from tests.slate import AGAIN

SLATE = bound_world(AGAIN, steps=300)
CASE = cases_of(SLATE).all[0]


def test_an_episode_gives_its_variables_and_arrays_by_name():
    episode = episode_of("(var a (array 2 5)) (var c green) (put a 1 3) stop", SLATE)
    assert repr(episode.variables) == "{'a': (5.0, 3.0), 'c': green}"
    assert {name: array.tolist() for name, array in episode.arrays.items()} == {"a": [5, 3]}


def test_the_debugger_sees_the_locals_and_calls_around_a_node():
    text = "(define (f n) (for i n (let ((a true) (i (+ i 5))) hop))) (let ((outer 1)) (f 2))"
    debugger, seen = Debugger(SLATE, parse(text, SLATE), CASE), []
    for _ in range(2):
        debugger.forward_until(lambda: debugger.node.symbol.name == "hop")
        seen.append((debugger.episode.locals, debugger.calls()))
    assert seen == [({"i": 5, "a": True}, ["f"]), ({"i": 6, "a": True}, ["f"])]


def test_going_back_restores_arrays_chance_and_what_was_printed():
    text = "(var a (array 5)) (put a place random) (print (get a place)) hop"
    debugger, states = Debugger(SLATE, parse(text, SLATE), CASE), []
    for _ in range(900):
        states.append((debugger.episode.variables, list(debugger.printed)))
        debugger.forward()
    assert len(set(debugger.printed)) > 50
    for moves in (899, 450, 3, 700, 0, 201):
        debugger.go_to(moves)
        assert (debugger.episode.variables, debugger.printed) == states[moves]


def test_fragments_hand_on_arrays_and_chance():
    def fragment(text):
        declaration, body = read(Source("<input>", f"(var a (array 3)) {text}")).forms
        return Fragment(SLATE, check_forms([declaration], [body], SLATE.vocabulary, Unknown()))

    agent, variables, rng = fresh(CASE.agent), {"a": (0, 0, 0)}, random_stream(CASE)
    for index in range(3):
        entry = fragment(f"(put a {index} random)")
        entry.start(agent, variables, rng)
        entry.advance()
        variables = entry.variables
    whole = episode_of("(var a (array 3)) (for i 3 (put a i random)) stop", SLATE)
    assert fragment("a").ask(agent, variables) == whole.variables["a"]
