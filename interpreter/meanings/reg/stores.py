import numpy as np

from asc_isa.dtypes import U8, UNSIGNED_OF_SIZE, DType
from asc_isa.families.reg import stores
from asc_isa.instruction import Call
from asc_isa.numerics import pack_bits
from asc_isa.params import MASK_REGISTER
from asc_isa.products import BLOCK, BLOCKS, VL
from interpreter.meanings import meaning
from interpreter.meanings.reg.addressing import address
from interpreter.meanings.reg.lanes import lanes_of, required_lanes, sources
from interpreter.meanings.shared.shuffles import interleaved
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Control, DataDependent, Plan, moving

_POINTER = "dst_align32b"


def _store_lanes(call: Call, context: CallContext, kept: DType) -> DataDependent:
    """Stores the start of each enabled lane, as one element of type `kept`."""
    start, width = address(call, context, _POINTER), call.dtype.size

    def under(mask: Control) -> Plan:
        lanes = required_lanes(mask, width)
        count = int(np.count_nonzero(lanes))
        shape, enabled = ((count,), None) if lanes[:count].all() else (lanes.shape, lanes)  # a tail needs no indices
        source = regions.strided(call["src"], shape, (width,), kept, enabled)
        return Plan([source], [regions.strided(start, shape, (kept.size,), kept, enabled)])

    return DataDependent([regions.register(call["mask"])], under)


meaning(stores.STORE)(lambda call, context: _store_lanes(call, context, call.dtype))
meaning(stores.PACK)(lambda call, context: _store_lanes(call, context, UNSIGNED_OF_SIZE[call.dtype.size // 2]))
meaning(*stores.PACK_QUARTER)(lambda call, context: _store_lanes(call, context, U8))


@meaning(stores.FIRST)
def store_first(call: Call, context: CallContext) -> Plan:
    return Plan([regions.dense(call["src"], 1)], [regions.dense(address(call, context, _POINTER), 1)])


@meaning(stores.INTERLEAVE)
def store_interleaved(call: Call, context: CallContext) -> Plan:
    target = regions.dense(address(call, context, _POINTER), 2 * VL // call.dtype.size)
    return moving(sources(call), [target], interleaved)


@meaning(stores.BLOCKS)
def store_blocks(call: Call, context: CallContext) -> DataDependent:
    size = call.dtype.size
    start, shape = address(call, context, _POINTER), (BLOCKS, BLOCK // size)

    def under(mask: Control) -> list[Plan]:
        enabled = required_lanes(mask, size).reshape(shape)
        source = regions.strided(call["src"], shape, (BLOCK, size), enabled=enabled)
        target = regions.strided(start, shape, (call["block_stride"] * BLOCK, size), enabled=enabled)
        return [Plan([source], [target])] if enabled.any() else []  # with no lane, it may point anywhere

    return DataDependent([regions.register(call["mask"])], under)


@meaning(stores.MASK)
def store_mask(call: Call, context: CallContext) -> Plan:
    return Plan(sources(call), [regions.dense(address(call, context, "dst"), MASK_REGISTER.size, U8)])


@meaning(stores.MASK_PACK)
def store_mask_packed(call: Call, context: CallContext) -> Plan:
    target = regions.dense(address(call, context, "dst"), MASK_REGISTER.size // 2, U8)
    return moving(sources(call), [target], lambda mask: pack_bits(lanes_of(mask, 2)))
