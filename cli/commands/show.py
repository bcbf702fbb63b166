from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ascsim.rendering.sheet import counted
from cli import comparing, options
from cli.device_errors import fault_json, show_faults
from cli.findings import refuse
from cli.screen import Screen, print_json

if TYPE_CHECKING:
    from ascsim.dumps import Tensor
    from assembler.support.limits import Limits

_MOST_SHOWN, _PREVIEWED, _PER_ROW = 1024, 6, 8


@click.command("show")
@click.argument("dump", type=click.Path())
@comparing.dtype
@options.as_json
@options.dump_limits
def command(dump: str, dtype: str | None, as_json: bool, limits: Limits) -> None:
    """List the tensors of a dump, or the values of one: FILE or FILE:SELECTOR. Also reads a log of a fault."""
    from asc_isa.faults import Fault
    from ascsim.comparing import element_type, refusal, typed_as
    from ascsim.dumps import Dump, DumpError, read_selection
    from ascsim.dumps.reader import read_faults

    faults = []
    try:
        faults = read_faults(dump) if os.path.isfile(dump) else []
        wanted, opened = element_type(dtype), read_selection(dump)
        is_lone = len(opened.tensors) == 1
        tensors = [typed_as(t, wanted) if wanted and is_lone else t.typed(wanted) for t in opened.tensors]
        if is_lone:
            tensors[0].listed(1)  # refuses bytes of an unknown type
    except (Fault, DumpError) as error:
        if not faults or isinstance(error, Fault):
            raise refuse([refusal(error, dump)], None, as_json) from None
        tensors, opened = [], Dump(Path(dump), "runtime-log", ())
    if as_json:
        report = {"tensors": [_json(t) for t in tensors], "format": opened.format, "problems": opened.problems}
        return print_json(report | ({"faults": list(map(fault_json, faults))} if faults else {}))
    screen = Screen()
    show_faults(screen, dump, faults)
    if not tensors:
        return
    screen.line((str(opened.path), "bold"), f": {counted(len(tensors), 'tensor')}, {opened.format}")
    heading = ["selector", "type", "shape", "memory", "first values"]
    screen.table([row[: 4 if is_lone else 5] for row in [heading, *map(_row, tensors)]])
    if is_lone:
        _show_values(screen, tensors[0])
    for problem in opened.problems:
        screen.line(("problem: ", "bold yellow"), problem)


def _has_values(tensor: Tensor) -> bool:
    return tensor.dtype is not None or tensor.printed is not None


def _json(tensor: Tensor) -> dict[str, Any]:
    return {
        "selector": tensor.selector,
        "name": tensor.name,
        "desc": tensor.desc,
        "core": tensor.core,
        "occurrence": tensor.occurrence,
        "dtype": tensor.dtype and tensor.dtype.printed_name,
        "shape": tensor.shape,
        "layout": tensor.layout,
        "valid_shape": tensor.valid_shape,
        "position": tensor.position,
        "addr": tensor.address,
        "values": tensor.listed() if _has_values(tensor) else None,
    }


def _cells(tensor: Tensor, count: int) -> list[str]:
    from asc_isa.numerics import number_text

    def text(value: float) -> str:
        if tensor.precision and isinstance(value, float):
            return tensor.precision.format(value)
        return number_text(value, tensor.dtype) if tensor.dtype else str(value)

    return ["-" if value is None else text(value) for value in tensor.listed(count)] if _has_values(tensor) else []


def _row(tensor: Tensor) -> list[str]:
    extent = f"{tensor.stored.nbytes} bytes" if tensor.size is None else str(list(tensor.shape or [tensor.size]))
    extent += f" {tensor.layout}" if tensor.layout else ""
    memory = [tensor.position or "", "" if tensor.address is None else f"{tensor.address:#x}"]
    values = " ".join(_cells(tensor, _PREVIEWED))
    if (tensor.size or 0) > _PREVIEWED:
        values += " ..."
    return [
        tensor.selector,
        tensor.dtype.printed_name if tensor.dtype else "?",
        extent,
        " ".join(memory).strip(),
        values,
    ]


def _show_values(screen: Screen, tensor: Tensor) -> None:
    cells = _cells(tensor, _MOST_SHOWN)
    widest, columns = max(map(len, cells), default=1), tensor.shape[-1] if tensor.shape else 0
    per_row = columns if 0 < columns * (widest + 1) <= 110 else _PER_ROW
    for start in range(0, len(cells), per_row):
        screen.line((f"[{start}]".rjust(8), "dim"), *(f" {cell:>{widest}}" for cell in cells[start : start + per_row]))
    if (tensor.size or 0) > _MOST_SHOWN:
        screen.line(f"  and {(tensor.size or 0) - _MOST_SHOWN:,} more: --json lists them all")
