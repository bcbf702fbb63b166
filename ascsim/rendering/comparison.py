"""Renders how two sets of elements differ."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from math import prod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from asc_isa.fractals import boxes
from asc_isa.numerics import Array
from ascsim.rendering.sheet import Sheet, counted
from interpreter.compare.comparison import Comparison, Element
from interpreter.compare.criteria import EXACT
from interpreter.compare.elements import Chosen
from interpreter.compare.statistics import Worst

if TYPE_CHECKING:
    from ascsim.against.dump_points import DumpPoint

_CELLS = {
    ".": ("right", "dim"),
    "+": ("some wrong", "bold yellow"),
    "#": ("wrong", "bold red"),
    "?": ("not compared", "cyan"),
}
_MOST_POINTS = 6


class ErrorMap(NamedTuple):
    """Where the wrong elements lie: a matrix as it is, and anything else line after line."""

    rows: list[str]  # of the characters of `_CELLS`
    labels: list[str]
    scale: str
    is_exact: bool  # each cell is one element


def map_of(c: Comparison, most_rows: int, most_cols: int) -> ErrorMap:
    is_matrix = 4 <= c.shape[-1] <= c.size // 2
    if is_matrix:
        cols, tall = c.shape[-1], boxes(prod(c.shape[:-1]), most_rows)
        wide = boxes(cols, most_cols)
        scale = f"{counted(tall, 'row')} x {counted(wide, 'column')}"
    else:
        tall, wide = 1, 1 << (boxes(c.size, most_rows * most_cols) - 1).bit_length()
        cols, scale = wide * most_cols, counted(wide, "element")
    down, across = boxes(c.size, cols * tall), boxes(cols, wide)

    def counts(chosen: Chosen) -> Array:
        total = np.zeros(down * across, np.int64)
        for places in chosen:
            row = places // cols
            total += np.bincount(row // tall * across + (places - row * cols) // wide, minlength=len(total))
        return total.reshape(down, across)

    wrong, skipped = counts(c.wrong), counts(c.skipped)
    if is_matrix:
        heights, widths = (c.size // cols - tall * np.arange(down)).clip(0, tall), cols - wide * np.arange(across)
        held = np.outer(heights, widths.clip(0, wide))
    else:
        held = (c.size - wide * np.arange(down * across)).clip(0, wide).reshape(down, across)
    cells = np.select([held == 0, 2 * wrong > held, wrong > 0, skipped > 0], ["", "#", "+", "?"], ".")
    labels = [f"row {row * tall}" if is_matrix else f"[{c.indices[row * cols]}]" for row in range(down)]
    return ErrorMap(["".join(row) for row in cells.tolist()], labels, f"each cell is {scale}", tall == wide == 1)


def index_text(c: Comparison, position: int) -> str:
    """The flat index, and the coordinates too where there is a shape."""
    coordinates = ", ".join(str(int(each)) for each in np.unravel_index(position, c.shape))
    return f"{c.indices[position]} ({coordinates})" if len(c.shape) > 1 else str(c.indices[position])


def first_rows(c: Comparison) -> list[list[str]]:
    def cells(element: Element) -> list[str]:
        return [element.text] if element.bits is None else [element.text, f"0x{element.bits:0{2 * c.dtype.size}x}"]

    heading = []
    for side in (c.actual, c.expected):
        heading += [side.label] if side.precision else [side.label, "bits"]
    return [["index", *heading]] + [[index_text(c, d.position), *cells(d.actual), *cells(d.expected)] for d in c.first]


def facts(c: Comparison) -> list[tuple[str, str]]:
    """The figures of a comparison, each with its heading."""
    statistics, sides = c.statistics, (c.actual, c.expected)

    def worst(of: Worst, kind: str) -> str:
        error = f"{of.error:,}" if isinstance(of.error, int) else f"{of.error:.6g}"
        return "" if of.position is None else f"{error} {kind} at [{c.indices[of.position]}]"

    def by_side(counts: list[int]) -> str:
        return ", ".join(f"{count:,} {side.label}" for count, side in zip(counts, sides)) if any(counts) else ""

    ulps = worst(statistics.ulps, "ULP") if c.dtype.is_float else ""
    printed = dict.fromkeys(f"as printed with {side.precision}" for side in sides if side.precision)
    rule = c.rule.text if not printed or c.rule.close else c.rule.text.replace(EXACT.text, "exactly")
    errors = [worst(statistics.absolute, "absolute"), worst(statistics.relative, "relative"), ulps]
    listed = [
        ("compared", ", ".join([f"{c.compared:,} x {c.dtype}", rule, *printed])),
        ("left out", f"{c.skipped.count:,} with no value on one side" if c.skipped.count else ""),
        ("refused", c.objection or ""),
        ("worst error", ", ".join(filter(None, errors))),
        ("cosine", "" if statistics.cosine is None else f"{statistics.cosine:.6f}"),
        ("NaN", by_side(statistics.nans)),
        ("infinite", by_side(statistics.infinities)),
    ]
    return [(heading, text) for heading, text in listed if text]


def legend(drawn: ErrorMap) -> list[tuple[str, str]]:
    meanings = {cell: meaning for cell, (meaning, _) in _CELLS.items()} | (
        {} if drawn.is_exact else {"#": "most wrong"}
    )
    return [(cell, meaning) for cell, meaning in meanings.items() if any(cell in row for row in drawn.rows)]


def show_facts(sheet: Sheet, c: Comparison, indent: str) -> None:
    for heading, text in facts(c):
        sheet.line(indent, (f"{heading}: ", "bold"), text)


def show_comparison(sheet: Sheet, c: Comparison, indent: str) -> None:
    for pattern in c.patterns:
        sheet.line(indent, (f"pattern: {pattern.text}", "bold magenta"))
    sheet.table(first_rows(c), indent, right=True)
    show_facts(sheet, c, indent)
    if c.size <= len(c.first):
        return
    drawn = map_of(c, 8 if len(c.shape) == 1 else 16, 64)
    sheet.line(indent, ("map: ", "bold"), drawn.scale, *(f"   {cell} {meaning}" for cell, meaning in legend(drawn)))
    for label, row in zip(drawn.labels, drawn.rows):
        runs = [("".join(run), _CELLS[cell][1]) for cell, run in groupby(row)]
        sheet.line(indent, (label.rjust(len(drawn.labels[-1])) + " ", "dim"), *runs)


def show_points(sheet: Sheet, points: Sequence[DumpPoint]) -> None:
    """Counts the dump points by status, and lists the first few of each status that have a remark."""
    if not points:
        return
    groups = {status: [p for p in points if p.status == status] for status in dict.fromkeys(p.status for p in points)}
    sheet.line(("dump points: ", "bold"), ", ".join(f"{len(group):,} {status}" for status, group in groups.items()))
    for status, group in groups.items():
        listed = [point for point in group if point.remark]
        for point in listed[:_MOST_POINTS]:
            sheet.line(f"  {status}: {point}: {point.remark}")
        if len(listed) > _MOST_POINTS:
            sheet.line(f"  {status}: {len(listed) - _MOST_POINTS:,} more; --json lists them all")
