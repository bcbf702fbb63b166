from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ascsim.rendering.findings import STYLES, show_verdict
from cli import options
from cli.progress import each_of
from cli.screen import FOUND_ERROR, OK, Screen, print_json

if TYPE_CHECKING:
    from assembler.support.limits import Limits


@click.command("test")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@options.product
@options.as_json
@options.limits
def command(paths: tuple[Path, ...], product: str | None, as_json: bool, limits: Limits) -> None:
    """Run traces against their `#~ CODE` marks.

    A trace passes when its errors and warnings are exactly its marks. A folder stands for the .asm files below it.
    """
    from ascsim.marks import judge, traces_under

    traces = traces_under(paths)
    if not traces:
        raise click.UsageError("there is no .asm file below these paths")
    screen, reports = Screen(), []
    for trace in each_of("testing", traces):
        verdict = judge(trace, None, product, limits)
        reports.append(
            {
                "file": str(trace),
                "ok": verdict.passed,
                "missing": [{"line": line, "code": code} for line, code in verdict.missing],
                "unexpected": [finding.to_json() for finding in verdict.unexpected],
            }
        )
        if not (verdict.passed or as_json):
            screen.line(("FAILED", STYLES["error"]), f" {trace}")
            show_verdict(screen, trace, verdict)
    failed = sum(not report["ok"] for report in reports)
    if as_json:
        print_json({"ok": not failed, "traces": reports})
    else:
        screen.line((f"{len(traces) - failed} passed, {failed} failed", STYLES["error"] if failed else "bold green"))
    raise SystemExit(FOUND_ERROR if failed else OK)
