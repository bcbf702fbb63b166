"""How a view and a tile of one layout correspond: runs of neighbouring elements, as the copy engines take them."""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.families.tile.checks import matrix_shape
from asc_isa.faults import disputed
from asc_isa.fractals import boxes
from asc_isa.params import Location
from asc_isa.products import BLOCK
from asc_isa.tiles import Tile, byte_count
from asc_isa.values import View
from interpreter.plans.call_context import CallContext


class TileBursts(NamedTuple):
    counts: tuple[int, ...]
    in_view: tuple[int, ...]  # strides, in bytes
    in_tile: tuple[int, ...]
    length: int  # in stored elements


def bursts(tile: Tile, view: View, context: CallContext) -> TileBursts:
    """The view gives the number of runs and their strides, and the tile's valid region their length."""
    dtype, (s0, s1, s2, _, s4) = tile.dtype, view.shape
    strides = [byte_count(dtype, stride) for stride in view.strides]
    if tile.layout == "NZ":
        column = tile.rows * BLOCK
        check_contiguous(view, (2, 3, 4), context)
        length = tile.valid[0] * BLOCK // dtype.size
        return TileBursts((s0, s1), (strides[0], strides[1]), (s1 * tile.rows * byte_count(dtype, s4), column), length)
    along, across = (4, 3) if tile.layout == "ND" else (3, 4)
    check_contiguous(view, (along,), context)
    line, lines = byte_count(dtype, tile.cols if tile.layout == "ND" else tile.rows), view.shape[across]
    return TileBursts(
        (s0, s1, s2, lines),
        (*strides[:3], strides[across]),
        (s1 * s2 * lines * line, s2 * lines * line, lines * line, line),
        tile.stored_valid[along - 3],
    )


def by_gaps(runs: TileBursts, tile: Tile, view: View, *, storing: bool) -> TileBursts:
    """A2 and A3 give the engine the gap after each run, and work it out from the view's length, not the run's."""
    rows, cols = matrix_shape(view, tile.layout)
    size, in_tile, is_ub_load = tile.dtype.size, runs.in_tile, tile.location is Location.VEC and not storing
    if tile.layout == "NZ":
        excess = 0 if is_ub_load else (tile.valid[0] - rows) * BLOCK
    else:
        excess = (runs.length - (cols if tile.layout == "ND" else rows)) * size
    if excess and not is_ub_load and tile.layout == "DN":
        in_tile = (*in_tile[:-1], (boxes(runs.length * size, BLOCK) + (tile.rows - rows) * size // BLOCK) * BLOCK)
    return runs._replace(in_view=(*runs.in_view[:-1], runs.in_view[-1] + excess), in_tile=in_tile)


def check_contiguous(view: View, axes: tuple[int, ...], context: CallContext, step: int = 1) -> None:
    """Notes where the device takes these axes, outermost first, for one dense run though the view says otherwise."""
    for axis in reversed(axes):
        if view.shape[axis] > 1 and view.strides[axis] != step:
            message = "PTO's pages go by a view's strides, but its device code takes this one as dense, and so do we"
            found = f"dimension {axis} has stride {view.strides[axis]}, and is taken at {step}"
            return context.report(disputed(message, operand=view.pointer.operand, found=found))
        step *= view.shape[axis]
