"""`gplang report`: writes a run's HTML report."""

from collections.abc import Sequence
from pathlib import Path

from gplang.runs.storage.saved import SavedRun
from gplang.support.files import check_free, write_text
from gplang.ui.report.run import page
from gplang.ui.terminal import say


def report(path: Path, on: Sequence[Path], out: Path | None, *, force: bool) -> None:
    run = SavedRun(path)
    if out:
        check_free(out, force=force)
    out = out or path / "report.html"
    write_text(out, page(run, on))
    say(f"Wrote {out}")
