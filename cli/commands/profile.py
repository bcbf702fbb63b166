from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import options
from cli.findings import refuse
from cli.screen import Screen, print_json

if TYPE_CHECKING:
    from assembler.support.limits import Limits


@click.command("profile")
@click.argument("trace", type=click.Path())
@options.product
@options.named_files("--load", "Give a global buffer the data in this file.")
@click.option("--clock", type=click.FloatRange(0.01, 100), metavar="GHZ", help="The chip's clock.")
@click.option("--cores", type=click.IntRange(1, 1024), metavar="N", help="Its cube cores; each has two vector cores.")
@click.option("--bandwidth", type=click.FloatRange(0.001, 1000), metavar="TB/S", help="The bandwidth of its HBM.")
@click.option("--timeline", type=click.Path(path_type=Path), metavar="FILE", help="Also write a timeline for Perfetto.")
@click.option("--csv", type=click.Path(path_type=Path), metavar="FOLDER", help="Also write PipeUtilization.csv.")
@options.as_json
@options.limits
def command(
    trace: str,
    product: str | None,
    load: dict[str, str],
    clock: float | None,
    cores: int | None,
    bandwidth: float | None,
    timeline: Path | None,
    csv: Path | None,
    as_json: bool,
    limits: Limits,
) -> None:
    """Estimate how long a kernel takes on a chip, and where its time goes."""
    from asc_isa.faults import Code, Fault
    from ascsim.profiling.profile import profile
    from ascsim.rendering.profile import show_profile
    from ascsim.traces import AssemblyError, finding_of

    try:
        estimate = profile(trace, product, load, clock_ghz=clock, cores=cores, bandwidth=bandwidth, limits=limits)
    except AssemblyError as error:
        raise refuse(error.findings, error.product, as_json) from None
    for path, save in ((timeline, estimate.save_timeline), (csv, estimate.save_csv)):
        try:
            if path:
                save(path)
        except OSError as error:
            fault = Fault(Code.FILE, str(error), help="any file of that name is unchanged")
            raise refuse([finding_of(fault, str(path))], estimate.product, as_json) from None
    if as_json:
        print_json(estimate.to_json())
    else:
        show_profile(Screen(), estimate)
