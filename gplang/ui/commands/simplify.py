"""gplang simplify"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gplang.evolution import simplifying
from gplang.evolution.factoring import factored, factoring_label
from gplang.language.files import check_local, write_text
from gplang.language.printer import reformat, show
from gplang.machine.cases import cases_for
from gplang.machine.machine import Machine
from gplang.machine.threads import Crew
from gplang.runs.given import from_assignments
from gplang.runs.materials import further_cases
from gplang.runs.programs import open_document, read_document
from gplang.ui.code import print_program
from gplang.ui.terminal import err, say


def simplify(
    path: Path,
    world: str | None,
    on: Sequence[Path],
    assignments: Sequence[str],
    *,
    exact: bool,
    factor: bool,
    write: bool,
) -> None:
    document, program, switch = open_document(
        read_document(path), world, from_assignments(assignments), on
    )
    if write:
        check_local(path)
    sets = [] if exact else [cases_for(switch.world, switch.options, on)]
    sets += further_cases(switch) if sets and not on else []
    result = simplifying.simplify(Machine(switch, Crew()), program, sets)
    labels, simplest = result.labels(), result.pruned
    if factor and (simplest := factored(simplest, switch.vocabulary)).size < result.pruned.size:
        labels.append(factoring_label(result.pruned, simplest))
    if simplest.size == program.size:
        err.print(f"Nothing to simplify. {' '.join(labels)}", style="note")
        if not write:
            print_program(reformat(document), switch.vocabulary)
        return
    # The code that a comment stood beside may be gone, so all comments move to the top.
    comments = [comment.text for comment in document.comments] + [f"; {label}" for label in labels]
    text = "\n".join([*comments, show(replace(simplest, header=program.header))])
    if write:
        write_text(path, text)
        say("\n".join([f"{path}: simplified", *labels]))
    else:
        print_program(text, switch.vocabulary)
