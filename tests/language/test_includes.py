from pathlib import Path

import pytest

from gplang.language.checker import check
from gplang.language.printer import one_line, reformat
from gplang.language.syntax.includes import self_contained
from gplang.language.syntax.reader import read
from gplang.support import limits
from gplang.support.errors import SourceError
from gplang.support.files import read_source
from tests.helpers import bound_world, parse

MAZE = bound_world("maze")


def written(files):
    """The first, read."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return read(read_source(Path(next(iter(files)))))


def test_each_file_gives_its_definitions_once_and_the_result_stands_alone():
    main = '(include "lib/moves.lisp")\n(include "lib\\count.lisp")  ; again\n\nabout\n'
    document = written(
        {
            "work/main.lisp": main,
            "work/lib/moves.lisp": '(world maze) (include "count.lisp") (define about tally) []',
            "work/lib/count.lisp": "(var n 0) ; no body\n(define tally (set n 1))",
        }
    )
    program = check(document, MAZE.vocabulary)
    assert one_line(program) == "(var n 0) (define (tally) (set n 1)) (define (about) tally) about"
    assert parse(self_contained(document), MAZE) == program
    assert reformat(document) == main.replace("\\", "\\\\")


def test_a_file_that_ships_can_be_included_unless_one_is_beside_the_program():
    text = '(include "least-visited.lisp") (if (least? 1) forward)'
    assert parse(text, MAZE).size == 11
    Path("least-visited.lisp").write_text("(define (least? n) true)")
    assert parse(text, MAZE).size == 5


def test_a_mistake_is_shown_in_the_included_file():
    document = written({"main.lisp": '(include "a.lisp") f', "a.lisp": "\n(define f forwrd)"})
    with pytest.raises(SourceError, match=r"a\.lisp:2:11: unknown name forwrd"):
        check(document, MAZE.vocabulary)


@pytest.mark.parametrize("name", ["../out.lisp", "..\\out.lisp", "{}/out.lisp", "C:a", "link.lisp"])
def test_a_file_outside_the_folder_is_refused(name):
    text = f'(include "{name.format(Path.cwd().as_posix())}") forward'
    document = written({"work/main.lisp": text, "out.lisp": "(var n 0)"})
    Path("work/link.lisp").symlink_to("../out.lisp")
    with pytest.raises(SourceError, match="must be in or below the program's folder"):
        check(document, MAZE.vocabulary)


def test_a_circle_is_refused():
    document = written({"a.lisp": '(include "b.lisp") forward', "b.lisp": '(include "a.lisp")'})
    with pytest.raises(SourceError, match=r"b\.lisp:1:10: a\.lisp includes itself"):
        check(document, MAZE.vocabulary)


def test_too_many_files_or_bytes_are_refused():
    chain = {f"{n}.lisp": f'(include "{n + 1}.lisp") forward' for n in range(102)}
    large = {"a.lisp": '(include "b.lisp") forward', "b.lisp": " " * (limits.INCLUDED_BYTES + 1)}
    for files in (chain, large):
        with pytest.raises(SourceError, match="at most 100 files, of 4 MiB"):
            check(written(files), MAZE.vocabulary)
