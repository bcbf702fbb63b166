from __future__ import annotations

from asc_isa.dtypes import BF16, F16, F32, U8, U16, DType
from asc_isa.families.cube.out_of_l1 import TO_ACCUMULATOR, TO_BIAS, TO_FIXPIPE, TO_GM, TO_UB
from asc_isa.families.move.bursts import WHOLE, in_blocks
from asc_isa.faults import not_simulated
from asc_isa.instruction import Call
from asc_isa.numerics import decode
from asc_isa.products import BLOCK, Product, Space
from asc_isa.values import Pointer
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.cube.targets import check_peer
from interpreter.meanings.move.bursts import Bursts, copy_out
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan
from interpreter.plans.regions import Region

_SLOPES_AT = 1 << 16  # in the addresses of FB


def _rows(pointer: Pointer, count: int, length: int, gap: int, dtype: DType = U8) -> Region:
    """Returns `count` rows of `length` bytes, with `gap` bytes between them."""
    return regions.strided(pointer, (count, length // dtype.size), (length + gap, dtype.size), dtype)


def _extents(call: Call, unit: int) -> tuple[int, int, int, int]:
    """The count, and in bytes the length and the two gaps. The length and the target's gap count this unit."""
    if call.tag == WHOLE:
        return 1, call["size"], 0, 0
    count, length, src_gap, dst_gap = (call[param.name] for param in call.overload.params[-4:])
    return count, length * unit, src_gap * BLOCK, dst_gap * unit


def _copy(call: Call, dst: Pointer, src: Pointer, unit: int = BLOCK) -> Plan | None:
    count, length, src_gap, dst_gap = _extents(call, unit)
    if not (count and length):
        return None
    target = _rows(dst, count, length, dst_gap).of_peer(int(call.get("sub_blockid", 0)))
    return Plan([_rows(src, count, length, src_gap)], [target])


@meaning(TO_BIAS)
def load_biases(call: Call, context: CallContext) -> Effects:
    dst, unit = Pointer(Space.BT, U8, call["dst"], operand="dst"), BLOCK if call.product is Product.A950 else 64
    converts = call.get("conv_control", 0) & 1 or call.dtype is BF16
    count, length, src_gap, dst_gap = _extents(call, unit)
    if not (count and length and (converts or call.dtype is F16)):
        return _copy(call, dst, call["src"], unit)
    dtype = BF16 if call.dtype is BF16 else F16
    source, target = _rows(call["src"], count, length, src_gap, dtype), _rows(dst, count, 2 * length, dst_gap, F32)
    if converts:
        return Plan([source], [target], lambda values: decode(values, dtype), Flow.LANES)
    assert target.strides is not None
    low, high = (regions.strided(dst.plus_bytes(skip), target.shape, target.strides, F16) for skip in (0, U16.size))
    return Plan([source], [low], scratch=[high])


@meaning(TO_FIXPIPE)
def load_words(call: Call, context: CallContext) -> Effects:
    dst = call["dst"]
    if dst.address >= _SLOPES_AT:
        if call.get("dst_gap_size") and call["n_burst"] > 1:
            what = "a copy with gaps into the table of ReLU slopes, on whose unit the sources disagree"
            raise not_simulated(what, operand="dst_gap_size", help="make one copy for each burst")
        dst = Pointer(Space.SLOPES, dst.dtype, dst.address - _SLOPES_AT, operand="dst")
    return _copy(call, dst, call["src"], 64 if call.product is Product.A950 else 128)


@meaning(TO_GM)
def store(call: Call, context: CallContext) -> Effects:
    return copy_out(call, context, Bursts(*in_blocks(call)))


@meaning(TO_UB)
def copy_to_ub(call: Call, context: CallContext) -> Effects:
    check_peer(call, context)
    return _copy(call, call["dst_addr"], call["src_addr"])


@meaning(TO_ACCUMULATOR)
def load_accumulator(call: Call, context: CallContext) -> Effects:
    if call["dst"].dtype is not call["src"].dtype:
        raise not_simulated("narrowing on the way to L0C: no source says which side the length counts", operand="dst")
    return _copy(call, call["dst"], call["src"])
