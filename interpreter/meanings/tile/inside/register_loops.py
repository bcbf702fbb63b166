"""Where the register loops of PTO's code for the 950 leave the valid region."""

from __future__ import annotations

from collections.abc import Sequence

from asc_isa.faults import WARNING, Code, Fault
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.products import MEMORIES, VL, Space
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from interpreter.meanings.tile.inside.paths import are_always_joined
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.regions import Region


def require_a_last_pass(call: Call, operand: str, lines: int, length: int) -> None:
    """For a loop over each of so many lines that takes its last pass apart, and counts the others in 16 bits."""
    if is_950(call) and lines and not length:
        raise Fault(
            Code.OUT_OF_BOUNDS,
            "for this empty valid region PTO's code loops 65535 times, far past the end of UB",
            operand=operand,
            found=f"found valid={list(call[operand].valid)}",
            help="leave the call out where the tile is empty",
        )


def surplus_store(call: Call, context: CallContext, operand: str, start: int, shape: tuple[int, int]) -> Region:
    """Returns what a routine stores past its results, in rows of the tile from element `start`.

    Leaving the tile is only a warning: that harms no one unless a neighbour's data is needed again.
    """
    tile = call[operand]
    size, (rows, cols) = tile.dtype.size, shape
    if all(shape) and (excess := (start + (rows - 1) * tile.cols + cols) * size - tile.size) > 0:
        message = f"PTO's code stores {excess} bytes past the end of this tile, and leaves them undefined"
        way_out = f"leave {excess} bytes free behind the tile, or declare it larger"
        context.report(Fault(Code.OUT_OF_BOUNDS, message, operand=operand, help=way_out, severity=WARNING))
    pointer = Pointer(Space.UB, tile.dtype, tile.pointer.plus(start).address)
    return regions.strided(pointer, shape, (tile.cols * size, size))


def warn_of_loads_past_ub(call: Call, context: CallContext, sources: Sequence[str], shape: tuple[int, int]) -> None:
    """For a routine that loads whole registers along `shape` of these tiles, whatever is left of a row."""
    if not is_950(call) or not all(shape):
        return
    tiles: list[Tile] = [call[name] for name in sources]
    rows, cols = (1, shape[0] * shape[1]) if are_always_joined(call["dst"], *tiles) else shape
    end_of_ub = MEMORIES[call.product][Space.UB].size
    for name, tile in zip(sources, tiles):
        if tile.layout != "ND" or tile.dtype.packed:
            continue
        last_row, length = tile.pointer.plus((rows - 1) * tile.cols).address, cols * tile.dtype.size
        if last_row + length <= end_of_ub < last_row + rounded_up(length, VL):
            message = "PTO's code loads whole registers, and the last one passes the end of UB"
            way_out = f"leave {VL} bytes free behind the tile"
            context.report(Fault(Code.OUT_OF_BOUNDS, message, operand=name, help=way_out, severity=WARNING))
