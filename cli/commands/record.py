from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from asc_isa.faults import Code
from ascsim.rendering.findings import show_findings, verdict
from cli import comparing, options
from cli.findings import refuse, save_sarif
from cli.recordings import show_compile_error, show_remarks, summary
from cli.screen import FOUND_ERROR, OK, UNUSABLE, Screen, print_json

if TYPE_CHECKING:
    from ascsim.blocks import BlockChoice
    from ascsim.recording.recording import Recording
    from assembler.support.limits import Limits
    from interpreter.chip.conditions import Conditions

_ARGUMENTS = "ascsim.program_arguments"


class _WithProgramArguments(click.Command):
    """What follows `--` is the program's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        at = args.index("--") if "--" in args else len(args)
        ctx.meta[_ARGUMENTS] = args[at + 1 :]
        return super().parse_args(ctx, args[:at])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- ARG...]"]


@click.command("record", cls=_WithProgramArguments)
@click.argument("sources", nargs=-1, required=True, type=click.Path(), metavar="SOURCE...")
@click.option("-o", "--output", type=click.Path(), metavar="TRACE", help="[default: the first source's name, as .asm]")
@click.option("--product", metavar="P", help="a2, a3 or 950. [default: the first that has the program's calls]")
@click.option("-D", "defines", multiple=True, metavar="NAME[=VALUE]", help="Define a macro.")
@click.option("-I", "includes", multiple=True, metavar="FOLDER", help="Look for headers here.")
@click.option("--include", "headers", multiple=True, metavar="HEADER", help="Include this first in every source.")
@click.option("-l", "libraries", multiple=True, metavar="LIBRARY", help="Link with this library.")
@click.option("-L", "folders", multiple=True, metavar="FOLDER", help="Look for libraries here.")
@click.option("--std", default="gnu++17", show_default=True, metavar="STANDARD", help="C++17 or a later one.")
@options.timeout("Stop the program and its checks then.")
@options.only_blocks
@comparing.against
@comparing.tolerances
@click.option("--auto-sync/--no-auto-sync", default=True, show_default=True, help="As the vendor's --cce-auto-sync.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.conditions
@options.allow
@options.sarif
@options.as_json
@options.recording_limits
def command(
    sources: tuple[str, ...],
    output: str | None,
    product: str | None,
    defines: tuple[str, ...],
    includes: tuple[str, ...],
    headers: tuple[str, ...],
    libraries: tuple[str, ...],
    folders: tuple[str, ...],
    std: str,
    timeout: float | None,
    only_blocks: BlockChoice | None,
    against: str | None,
    tolerances: dict[str, Any],
    auto_sync: bool,
    strict: bool,
    conditions: Conditions,
    allow: frozenset[str],
    as_json: bool,
    limits: Limits,
) -> None:
    """Compile and run an Ascend C program, and keep its trace."""
    from asc_isa.faults import Fault
    from asc_isa.products import product_named
    from ascsim.recording.building.toolchain import CompileError
    from ascsim.recording.building.translation import Sources
    from ascsim.recording.record import Run, record
    from ascsim.traces import finding_of

    given = Sources.with_options(sources, defines, includes, headers, libraries, folders, std)
    trace = Path(output or Path(sources[0]).stem + ".asm")
    arguments = click.get_current_context().meta[_ARGUMENTS]
    try:
        chosen = product_named(product) if product else None
        run = Run(
            arguments,
            limits,
            2 if as_json else None,
            timeout,
            auto_sync,
            strict,
            handles_signals=True,
            allow=allow,
            conditions=conditions,
            only_blocks=only_blocks,
            against=against,
            tolerances=tolerances,
        )
        recording = record(given, chosen, trace, run)
    except Fault as fault:
        raise refuse([finding_of(fault, sources[0])], None, as_json) from None
    except CompileError as error:
        faults = [error.missing, Fault(Code.SYNTAX, str(error).strip())]
        findings = [finding_of(fault, sources[0]) for fault in faults if fault]
        if as_json:
            raise refuse(findings, None, True) from None
        save_sarif(findings, failures=["the program does not build"])
        show_compile_error(Screen(), error, sources[0])
        Screen().line(verdict(False), ": the program does not build")
        raise SystemExit(UNUSABLE) from None
    save_sarif(recording.findings, recording.accepted, recording.how_it_ended())
    if as_json:
        print_json(recording.to_json())
    _show(Screen(sys.stderr) if as_json else Screen(), recording, trace, product is None, as_json)
    if recording.was_interrupted:
        raise KeyboardInterrupt
    raise SystemExit(OK if recording.ok else FOUND_ERROR)


def _show(screen: Screen, recording: Recording, trace: Path, was_chosen: bool, is_brief: bool) -> None:
    if not is_brief:
        show_findings(screen, recording.findings)
    if recording._replay and not is_brief:
        from ascsim.rendering.comparison import show_points

        show_points(screen, recording._replay._points)
    show_remarks(screen, recording)
    chosen = " (the first product that has the program's calls)" if was_chosen else ""
    screen.line(verdict(recording.ok), ": ", summary(recording, trace, chosen))
