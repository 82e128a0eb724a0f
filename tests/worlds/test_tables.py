"""Tables as people have them."""

import gzip
import io
import random
import zipfile
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import pytest

from gplang.machine.cases import adapted, read_cases
from gplang.support import limits
from gplang.support.errors import GplangError
from gplang.worlds import load_world
from gplang.worlds.formula.tables import table
from tests.fuzzing import damaged

CLEAN = [[1.5, -2.0, 1200.25], [0.25, 3.0, 7.0], [4.0, 5.0, 6.0]]
ROWS = "1.5,-2,1200.25\n0.25,3,7\n4,5,6\n"
SPACED = ROWS.replace(",", " ")
PREAMBLE = "Taken since 1958, at the station\nSee the notes; there are 3 of them\n" * 150


@pytest.fixture(autouse=True)
def _nothing_has_been_said():
    table._warn_once.cache_clear()


def cases_of(*contents, **options):
    world, paths = load_world("formula"), [Path("t.csv"), Path("u.csv")][: len(contents)]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    options = adapted(world, world.options(**options), paths)
    return [*options.inputs, options.target], read_cases(world, options, paths).all


def rows_of(*contents, **options):
    names, cases = cases_of(*contents, **options)
    return names, [[*case.agent.inputs, case.agent.target] for case in cases]


def each(template, rows=ROWS):
    return "".join(template.format(row, n=n) + "\n" for n, row in enumerate(rows.splitlines(), 1))


