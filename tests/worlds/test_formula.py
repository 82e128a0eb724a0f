from pathlib import Path

import pytest

from gplang.language.errors import GplangError, SourceError
from gplang.language.infix import infix
from gplang.machine.cases import adapted, read_cases
from gplang.worlds import load_world
from tests.helpers import parse, result_of, switch_for

FORMULA = switch_for("formula")
CLEAN = [[1.5, -2.0, 1200.25], [0.25, 3.0, 7.0]]


def rows_of(content, **options):
    world, path = load_world("formula"), Path("t.csv")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    options = adapted(world, world.options(**options), [path])
    rows = [[*c.agent.inputs, c.agent.target] for c in read_cases(world, options, [path]).all]
    return [*options.inputs, options.target], rows


def test_the_papers_expression_is_exact_and_its_unfaithful_ones_are_errors():
    result = result_of("(+ (+ x x) (* x (- x (- x x))))", FORMULA)
    assert (result.error, len(result.solved)) == (0, 100)
    assert not result_of("(* x (+ x 2.000001))", FORMULA).solved
    for text in ("(x x)", "(+ x *)", "(x - x)"):
        with pytest.raises(SourceError):
            parse(text, FORMULA)


@pytest.mark.parametrize(
    "content",
    [
        "a,b,y\n1.5,-2,1200.25\n0.25,3,7",
        "\ufeffa,b,y\r\n1.5,-2,1200.25\r\n\r\n.25,+3,7e0\r\n,,\r\n",
        "a\tb\ty\r\n1.5\t−2\t1200.25\r\n0.25\t3\t7\r\n".encode("utf-16"),
        "a;b;y\n1,5;-2;1200,25\n0,25;3;7\n",
        "sep=;\na;b;y;;\n1,5;-2;1.200,25;;\n0,25;3;7;;\n",
        'My data,,\n,,\n a , b , y \n 1.5, -2, "1,200.25" \n0.25,3,7\n',
        'Results, March\n"a","b","y"\n"1,5","-2","1200,25"\n"0,25","3","7"\n',
        ",a,b,y\n0,1.5,-2,1200.25\n1,0.25,3,7\n",
    ],
)
def test_a_table_as_spreadsheets_save_it_reads_like_a_clean_one(content):
    assert rows_of(content) == (["a", "b", "y"], CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,y\n1,2\n3,\n5,6\n", r"t.csv:3: in the column y, this cell is empty"),
        ("a,y\n1,2\n3\n5,6\n", r"t.csv:3: in the column y, this cell is empty"),
        ("a,y\n1,2\nn/a,4\n", r"t.csv:3: in the column a, 'n/a' is not a number"),
        ("a,y\n1,nan\n", "'nan' is not a number"),
        ("a,y\n1,5%\n", "'5%' is not a number"),
        ("a,y\n1,1e999\n", "too large"),
        ("a,y\n1,2\n1,5,2\n3,4\n5,6\n", "t.csv:3: this row has more cells"),
        ("a\ty\n1,234\t2\n", "1,234 may have a decimal comma or a thousands separator"),
        ("a;y\n1,5;2\n1.5;3\n", r"t.csv:3: .* another decimal mark"),
        ("1,2\n3,4\n", "t.csv:1: above its numbers, a table needs a row with a name"),
        ("a,y\n", "no rows"),
        (",;,\n1;2\n", "two columns with names"),
        ("", "a table needs"),
        ("a,a,y\n1,2,3\n", "more than one column is named a"),
    ],
)
def test_a_cell_is_never_guessed_at(content, message):
    with pytest.raises(GplangError, match=message):
        rows_of(content)


def test_columns_are_chosen_by_name():
    table = "Name,Body mass,Age,Pulse\nAnn,61,30,70\n"
    assert rows_of(table, target="age", columns="Pulse, body mass") == (
        ["Pulse", "body mass", "Age"],
        [[70, 61, 30]],
    )
    with pytest.raises(GplangError, match="no column Puls; did you mean Pulse"):
        rows_of(table, target="Puls")


def test_a_column_may_have_the_name_of_a_primitive():
    assert parse("(max max-column 1)", switch_for("formula", columns="max")).size == 3


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("(+ (* 2 x) (* x x))", "2 * x + x^2"),
        ("(- 1 (- x 2) (+ x -3))", "1 - (x - 2) - (x - 3)"),
        ("(% 1 (* x (% 2 x)))", "1 / (x * (2 / x))"),
        ("(* (- x) (- x))", "(-x)^2"),
        ("(+ 1 (- (+ x 2)))", "1 - (x + 2)"),
        ("(* (* x x) (* x x))", "(x^2)^2"),
        ("(define (f a) (sin a)) (f (* -2 x))", "f((-2) * x)\nwhere f(a) = sin(a)"),
    ],
)
def test_infix(text, written):
    assert infix(parse(text, FORMULA)) == written
