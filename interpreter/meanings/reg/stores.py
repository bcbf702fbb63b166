import numpy as np

from asc_isa.dtypes import U8, UNSIGNED_OF_SIZE, DType
from asc_isa.families.reg import stores
from asc_isa.instruction import Call
from asc_isa.numerics import pack_bits
from asc_isa.params import MASK_REGISTER
from asc_isa.products import BLOCK, BLOCKS, VL
from interpreter import regions
from interpreter.effects import Control, Plan, Staged, moving
from interpreter.issue import Issue
from interpreter.meanings import meaning
from interpreter.meanings.reg.addressing import address
from interpreter.meanings.reg.lanes import lanes_of, required_lanes, sources
from interpreter.shuffles import interleaved

_POINTER = "dst_align32b"


def _store_lanes(call: Call, issue: Issue, kept: DType) -> Staged:
    """Stores the start of each enabled lane, as one element of type `kept`."""
    start, width = address(call, issue, _POINTER), call.dtype.size

    def under(mask: Control) -> Plan:
        lanes = required_lanes(mask, width)
        count = int(np.count_nonzero(lanes))
        shape, enabled = ((count,), None) if lanes[:count].all() else (lanes.shape, lanes)  # a tail needs no indices
        source = regions.strided(call["src"], shape, (width,), kept, enabled)
        return Plan([source], [regions.strided(start, shape, (kept.size,), kept, enabled)])

    return Staged([regions.register(call["mask"])], under)


meaning(stores.STORE)(lambda call, issue: _store_lanes(call, issue, call.dtype))
meaning(stores.PACK)(lambda call, issue: _store_lanes(call, issue, UNSIGNED_OF_SIZE[call.dtype.size // 2]))
meaning(*stores.PACK_QUARTER)(lambda call, issue: _store_lanes(call, issue, U8))


@meaning(stores.FIRST)
def store_first(call: Call, issue: Issue) -> Plan:
    return Plan([regions.dense(call["src"], 1)], [regions.dense(address(call, issue, _POINTER), 1)])


@meaning(stores.INTERLEAVE)
def store_interleaved(call: Call, issue: Issue) -> Plan:
    target = regions.dense(address(call, issue, _POINTER), 2 * VL // call.dtype.size)
    return moving(sources(call), [target], interleaved)


@meaning(stores.BLOCKS)
def store_blocks(call: Call, issue: Issue) -> Staged:
    size = call.dtype.size
    start, shape = address(call, issue, _POINTER), (BLOCKS, BLOCK // size)

    def under(mask: Control) -> list[Plan]:
        enabled = required_lanes(mask, size).reshape(shape)
        source = regions.strided(call["src"], shape, (BLOCK, size), enabled=enabled)
        target = regions.strided(start, shape, (call["block_stride"] * BLOCK, size), enabled=enabled)
        return [Plan([source], [target])] if enabled.any() else []  # with no lane, it may point anywhere

    return Staged([regions.register(call["mask"])], under)


@meaning(stores.MASK)
def store_mask(call: Call, issue: Issue) -> Plan:
    return Plan(sources(call), [regions.dense(address(call, issue, "dst"), MASK_REGISTER.size, U8)])


@meaning(stores.MASK_PACK)
def store_mask_packed(call: Call, issue: Issue) -> Plan:
    target = regions.dense(address(call, issue, "dst"), MASK_REGISTER.size // 2, U8)
    return moving(sources(call), [target], lambda mask: pack_bits(lanes_of(mask, 2)))
