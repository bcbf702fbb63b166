"""How the commands that build and run C++ show a recording, or a build that has failed."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ascsim.rendering.findings import STYLES, show_findings, tally, verdict
from cli.screen import Screen

if TYPE_CHECKING:
    from asc_isa.faults import Fault
    from ascsim.recording.building.toolchain import CompileError
    from ascsim.recording.recording import Recording
    from ascsim.toolkit.execution import Report


def show_fault(screen: Screen, fault: Fault, source: str) -> None:
    from ascsim.traces import finding_of

    show_findings(screen, [finding_of(fault, source)])


def show_compile_error(screen: Screen, error: CompileError, source: str) -> None:
    sys.stderr.write(str(error))
    if error.missing:
        show_fault(screen, error.missing, source)


def show_remarks(screen: Screen, recording: Recording) -> None:
    for remark in recording.remarks:
        screen.line(("note", STYLES["note"]), f": {remark}")


def summary(recording: Recording, trace: Path | None, of_product: str = "") -> str:
    launches = f"{recording.launches:,} {'launch' if recording.launches == 1 else 'launches'}"
    parts = [
        f"recorded {launches} on {recording.product}{of_product}" + (f" to {trace}" if trace else ""),
        *recording.how_it_ended(),
        tally(recording.findings, recording.accepted),
    ]
    return "; ".join(filter(None, parts))


def show_report(screen: Screen, report: Report, is_brief: bool = False) -> None:
    if not is_brief:
        show_findings(screen, report.findings)
    if report.recording:
        show_remarks(screen, report.recording)
    ending = summary(report.recording, report.trace) if report.recording else "not recorded"
    screen.line(verdict(report.ok), f": {report.program}: {ending}")
