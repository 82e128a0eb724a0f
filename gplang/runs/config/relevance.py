"""Which settings have no effect, given the others. One that the user gave is never just ignored."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gplang.evolution.selection.selector import SETTINGS
from gplang.evolution.settings import SearchSettings
from gplang.evolution.strategy import VARIATION, strategy_of
from gplang.runs.config.layers import Layer
from gplang.runs.config.schedule import Environment

log = logging.getLogger(__name__)

_CHOSEN_BY_STRATEGY = VARIATION.union(*SETTINGS.values(), {"strategies", "magnitudes"})
_DECIDED_BY_AUTO = "restart_after sample_steps fixed_shape"
NOT_WITH_AUTO = {"selection", "siblings", "schedule", *_DECIDED_BY_AUTO.split()}.union(
    *SETTINGS.values()
)
"""The settings that call for another method."""


class Exclusion(NamedTuple):
    """Why a setting has no effect."""

    reason: str
    cause: str = ""
    """The setting that rules it out; empty if the world or the cases do."""


def excluded(settings: SearchSettings) -> dict[str, Exclusion]:
    """The settings that another setting rules out."""
    found: dict[str, Exclusion] = {}
    for names, cause in _exclusions(settings):
        value = getattr(settings, cause)
        shown = str(value).lower() if isinstance(value, bool) else value
        reason = f"with {cause}" if isinstance(value, tuple) else f"with {cause} = {shown}"
        found = dict.fromkeys(names.split(), Exclusion(reason, cause)) | found
    return found


def check_effect(
    settings: SearchSettings, environments: Sequence[Environment], layers: Sequence[Layer]
) -> None:
    """Refuse a setting that contradicts the others.

    It is only told of if a later layer overrode it, if it turns off what is off anyway, or if the
    cause lies in the world or the cases, as one file of settings may serve several.
    """
    last = {key.partition(".")[0]: index for index, layer in enumerate(layers) for key in layer}
    filled = {key for layer in layers for key, given in layer.items() if given.value}
    useless = dict(_moot(settings, environments, "test" in filled)) | excluded(settings)
    for index, layer in enumerate(layers):
        is_record = "version" in layer
        for key, given in layer.items():
            name = key.partition(".")[0]
            if name not in useless or last[name] > index or given.value == {}:
                continue
            reason, cause = useless[name]
            message = f"{name} has no effect {reason}"
            is_off = given.value in (0, None, [], ())
            if cause and not is_off and last.get(cause, -1) <= index:
                # A run's own settings always name a selection, and in version 1 all the rest.
                if not (is_record and (layer["version"].value == 1 or name == "selection")):
                    raise given.blame(f"{message}; leave one of them out")
            elif not is_record:
                log.info(f"The setting {message}.")


def _exclusions(settings: SearchSettings) -> Iterator[tuple[str, str]]:
    """Names of settings, with the setting that rules them out."""
    strategy = strategy_of(settings)
    selections = strategy.selections or ("",)
    is_taken = settings.selection in selections
    if not is_taken:
        yield "selection", "method"
    ever_used = set[str]().union(*map(strategy.uses, selections))
    for name in _CHOSEN_BY_STRATEGY - strategy.uses(
        settings.selection if is_taken else selections[0]
    ):
        yield name, "selection" if is_taken and name in ever_used else "method"
    if settings.method == "auto":
        yield _DECIDED_BY_AUTO, "method"
    if settings.siblings:
        yield "aim at_end inner_points attempts mutation_depth", "siblings"
    if settings.islands == 1:
        yield "migrate_every migrants", "islands"
    if not settings.sample:
        yield "sample_steps finalists", "sample"
    if not settings.functions:
        yield "arguments argument_types result_types", "functions"
    if not settings.census_every:
        yield "motifs", "census_every"
    if settings.fixed_shape:
        yield "first_depth full_trees", "fixed_shape"
    if not settings.stop_when_solved:
        yield "polish", "stop_when_solved"


def _moot(
    settings: SearchSettings, environments: Sequence[Environment], has_test: bool
) -> Iterator[tuple[str, Exclusion]]:
    world = environments[0].bound.world
    rates = [settings.operators, *filter(None, (c.operators for c in settings.schedule))]
    if not any(each.crossover for each in rates):
        for name in ("inner_points", "crossover_types"):
            yield name, Exclusion("while crossover has the rate 0")
    if not world.once:
        yield "at_end", Exclusion(f"in the {world.name} world, whose programs run again and again")
    if has_test:
        for name in ("holdout", "unseen"):
            yield name, Exclusion("with files to test on")
    if not any(each.on for each in environments):
        yield "holdout", Exclusion("without files of cases")
    if all(each.on for each in environments) or not world.is_seeded:
        yield "unseen", Exclusion("where no cases are generated from a seed")
