from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import click

from assembler.support.limits import Limits
from cli import comparing, options
from cli.findings import refuse
from cli.screen import FOUND_ERROR, OK, Screen, print_json


def _shape(context: click.Context, param: click.Parameter, text: str | None) -> list[int] | None:
    if text is None:
        return None
    lengths = re.split(r"\s*[,x*]\s*|\s+", text.strip("[]() ,"))
    if len(lengths) > 32 or not all(length.isdecimal() and len(length) < 20 for length in lengths):
        raise click.BadParameter(f"{text!r} is no shape: write it as in 32,64")
    return [int(length) for length in lengths]


@click.command("diff")
@click.argument("actual", type=click.Path())
@click.argument("expected", type=click.Path())
@comparing.dtype
@click.option("--shape", metavar="S", callback=_shape, help="The shape to map the elements in, as in 32,64.")
@comparing.tolerances
@comparing.html
@options.as_json
@options.dump_limits
def command(
    actual: str,
    expected: str,
    dtype: str | None,
    shape: list[int] | None,
    tolerances: dict[str, Any],
    html: Path | None,
    as_json: bool,
    limits: Limits,
) -> None:
    """Compare two dumps: bit for bit, unless a tolerance is given.

    Each is FILE or FILE:SELECTOR. Files of several tensors are paired by name, or by core, desc and occurrence.
    """
    import ascsim

    try:
        result = ascsim.diff(actual, expected, dtype=dtype, shape=shape, limits=limits, **tolerances)
    except ascsim.AssemblyError as error:
        raise refuse(error.findings, None, as_json) from None
    comparing.write_page(html, f"{actual} against {expected}", result.ok, result.findings, as_json)
    if as_json:
        print_json(result.to_json())
    else:
        result._show(Screen())
    raise SystemExit(OK if result.ok else FOUND_ERROR)
