"""The options of the commands that compare."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from asc_isa.faults import Code
from cli.findings import refuse

if TYPE_CHECKING:
    from ascsim.against.dump_points import DumpPoint
    from assembler.support.findings import Finding

_TOLERANCES = {
    "rtol": ("R", float, "Allow an error of this share of the expected value."),
    "atol": ("A", float, "Allow this error, on top of --rtol."),
    "ulp": ("U", int, "Allow this many steps of the element type."),
    "ratio": ("SHARE", float, "Let this share of the elements be wrong."),
    "preset": ("NAME", str, "Use a rule of the vendor's: examples, examples-loose, pto, cann, cann-mere or msprobe."),
}

dtype = click.option("--dtype", metavar="T", help="The element type of a file that states none.")
against = click.option("--against", type=click.Path(), metavar="DUMP", help="Compare dump points with a device's log.")
html = click.option("--html", type=click.Path(path_type=Path), metavar="FILE", help="Also write the report as a page.")


def tolerances(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags, and passes those that were given on as one argument, `tolerances`."""

    @functools.wraps(command)
    def with_tolerances(**arguments: Any) -> Any:
        given = {name: value for name in _TOLERANCES if (value := arguments.pop(name)) is not None}
        return command(tolerances=given, **arguments)

    for name, (metavar, kind, text) in reversed(_TOLERANCES.items()):
        click.option(f"--{name}", type=kind, metavar=metavar, help=text)(with_tolerances)
    return with_tolerances


def write_page(
    path: Path | None,
    title: str,
    ok: bool,
    findings: list[Finding],
    as_json: bool,
    points: Sequence[DumpPoint] = (),
    accepted: Sequence[Finding] = (),
) -> None:
    if path is None:
        return
    from asc_isa.faults import Fault
    from ascsim.files import replacing
    from ascsim.rendering.page import page
    from ascsim.traces import finding_of

    try:
        with replacing(path) as stream:
            stream.write(page(title, ok, findings, points, accepted).encode())
    except OSError as error:
        raise refuse([*findings, finding_of(Fault(Code.FILE, str(error)), str(path))], None, as_json) from None
