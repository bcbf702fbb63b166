import operator
from math import prod

import numpy as np

from asc_isa.dtypes import U8, U32
from asc_isa.families.vector import compare as isa
from asc_isa.faults import disputed, not_simulated
from asc_isa.instruction import Call
from asc_isa.numerics import Array, decode, pack_bits, unpack_bits
from asc_isa.products import BLOCK, BLOCKS, VL, Space
from asc_isa.values import Pointer
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import Function
from interpreter.meanings.vector.lanes import Lanes, counter, mask_lanes, run_lanewise, select_lanes
from interpreter.meanings.vector.overlap import require_no_chain
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, special_register
from interpreter.plans.effects import Control, DataDependent, Flow, Plan
from interpreter.plans.operands import scalar_operand
from interpreter.plans.regions import Region

_BYTES = 16
COMPARISON = special_register("the comparison register", U8, _BYTES)


def _packed(lanes: Array) -> Array:
    """Returns the lanes as bits, with one row of bytes for each repeat."""
    return pack_bits(lanes.reshape(len(lanes), prod(lanes.shape[1:])))


def _differs(a: Array, b: Array) -> Array:
    return (a < b) | (a > b)  # false for NaN, unlike IEEE 754


def _comparer(call: Call) -> Function:
    dtype, relation = call.dtype, _differs if call.variant is operator.ne else call.variant
    if "value" not in call:
        return lambda src0, src1: _packed(relation(decode(src0, dtype), decode(src1, dtype)))
    value = scalar_operand(call, "value")
    return lambda src: _packed(relation(decode(src, dtype), decode(value, dtype)))


def _lanes_to_bits(*undefined: Array) -> Array:
    return _packed(np.any(undefined, axis=0))


@meaning(*isa.COMPARISONS)
def compare(call: Call, context: CallContext) -> Effects:
    width, count = VL // call.dtype.size, counter(context)
    if count is not None and count != width * (call["repeat"] if "dst" in call else 1):
        what = "a comparison in counter mode whose count is not that of its repeats"
        raise not_simulated(what, help="call `asc_set_mask_norm` first")
    if "dst" not in call:
        return _into_register(call, np.ones(width, bool) if count else mask_lanes(context, width))
    lanes = Lanes(call, call["repeat"], width)
    if lanes.repeats > 1 and (call["dst_block_stride"], call["dst_repeat_stride"]) != (1, BLOCKS):
        message = (
            "the vendor's code shows only the `dst` strides 1 and 8, which pack the bits; ascsim always packs them"
        )
        context.report(disputed(message, operand="dst_repeat_stride"))
    reads = [lanes.region(name) for name in ("src", "src0", "src1") if name in call]
    dst = regions.dense(call["dst"], (lanes.repeats, width // 8))
    for src in reads:
        require_no_chain(dst, src)
    return Plan(reads, [dst], _comparer(call), _lanes_to_bits)


def _into_register(call: Call, enabled: Array) -> Plan:
    lanes = Lanes(call, 1, len(enabled), enabled[None])
    sources, changed = [lanes.region("src0"), lanes.region("src1")], _packed(enabled[None])
    written, partly = (
        regions.strided(COMPARISON, changed.shape, (0, 1), enabled=chosen)
        for chosen in (changed != 0, (changed != 0) & (changed != 0xFF))
    )

    def keeping_disabled(function: Function) -> Function:
        return lambda src0, src1, old: function(src0, src1) & changed | old & ~changed

    return Plan([*sources, partly], [written], keeping_disabled(_comparer(call)), keeping_disabled(_lanes_to_bits))


@meaning(isa.SET_CMP_MASK)
def set_cmp_mask(call: Call, context: CallContext) -> Plan:
    return Plan([regions.dense(call["sel_mask"], _BYTES, U8)], [regions.register(COMPARISON)])


@meaning(isa.GET_CMP_MASK)
def get_cmp_mask(call: Call, context: CallContext) -> Plan:
    return Plan([regions.register(COMPARISON)], [regions.dense(call["dst"], _BYTES, U8)])


@meaning(isa.SELECT)
def select(call: Call, context: CallContext) -> Effects:
    def compute(src0: Array, src1: Array, register: Array) -> Array:
        return np.where(np.resize(unpack_bits(register), src0.shape), src0, src1)

    bits = regions.dense(COMPARISON, VL // call.dtype.size // 8)
    return run_lanewise(call, context, compute, flow=Flow.ELEMENTS, also=[bits])


def _selection(lanes: Lanes, bits: Pointer, others: Region) -> Plan:
    """Takes `src0` where the lane's bit in UB is 1, and `others` elsewhere."""
    dst, src0 = lanes.region("dst"), lanes.region("src0")
    require_no_chain(dst, src0)
    needed = None if lanes.enabled is None else _packed(lanes.enabled) != 0
    row = lanes.width // 8
    choices = regions.strided(bits, (lanes.repeats, row), (row, 1), U8, needed)
    require_no_chain(dst, choices, in_any_order=True)

    def compute(chosen: Array, otherwise: Array, packed: Array) -> Array:
        return np.where(unpack_bits(packed).reshape(chosen.shape), chosen, otherwise)

    passed_over = [full.region("dst") for full in lanes.unmasked()]
    return Plan([src0, others, choices], [dst], compute, passed_over=passed_over)


@meaning(isa.SELECT_OR_SCALAR)
def select_or_scalar(call: Call, context: CallContext) -> Plan:
    return _selection(select_lanes(call, context, call.dtype), call["bits"], regions.dense(COMPARISON, 1, call.dtype))


@meaning(isa.SELECT_BY_MEMORY)
def select_by_memory(call: Call, context: CallContext) -> DataDependent:
    lanes = select_lanes(call, context, call.dtype)
    src1 = lanes.region("src1")
    require_no_chain(lanes.region("dst"), src1)

    def then(register: Control) -> Plan:
        address = int(register.require()[0])
        if address % BLOCK:
            way_out = "load the address of the bits with `asc_set_cmp_mask`, not the bits themselves"
            raise isa.BITS_ARE_ALIGNED.broken(None, f"found {address:#x}", way_out)
        return _selection(lanes, Pointer(Space.UB, U8, address), src1)

    return DataDependent([regions.dense(COMPARISON, 1, U32)], then)
