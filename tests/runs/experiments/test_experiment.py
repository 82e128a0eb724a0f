import csv
from pathlib import Path

import pytest

from gplang.runs.experiments import folder
from gplang.runs.experiments.design import read_design
from gplang.support.files import SHIPPED
from gplang.worlds import admit

DESIGN = """
question = "Is <b>[red]x$^$ better?"
seeds = 6
measures = ["error", "food", "drop_3"]

[settings]
world = "ant"
population = 40
generations = 8
schedule = [{ generation = 3, options = { steps = 100 } }]

[variants."From a Seed"]
from = "seed.lisp"
elite = 2

[variants.random]
method = "random"
"""


@pytest.fixture(autouse=True)
def _design():
    Path("lab").mkdir()
    Path("lab/e.toml").write_text(DESIGN)
    Path("lab/seed.lisp").write_text((SHIPPED / "programs/ant-quick.lisp").read_text())


def table(name):
    return list(csv.DictReader(Path("runs/e", name).read_text().splitlines()))


def test_an_experiment_gives_tidy_tables_and_a_report(gplang):
    done = gplang("experiment lab/e.toml --threads 2")
    assert "Is <b>[red]x$^$ better?" in done.out, done.err
    results = table("results.csv")
    assert [(r["variant"], r["seed"]) for r in results[5:7]] == [
        ("From a Seed", "6"),
        ("random", "1"),
    ]
    assert len(table("history.csv")) == 12 * 9
    assert all(float(r["drop_3"]) > 40 and r["recovery_3"] == "inf" for r in results[:6])
    errors = sorted(float(r["error"]) for r in results[6:])
    (row,) = (
        r for r in table("summary.csv") if (r["variant"], r["measure"]) == ("random", "error")
    )
    found = [float(row[name]) for name in ("estimate", "low", "high")]
    assert found == [(errors[2] + errors[3]) / 2, errors[0], errors[5]]
    assert [r["a12"] for r in table("comparisons.csv")][:2] == ["0.0", "1.0"]
    page = Path("runs/e/report.html").read_text()
    assert "Is &lt;b&gt;[red]x$^$ better?" in page
    assert page.count("<svg") == 2


def test_each_run_can_be_repeated_alone(gplang):
    gplang("experiment lab/e.toml --threads 1")
    report = gplang("evolve runs/e/random/settings.toml --seed 4 --json").json
    assert report["program"] == Path("runs/e/random/trials/4.lisp").read_text()
    assert report["error"] == float(table("results.csv")[9]["error"])


def test_each_seed_has_its_own_generated_cases_unless_they_are_pinned(gplang):
    shared = "[settings]\npopulation = 2\ngenerations = 0\ncases = 1\nsize = 4\nunseen = 1"
    Path("e.toml").write_text(
        f"seeds = [7]\n{shared}\n[variants.a]\n[variants.b]\noptions.seed = 0"
    )
    gplang("experiment e.toml --threads 1")
    assert ":seed 7" in Path("runs/e/a/trials/7.lisp").read_text()
    assert ":seed 0" in Path("runs/e/b/trials/7.lisp").read_text()


def test_it_goes_on_where_it_stopped_and_takes_more_seeds(gplang, monkeypatch):
    run_trial, seeds = folder.run_trial, []

    def counting(package, seed):
        seeds.append(seed)
        if len(seeds) == 6:
            raise KeyboardInterrupt
        return run_trial(package, seed)

    monkeypatch.setattr(folder, "run_trial", counting)
    done = gplang("experiment lab/e.toml --threads 1")
    assert (done.status, "gplang experiment lab/e.toml --out runs/e" in done.err) == (130, True)
    Path("lab/e.toml").write_text(DESIGN.replace("seeds = 6", "seeds = 7"))
    resumed = gplang("experiment lab/e.toml --threads 1 --json").json
    assert seeds == [1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]
    assert resumed == gplang("experiment lab/e.toml --threads 1 --out s --json").json | {
        "out": "runs/e"
    }


def test_runs_of_a_changed_variant_are_never_counted_together(gplang):
    Path("lab/e.toml").write_text(short := DESIGN.replace("seeds = 6", "seeds = 1"))
    gplang("experiment lab/e.toml --threads 1")
    Path("lab/e.toml").write_text(short.replace("elite = 2", "elite = 3"))
    assert "from before elite was changed" in gplang("experiment lab/e.toml").err
    Path("lab/e.toml").write_text(short)
    Path("lab/seed.lisp").write_text("(world ant) forward")
    assert "from before seed-1.lisp was changed" in gplang("experiment lab/e.toml").err
    assert "lab is in use" in gplang("experiment lab/e.toml --out lab").err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds = 6", "seed = 6", "e.toml:3:1: unknown key"),
        ("seeds = 6", "seeds = [1, 1]", "seed 1 is listed twice"),
        ("seeds = 6", "seeds = 0", "seeds:"),
        ("seeds = 6", "seeds = 99999999999", "at most 1,000,000 runs"),
        ('"food"', '"fod"', "did you mean food?"),
        ('method = "random"', "population = -1", "e.toml:17:1: population"),
        ('method = "random"', "seed = 1", "take their seeds from `seeds`"),
        ("variants.random", 'variants."../up"', "name the variant '../up'"),
        ("variants.random", 'variants."=cmd"', "name the variant '=cmd'"),
        ("variants.random", 'variants."from a seed"', "given twice"),
    ],
)
def test_a_mistake_is_found_before_anything_runs(gplang, old, new, message):
    Path("lab/e.toml").write_text(DESIGN.replace(old, new))
    done = gplang("experiment lab/e.toml")
    assert (done.status, message in done.err, Path("runs").exists()) == (2, True, False), done.err


@pytest.mark.parametrize(
    "file", sorted((SHIPPED / "experiments").glob("*.toml")), ids=lambda f: f.name
)
def test_the_shipped_experiments_are_sound(file):
    assert len(read_design(file).variants) > 1


@pytest.mark.parametrize("file", sorted((SHIPPED / "experiments").glob("*")), ids=lambda f: f.stem)
def test_a_shipped_experiment_is_well_formed(file):
    design = read_design(file, admit("lawnmower.py") if file.stem == "functions" else None)
    assert len(design.variants) > 1
    assert len(design.plan.seeds) >= 10
