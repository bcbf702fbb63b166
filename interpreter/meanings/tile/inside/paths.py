"""Which way PTO's code for A2 and A3 goes through a tile: in counter mode, or in repeats under the current mask.

It chooses by the tile's shape, by its valid region, and by whether that is a constant. Only the mask can tell.
"""

from __future__ import annotations

from asc_isa.products import BLOCK, VL
from asc_isa.tiles import Tile
from interpreter.meanings.tile.inside.masks import OWN_MASK, MaskUse

MOST_REPEATS = 255  # and the most blocks from one repeat to the next
_FEW_REPEATS = 4


def _width(tile: Tile) -> int:
    return VL // tile.dtype.size


def row_by_row(tile: Tile, width: int = 0) -> MaskUse:
    """Each row in whole repeats, and then a partial one. A lane holds two elements of 8 bits."""
    if tile.dtype.size == 1 and not width:
        return MaskUse((tile.valid[1] + 1) // 2, VL // 2)
    return MaskUse(tile.valid[1], width or _width(tile), tile.layout == "ND" and not tile.dtype.packed)


def _joined(tile: Tile, shape: tuple[int, int], counts_ragged_rows: bool) -> MaskUse:
    """All rows as one run, unless `shape` makes it choose counter mode."""
    (rows, cols), width = shape, _width(tile)
    if rows * cols > MOST_REPEATS * width or (counts_ragged_rows and cols > width and cols % width):
        return OWN_MASK
    return row_by_row(tile._replace(valid=(1, tile.valid[0] * tile.valid[1])))


def _apart(dst: Tile, rows: int) -> MaskUse:
    """Rows with gaps between them."""
    repeats = dst.cols // _width(dst)
    is_small = repeats > 1 and rows * repeats < _FEW_REPEATS
    return OWN_MASK if is_small or (rows <= repeats and dst.valid[1] % _width(dst)) else row_by_row(dst)


def are_always_joined(*tiles: Tile) -> bool:
    return all(tile.has_constant_whole_rows for tile in tiles) or all(tile.rows == 1 for tile in tiles)


def _are_joined_now(tile: Tile) -> bool:
    return tile.valid[1] == tile.cols or tile.valid[0] == 1


def of_two_tiles(dst: Tile, first: Tile, second: Tile) -> MaskUse:
    is_narrow = dst.rows <= MOST_REPEATS and dst.cols < _width(dst)
    if is_narrow or dst.dtype.size == 1 or not dst.cols == first.cols == second.cols:
        return row_by_row(dst)
    if are_always_joined(dst):
        return _joined(dst, (dst.rows, dst.cols), True)
    return _joined(dst, dst.valid, True) if _are_joined_now(dst) else _apart(dst, dst.rows)


def of_tile_and_scalar(dst: Tile, src: Tile) -> MaskUse:
    if are_always_joined(dst, src):
        return _joined(dst, (dst.rows, dst.cols), True)
    return _apart(dst, max(dst.rows, src.rows))


def of_one_tile(dst: Tile, src: Tile) -> MaskUse:
    if are_always_joined(dst, src):
        return _joined(dst, (dst.rows, dst.cols), False)
    if (dst.rows, dst.cols) == (src.rows, src.cols) and _are_joined_now(dst):
        return _joined(dst, dst.valid, False)
    return _apart(dst, dst.rows)


def rows_as_repeats(dst: Tile, *sources: Tile, counts_partial: bool = False) -> MaskUse:
    """One instruction for the same columns of all rows, unless it takes fewer to count along each row.

    Only some routines count the instruction for the last, partial repeat when they choose.
    """
    rows, cols = dst.valid
    are_far_apart = any(tile.cols * tile.dtype.size > MOST_REPEATS * BLOCK for tile in (dst, *sources))
    instructions = -(-cols // _width(dst)) if counts_partial else cols // _width(dst)
    return OWN_MASK if are_far_apart or instructions > rows else row_by_row(dst)


def if_narrow(tile: Tile, resets: bool = False) -> MaskUse:
    """Counter mode, except for rows of less than a repeat."""
    cols, width = tile.valid[1], _width(tile)
    return MaskUse(cols, width, resets=resets) if cols < width else OWN_MASK
