from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ascsim.rendering.findings import verdict
from assembler.support.findings import Finding, findings_json
from cli import options
from cli.findings import refuse, save_sarif
from cli.recordings import show_report
from cli.screen import FOUND_ERROR, OK, Screen, print_json

if TYPE_CHECKING:
    from ascsim.toolkit.execution import Outcome, Report
    from assembler.support.limits import Limits
    from interpreter.chip.conditions import Conditions


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False),
    default="ascsim-traces",
    show_default=True,
    metavar="FOLDER",
    help="Keep each program's trace here.",
)
@click.option("--product", metavar="P", help="a2, a3 or 950. [default: what the program is compiled for]")
@options.timeout("Stop the command then.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.conditions
@options.allow
@options.sarif
@options.as_json
@options.recording_limits
def command(
    words: tuple[str, ...],
    output: str,
    product: str | None,
    timeout: float | None,
    strict: bool,
    conditions: Conditions,
    allow: frozenset[str],
    as_json: bool,
    limits: Limits,
) -> None:
    """Run a build or a program with ascsim as the toolkit."""
    from asc_isa.faults import Code, Fault
    from asc_isa.products import product_named
    from ascsim.recording.building.toolchain import CompileError
    from ascsim.toolkit.execution import Settings, execute

    try:
        settings = Settings(
            Path(output).absolute(), product_named(product) if product else None, limits, strict, allow, conditions
        )
        outcome = execute(words, settings, timeout, 2 if as_json else None)
    except (Fault, CompileError) as error:
        from ascsim.traces import finding_of

        fault = error if isinstance(error, Fault) else Fault(Code.FILE, f"ascsim's runtime does not build: {error}")
        raise refuse([finding_of(fault, words[0])], None, as_json) from None
    save_sarif(*_all_findings(outcome), _failures(outcome))
    if as_json:
        print_json(_to_json(outcome))
    screen = Screen(sys.stderr) if as_json else Screen()
    for report in outcome.reports:
        show_report(screen, report._replace(trace=report.trace and Path(output, report.trace.name)), as_json)
    for failure in _failures(outcome):
        screen.line(verdict(False), f": {failure}")
    if outcome.was_interrupted:
        raise KeyboardInterrupt
    raise SystemExit(OK if outcome.ok else FOUND_ERROR)


def _failures(outcome: Outcome) -> list[str]:
    if outcome.stopped:
        return [f"the command was stopped: {outcome.stopped}"]
    return [f"the command's exit status is {outcome.status}"] if outcome.status else []


def _all_findings(outcome: Outcome) -> tuple[list[Finding], list[Finding]]:
    """Returns those that stand, and those that are accepted."""
    standing = [finding for report in outcome.reports for finding in report.findings]
    return standing, [finding for report in outcome.reports for finding in report.accepted]


def _to_json(outcome: Outcome) -> dict[str, Any]:
    programs = [_program_to_json(report) for report in outcome.reports]
    products = {program["product"] for program in programs}
    return {
        "ok": outcome.ok,
        "product": products.pop() if len(products) == 1 else None,
        **findings_json(*_all_findings(outcome)),
        "command": {"status": outcome.status, "stopped": outcome.stopped},
        "programs": programs,
    }


def _program_to_json(report: Report) -> dict[str, Any]:
    recording = report.recording
    return {
        "name": report.program,
        "ok": report.ok,
        "product": recording and recording.product,
        "trace": report.trace and str(report.trace),
        "launches": recording.launches if recording else 0,
        "status": recording and recording.status,
        "stopped": recording.stopped if recording else "it could not be recorded",
        **findings_json(report.findings, report.accepted),
    }
