"""Even parity's truth table, and the Boolean functions that evolve for it."""

import gplang
from tests.examples.loading import uncompiled


def test_only_even_parity_is_right_in_every_row():
    world = uncompiled("examples/parity.py").world
    same = "(define (same a b) (or (and a b) (nor a b)))"
    result = gplang.run(f"{same} (same (same (same d0 d1) (same d2 d3)) (same d4 d5))", world)
    assert result.solved.tolist() == [True] * 64
    assert gplang.run("(nand d0 d1)", world).error == 0.5


def test_its_functions_are_boolean():
    world = uncompiled("examples/parity.py").world
    run = gplang.evolve(world, bits=2, seed=1, population=60, generations=0, threads=1)
    texts = [str(program) for program in run.population]
    assert any("(define (f1 a1 a2)" in text and "(nand a" in text for text in texts)
