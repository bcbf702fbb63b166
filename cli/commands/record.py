from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ascsim.rendering.findings import show_findings, verdict
from cli import building, comparing, options
from cli.findings import save_sarif
from cli.recordings import show_remarks, summary
from cli.screen import FOUND_ERROR, OK, Screen, print_json

if TYPE_CHECKING:
    from ascsim.blocks import BlockChoice
    from ascsim.recording.recording import Recording
    from assembler.support.limits import Limits
    from interpreter.chip.conditions import Conditions


@click.command("record", cls=building.WithProgramArguments)
@click.argument("sources", nargs=-1, required=True, type=click.Path(), metavar="SOURCE...")
@click.option("-o", "--output", type=click.Path(), metavar="TRACE", help="[default: the first source's name, as .asm]")
@click.option("--product", metavar="P", help="a2, a3 or 950. [default: the first that has the program's calls]")
@building.build_options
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
    build: tuple[Any, ...],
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
    from asc_isa.products import product_named
    from ascsim.recording.building.translation import Sources
    from ascsim.recording.record import Run, record

    given = Sources.with_options(sources, *build)
    trace = Path(output or Path(sources[0]).stem + ".asm")
    arguments = building.program_arguments()
    with building.refusing_failures(sources[0], as_json):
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
    if recording._points and not is_brief:
        from ascsim.rendering.comparison import show_points

        show_points(screen, recording._points)
    show_remarks(screen, recording)
    chosen = " (the first product that has the program's calls)" if was_chosen else ""
    screen.line(verdict(recording.ok), ": ", summary(recording, trace, chosen))