WITH_HEADING = {
    "plain": f"a,b,y\n{ROWS}",
    "Windows": "\ufeffa,b,y\r\n1.5,-2,1200.25\r\n\r\n.25,+3,7e0\r\n4,5,6\r\n,,\r\n",
    "UTF-16": f"a,b,y\n{ROWS}".replace(",", "\t").replace("-", "−").encode("utf-16"),
    "gzip": gzip.compress(f"a,b,y\n{ROWS}".replace(",", "\t").encode(), mtime=0),
    "decimal commas": "a;b;y\n1,5;-2;1200,25\n0,25;3;7\n4;5;6",
    "sep": "sep=;\na;b;y;;\n1,5;-2;1.200,25;;\n0,25;3;7;;\n4;5;6;;\n;;;;\n",
    "spaces in numbers": "a;b;y\n1,5;-2;1 200,25 €\n0,25;3;7 €\n4;5;6 €",
    "decimal commas and blanks": "a b y\n1,5 -2 1200,25\n0,25 3 7\n4 5 6",
    "padded title": 'My data,,\n,,\n a , b , y \n 1.5, -2, "1,200.25" \n0.25,3,7\n4,5,6',
    "quoted": 'Results, March\n"a","b","y"\n"1,5","-2","1200,25"\n"0,25","3","7"\n"4","5","6"',
    "title with a year": f"My data 2020\na,b,y\n{ROWS}".replace(",", "\t"),
    "title as wide": f"Planks,second batch,March\na,b,y\n{ROWS}",
    "facts above": f"Latitude,52.1,\nYear,2020,\n\na,b,y\n{ROWS}",
    "long preamble": f"{PREAMBLE}\na,b,y\n{ROWS}",
    "pandas": ",a,b,y\n" + each("{n},{}"),
    "pandas twice": "Unnamed: 0,a,b,y\n" + each("{n},{}"),
    "Rdatasets": "rownames,a,b,y\n" + each("{n},{}"),
    "write.csv": '"","a","b","y"\n' + each('"{n}",{}'),
    "write.table": '"a" "b" "y"\n' + each('"plank {n}" {}', SPACED),
    "write.table with commas": '"a","b","y"\n' + each('"{n}",{}'),
    "Kaggle": "PlankId,day,name,a,b,y\n" + each('{n},2026-01-0{n},"Oak, ""red""\n{n},2",{}'),
    "savetxt": f"# a b y\n{SPACED}",
    "savetxt with commas": f"# made in 2020\n# a,b,y\n{ROWS}",
    "labelled heading": f"Model: y = b1 * a\n  3 Observations\n\nData:  a  b  y\n{SPACED}",
    "comments": "a,b,y\n#9,9,9\n" + each("{}\n# checked, 2, 3"),
    "units": f"a,b,y\nm,kg/s,m²\n{ROWS}",
    "units in brackets": f"a b y\n(day) [-] (mm)\n{SPACED}",
    "some units": f"a,b,y\n,,furlongs\n{ROWS}",
    "Markdown": "| a | b | y |\n|---|:-:|--:|\n" + each("| {} |", ROWS.replace(",", " | ")),
    "ruled": f"a   b   y\n--- --- ---\n{SPACED}(3 rows)\n",
    "footer": f"a,b,y\n{ROWS}\nSource: the mill, second floor\nPrinted in 2020\n",
    "sections": "a,b,y\n" + each("Batch {n}\n{}\na,b,y"),
    "total": "item,a,b,y\n" + each("p{n},{}") + "Total,5.75,6,1213.25\nMean,1.9,2,404\n",
    "total first": "item,a,b,y\nTotal,5.75,6,1213.25\n" + each("p{n},{}"),
    "total among numbers": f"a,b,y\n{ROWS}Summe,6,1213.25\n",
    "total with no label": "item,a,b,y\n" + each("p{n},{}") + ",5.75,6,1213.25\n",
    "a firm named Total": "firm,a,b,y\nBP,1.5,-2,1200.25\nTotal,0.25,3,7\nEni,4,5,6",
    "missing cells": f"a,b,y\n?,1,2\n1,NA,2\n{ROWS}1,2\n1,,2\nnan,1,2\n#N/A,1,2\n",
    "sparse columns": "a,c,b,y,notes\n1.5,,-2,1200.25,\n0.25,8,3,7,odd\n4,,5,6,\n",
    "unnamed column": "a,,b,y\n1.5,1,-2,1200.25\n0.25,8,3,7\n4,2,5,6\n",
    "text with numbers": "name\ta\tb\ty\n" + each("Plank 1{n}\t{}", ROWS.replace(",", "\t")),
}
WITHOUT_HEADING = {
    "commas": ROWS,
    "commas and blanks": ROWS.replace(",", ", "),
    "Feynman": each("{} ", SPACED),
    "aligned": each("  {}", ROWS.replace(",", " \t ")),
    "a tab too many": ROWS.replace(",", "\t").replace("4\t", "4\t\t"),
    "gap in the first row": f"2,?,5\n{ROWS}",
    "title": f"Planks\n{ROWS}",
    "comments": f"# Made in 1958 by 2 of us\n# and checked by one more\n{SPACED}",
}


@pytest.mark.parametrize("kind", WITH_HEADING)
def test_a_table_as_people_have_it_reads_like_a_clean_one(kind):
    assert rows_of(WITH_HEADING[kind]) == (["a", "b", "y"], CLEAN)


@pytest.mark.parametrize("kind", WITHOUT_HEADING)
def test_columns_with_no_heading_are_numbered(kind):
    assert rows_of(WITHOUT_HEADING[kind]) == (["x1", "x2", "x3"], CLEAN)


def test_numbered_columns_can_be_chosen():
    content = each('{}\t"red oak"', SPACED)
    assert rows_of(content, target="x1", columns="x3")[1] == [[y, a] for a, _, y in CLEAN]
    assert rows_of(WITH_HEADING["unnamed column"], columns="x2")[1][1] == [8, 7]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (f"a,2019,2020\n{ROWS}", ["a", "2019", "2020"]),
        (",a,2019,y\n" + each("{n},{}"), ["a", "2019", "y"]),
        (f"dose,0.5,1.0\n{ROWS}", ["dose", "0.5", "1.0"]),
        (f"2000,2010,2020\n{ROWS}", ["2000", "2010", "2020"]),
        ("land,2000,2010,2020\n" + each("p{n},{}"), ["2000", "2010", "2020"]),
        (",0,1,2\n" + each("{n},{}"), ["0", "1", "2"]),
        (f"# of rooms,NA,y\n{ROWS}", ["# of rooms", "NA", "y"]),
    ],
)
def test_a_name_may_look_like_something_else(content, names):
    assert rows_of(content) == (names, CLEAN)


