"""The wheel holds all that the commands need."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from gplang.runs.distributed.remote import code_digest

ROOT = Path(__file__).parents[1]


def test_the_wheel_works_from_another_folder():
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd()]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        wheel.extractall("site")
        names = set(wheel.namelist())
    wanted = [p for pattern in ("*.toml", "*.html") for p in (ROOT / "gplang").rglob(pattern)]
    assert {path.relative_to(ROOT).as_posix() for path in wanted} <= names
    assert code_digest(Path("site/gplang")) == code_digest()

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


def test_the_code_digest_follows_the_code_and_not_how_it_was_checked_out():
    for name in ("windows", "edited"):
        shutil.copytree(ROOT / "gplang", name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in Path("windows").rglob("*.*"):
        file.write_text(file.read_text("utf-8"), "utf-8", newline="\r\n")
    Path("windows/._api.py").write_bytes(b"\0\5\26\7\xff")  # macOS leaves these on other disks
    Path("edited/machine/threads.py").write_text("")
    assert code_digest(Path("windows")) == code_digest() != code_digest(Path("edited"))
