"""Renders the elements of a place."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from asc_isa.numerics import decode, number_text
from cli.screen import Screen
from interpreter.chip.state import Printed

if TYPE_CHECKING:
    from ascsim.debugging.elements import Elements

_MOST_SHOWN = 1024


def values_of(printed: Printed | Elements, limit: int | None = None) -> list[Any]:
    """Returns the elements as numbers, with None for an undefined one. A packed type gives its bytes."""
    stored = printed.stored[:limit]
    values = (stored if printed.dtype.packed else decode(stored, printed.dtype)).tolist()
    return values if printed.undefined is None else [None if u else v for v, u in zip(values, printed.undefined)]


def printed_json(printed: Printed) -> dict[str, Any]:
    core = str(printed.position) if printed.position.unit else None
    return {
        "line": printed.line,
        "core": core,
        "name": printed.name,
        "dtype": str(printed.dtype),
        "values": values_of(printed),
    }


def show_printed(screen: Screen, printed: Printed) -> None:
    indices, count = printed.indices, len(printed.indices)
    where = f", line {printed.line}" if printed.line else ""
    if printed.position.unit:
        where += f", {printed.position}"
    screen.line((printed.name, "bold"), f": {count} x {printed.dtype}{where}")
    cells = ["?" if value is None else number_text(value, printed.dtype) for value in values_of(printed, _MOST_SHOWN)]
    widest = max(map(len, cells), default=1)
    per_row = 16 if widest <= 5 else 8 if widest <= 12 else 4
    for start in range(0, len(cells), per_row):
        label = f"[{indices[start]}]".rjust(len(str(indices[len(cells) - 1])) + 4)
        screen.line((label, "dim"), *(f" {cell:>{widest}}" for cell in cells[start : start + per_row]))
    if count > len(cells):
        screen.line(f"  and {count - len(cells):,} more: print a slice, or use --json")
