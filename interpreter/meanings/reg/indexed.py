from collections.abc import Sequence

import numpy as np

from asc_isa.families.reg.indexed import BLOCK_INDEX, GATHER, GATHER_BLOCKS, GATHER_LANES, SCATTER, UNIQUE_INDEX
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, BLOCKS, VL
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import required_lanes, sources
from interpreter.meanings.shared.shuffles import widened
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Control, DataDependent, Plan, ValueDependentFlow, all_bits, moving


def _controls(call: Call) -> list[regions.Region]:
    return [regions.register(call["index"]), regions.register(call["mask"])]


def _chosen(call: Call, index: Control, mask: Control) -> tuple[Array, Array]:
    """Returns the byte offset of each lane, and which are enabled."""
    enabled = required_lanes(mask, call["index"].dtype.size)
    return index.require(enabled).astype(np.int64) * call.dtype.size, enabled


@meaning(GATHER)
def gather(call: Call, context: CallContext) -> DataDependent:
    width, target = call["index"].dtype.size, regions.register(call["dst"], call.dtype)

    def under(index: Control, mask: Control) -> Plan:
        offsets, enabled = _chosen(call, index, mask)
        source = regions.indexed(call["src"], offsets, enabled=enabled)
        return moving([source], [target], lambda lanes: widened(lanes, width))

    return DataDependent(_controls(call), under)


@meaning(SCATTER)
def scatter(call: Call, context: CallContext) -> DataDependent:
    def under(index: Control, mask: Control) -> Plan:
        offsets, enabled = _chosen(call, index, mask)
        distinct, uses = np.unique(index.values[enabled], return_counts=True)
        if (uses > 1).any():
            found = f"found {distinct[uses.argmax()]} in {uses.max()} lanes"
            raise UNIQUE_INDEX.broken("index", found, "the chip keeps any one of them: disable the others")
        source = regions.strided(call["src"], enabled.shape, (call["index"].dtype.size,), enabled=enabled)
        return Plan([source], [regions.indexed(call["dst"], offsets, enabled=enabled)])

    return DataDependent(_controls(call), under)


@meaning(GATHER_BLOCKS)
def gather_blocks(call: Call, context: CallContext) -> DataDependent:
    within = np.arange(0, BLOCK, call.dtype.size)

    def under(index: Control, mask: Control | None = None) -> Plan:
        enabled = required_lanes(mask, 4, BLOCKS) if mask else np.ones(BLOCKS, bool)
        offsets = index.require(enabled).astype(np.int64)
        if (wrong := enabled & (offsets % BLOCK != 0)).any():
            found = f"found {offsets[wrong][0]} in lane {wrong.argmax()}"
            raise BLOCK_INDEX.broken("index", found, "multiply block numbers by 32")
        source = regions.indexed(call["src"], offsets[:, None] + within, enabled=enabled[:, None])
        return Plan([source], [regions.dense(call["dst"], source.shape)])

    masks = [regions.register(call["mask"])] if "mask" in call else []
    return DataDependent([regions.dense(call["index"], BLOCKS), *masks], under)


@meaning(GATHER_LANES)
def gather_lanes(call: Call, context: CallContext) -> Plan:
    last = VL // call.dtype.size - 1

    def take(lanes: Array, index: Array) -> Array:
        lanes, index = np.broadcast_arrays(lanes, (index & last).astype(np.intp))
        return np.take_along_axis(lanes, index, -1)

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        return take(missing[0], values[1]) | all_bits(missing[1] & last != 0)

    return Plan(sources(call), [regions.register(call["dst"])], take, ValueDependentFlow(flow))
