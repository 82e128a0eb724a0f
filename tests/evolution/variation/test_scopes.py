"""Breeding from seed programs that have locals, arrays and the other forms that are not grown."""

from pathlib import Path

import numpy as np
import pytest

from gplang.evolution.settings import Operators
from gplang.evolution.verifier import verify
from gplang.language import tree
from gplang.language.printer import show
from gplang.machine.codec import Codec
from gplang.machine.genome import genome_at, together, unmarked
from gplang.runs.storage import checkpoint
from tests.helpers import bound_world, cases_of, parse, search_for, story_of
from tests.scribbler import scribble
from tests.slate import ONCE

SLATE = bound_world(ONCE, cases=3, max_idle_turns=200)
SEEDS = [
    "(var a (array 3)) (var b (array (length a) 1)) (define (f m c) (for i (length m) c (say i)))"
    '(let ((i even?) (n random)) (f a (put b n (get a n))) (if i (print "at" n b)))',
    "(var floor 2) (var get 1) (for i 3 (let ((place (+ i floor))) (set place get) (say place)))",
    "(say (cond (even? [hop (floor place)]) ((= shade red) (let ((i x)) (* i i))) (else 2)))",
]
ALL = dict.fromkeys(Operators.model_fields, 1)


@pytest.mark.parametrize(
    "settings",
    [
        {"operators": ALL, "atom_mutation": 0.3},
        {"operators": {"crossover": 1}, "siblings": True},
        {"operators": {"hoisting": 1, "point_mutation": 1}},
    ],
    ids=["all", "siblings", "hoisting"],
)
def test_every_child_is_sound_and_its_text_does_what_it_does(settings):
    search = search_for(
        SLATE, SEEDS * 30, population=90, generations=6, tournament=1, max_size=120, **settings
    )
    texts = set()
    for _ in search:
        genomes = search.population.genomes
        assert verify(unmarked(genomes), search.codec)
        for index, errors in enumerate(search.population.scores.errors):
            texts.add(text := show(search.codec.decode(genome_at(genomes, index))))
            codec = Codec.of(SLATE, program := parse(text, SLATE))
            alone = together([codec.encode(program)])
            scores = search.evaluator.score(alone, codec.symbol_table, cases_of(SLATE))
            assert np.array_equal(scores.errors[0], errors), text
    assert len(texts) > 100
    assert all(any(f"({form} " in text for text in texts) for form in ("let", "cond", "for"))


def test_short_cuts_change_nothing():
    stories = [
        story_of(
            search_for(
                SLATE,
                SEEDS * 20,
                population=60,
                generations=8,
                operators=ALL,
                tournament=1,
                short_cuts=on,
            )
        )
        for on in (True, False)
    ]
    assert stories[0] == stories[1]


def is_sound(program):
    codec = Codec.of(SLATE, program)
    return verify(together([codec.encode(program)]), codec)


def test_the_verifier_passes_what_the_checker_does():
    assert all(is_sound(parse(scribble(seed), SLATE)) for seed in range(300))


def test_the_verifier_refuses_a_free_local_a_stray_array_and_a_block_with_no_value():
    local = parse("(let ((a 1)) (say a))", SLATE)
    local.body.children = local.body.children[1].children[0], local.body.children[1]
    stray = parse("(var a (array 1)) (fill a 0)", SLATE)
    stray.body.children = stray.definitions[0].body.rebuilt(lambda n: n), stray.body.children[1]
    shared = parse("(var a (array 1)) (var b (array 1)) hop", SLATE)
    shared.definitions[1].body.symbol = shared.definitions[0].symbol
    shared.definitions[1].body.children = ()
    block = parse("(say [hop 1])", SLATE)
    block.body.children[0].children = (tree.Node(tree.BLOCK),)
    assert not any(map(is_sound, (local, stray, shared, block)))


def test_a_run_from_such_a_seed_resumes_as_if_it_had_not_stopped(gplang):
    Path("seed.lisp").write_text(
        '(include "depth-first.lisp") (for i 2 (cond (wall-ahead? (print "wall") (explore i))'
        "((< random 0.5) (hole forward))))"
    )
    line = "evolve --from seed.lisp --threads 1 --population 30 --set max_size=99 --set size=4"
    line += " --set cases=4 --set sample=3 --set unseen=0 --set seed=1 --keep-going --json"
    whole = gplang(f"{line} --generations 4 --out whole")
    assert whole.status == 0, whole.err
    gplang(f"{line} --generations 2 --out parts")
    assert gplang("evolve --resume parts --generations 4 --threads 1").status == 0
    assert Path("parts/history.csv").read_text() == Path("whole/history.csv").read_text()
    saved = checkpoint.load(Path("parts/checkpoint.npz"))
    texts = [saved.text(index) for index in range(30)]
    assert all(parse(text, bound_world("maze")).size for text in texts)
    assert any("(for i " in text and "(cond " in text and "(let (" in text for text in texts)
