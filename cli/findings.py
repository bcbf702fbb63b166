"""How a command hands over its findings: as SARIF, and when its input cannot be used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ascsim.rendering.findings import show_findings, tally, verdict
from cli.screen import UNUSABLE, Screen, print_json

if TYPE_CHECKING:
    from pathlib import Path

    from assembler.support.findings import Finding

_SARIF = "ascsim.sarif"


def keep_sarif_path(context: click.Context, param: click.Parameter, path: Path | None) -> None:
    context.meta[_SARIF] = path


def save_sarif(findings: Sequence[Finding], accepted: Sequence[Finding] = (), failures: Sequence[str] = ()) -> None:
    """Writes the file that `--sarif` names, if any. `failures` are the reasons to fail that are no findings."""
    context = click.get_current_context(silent=True)
    if context is None or (path := context.meta.pop(_SARIF, None)) is None:
        return
    from asc_isa.faults import Code, Fault
    from ascsim.traces import finding_of
    from cli.sarif import write_sarif

    try:
        write_sarif(path, findings, accepted, failures)
    except OSError as error:
        unwritten = finding_of(Fault(Code.FILE, str(error), help="name another place with --sarif"), str(path))
        raise refuse([*findings, unwritten], None, context.params.get("as_json", False)) from None


def refuse(findings: Sequence[Finding], product: str | None, as_json: bool) -> SystemExit:
    """Reports an input that could not be used, and returns the exit to raise."""
    save_sarif(findings, failures=["the input could not be used"])
    if as_json:
        print_json({"ok": False, "product": product, "findings": [finding.to_json() for finding in findings]})
    else:
        screen = Screen()
        show_findings(screen, findings)
        screen.line(verdict(False), f": {tally(findings)}")
    return SystemExit(UNUSABLE)
