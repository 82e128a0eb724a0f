from pathlib import Path

import pytest

from gplang.runs.config.layers import from_assignments
from gplang.runs.config.settings import read_settings, set_up
from gplang.support.errors import GplangError


def settings_of(*assignments, toml=""):
    Path("s.toml").write_text(toml)
    return set_up(read_settings(Path("s.toml")), from_assignments(assignments)).settings


def rates_of(settings):
    return {name: rate for name, rate in settings.operators if rate}


def test_the_command_line_wins_over_a_file_over_a_preset_over_the_world():
    settings = settings_of("generations=3", toml='preset = "koza"\ngenerations = 9\ntournament = 2')
    assert (settings.world, settings.generations, settings.tournament) == ("ant", 3, 2)
    assert rates_of(settings) == {"cloning": 10, "crossover": 90}


def test_one_rate_can_be_set_but_a_table_of_rates_replaces_all():
    assert rates_of(settings_of("preset=koza", "point-mutation=5", "operators.cloning=0")) == {
        "crossover": 90,
        "point_mutation": 5,
    }
    assert rates_of(settings_of(toml="[operators]\ncloning = 1")) == {"cloning": 1}


def test_values_need_no_quotes():
    settings = settings_of(
        "kind=looped", "start=0,3", "without=and,or", "First-Depth=1,3", "steps=1e3"
    )
    assert (settings.without, settings.first_depth) == (("and", "or"), (1, 3))
    assert {"kind": "looped", "start": "0,3", "steps": 1000}.items() <= settings.options.items()


def test_a_seed_program_brings_its_world_and_options():
    Path("p.lisp").write_text("(world ant :steps 400) forward")
    settings = settings_of("from=p.lisp")
    assert (settings.world, settings.options["steps"]) == ("ant", 400)
    assert settings_of("from=p.lisp", "steps=7").options["steps"] == 7


def test_paths_in_a_file_are_taken_from_its_folder():
    Path("deep").mkdir()
    Path("deep/m.txt").touch()
    Path("deep/s.toml").write_text('on = "m.txt"')
    assert set_up(read_settings(Path("deep/s.toml"))).settings.on == (Path("deep/m.txt"),)


@pytest.mark.parametrize(
    ("assignment", "toml", "cause"),
    [
        (
            "populaton=5",
            "",
            "--set populaton=5: unknown setting populaton; did you mean population?",
        ),
        ("step=5", "", "did you mean steps?"),
        ("population=many", "", "population: it should be a valid integer"),
        ("population=0", "", "greater than or equal to 1"),
        ("max_seconds=nan", "", "finite number"),
        ("steps=-1", "", "--set steps=-1: steps"),
        ("start=here", "", "start: write it as column,row"),
        ("population", "", "write KEY=VALUE"),
        ("preset=kozza", "", "did you mean koza?"),
        ("world=os.path", "", "unknown world os.path"),
        ("operators=3", "", "operators is a table"),
        ("first_depth=5,2", "", "give its lower end first"),
        ("max_evaluations=5", "", "less than one generation"),
        ("seed=1", "elite = 1\nselection = 'best'", "s.toml:2:1: selection: it should be 'tourn"),
        ("seed=1", "[operators]\ncrosover = 1", "s.toml:2:1: .*did you mean crossover?"),
        ("seed=1", "[operators]\ncloning = 0", "at least one operator"),
        ("seed=1", "[operators]", "at least one operator"),
        (
            "seed=1",
            "[options]\nsise = 4",
            "s.toml:2:1: unknown maze option sise; did you mean size?",
        ),
        ("seed=1", "a = ", "s.toml: this is not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_place(assignment, toml, cause):
    with pytest.raises(GplangError, match=cause):
        settings_of(assignment, toml=toml)
