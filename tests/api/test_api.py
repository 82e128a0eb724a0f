import json
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import gplang
from gplang.evolution.front import Front
from tests.helpers import bound_world, contents, quietly, result_of

ANT = {"seed": 1, "population": 30, "generations": 6, "stop_when_solved": False}


def test_a_program_is_parsed_run_and_read_back():
    program = gplang.load("ant-koza.lisp")
    assert gplang.parse(str(program)) == program
    result = gplang.run(program)
    assert (result.steps.tolist(), result.measures["food"].tolist()) == ([545], [89])
    assert gplang.run(program, steps=100).error > 0 == result.error
    assert json.loads(json.dumps(result.as_dict()))["cases"][0]["solved"]
    program.save("p.lisp")
    with pytest.raises(FileExistsError):
        program.save("p.lisp")


def test_a_mistake_names_its_place_or_its_argument():
    with pytest.raises(gplang.GplangError, match="<text>:1:2: unknown name forwrd"):
        gplang.parse("[forwrd]")
    with pytest.raises(
        gplang.GplangError, match=r"the argument populaton: .*did you mean population"
    ):
        gplang.evolve("ant", populaton=5)


def test_a_loop_can_be_broken_off_and_gives_what_the_command_line_does():
    evolution = gplang.Evolution("ant", out="api", **ANT)
    assert [each.generation for each in islice(evolution, 3)] == [0, 1, 2]
    assert evolution.best.size >= evolution.champion.size
    assert [each.generation for each in evolution] == [3, 4, 5, 6]
    quietly("evolve --world ant --seed 1 --population 30 --generations 6 --keep-going --out cli")
    assert contents("api") == contents("cli")
    assert Path("cli/best.lisp").read_text().endswith(str(evolution.champion))
    assert np.array_equal(evolution.history["evaluations"], 30 * np.arange(1, 8))


def test_nothing_is_written_unasked_and_a_program_can_be_bred_from():
    run = gplang.evolve(start_from=gplang.load("ant-koza.lisp"), **ANT)
    assert (run.history["best_error"][0], run.stopped, list(Path().iterdir())) == (
        0,
        "generations",
        [],
    )


def test_a_notebook_shows_users_text_as_text():
    Path("<b>x.txt").write_text("#####\n#S G#\n#####\n")
    run = gplang.evolve("maze", on="<b>x.txt", **ANT)
    assert "&lt;b&gt;x" in run._repr_html_()
    assert run._repr_html_().count("<svg") == 4
    assert "&lt;" in gplang.parse("(if (< 1 2) forward)")._repr_html_()


def test_an_interrupt_never_leaves_half_a_generation(monkeypatch):
    expected, admit = gplang.evolve("ant", **ANT).history, Front.admit

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        admit(*arguments)

    evolution = gplang.Evolution("ant", **ANT)
    generations = iter(evolution)
    next(generations)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Front, "admit", interrupted)
        next(generations)
    with ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(list, evolution).result()
    np.testing.assert_equal(evolution.history, expected)


def test_a_display_is_plain_html_that_styles_nothing_beside_it():
    run = gplang.evolve("ant", **ANT)
    pages = [each._repr_html_() for each in (run, run.result, run.champion)]
    assert [type(page) for page in pages] == [str] * 3
    assert set(re.findall(r"<style.*?>(.*?)\{", pages[0])) == {"#figure_1 *"}
    assert 'id="figure_1"' in pages[0]


def test_a_run_asks_every_time_even_if_a_reporter_is_wrongly_left_pure():
    @dataclass(kw_only=True)
    class Flipper(gplang.Agent):
        asked: int = 0

    world = gplang.World("flipper", Flipper, compiled=False)
    world.generator(lambda options: Flipper(limit=50))
    world.error(lambda agent: agent.asked)

    @world.command()
    def toss(agent: Flipper) -> None:
        pass

    @world.reporter("heads?")
    def heads(agent: Flipper) -> bool:
        agent.asked += agent.steps > 0
        return True

    assert result_of("toss (if heads? (if heads? []))", bound_world(world)).error == 2 * 49
    with pytest.raises(gplang.GplangError, match="declare pure=False"):
        gplang.run("toss", world)
    with pytest.raises(gplang.GplangError, match="declare pure=False"):
        gplang.evolve(world)
