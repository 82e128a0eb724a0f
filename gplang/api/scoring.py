"""Scoring programs from Python: `run` for one in detail, and `score` for many at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gplang.api.arguments import Paths, WorldLike, layer_of, paths_in
from gplang.api.generation import Programs
from gplang.api.program import Program, opened
from gplang.api.result import Result
from gplang.evolution.evaluation.deduplication import fill_distinct
from gplang.jit.arrays import Floats
from gplang.language import tree
from gplang.language.checker import check
from gplang.language.printer import show_header
from gplang.language.syntax.reader import read
from gplang.machine.cases import Cases, cases_for
from gplang.machine.codec import Codec
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import together
from gplang.runs import conformance
from gplang.runs.config.programs import bound_world_of
from gplang.runs.config.provenance import files_for
from gplang.runs.single_program import assess_apart, evaluator_for, options_and_settings
from gplang.support.errors import Source
from gplang.support.threads import ThreadPool
from gplang.ui.terminal import printable
from gplang.worlds import admit

_MOST_KEPT = 4
_kept: dict[object, tuple[Evaluator, Cases]] = {}
"""The cases that `score` was last asked for. Making them can take longer than scoring."""


def run(
    program: Program | str,
    world: WorldLike | None = None,
    *,
    on: Paths = (),
    threads: int | None = None,
    **options: Any,
) -> Result:
    """Score a program, or its text, on the cases in files and folders, or else on those that
    it was evolved on, or on generated ones."""
    settings = layer_of({key: options.pop(key) for key in options.keys() & {"short_cuts"}})
    origin = program._origin if isinstance(program, Program) else None
    if isinstance(program, Program) and world is None:
        world = program._bound.world
    document = read(Source("<text>", str(program)))
    on = paths_in(on) or files_for(document, origin, layer_of(options))
    program = opened(document, world, on, options)
    bound = program._bound
    cases = cases_for(bound.world, bound.options, paths_in(on))
    evaluator = evaluator_for(bound, settings, ThreadPool(threads))
    result = assess_apart(evaluator, program.tree, cases, origin, lambda s: print(printable(s)))
    return Result(result, program, cases)


def check_world(world: WorldLike, *, on: Paths = (), **options: Any) -> None:
    """Raise a `GplangError` if a world leaks state between cases, or has unseeded chance."""
    bound = bound_world_of(None, admit(world), layer_of(options), paths_in(on))
    cases = cases_for(bound.world, bound.options, paths_in(on))
    conformance.check_world(Evaluator(bound), cases, conformance.THOROUGH)


def score(
    programs: Iterable[Program | str],
    world: WorldLike | None = None,
    *,
    on: Paths = (),
    threads: int | None = None,
    **options: Any,
) -> Floats:
    """The errors of many programs, by program and case. All meet the cases that the first would
    in `run`; but with no files or options, a generation meets its run's fixed cases."""
    if isinstance(programs, Programs):
        own = programs._origin.environment.bound.world
        if (
            world is None
            or world is own
            or str(world).casefold() == own.name.casefold()
            or str(world) == own.origin
        ):
            return _score_generation(programs, paths_in(on), threads, options)
    listed = [programs] if isinstance(programs, Program | str) else list(programs)
    if not listed:
        return np.zeros((0, 0))
    evaluator, cases = _prepared(listed[0], world, paths_in(on), threads, options)
    return _score_each(listed, evaluator, cases)


def _score_generation(
    programs: Programs, on: list[Path], threads: int | None, options: dict[str, Any]
) -> Floats:
    """In place, with the short cuts that the search itself takes."""
    search, genomes = programs._run.search, programs._genomes
    evaluator, cases = search.evaluator, programs._origin.split.training_set.fixed
    inherited = programs._inherited
    if not len(programs):
        return np.zeros((0, len(cases)))
    if on or options:
        evaluator, cases, inherited = *_prepared(programs[0], None, on, threads, options), None
        if evaluator.bound.vocabulary != search.evaluator.bound.vocabulary:
            return _score_each(list(programs), evaluator, cases)
    elif threads and threads != evaluator.pool.threads:
        evaluator = Evaluator(
            evaluator.bound, ThreadPool(threads), skip_cycles=search.settings.short_cuts
        )
    if inherited:
        scores, known = inherited.scores.take(np.arange(len(programs))), inherited.known
    else:
        scores, known = evaluator.blank_scores(len(programs), cases), np.zeros(len(programs), bool)
    uses_short_cuts, table = search.settings.short_cuts, search.codec.symbol_table
    fill_distinct(evaluator, scores, known if uses_short_cuts else None, genomes, table, cases)
    return scores.errors


def _score_each(programs: Sequence[Program | str], evaluator: Evaluator, cases: Cases) -> Floats:
    """Those that declare the same variables and functions are scored together."""
    bound, groups = evaluator.bound, defaultdict[object, dict[int, tree.Program]](dict)
    for index, program in enumerate(programs):
        if isinstance(program, Program) and program._bound.vocabulary == bound.vocabulary:
            checked = program.tree
        else:
            checked = check(read(Source(f"<program {index}>", str(program))), bound.vocabulary)
        groups[tuple((d.symbol, d.parameters) for d in checked.definitions)][index] = checked
    errors = np.empty((len(programs), len(cases)))
    for group in groups.values():
        trees = list(group.values())
        codec = Codec(bound, trees[0].definitions, (n.symbol for each in trees for n in each.nodes))
        genomes = together(list(map(codec.encode, trees)))
        errors[list(group)] = evaluator.score(genomes, codec.symbol_table, cases).errors
    return errors


def _prepared(
    first: Program | str,
    world: WorldLike | None,
    on: list[Path],
    threads: int | None,
    options: dict[str, Any],
) -> tuple[Evaluator, Cases]:
    if isinstance(first, Program) and first.tree.header:
        world = first._bound.world if world is None else world
        header = show_header(first.tree.header)
        on = on or list(files_for(read(Source("", header)), first._origin, layer_of(options)))
    else:
        header = str(first)
    files = [
        f for path in [*on, Path(str(world))] if path.exists() for f in (path, *path.rglob("*"))
    ]
    stamps = [(file.resolve(), file.stat().st_mtime_ns) for file in files]
    key = world, repr((header, on, stamps, threads, options))
    if key not in _kept:
        layer, settings = options_and_settings(layer_of(options))
        name = None if world is None else admit(world)
        bound = bound_world_of(read(Source("<text>", header)), name, layer, on)
        evaluator = evaluator_for(bound, settings, ThreadPool(threads))
        cases = cases_for(bound.world, bound.options, on)
        conformance.check_own_world(evaluator, cases)
        _kept[key] = evaluator, cases
        for old in list(_kept)[:-_MOST_KEPT]:
            del _kept[old]
    return _kept[key]
