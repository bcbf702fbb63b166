from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from asc_isa.faults import Code
from ascsim.rendering.findings import show_findings
from cli import options
from cli.progress import each_of
from cli.screen import FOUND_ERROR, OK, UNUSABLE, Screen

if TYPE_CHECKING:
    from assembler.support.limits import Limits


@click.command("fmt")
@click.argument("traces", metavar="TRACE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--check", is_flag=True, help="Change nothing; exit with 1 if a trace is not in canonical form.")
@options.limits
def command(traces: tuple[Path, ...], check: bool, limits: Limits) -> None:
    """Rewrite traces in canonical form, as UTF-8. One with a syntax error is left as it is."""
    from asc_isa.faults import Fault
    from ascsim.files import read_text, replacing
    from ascsim.marks import traces_under
    from ascsim.traces import finding_of, open_program
    from assembler.syntax.formatting import canonical

    screen, status = Screen(), OK
    for trace in each_of("formatting", traces_under(traces)):
        try:
            text = read_text(trace)
            findings = open_program(trace, text, None, (), limits).report.findings
            blocking = [f for f in findings if f.code in (Code.SYNTAX, Code.LIMIT) or "format version" in f.message]
            formatted = canonical(text, limits).encode()
            if not blocking and formatted != trace.read_bytes():
                if not check:
                    with replacing(trace) as stream:
                        stream.write(formatted)
                screen.line(f"{'would rewrite' if check else 'rewrote'} {trace}")
                status = max(status, FOUND_ERROR if check else OK)
        except (Fault, OSError) as error:
            blocking = [finding_of(error if isinstance(error, Fault) else Fault(Code.FILE, str(error)), str(trace))]
        if blocking:
            show_findings(screen, blocking)
            screen.line(f"left {trace} as it is")
            status = UNUSABLE
    raise SystemExit(status)
