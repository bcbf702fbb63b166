from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli import building, comparing, options
from cli.findings import refuse
from cli.memory import capped
from cli.screen import Screen, print_json

if TYPE_CHECKING:
    from ascsim.blocks import BlockChoice
    from ascsim.profiling.profile import Chip, Profile
    from assembler.support.findings import Finding
    from assembler.support.limits import Limits


@click.command("profile", cls=building.WithProgramArguments)
@click.argument("files", nargs=-1, required=True, type=click.Path(), metavar="TRACE | SOURCE...")
@options.product
@options.named_files("--load", "Give a global buffer the data in this file.")
@click.option("--clock", type=click.FloatRange(0.01, 100), metavar="GHZ", help="The chip's clock.")
@click.option("--cores", type=click.IntRange(1, 1024), metavar="N", help="Its cube cores; each has two vector cores.")
@click.option("--bandwidth", type=click.FloatRange(0.001, 1000), metavar="TB/S", help="The bandwidth of its HBM.")
@click.option("--timeline", type=click.Path(path_type=Path), metavar="FILE", help="Also write a timeline for Perfetto.")
@click.option("--csv", type=click.Path(path_type=Path), metavar="FOLDER", help="Also write PipeUtilization.csv.")
@comparing.html
@options.show_blocks
@building.build_options
@click.option("--auto-sync/--no-auto-sync", default=True, show_default=True, help="As the vendor's --cce-auto-sync.")
@options.as_json
@options.recording_limits
def command(
    files: tuple[str, ...],
    product: str | None,
    load: dict[str, str],
    clock: float | None,
    cores: int | None,
    bandwidth: float | None,
    timeline: Path | None,
    csv: Path | None,
    html: Path | None,
    show_blocks: BlockChoice | None,
    build: tuple[Any, ...],
    auto_sync: bool,
    as_json: bool,
    limits: Limits,
) -> None:
    """Estimate how long a kernel takes on a chip, and where its time goes."""
    from asc_isa.faults import Fault
    from ascsim.profiling.outputs import CSV_NAME, check_outputs
    from ascsim.profiling.profile import Chip, profile
    from ascsim.profiling.terminal import show_profile
    from ascsim.traces import SOURCE_SUFFIXES, AssemblyError, finding_of

    are_sources = files[0].lower().endswith(SOURCE_SUFFIXES)
    if are_sources and load:
        raise click.UsageError("--load is for a trace; a program reads its own inputs")
    if not are_sources and (len(files) > 1 or any(build[:-1]) or building.program_arguments()):
        raise click.UsageError(f"give one trace alone, or sources that end in {', '.join(SOURCE_SUFFIXES)}")
    if show_blocks and not (timeline or html):
        raise click.UsageError("--show-blocks is for --timeline and --html")
    try:
        chip = Chip(clock, cores, bandwidth)
    except ValueError as error:  # click's ranges let NaN through
        raise click.UsageError(str(error)) from None
    outputs = {"--csv": csv and csv / CSV_NAME, "--html": html, "--timeline": timeline}
    try:
        check_outputs({flag: path for flag, path in outputs.items() if path}, [*files, *load.values()])
    except Fault as fault:
        raise refuse([finding_of(fault, files[0])], None, as_json) from None

    try:
        if are_sources:
            estimate = _of_sources(files, build, product, auto_sync, chip, limits, as_json)
        else:
            with capped(limits.memory):
                estimate = profile(
                    files[0], product, load, clock_ghz=clock, cores=cores, bandwidth=bandwidth, limits=limits
                )
    except AssemblyError as error:
        raise refuse(error.findings, error.product, as_json) from None
    unsaved = _save(estimate, csv, html, timeline, show_blocks)
    if not as_json:
        show_profile(Screen(), estimate)  # even if a file is refused, since it may have taken a minute
    if unsaved:
        raise refuse(unsaved, estimate.product, as_json)
    if as_json:
        print_json(estimate.to_json())


def _save(
    estimate: Profile, csv: Path | None, html: Path | None, timeline: Path | None, blocks: BlockChoice | None
) -> list[Finding]:
    """Returns why it has stopped, if it has."""
    from asc_isa.faults import Code, Fault
    from ascsim.traces import AssemblyError, finding_of

    for path, save in (
        (csv, estimate.save_csv),
        (html, partial(estimate.save_html, show_blocks=blocks)),
        (timeline, partial(estimate.save_timeline, show_blocks=blocks)),
    ):
        try:
            if path:
                save(path)
        except OSError as error:
            return [finding_of(Fault(Code.FILE, str(error), help="any file of that name is unchanged"), str(path))]
        except AssemblyError as error:
            return error.findings
    return []


def _of_sources(
    paths: tuple[str, ...],
    build: tuple[Any, ...],
    product: str | None,
    auto_sync: bool,
    chip: Chip,
    limits: Limits,
    as_json: bool,
) -> Profile:
    from asc_isa.products import product_named
    from ascsim.recording.building.translation import Sources
    from ascsim.recording.profiled_program import profile_sources
    from ascsim.recording.record import Run

    run = Run(building.program_arguments(), limits, auto_sync=auto_sync, handles_signals=True)
    with building.refusing_failures(paths[0], as_json):
        return profile_sources(
            Sources.with_options(paths, *build), product_named(product) if product else None, run, chip
        )
