from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ascsim.rendering.findings import show_findings, tally, verdict
from ascsim.rendering.sheet import counted
from cli import options
from cli.progress import each_of
from cli.screen import OK, UNUSABLE, Screen, print_json

if TYPE_CHECKING:
    from assembler.support.findings import Finding
    from assembler.support.limits import Limits


@click.command("check")
@click.argument("traces", metavar="TRACE...", nargs=-1, required=True, type=click.Path())
@click.option("--product", metavar="P", help="a2, a3, 950 or all; overrides each trace's `.product`.")
@options.as_json
@options.limits
def command(traces: tuple[str, ...], product: str | None, as_json: bool, limits: Limits) -> None:
    """Assemble traces and report their errors, without running them."""
    from asc_isa.products import Product
    from ascsim.traces import AssemblyError, open_program
    from assembler.support.findings import are_passing

    wanted = [str(each) for each in Product] if (product or "").lower() == "all" else [product]
    findings: list[Finding] = []
    verdicts: list[tuple[str, str | None, list[Finding]]] = []
    for trace in each_of("checking", traces):
        for each in wanted:
            try:
                program = open_program(trace, None, each, (), limits)
            except AssemblyError as error:
                findings += error.findings
                verdicts.append((trace, None, error.findings))
                break
            findings += program.report.findings
            verdicts.append((trace, str(program.product), program.report.findings))
            del program  # before the next one takes its memory
    ok = are_passing(findings)
    if as_json:
        only = verdicts[0][1] if len(verdicts) == 1 else None
        print_json({"ok": ok, "product": only, "findings": [finding.to_json() for finding in findings]})
        raise SystemExit(OK if ok else UNUSABLE)
    screen = Screen()
    show_findings(screen, list({(f.file, f.line, f.code, f.message): f for f in findings}.values()))
    for trace, checked, found in verdicts:
        passed = are_passing(found)
        where = f"{trace} on {checked}" if checked else trace
        screen.line(verdict(passed), f": {where}", f"; {tally(found)}" if found else "")
    if len(traces) > 1:
        screen.line(f"checked {counted(len(traces), 'trace')}")
    raise SystemExit(OK if ok else UNUSABLE)
