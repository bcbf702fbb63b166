"""From an accumulator to a tile in L1 or UB."""

from __future__ import annotations

from asc_isa.dtypes import F32
from asc_isa.families.tile.paths import block_width, corner_of
from asc_isa.faults import Code, Fault, disputed, not_simulated
from asc_isa.fractals import FRACTAL, FRACTAL_ROWS, rounded_up
from asc_isa.instruction import Call
from asc_isa.params import Location
from asc_isa.products import Product
from asc_isa.tiles import Tile
from interpreter.chip.signals import Effect
from interpreter.meanings.cube.targets import no_peer
from interpreter.meanings.tile.accumulators import AccumulatorConversion, accumulator, conversion_of, in_phase
from interpreter.meanings.tile.inside.registers import after_fixpipe
from interpreter.meanings.tile.matrices import Matrix, column_blocks, of_tile
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan


def _width(tile: Tile, can_split: bool = True) -> int:
    """How many columns the fixpipe puts side by side in NZ. It can halve its blocks of 16 only for float."""
    if tile.dtype.size < 4:
        return block_width(tile)
    if tile.fractal != FRACTAL:
        return FRACTAL_ROWS
    if tile.dtype is F32 and can_split:
        return block_width(tile)
    what = f"this copy into 512-byte fractals of {tile.dtype}, which the device fills with overlapping blocks of 16"
    raise not_simulated(what, operand=tile.pointer.operand, help="declare the tile with fractal=1024")


def _target(tile: Tile, corner: tuple[int, int] = (0, 0)) -> Matrix:
    if tile.layout != "NZ":
        return of_tile(tile, corner)
    width = _width(tile)
    room = tile.rows * block_width(tile) * (tile.fractal // FRACTAL) // width
    return column_blocks(tile.pointer, width, room).moved(*corner)


def _delivered(
    conversion: AccumulatorConversion,
    shape: tuple[int, int],
    source: Matrix,
    target: Matrix,
    mode: str | None,
    context: CallContext,
) -> list[Plan]:
    """Returns the plans that copy a result to L1, to one vector core, or in halves to both."""
    parts, (rows, cols) = {int(mode == "SingleModeVec1"): source}, shape
    if context.position.unit is None and mode not in (None, "SingleModeVec0"):
        raise no_peer("mode")
    if mode and mode.startswith("Dual"):
        is_by_rows = mode == "DualModeSplitM"
        if rows % 2 if is_by_rows else cols % 32:
            message = "the rows that are split must be even, and the columns a multiple of 32"
            raise Fault(Code.ALIGNMENT, message, operand=source.pointer.operand, found=f"found {rows} x {cols}")
        shape = (rows // 2, cols) if is_by_rows else (rows, cols // 2)
        parts[1] = source.moved(rows - shape[0], cols - shape[1])
    plans = [conversion.plan(shape, part, target, context) for part in parts.values()]
    for sub_block, plan in zip(parts, plans):
        plan.writes[0].of_peer(sub_block)
    return plans


def _whole_blocks(valid: int, width: int, room: int, conversion_room: int | None) -> int:
    """The device goes on to the end of a block; we stop at the end of its sources, since the rest means nothing."""
    return max(valid, min(rounded_up(valid, width), room, room if conversion_room is None else conversion_room))


def put(
    conversion: AccumulatorConversion,
    target: Tile,
    source: Tile,
    mode: str | None,
    context: CallContext,
    corner: tuple[int, int] | None = None,
) -> list[Plan]:
    """The valid region of `source`: at the start of `target`, or as TINSERT puts it at a corner."""
    rows, cols = source.valid
    after_fixpipe(target.layout, context)
    is_packed = source.dynamic or corner is not None
    if target.layout == "NZ":
        width = 32 if mode == "DualModeSplitN" else FRACTAL_ROWS if mode == "DualModeSplitM" else _width(target)
        rows, cols = source.rows, _whole_blocks(cols, width, source.cols, conversion.word_count)
    read = column_blocks(source.pointer, FRACTAL_ROWS, rounded_up(rows if is_packed else source.rows, FRACTAL_ROWS))
    return _delivered(conversion, (rows, cols), read, _target(target, corner or (0, 0)), mode, context)


def moved(call: Call, context: CallContext) -> list[Effect]:
    plans = put(conversion_of(call, context), call["dst"], call["src"], call.get("mode"), context)
    return in_phase(call["Phase"] if call["dst"].location is Location.VEC else "Unspecified", plans)


def inserted(call: Call, context: CallContext) -> list[Effect]:
    return [*put(conversion_of(call, context), call["dst"], call["src"], call.get("mode"), context, corner_of(call))]


def extracted(call: Call, context: CallContext) -> list[Effect]:
    target, source, corner, mode = call["dst"], call["src"], corner_of(call), call.get("mode")
    conversion = conversion_of(call, context, corner[1])
    rows, cols = source.valid if mode and mode.startswith("Dual") else target.valid
    if target.location is Location.MAT:
        width, read = _width(target, can_split=False), column_blocks(source.pointer, FRACTAL_ROWS, source.rows)
    else:
        width, read = block_width(target), accumulator(source)
        after_fixpipe("ND", context)
        if mode is None and conversion == AccumulatorConversion(Product.A950, relu=True):
            message = "without a `mode`, the device code drops this ReLU, which PTO's page promises; so do we"
            context.report(disputed(message, operand="reluMode"))
            conversion = conversion._replace(relu=False)
    cols = _whole_blocks(cols, width, source.cols - corner[1], conversion.word_count)
    return [*_delivered(conversion, (rows, cols), read.moved(*corner), _target(target), mode, context)]
