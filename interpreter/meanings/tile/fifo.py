from __future__ import annotations

from asc_isa.dtypes import BF16, E4M3, F16, HIF8, I8, DType
from asc_isa.families.tile.fifo import TALLOC, TFREE, TPOP, TPUSH
from asc_isa.faults import Code, Fault, not_simulated
from asc_isa.instruction import Call
from asc_isa.params import Location
from asc_isa.products import Pipe, Space
from asc_isa.tiles import Tile, byte_count
from asc_isa.values import Pointer, View
from interpreter.chip.signals import Effect
from interpreter.meanings import meaning
from interpreter.meanings.tile import from_acc
from interpreter.meanings.tile.accumulators import AccumulatorConversion, current_conversion, in_phase
from interpreter.meanings.tile.fifo_ends import FifoEnd
from interpreter.meanings.tile.from_ub import inserted_in_l1
from interpreter.meanings.tile.loads import loaded
from interpreter.meanings.tile.stores import stored
from interpreter.plans.call_context import CallContext

_MODES_INTO: dict[DType, tuple[str, ...]] = {
    F16: ("F322F16", "QF322F16_PRE", "DEQF16", "VDEQF16"),
    BF16: ("F322BF16", "QF322BF16_PRE", "QS322BF16_PRE", "VQS322BF16_PRE"),
    I8: ("QF322B8_PRE", "VQF322B8_PRE", "REQ8", "VREQ8"),
    HIF8: ("QF322HIF8_PRE",),
    E4M3: ("QF322FP8_PRE",),
}
_DUAL_MODES = {"TILE_UP_DOWN": "DualModeSplitM", "TILE_LEFT_RIGHT": "DualModeSplitN"}


def _half(call: Call, end: FifoEnd) -> int:
    given = call.get("subBlockId")
    return 0 if end.is_cube else end.context.position.sub_block_idx if given is None else given


def _slot_offset(end: FifoEnd, index: int) -> int:
    return index % end.fifo.slots * end.fifo.slot_size + end.offset


def _in_ring(call: Call, end: FifoEnd, index: int, dtype: DType, shape: tuple[int, int]) -> View:
    """This core's part of a slot in global memory. In an odd split, the first vector core has one line more."""
    fifo, (rows, cols), half = end.fifo, shape, _half(call, end)
    if fifo.ring is None:
        raise Fault(
            Code.CONSTRAINT, "a view needs a fifo in global memory", operand="pipe", help="use a `_GM` direction"
        )
    split = "TILE_NO_SPLIT" if end.is_cube else end.split
    is_odd = split.endswith("ODD")
    if is_odd and (end.to_cube or "tile" not in call):
        raise not_simulated("an odd split, except where a vector core pops a tile", operand="Split")
    start, pitch = 0, cols
    if split.startswith("TILE_UP_DOWN"):
        start = half * (rows + 1 if is_odd else rows) * cols
    elif split.startswith("TILE_LEFT_RIGHT"):
        start, pitch = half * cols, 2 * cols
        if is_odd:  # the first half has one column more than the second
            start, pitch = start + half, pitch + 2 * half - 1
    second_ring = fifo.slots * fifo.slot_size if fifo.is_two_way and end.to_cube and "tile" in call else 0
    pointer = fifo.ring.cast(dtype).plus_bytes(second_ring + _slot_offset(end, index) + byte_count(dtype, start))
    return View(pointer, (1, 1, 1, rows, cols), (rows * pitch,) * 3 + (pitch, 1))


def _check_layout(tile: Tile, *layouts: str) -> None:
    if tile.layout not in layouts:
        message = f"a slot in global memory is ND, so this tile must be {' or '.join(layouts)}"
        raise Fault(Code.CONSTRAINT, message, operand="tile", found=f"found {tile.layout}")


def _converted(call: Call, context: CallContext) -> tuple[AccumulatorConversion, DType]:
    mode, relu = call.get("QuantPre", "NoQuant"), call.get("ReluMode") == "NormalRelu"
    dtype = call.dtype if mode == "NoQuant" else next((d for d, modes in _MODES_INTO.items() if mode in modes), None)
    if dtype is None:
        raise not_simulated(f"a push with {mode}, for which PTO has no element type", operand="QuantPre")
    if mode != "NoQuant" and ("F322" in mode) != call.dtype.is_float:
        raise Fault(Code.NO_OVERLOAD, f"{mode} does not take an accumulator of {call.dtype}", operand="QuantPre")
    if "Q" not in mode or mode == "NoQuant":
        return AccumulatorConversion(call.product, relu), dtype
    return current_conversion(call.product, context, relu, mode.startswith("V")), dtype