def test_a_target_that_is_named_in_the_first_row_makes_that_the_heading():
    content = "name,10,20,30\n" + each("p{n},{}")
    assert len(rows_of(content)[1]) == 4
    assert rows_of(content, target="30") == (["10", "20", "30"], CLEAN)


@pytest.mark.parametrize(
    ("heading", "target"),
    [("a,target,b", "target"), ("Label,a,b", "Label"), ("y,x1,x2", "y"), ("y,x,z", "z")],
)
def test_the_target_is_found_by_its_name(heading, target):
    assert rows_of(f"{heading}\n{ROWS}")[0][-1] == target
    assert rows_of(f"{heading}\n{ROWS}", target=heading.split(",")[2])[1] == CLEAN


def test_columns_are_chosen_by_name():
    content = "Name,Body mass,Age,Pulse\nAnn,61,30,70\n"
    assert rows_of(content, target="age", columns="Pulse, body mass") == (
        ["Pulse", "body mass", "Age"],
        [[70, 61, 30]],
    )
    assert rows_of(f"# a,b,y\n{ROWS}", columns="# a,b")[1] == CLEAN
    with pytest.raises(GplangError, match="no column Puls; did you mean Pulse"):
        rows_of(content, target="Puls")


def workbook():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("xl/workbook.xml"), "1,2\n3,4\n")
    return file.getvalue()


