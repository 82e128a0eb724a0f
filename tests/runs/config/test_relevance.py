import logging

import pytest

from gplang.runs.config.layers import from_assignments
from gplang.runs.config.settings import set_up
from gplang.support.errors import GplangError


def settings_of(*lines):
    return set_up(*(from_assignments(["world=ant", *line.split()]) for line in lines)).settings


@pytest.mark.parametrize(
    ("cause", "setting"),
    [
        ("method=novelty", "selection=lexicase"),
        ("method=map-elites", "elite=3"),
        ("method=random", "crossover=5"),
        ("method=gp", "selection=curiosity"),
        ("selection=roulette", "tournament=3"),
        ("selection=tournament", "epsilon=2"),
        ("islands=1", "migrants=2"),
        ("sample=0", "finalists=2"),
        ("functions=0", "arguments=2"),
    ],
)
def test_a_setting_that_another_rules_out_is_refused(cause, setting):
    with pytest.raises(
        GplangError, match=f"{setting}: .* no effect with {cause.replace('=', ' = ')}"
    ):
        settings_of(f"{cause} {setting}")


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["elite=3", "method=map-elites"], "elite has no effect with method = map-elites"),
        (["method=map-elites elite=0"], "elite has no effect"),
        (["at_end=0.5"], "at_end has no effect in the ant world"),
        (["holdout=0.5"], "holdout has no effect without files"),
    ],
)
def test_one_that_is_overridden_or_does_not_suit_the_world_is_told_of(caplog, lines, told):
    with caplog.at_level(logging.INFO, "gplang"):
        settings_of(*lines)
    assert told in caplog.text


def test_a_worlds_own_settings_give_way_without_a_word(caplog):
    with caplog.at_level(logging.INFO, "gplang"):
        assert settings_of("method=random").method == "random"
    assert not caplog.text
