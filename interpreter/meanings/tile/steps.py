"""What PTO's routines for tiles in UB have in common: how they address rows, and which tiles may overlap."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from asc_isa.dtypes import UNSIGNED_OF_SIZE
from asc_isa.faults import Code, Fault
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call
from asc_isa.products import BLOCK, MEMORIES, Space
from asc_isa.tiles import Tile
from interpreter.meanings.tile import lanes
from interpreter.plans import regions
from interpreter.plans.regions import Region


def as_bits(tile: Tile) -> Tile:
    """Returns the tile as unsigned integers. A 4-bit tile has a byte in each column."""
    return tile.cast(UNSIGNED_OF_SIZE[tile.dtype.size])


def pitch(tile: Tile) -> int:
    """Returns PTO's RowStride, in elements."""
    return tile.cols if tile.is_row_major else 1


def rows_of(tile: Tile, shape: tuple[int, int] | None = None, corner: tuple[int, int] = (0, 0)) -> Region:
    """Runs of neighbours at the tile's pitch, whatever its layout and size: by default its valid region."""
    step, size = pitch(tile), tile.dtype.size
    return regions.strided(tile.pointer.plus(corner[0] * step + corner[1]), shape or tile.valid, (step * size, size))


def in_blocks(tile: Tile, count: int) -> int:
    """Returns a number of elements, rounded up to whole blocks."""
    return rounded_up(count, BLOCK // tile.dtype.size)


def require_apart(results: Iterable[Region], sources: Sequence[Region], in_order: bool = False) -> None:
    """A routine that works `in_order` may write a result over what it has read of a source."""
    for result in results:
        for source in sources:
            if in_order and result.shape == source.shape and result.enabled is source.enabled is None:
                lanes.require_in_order(result, source)
            elif not (in_order and _follows(result, source)):
                lanes.require_apart(result, source)


def _follows(result: Region, source: Region) -> bool:
    """Whether it starts at the source and advances no faster."""
    if result.strides is None or source.strides is None or result.pointer.address != source.pointer.address:
        return False
    return all(n == 1 or ours <= theirs for n, ours, theirs in zip(result.shape, result.strides, source.strides))


def scratch(used: Iterable[Region], results: Sequence[Region]) -> list[Region]:
    return [lanes.outside(region, results) for region in used]


def require_empty_step_inside(call: Call, dst: Tile, corner: tuple[int, int]) -> None:
    """A step of a routine that starts at the end of UB faults, though it has no element."""
    size, address = MEMORIES[call.product][Space.UB].size, rows_of(dst, (0, 0), corner).pointer.address
    if address == size:
        raise Fault(
            Code.OUT_OF_BOUNDS,
            "this call has a step with nothing to do, whose address lies outside UB: the chip faults on it",
            operand="dst",
            found=f"row {corner[0]} of the tile ends at {address:#x}, as UB does",
            help="move the tile down, or leave the call out where it has nothing to add to a row",
        )
