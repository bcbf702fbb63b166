from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ascsim.rendering.findings import show_findings, tally, verdict
from ascsim.rendering.sheet import counted
from cli import options
from cli.findings import save_sarif
from cli.progress import each_of
from cli.screen import OK, UNUSABLE, Screen, print_json

if TYPE_CHECKING:
    from assembler.support.findings import Finding
    from assembler.support.limits import Limits


@click.command("check")
@click.argument("traces", metavar="TRACE...", nargs=-1, required=True, type=click.Path())
@click.option("--product", metavar="P", help="a2, a3, 950 or all; overrides each trace's `.product`.")
@options.allow
@options.sarif
@options.as_json
@options.limits
def command(traces: tuple[str, ...], product: str | None, allow: frozenset[str], as_json: bool, limits: Limits) -> None:
    """Assemble traces and report their errors, without running them."""
    from asc_isa.products import Product
    from ascsim.accepting import Sorted, sort_out_assembled
    from ascsim.traces import AssemblyError, open_program
    from assembler.support.findings import are_passing, findings_json

    wanted = [str(each) for each in Product] if (product or "").lower() == "all" else [product]
    verdicts: list[tuple[str, str | None, Sorted]] = []
    for trace in each_of("checking", traces):
        for each in wanted:
            try:
                program = open_program(trace, None, each, (), limits)
            except AssemblyError as error:
                verdicts.append((trace, None, Sorted(error.findings, [])))
                break
            verdicts.append((trace, str(program.product), sort_out_assembled(program.report, allow)))
            del program  # before the next one takes its memory
    findings = [finding for *_, found in verdicts for finding in found.findings]
    accepted = [finding for *_, found in verdicts for finding in found.accepted]
    ok = are_passing(findings)
    save_sarif(_once_each(findings), _once_each(accepted))
    if as_json:
        only = verdicts[0][1] if len(verdicts) == 1 else None
        print_json({"ok": ok, "product": only, **findings_json(findings, accepted)})
        raise SystemExit(OK if ok else UNUSABLE)
    screen = Screen()
    show_findings(screen, _once_each(findings))
    for trace, checked, found in verdicts:
        where = f"{trace} on {checked}" if checked else trace
        screen.line(verdict(are_passing(found.findings)), f": {where}", f"; {tally(*found)}" if any(found) else "")
    if len(traces) > 1:
        screen.line(f"checked {counted(len(traces), 'trace')}")
    raise SystemExit(OK if ok else UNUSABLE)


def _once_each(findings: list[Finding]) -> list[Finding]:
    """Several products may find the same."""
    return list({(each.file, each.line, each.code, each.message): each for each in findings}.values())
