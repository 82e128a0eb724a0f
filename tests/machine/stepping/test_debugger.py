import random

from gplang.machine.stepping.debugger import Debugger
from tests.helpers import bound_world, cases_of, episode_of, parse
from tests.scribbler import scribble
from tests.slate import AGAIN

SLATE = bound_world(AGAIN, steps=900)


def debugger_of(text):
    return Debugger(SLATE, parse(text, SLATE), cases_of(SLATE).all[0])


def state(debugger):
    agent = debugger.episode.agent
    seen = agent.steps, agent.checksum, agent.rolls, repr(debugger.episode.variables)
    return debugger.moves, id(debugger.node), seen, debugger.ran.tolist()


def test_it_stands_before_each_node_that_does_something():
    debugger = debugger_of("(var n 2) (if (not (< n 1)) [(set n (+ n 2 -1)) (note true)]) (say n)")
    events = []
    for _ in range(9):
        debugger.forward()
        events.append((debugger.last.node.symbol.name, debugger.last.value))
    assert events == [
        ("n", 2),
        ("<", False),
        ("n", 2),
        ("+", 3),
        ("n", None),
        ("note", None),
        ("n", 3),
        ("say", None),
        ("n", 3),
    ]


def test_stepping_to_the_end_is_the_same_as_running():
    for seed in range(30):
        text = scribble(seed) + " hop"
        if "while" in text or "1e308" in text or "blue" in text:
            continue
        debugger, episode = debugger_of(text), episode_of(text, SLATE)
        debugger.forward_until(lambda: False)
        assert (debugger.episode.ending, debugger.episode.agent.checksum) == (
            episode.ending,
            episode.agent.checksum,
        )


def test_going_back_gives_every_earlier_state():
    debugger = debugger_of("(var n 0) (set n (+ n roll)) (if (< n 900) (say n) [hop (note even?)])")
    states = [state(debugger)]
    while debugger.forward():
        states.append(state(debugger))
    assert len(states) > 5000
    for moves in random.Random(1).sample(range(len(states)), 25):
        debugger.go_to(moves)
        assert state(debugger) == states[moves]


def test_going_to_a_step_stands_just_after_it():
    debugger = debugger_of("(if even? hop [slide hop])")
    for steps in (700, 699, 3, 3, 450, 0):
        debugger.go_to_step(steps)
        assert debugger.episode.agent.steps == steps
        assert debugger.last is None if steps == 0 else debugger.last.node.symbol.name == "hop"


def test_it_knows_which_functions_it_is_in():
    debugger = debugger_of("(define (inner) hop) (define (outer) inner) outer")
    assert debugger.calls() == ["inner", "outer"]
