"""Files as people save them, and input at and past the limits."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from gplang.support.files import SHIPPED

SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "trimmed": lambda text: "\n".join(map(str.rstrip, text.splitlines())).encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n\n".encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
}
FILES = {
    "program": ("; Größe\n(world ant :steps 90)\n\t(if food-ahead? forward turn-left)\n", "run f"),
    "micromouse": ("mazes/looped.txt", "run right-hand.lisp --on f"),
    "blocks": ("Un café\n\n#####\n#S  #\n### #\n#G  #\n#####\n", "run right-hand.lisp --on f"),
    "trail": ("mazes/trails/santa-fe.txt", "run ant-koza.lisp --on f"),
    "table": ("Données\nx;y\n1,5;3\n2;4,25\n", "run p.lisp --on f"),
    "settings": (
        '# é\nworld = "ant"\n\tseed = 1\nselection = "roulette"\ngenerations = 1\n',
        "evolve f",
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_file_as_people_save_it_gives_the_same_result(gplang, kind):
    text, line = FILES[kind]
    text = text if "\n" in text else (SHIPPED / text).read_text()
    Path("p.lisp").write_text("(world formula) (* x x)")

    def result(data):
        Path("f").write_bytes(data)
        found = gplang(f"{line} --json").json
        return found["error"], found.get("program"), [c["steps"] for c in found.get("cases", ())]

    clean = result(text.encode())
    for name, save in SAVED_AS.items():
        assert result(save(text)) == clean, name


def test_a_folder_may_hold_other_things_but_never_a_maze_that_is_left_out(gplang):
    Path("m").mkdir()
    Path("m/a.txt").write_text("#####\n#S G#\n#####\n")
    for name in ("README.md", ".DS_Store", "Thumbs.db"):
        Path("m", name).write_bytes(b"\0\1 not a maze")
    assert len(gplang("run right-hand.lisp --on m --json").json["cases"]) == 1
    Path("m/b.txt").write_text("#####\n#S ?G\n#####\n")
    assert "m/b.txt:2:4" in gplang("run right-hand.lisp --on m").err


@pytest.mark.parametrize(
    ("assignment", "words"),
    [
        ("tournamnet=3", "did you mean tournament"),
        ("selection=lexicas", "did you mean lexicase"),
        ("parsimony=0,5", "write 0.5"),
    ],
)
def test_a_mistyped_setting_suggests_the_right_one(gplang, assignment, words):
    assert words in gplang(f"evolve --set {assignment}").err


def test_a_block_of_100_000_commands_and_a_maze_of_2000_by_2000_work(gplang):
    Path("long.lisp").write_text(f"(world route) [{'turn-left ' * 100_000}]")
    assert gplang("run long.lisp --json").json["cases"][0]["steps"] == 100_000
    assert gplang("maze new big.txt --kind perfect --size 2000 --seed 1").status == 0
    assert gplang("run right-hand.lisp --on big.txt --json").json["cases"][0]["solved"]


DOUBLING = "".join(f"(define (f{n + 1}) f{n} f{n})" for n in range(200))
TOO_MUCH = {
    "nesting": ("[" * 5_000_000, "check f"),
    "nodes": ("forward " * 5_000_000, "check f"),
    "doubling defines": (f"(define (f0) forward) {DOUBLING} f200", "check f"),
    "doubling arguments": (f"(define (f c) c c) {'(f ' * 99} forward {')' * 99}", "check f"),
    "declared map": ("type octile\nheight 999999999\nwidth 999999999\nmap\n.\n", "maze show f"),
    "declared trail": ("999999999 999999999\n#\n", "run ant-koza.lisp --on f"),
    "far cell": ("0 0 1 1 1 1\n999999999 999999999 1 1 1 1\n", "maze show f"),
    "far patch": ("0 0 105\n999999999 999999999 55\n", "maze show f"),
    "long row": (f"#{' ' * 3_000_000}#\n" + "#\n" * 3000, "maze show f"),
    "rows": ("x,y\n" + "1,2\n" * 1_000_001, "evolve --world formula --on f"),
    "population": ("population = 99999999999", "evolve f"),
    "teachers": ("world = 'learner'\nteachers = 1000000\nexamples = 10000", "evolve f"),
    "file": ("", "check /dev/zero"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(name):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    text, line = TOO_MUCH[name]
    Path("f").write_text(text)
    command = [sys.executable, "-m", "gplang", *line.split()]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=environment)
    assert (done.returncode, done.stderr[:7], "memory" in done.stderr) == (2, "error: ", False), (
        done
    )
