"""How a command ends when its input cannot be used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ascsim.rendering.findings import show_findings, tally, verdict
from cli.screen import UNUSABLE, Screen, print_json

if TYPE_CHECKING:
    from assembler.support.findings import Finding


def refuse(findings: Sequence[Finding], product: str | None, as_json: bool) -> SystemExit:
    """Reports an input that could not be used, and returns the exit to raise."""
    if as_json:
        print_json({"ok": False, "product": product, "findings": [finding.to_json() for finding in findings]})
    else:
        screen = Screen()
        show_findings(screen, findings)
        screen.line(verdict(False), f": {tally(findings)}")
    return SystemExit(UNUSABLE)
