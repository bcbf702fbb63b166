"""Renders an executed line, and what it changed."""

from __future__ import annotations

from typing import Any

from asc_isa.numerics import number_text
from asc_isa.tiles import Tile
from asc_isa.values import Pointer, Scalar, View
from ascsim.debugging.elements import Elements
from ascsim.debugging.journal import JournalEntry
from ascsim.debugging.variables import Variable
from ascsim.rendering.sheet import Piece
from assembler.program import Position
from assembler.support.source import Source
from cli.screen import Screen
from cli.values import values_of
from interpreter.plans.settings import Mask

_WIDEST_LINE = 100


def line_pieces(source: Source, line: int, position: Position | None = None) -> list[Piece]:
    text, origin = " ".join(source.line(line).split()), source.origin(line)
    text = text[: _WIDEST_LINE - 3] + "..." if len(text) > _WIDEST_LINE else text
    where = [str(position)] if position and position.unit else []
    if origin:
        where.append(f"{origin.file}:{origin.line}")
    return [(f"{line} | ", "bold blue"), text, (f"  ({', '.join(where)})" if where else "", "dim")]


def show_entry(screen: Screen, source: Source, entry: JournalEntry) -> None:
    indent = " " * (len(str(source.line_count)) - len(str(entry.line)))
    remark = "  (queued until now)" if entry.was_queued else ""
    screen.line(indent, *line_pieces(source, entry.line, entry.position), (remark, "dim"))
    for change in entry.changes:
        pieces: list[Piece] = [(change, "yellow")] if isinstance(change, str) else what_pieces(change)
        screen.line(" " * (len(str(source.line_count)) + 5), *pieces)


def value_text(value: Any) -> str:
    """Returns the value of a variable or a setting as text."""
    if isinstance(value, Scalar):
        return number_text(float(value), value.dtype)
    if isinstance(value, Pointer):
        buffer = value.buffer
        if buffer is None:
            return f"{value.space}@{value.address:#x}"
        count, rest = divmod(value.address - buffer.address, buffer.dtype.size)
        return f"{buffer.name} + {value.address - buffer.address} bytes" if rest else f"{buffer.name} + {count}"
    if isinstance(value, Tile):
        return f"a tile at {value.pointer.space}@{value.pointer.address:#x}, valid {list(value.valid)}"
    if isinstance(value, View):
        return f"a view of {value_text(value.pointer)}, shape {list(value.shape)}"
    if isinstance(value, Mask):
        return f"{value.bits:#x}"
    return "not set" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def held_text(what: Elements | Variable) -> str:
    if isinstance(what, Variable):
        return value_text(what.value)
    cells = ["?" if value is None else number_text(value, what.dtype) for value in values_of(what)]
    if what.count_ > len(cells):
        cells.append(f"... ({what.count_:,} elements)")
    return ", ".join(cells)


def what_pieces(what: Elements | Variable) -> list[Piece]:
    return [(what[0], "bold"), " = ", (held_text(what), "green")]