REFUSED = [
    (f"a,b,y\n{ROWS}1O,2,3\n{ROWS}", "t.csv:5: in the column a, '1O' is not a number"),
    (f"a,b,y\n1,two,3\n{ROWS}", "t.csv:2: in the column b, 'two' is not"),
    (f"a,b,y\n{ROWS}1,2,three\n", "t.csv:5: in the column y, 'three' is not"),
    ("a,y\n1,2\n3,4\n5,6\nseven,8\n", "t.csv:5: in the column a, 'seven' is not"),
    (f"1O,2,3\n{ROWS}", "t.csv:1: in the column x1, '1O' is not"),
    (f"a,b,y\n{ROWS}p,q,r\n{ROWS}", "t.csv:5: in the column a, 'p' is not"),
    ("a,y\n1,2\n3,inf\n", "t.csv:3: .* 'inf' is not a number"),
    ("a,y\n1,1e999\n", "t.csv:2: .* too large"),
    ("a,y\n1,5%\n", "the target would be the column y, but that is text"),
    (each("{},oak"), "column x4, but that is text; .* there are x1, x2, x3"),
    ("a,b,y\n1,2,\n3,4,5\n6,7,\n", "column y, but that is mostly empty"),
    ("a,y\n1,2\n1,5,2\n3,4\n5,6\n", "t.csv:3: this row has more cells"),
    ("a,y\n1,5,2\n2,5,4\n3,5,6\n", "t.csv:1: this row has 2 names"),
    ('n,a,y\np,1,2\n"q,3,4\nr,5,6\n', "t.csv:3: a quote that opens in this row is not closed"),
    ("a\ty\n1,234\t2\n", "1,234 may have a decimal comma or a thousands separator"),
    ("a;y\n60;1.200\n45;900\n", "t.csv:2: .* 1.200 may have a decimal point or a thousands"),
    ("a\ty\n60\t1.200\n45\t900\n", "1.200 may have a decimal point"),
    ("a;y\n1,5;2\n1.5;3\n", r"t.csv:3: .* another decimal mark"),
    ("a,y\n1,?\n?,2\n", "every row has a missing cell"),
    ("a,y\n", "no rows"),
    ("name,y\np,1\nq,2\n", "needs a column of numbers besides the target, y; name is text"),
    ("", "a table needs"),
    ("a,a,y\n1,2,3\n", "more than one column is named a"),
    (workbook(), "binary file, such as a workbook"),
    (WITH_HEADING["gzip"][:-9], "gzip file is damaged"),
    ("1," * 100_001, "more cells than the limit"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=range(len(REFUSED)))
def test_a_cell_is_never_guessed_at(content, message):
    with pytest.raises(GplangError, match=message):
        rows_of(content)


def test_the_decimal_mark_is_settled_by_any_number_or_by_the_option():
    content = "a;b;y\n60;1;1.200\n45;2;900\n"
    assert rows_of(content, decimal="comma")[1][0] == [60, 1, 1200]
    assert rows_of(content, decimal="point")[1][0] == [60, 1, 1.2]
    assert rows_of(content.replace(";2;", ";2.5;"), columns="a")[1][0] == [60, 1.2]
    assert rows_of(content.replace(";", ","))[1][0] == [60, 1, 1.2]


def test_gzip_is_unpacked_no_further_than_the_limit():
    with pytest.raises(GplangError, match="unpacked, the file is over the limit"):
        rows_of(gzip.compress(b"1" * limits.FILE_BYTES, 1) * 100)


def test_what_is_left_out_is_said_once(caplog):
    content = "Planks\nwood,a,b,y,notes\n" + each("oak,{},") + "ash,?,1,2,\nTotal,1,2,3,\n"
    for _ in range(2):
        assert [case.name for case in cases_of(content)[1]] == ["t.csv:3", "t.csv:4", "t.csv:5"]
    assert caplog.messages == [
        "t.csv: 1 line with a title, units or a note is left out: line 1.",
        "t.csv: 1 row with totals or averages is left out: line 7.",
        "t.csv: 1 row with a missing cell is left out: line 6.",
        "t.csv: the column wood is left out (text).",
        "t.csv: the column notes is left out (empty).",
    ]


def test_a_gap_in_a_column_that_is_not_used_costs_no_row(caplog):
    assert len(rows_of(f"a,b,y\n{ROWS}1,?,3\n", columns="a")[1]) == 4
    assert not caplog.messages


def test_the_first_table_decides_the_columns_of_all():
    first = "code,a,b,y\n" + each("p{n},{}")
    second = "y,b,code,a\n3,2,7,1\n3,,8,1\n3,,9,1\n"
    assert rows_of(first, second) == (["a", "b", "y"], [*CLEAN, [1, 2, 3]])
    with pytest.raises(GplangError, match=r"u\.csv:2: in the column b, 'oak' is not"):
        rows_of(first, "a,b,y\n1,oak,3\n")


def test_a_case_depends_on_its_own_row_alone():
    one, other = (cases_of(f"a,b,y\n{ROWS}{more}")[1][0].agent for more in ("", "9,9,9e9"))
    compared = [field.name for field in fields(one) if field.compare]
    assert [str(getattr(one, name)) for name in compared] == [
        str(getattr(other, name)) for name in compared
    ]


def test_a_damaged_table_raises_only_gplangs_own_errors():
    contents = [*WITH_HEADING.values(), *WITHOUT_HEADING.values(), *(c for c, _ in REFUSED)]
    samples = [c if isinstance(c, bytes) else c.encode() for c in contents if len(c) < 1000]
    read = 0
    for rng in map(random.Random, range(1000)):
        with suppress(GplangError):
            _, cases = cases_of(damaged(rng, rng.choice(samples), samples))
            assert all(0 <= case.agent.tolerance < float("inf") for case in cases)
            read += 1
    assert 100 < read < 900
