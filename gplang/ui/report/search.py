"""The part of a run's report that says what its search tried, and what stood in its way."""

from contextlib import suppress

from markupsafe import Markup

from gplang.evolution.member_record import of_all_islands, read_tallies
from gplang.evolution.snapshot import Damaged
from gplang.runs import explanation
from gplang.runs.results import Result
from gplang.runs.storage.saved import SavedRun
from gplang.support.errors import GplangError
from gplang.ui.report.templates import render


def search_section(run: SavedRun, result: Result, test: Result | None) -> Markup:
    """The results are the champion's, on the fixed cases and on the run's own test cases."""
    strategies, tried = run.setup.settings.strategies, []
    with suppress(GplangError, OSError, Damaged):  # only the checkpoint of `auto` has tallies
        islands = [read_tallies(each, len(strategies)) for each in run.checkpoint.snapshots()]
        tried = explanation.tried(strategies, of_all_islands(islands))
    findings = explanation.findings(run.history, result, test)
    return Markup(
        render("search.html", tried=tried, headings=explanation.HEADINGS, findings=findings)
    )
