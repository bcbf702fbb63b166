"""Matrices in any layout, as regions of one shape: strided where whole fractals allow it, and indexed otherwise."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asc_isa.fractals import Fractals
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from interpreter.plans import regions
from interpreter.plans.effects import Plan
from interpreter.plans.regions import Region

_ENDLESS = 1 << 40


class Matrix(NamedTuple):
    pointer: Pointer
    fractals: Fractals
    corner: tuple[int, int] = (0, 0)
    is_one_row: bool = False  # which serves for all: its region is broadcast

    def moved(self, rows: int, cols: int) -> Matrix:
        return self._replace(corner=(self.corner[0] + rows, self.corner[1] + cols))


def plain(pointer: Pointer, row_stride: int, col_stride: int) -> Matrix:
    """Returns a matrix without fractals. Strides are in elements."""
    size = pointer.dtype.size
    return Matrix(pointer, Fractals((_ENDLESS, _ENDLESS), (0, 0), (row_stride * size, col_stride * size)))


def column_blocks(pointer: Pointer, width: int, rows: int) -> Matrix:
    """NZ: blocks of `width` columns, each with room for `rows` rows."""
    size = pointer.dtype.size
    return Matrix(pointer, Fractals((_ENDLESS, width), (0, rows * width * size), (width * size, size)))


def of_tile(tile: Tile, corner: tuple[int, int] = (0, 0)) -> Matrix:
    if tile.layout in ("ND", "DN"):
        return plain(tile.pointer, *(step // tile.dtype.size for step in tile.fractals.inside)).moved(*corner)
    return Matrix(tile.pointer, tile.fractals, corner)


def _steps(matrices: Sequence[Matrix], axis: int, extent: int) -> list[tuple[int, int]] | None:
    """Splits an axis into counts and steps, so that every matrix has a fixed stride for each."""
    boxes = {1}
    for _, fractals, corner, _ in matrices:
        box, start = fractals.box[axis], corner[axis]
        if fractals.between[axis] != box * fractals.inside[axis] and start % box + extent > box:
            if start % box or extent % box:
                return None
            boxes.add(box)
    steps = sorted(boxes, reverse=True)
    return [(outer // step, step) for outer, step in zip([extent, *steps], steps)]


def windows(shape: tuple[int, int], *matrices: Matrix) -> list[Region]:
    """Returns the same rows and columns of each matrix, from its corner on."""
    down, across = _steps(matrices, 0, shape[0]), _steps(matrices, 1, shape[1])
    found = []
    for pointer, fractals, (row, col), repeats in matrices:
        if down is None or across is None:
            rows = np.arange(1 if repeats else shape[0])[:, None]
            found.append(regions.indexed(pointer, fractals.offset(row + rows, col + np.arange(shape[1]))))
            continue
        start = fractals.offset(row, col)
        counts = [1 if repeats else count for count, _ in down] + [count for count, _ in across]
        ends = [fractals.offset(row + step, col) for _, step in down]
        ends += [fractals.offset(row, col + step) for _, step in across]
        found.append(regions.strided(pointer.plus_bytes(start), tuple(counts), tuple(end - start for end in ends)))
    return found


def copied(shape: tuple[int, int], source: Matrix, target: Matrix) -> Plan:
    read, written = windows(shape, source, target)
    return Plan([read], [written])
