"""gplang run"""

from collections.abc import Sequence
from pathlib import Path

from gplang.machine.cases import cases_for
from gplang.machine.machine import Machine
from gplang.machine.threads import Crew, available_threads
from gplang.runs.given import from_assignments
from gplang.runs.programs import open_document, read_document
from gplang.runs.results import assess
from gplang.ui.outcomes import case_table, show_path, summary
from gplang.ui.terminal import out, print_json, say

_MOST_CASES_LISTED = 30


def run(
    path: Path,
    world: str | None,
    on: Sequence[Path],
    assignments: Sequence[str],
    *,
    threads: int | None,
    each: bool,
    as_json: bool,
) -> None:
    _, program, switch = open_document(read_document(path), world, from_assignments(assignments))
    cases = cases_for(switch.world, switch.options, on)
    result = assess(Machine(switch, Crew(threads or available_threads())), program, cases)
    if as_json:
        print_json(result.as_json())
        return
    if len(cases) == 1:
        show_path(switch, program, cases.all[0], result.cases[0], cases.all[0].name)
    listed = each or len(cases) <= _MOST_CASES_LISTED
    if listed:
        out.print(case_table(result.cases))
    say(summary(result))
    if not listed:
        say("--each lists every case.", "note")
