from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from asc_isa.faults import Code
from ascsim.rendering.findings import show_findings, tally, verdict
from ascsim.rendering.sheet import counted
from cli import comparing, options
from cli.findings import refuse, save_sarif
from cli.screen import FOUND_ERROR, OK, Screen, print_json

if TYPE_CHECKING:
    from ascsim.blocks import BlockChoice
    from ascsim.result import Result
    from assembler.support.limits import Limits
    from cli.driver import CommandDriver
    from interpreter.chip.conditions import Conditions
    from interpreter.run.scheduler import Machine


@click.command("run")
@click.argument("trace", type=click.Path())
@options.product
@options.named_files("--load", "Give a global buffer the data in this file.")
@options.named_files("--save", "Write a global buffer to this file: .npy, or else raw bytes.")
@options.named_files("--expect", "Compare a global buffer with this file.")
@comparing.against
@comparing.tolerances
@comparing.html
@click.option("--print", "places", multiple=True, metavar="PLACE", help="Show this place at the end, as in z[0:8].")
@click.option("--why", multiple=True, metavar="PLACE", help="Show the lines that produced this element, as in z[5].")
@click.option(
    "--log", is_flag=True, help="Show each executed line and what it changed; with --json, on standard error."
)
@options.only_blocks
@options.timeout("Stop then, and report what was found so far.")
@click.option("--no-checks", is_flag=True, help="Do not look for races, undefined data or stale state.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.conditions
@options.allow
@options.sarif
@options.as_json
@options.limits
def command(
    trace: str,
    product: str | None,
    load: dict[str, str],
    save: dict[str, str],
    expect: dict[str, str],
    against: str | None,
    tolerances: dict[str, Any],
    html: Path | None,
    places: tuple[str, ...],
    why: tuple[str, ...],
    log: bool,
    only_blocks: BlockChoice | None,
    timeout: float | None,
    no_checks: bool,
    strict: bool,
    conditions: Conditions,
    allow: frozenset[str],
    as_json: bool,
    limits: Limits,
) -> None:
    """Assemble a trace, replay it, and report what is wrong."""
    from asc_isa.faults import Fault
    from ascsim.places import final_places, print_places
    from ascsim.result import global_buffer
    from ascsim.running import Simulation
    from ascsim.traces import AssemblyError, open_program, refuse_errors
    from assembler.support.progress import within
    from cli.driver import CommandDriver

    click.get_current_context().with_resource(within(timeout))
    try:
        program = open_program(trace, None, product, load, limits)
        simulation = Simulation(
            program,
            load,
            checks=not no_checks,
            limits=limits,
            expect=expect,
            against=against,
            tolerances=tolerances,
            allow=allow,
            conditions=conditions,
            only_blocks=only_blocks,
        )
        try:
            for name in save:
                global_buffer(program, name)
            watched = final_places(program, places)
            driver = CommandDriver(program, log, why, as_json)
        except Fault as fault:
            program.report.add(fault, 0)
        refuse_errors(program)
    except AssemblyError as error:
        raise refuse(error.findings, error.product, as_json) from None
    result, machine = simulation.run(strict, driver.run), simulation.machine
    print_places(machine, watched)
    try:
        if result.finished:
            for name, file in save.items():
                result.save(name, Path(file))
    except OSError as error:
        machine.report.add(Fault(Code.FILE, str(error), help="any file of that name is unchanged"), 0)
        raise refuse(result.findings, result.product, as_json) from None
    comparing.write_page(html, trace, result.ok, result.findings, as_json, result._points, result.accepted)
    save_sarif(result.findings, result.accepted)
    _show(machine, driver, result, as_json, unsaved=bool(save) and not result.finished)
    raise SystemExit(OK if result.ok else FOUND_ERROR)


def _show(machine: Machine, driver: CommandDriver, result: Result, as_json: bool, unsaved: bool) -> None:
    from ascsim.rendering.comparison import show_points
    from cli.values import printed_json, show_printed

    if as_json:
        return print_json(
            {**result.to_json(), **driver.to_json(), "printed": [printed_json(printed) for printed in machine.printed]}
        )
    screen, program = Screen(), machine.program
    for printed in machine.printed:
        show_printed(screen, printed)
    driver.show(screen)
    show_findings(screen, result.findings)
    show_points(screen, result._points)
    chosen = " (the first product that supports every line)" if program.product_was_chosen else ""
    cores = max(len(launch.cores) for launch in program.launches)
    stopped = "stopped before the end, so nothing was saved" if unsaved else "stopped before the end"
    parts = [
        f"ran on {result.product}{chosen}" + (f", {counted(cores, 'core')}" if cores > 1 else ""),
        "" if program.line_count or program.globals else "the trace has nothing to run",
        "" if result.finished else stopped,
        f"{counted(machine.comparisons_held, 'comparison')} held" if machine.comparisons_held else "",
        "" if machine.checks else "checks off",
        tally(result.findings, result.accepted),
    ]
    screen.line(verdict(result.ok), ": ", "; ".join(filter(None, parts)))
