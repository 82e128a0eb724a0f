"""Each small world that the search is measured on can be solved by a short program."""

import pytest

import gplang
from tests.examples.loading import ROOT, uncompiled

SOLUTIONS = {
    "courier": "(while clear? forward) turn-right (while clear? forward) drop",
    "painter": "(while panel? (while panel? paint right) next-row)",
    "quotes": "(var in false) (if mark? [(set in (not in)) skip] (if in keep skip))",
    "bell": "(var n 0) (while (not at-bell?) forward (set n (+ n 1))) ring (repeat n back)",
    "alarm": """(or (and armed? (not code?) (or door? window? motion?))
                    (and smoke? heat?) (and water? (not (and pump? power?))))""",
    "putting": "(Psqr (* distance (+ 1.3 (* 14 slope))))",
    "docking": "(vector (- (- x) vx) (- (- y) vy))",
    "depot": "(if damaged? send-back (if (> weight van-limit) lorry van))",
    "held_out/diver": """(while (not bottom?) sink) (while (not oyster?) swim) grab
                         (while (not surface?) rise)""",
    "held_out/dishes": "(while pile? take (while dirty? scrub) rack)",
    "held_out/doorway": """(var was false)
                           (if someone? [(if was wait chime) (set was true)]
                                        [wait (set was false)])""",
    "held_out/car_park": """(var n 0)
                            (if leaving? [lift (set n (- n 1))]
                                (if (< n spaces) [lift (set n (+ n 1))] refuse))""",
    "held_out/pipes": """(or (and v8 v9)
                             (and v7 (or v5 v6)
                                  (if v2 (and (or v0 v1) (or v3 v4))
                                         (or (and v0 v3) (and v1 v4)))))""",
    "held_out/cruise": "(+ 1.35 (* 0.17 set-speed) (* 0.74 grade))",
    "held_out/rover": "(vector (- ahead aside) (+ ahead aside))",
    "held_out/antenna": """(if (> left-horn right-horn) left right)
                           (if (> upper-horn lower-horn) up down)""",
}
TASKS = ROOT / "benchmarks" / "tasks"


@pytest.mark.parametrize(
    "name", sorted(file.relative_to(TASKS).as_posix()[:-3] for file in TASKS.rglob("*.py"))
)
def test_a_short_program_solves_every_case_of_a_world_with_no_settings(name):
    world = uncompiled(TASKS / f"{name}.py").world
    assert world.settings is None
    assert gplang.run(SOLUTIONS[name], world, cases=100).solved.all()
