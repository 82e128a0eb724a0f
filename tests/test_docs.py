"""The manual is true. Run as a module, this rewrites its generated tables."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from gplang.evolution.settings import Operators
from gplang.language.core import CORE
from gplang.language.syntax.reader import read
from gplang.runs.config.programs import open_document
from gplang.runs.config.settings import Settings
from gplang.runs.experiments.design import Plan
from gplang.support.errors import Source
from gplang.ui.reference import option_rows, own_rows, primitive_rows
from gplang.ui.repl import evaluating
from gplang.worlds import NAMES, load_world

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SMALL = "--population 12 --generations 2 --set unseen=2 --set simplify=false"


def table(columns, rows):
    lines = [columns, ["---"] * len(columns)]
    lines += [[f"`{first}`", *rest] for first, *rest in rows]
    return "\n".join(
        f"| {' | '.join(c.replace('|', chr(92) + '|') for c in line)} |" for line in lines
    )


def world_tables(name):
    world = load_world(name)
    measures = [
        f"It measures `{n}`: {f.__doc__[0].lower()}{f.__doc__[1:]}"
        for n, f in world.measures.items()
    ]
    primitives = table(
        ("primitive", "type", "meaning"), own_rows(world.vocabulary(world.options()))
    )
    options = table(("option", "default", "meaning"), option_rows(world.options))
    return "\n\n".join([" ".join([world.about, *measures]), primitives, options])


def generated(name):
    if name in NAMES:
        return world_tables(name)
    if name == "core":
        return table(("primitive", "type", "meaning"), primitive_rows(CORE))
    if name == "commands":
        commands = (c for _, some in evaluating.commands_by_topic() for c in some)
        return table(("command", ""), ((f"{c.name} {c.usage}".strip(), c.help) for c in commands))
    if name == "plan":
        return table(("key", ""), ((n, text) for n, _, text in option_rows(Plan)))
    if name == "operators":
        return table(("operator", ""), ((n, text) for n, _, text in option_rows(Operators)))
    return table(("setting", "default", "meaning"), option_rows(Settings))


def up_to_date(text):
    pattern = r"(?s)<!-- (\w+) -->\n.*?<!-- end -->"
    return re.sub(pattern, lambda m: f"<!-- {m[1]} -->\n{generated(m[1])}\n<!-- end -->", text)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_links_and_programs_are_right(page):
    text = page.read_text()
    assert up_to_date(text) == text
    for target in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for program in blocks(page, "lisp"):
        assert open_document(read(Source(page.name, program)), None, {}).program.size


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_and_settings_work(page, gplang):
    namespace = {"__name__": __name__}
    for code in blocks(page, "python"):
        exec(code, namespace)
    for text in blocks(page, "toml"):
        Path("e.toml").write_text(text.replace("seeds = 30", "seeds = 1"))
        line = "experiment e.toml --threads 1" if "[variants" in text else f"evolve e.toml {SMALL}"
        assert gplang(line).status == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_run(page, gplang):
    """At a small size. Those that need a cluster or a terminal are tested elsewhere."""
    Path("data.csv").write_text(
        "Age,Mass,Pulse\n" + "".join(f"{n},{n % 4},{n * n}\n" for n in range(9))
    )
    Path("settings.toml").write_text('world = "ant"')
    for folder, others in (("train", "island.txt"), ("test", "looped.txt")):
        shutil.copytree(ROOT / "mazes", folder, ignore=shutil.ignore_patterns("trails", others))
    shutil.copy("train/looped.txt", "my-maze.txt")
    lines = "".join(blocks(page, "sh" if page.name == "tutorial.md" else "(?:sh|console)"))
    for line in re.findall(r"(?m)^(?:\$ )?gplang (.*?)(?: +#.*)?$", lines):
        if not re.search("--cluster|--watch|experiment|maze edit|^ *#", line):
            if "--resume" in line:
                gplang(f"evolve --world ant --generations 1 --out {line.split()[2]}")
            small = SMALL * (line.startswith("evolve") and "--resume" not in line)
            done = gplang(shlex.split(f"{line} {small}"))
            assert done.status == 0, (line, done.err)


def test_the_tutorial_goes_as_it_says(gplang):
    """Its commands run, and each line of output that it shows appears, up to any … in it."""
    sessions = blocks(ROOT / "docs" / "tutorial.md", "(?:text|console)")
    lines = "".join(sessions).splitlines()
    typed = [m[1] for line in lines if (m := re.match(r"(?:maze(?: debug)?>| +…) ?(.*)", line))]
    done = gplang("repl", "\n".join(typed))
    assert done.status == 0, done.err
    output = done.out
    for line in (line for line in lines if line.startswith("$ gplang ")):
        done = gplang(shlex.split(line)[2:])
        assert done.status == 0, done.err
        output += done.out
    shown = [line for line in lines if not re.match(r"maze( debug)?>| +…|\$ ", line)]
    assert len(shown) > 20
    for line in shown:
        assert line.partition("…")[0].rstrip() in output, line


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(up_to_date(page.read_text()))
