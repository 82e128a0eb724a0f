"""The wheel holds all that the commands need."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_works_from_another_folder():
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd()]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        wheel.extractall("site")
        names = set(wheel.namelist())
    wanted = [p for pattern in ("*.toml", "*.html") for p in (ROOT / "gplang").rglob(pattern)]
    assert {path.relative_to(ROOT).as_posix() for path in wanted} <= names

    environment = os.environ | {"PYTHONPATH": "site", "PYTHONDONTWRITEBYTECODE": ""}
    for line, words in (
        ("check right-hand.lisp", "ok for the maze"),
        ("worlds new mine", "Wrote mine.py"),
        ("worlds mine.py", "food-south?"),
        ("maze show island.txt", "solvable"),
    ):
        command = [sys.executable, "-m", "gplang", *line.split()]
        assert words in subprocess.check_output(command, env=environment, text=True)
    assert list(Path("site/gplang").rglob("*.pyc")), "the wheel's own code ran"