def _push_accumulator(call: Call, end: FifoEnd, index: int) -> list[Effect]:
    fifo, tile, context, layout = end.fifo, call["tile"], end.context, call.get("LayoutMode", "NZ2ND")[-2:]
    conversion, dtype = _converted(call, context)
    phase = call.get("Phase", fifo.phase if fifo.ring else "Unspecified")
    if fifo.ring:
        if layout != "ND":
            raise not_simulated(f"a push through global memory in {layout}", operand="LayoutMode")
        slot = _in_ring(call, end, index, dtype, tile.valid)
        return in_phase(
            phase, stored(call.product, slot, tile, conversion, call.get("AtomicT") == "AtomicAdd", context)
        )
    if end.split.endswith("ODD"):
        raise not_simulated("an odd split into UB, for which the device code copies nothing", operand="Split")
    rows, cols = tile.rows // (1 + (end.split == "TILE_UP_DOWN")), tile.cols // (1 + (end.split == "TILE_LEFT_RIGHT"))
    pointer = Pointer(Space.UB, dtype, fifo.c2v + _slot_offset(end, index))
    target = Tile(pointer, Location.VEC, rows, cols, (rows, cols), layout)
    mode = _DUAL_MODES.get(end.split, f"SingleModeVec{call.get('SubBlockId', 0)}")
    return in_phase(phase, from_acc.put(conversion, target, tile, mode, context))


def _push_vector(call: Call, end: FifoEnd, index: int) -> list[Effect]:
    fifo, tile, half = end.fifo, call["tile"], _half(call, end)
    if fifo.ring:
        _check_layout(tile, "ND")
        slot = _in_ring(call, end, index, tile.dtype, tile.valid)
        return [*stored(call.product, slot, tile, AccumulatorConversion(call.product), False, end.context)]
    if end.split.endswith("ODD"):
        raise not_simulated("an odd split into L1, for which the device code copies nothing", operand="Split")
    down, across = end.split == "TILE_UP_DOWN", end.split == "TILE_LEFT_RIGHT"
    pointer, shape = (
        Pointer(Space.L1, tile.dtype, fifo.v2c + _slot_offset(end, index)),
        (tile.rows << down, tile.cols << across),
    )
    corner = (down * half * tile.valid[0], across * half * tile.valid[1])
    if byte_count(tile.dtype, corner[1]) % 32:
        raise Fault(Code.ALIGNMENT, "each half of a row must be a multiple of 32 bytes", operand="tile")
    return [inserted_in_l1(Tile(pointer, Location.MAT, *shape, shape, "NZ"), tile, corner)._replace(pipe=Pipe.MTE3)]


def _move_view(call: Call, end: FifoEnd, index: int) -> None:
    view = call["gmTensor"]
    end.context.update(
        "gmTensor", view._replace(pointer=_in_ring(call, end, index, view.dtype, view.shape[3:]).pointer)
    )


@meaning(TPUSH)
def push(call: Call, context: CallContext) -> list[Effect]:
    end = FifoEnd(call, context, produces=True)
    if "tile" in call:
        index = end.allocate()
        end.effects += (_push_accumulator if end.is_cube else _push_vector)(call, end, index)
    end.publish()
    return end.effects


@meaning(TALLOC)
def allocate(call: Call, context: CallContext) -> list[Effect]:
    end = FifoEnd(call, context, produces=True)
    _move_view(call, end, end.allocate())
    return end.effects


@meaning(TPOP)
def pop(call: Call, context: CallContext) -> list[Effect]:
    end = FifoEnd(call, context, produces=False)
    fifo, index = end.fifo, end.take()
    if "tile" not in call:
        _move_view(call, end, index)
        return end.effects
    tile, base = call["tile"], fifo.v2c if end.is_cube else fifo.c2v
    if fifo.ring is None:
        context.update("tile", tile.at(base + _slot_offset(end, index)))
        return end.effects
    _check_layout(tile, *(("NZ", "ND") if end.is_cube else ("ND",)))
    tile = tile.at(base + index % fifo.local_slots * (tile.size if end.is_950 else fifo.slot_size))
    context.update("tile", tile)
    end.effects.append(loaded(call.product, tile, _in_ring(call, end, index, tile.dtype, tile.valid), context))
    end.free()
    return end.effects


@meaning(TFREE)
def free(call: Call, context: CallContext) -> list[Effect]:
    end = FifoEnd(call, context, produces=False)
    if end.is_950 or "gmTensor" in call:
        end.free()
    return end.effects
