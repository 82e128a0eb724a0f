"""An experiment in which some runs have an infinite error."""

import json
import math
import re
from pathlib import Path

import pytest

DESIGN = """
seeds = 3
curves = ["champion_error"]
settings = { world = "ant", population = 4, generations = 2 }
"""


@pytest.mark.parametrize(
    ("errors", "median"), [([10, 40, math.inf], 40), ([10, math.inf, math.inf], None)]
)
def test_the_median_is_told_and_drawn(gplang, errors, median):
    Path("e.toml").write_text(DESIGN)
    assert gplang("experiment e.toml --threads 1").status == 0
    for file, error in zip(Path("runs/e/all/trials").glob("*.json"), errors, strict=True):
        trial = json.loads(file.read_text())
        trial["measures"]["error"], trial["history"]["champion_error"] = error, [error] * 3
        file.write_text(json.dumps(trial))

    summary = gplang("experiment e.toml --json").json["summary"]
    assert [row["estimate"] for row in summary if row["measure"] == "error"] == [median]
    curves = Path("runs/e/curves.svg").read_text()
    (line,) = re.findall(r'<path d="(M[^"]+)" [^>]*stroke: #a21caf[^>]*>', curves)[:1]
    assert line.count("L") == 2
    assert ("dashed at the edge: infinite" in curves) == (median is None)
    assert "arrowheads: infinite" in Path("runs/e/report.html").read_text()
