"""`gplang simplify`: rewrites and prunes a program's file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gplang.evolution.simplify.factoring import factored, factoring_label
from gplang.language.printer import reformat, show
from gplang.runs.config.layers import from_assignments
from gplang.runs.config.programs import open_document, read_document
from gplang.runs.config.provenance import origin_of, pruning_cases
from gplang.runs.single_program import evaluator_for, options_and_settings, simplified
from gplang.support.files import check_local, check_writable, write_text
from gplang.support.threads import ThreadPool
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
    document = read_document(path)
    origin = None if exact else origin_of(path, document, world)
    options, settings = options_and_settings(from_assignments(assignments))
    _, program, bound = open_document(document, world, options, on)
    if write:
        check_local(path)
        check_writable(path)
    sets = [] if exact else pruning_cases(document, origin, bound, on)
    result = simplified(evaluator_for(bound, settings, ThreadPool()), program, sets)
    labels, simplest = result.labels(), result.pruned
    if factor and (simplest := factored(simplest, bound.vocabulary)).size < result.pruned.size:
        labels.append(factoring_label(result.pruned, simplest))
    if simplest.size == program.size:
        err.print(f"Nothing to simplify. {' '.join(labels)}", style="note")
        if not write:
            print_program(reformat(document), bound.vocabulary)
        return
    # The code that a comment stood beside may be gone, so all comments move to the top.
    comments = [comment.text for comment in document.comments] + [f"; {label}" for label in labels]
    text = "\n".join([*comments, show(replace(simplest, header=program.header))])
    if write:
        write_text(path, text)
        say("\n".join([f"{path}: simplified", *labels]))
    else:
        print_program(text, bound.vocabulary)
