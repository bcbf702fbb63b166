from collections.abc import Sequence

import numpy as np

from asc_isa.dtypes import UNSIGNED_OF_SIZE
from asc_isa.families.reg.reductions import CUMULATIVE, FREQUENCY, MAX, MIN, PAIR_SUM, SUM
from asc_isa.instruction import Call
from asc_isa.numerics import Array, as_unsigned, encode
from asc_isa.products import VL
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import Function, lanes_of, mask_reader, zeroed
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.operations import saturates_half
from interpreter.meanings.shared.shuffles import joined, padded
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, ValueDependentFlow, all_bits


def _reduce(call: Call, group_size: int, function: Function, neutral: float = 0, results_each: int = 1) -> Plan:
    """`function` gets (..., groups, lanes), with `neutral` in the disabled lanes, and gives the results."""
    width, target = call.dtype.size, UNSIGNED_OF_SIZE[call["dst"].dtype.size]
    enabled_in, filler, count = mask_reader(width), np.array(neutral, call.dtype.storage), VL // target.size

    def in_groups(lanes: Array) -> Array:
        return lanes.reshape(*lanes.shape[:-1], -1, group_size // width)

    def compute(mask: Array, lanes: Array) -> Array:
        enabled = enabled_in(mask)
        lanes = lanes if enabled is None else np.where(enabled, lanes, filler)
        return padded(as_unsigned(function(in_groups(lanes))), count)

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        undefined = zeroed(missing[1] != 0, enabled_in(values[0])) | lanes_of(missing[0], width)
        return padded(all_bits(in_groups(undefined).any(-1).repeat(results_each, -1)), count)

    reads = [regions.register(call["mask"]), regions.register(call["src"])]
    return Plan(reads, [regions.register(call["dst"], target)], compute, ValueDependentFlow(flow))


@meaning(SUM, PAIR_SUM)
def reduce_sum(call: Call, context: CallContext) -> Plan:
    dtype, group_size = call["dst"].dtype, call.variant or 2 * call.dtype.size
    if not dtype.is_float:
        return _reduce(call, group_size, lambda groups: groups.sum(-1, dtype.storage))
    add = arithmetic.on_values(np.add, dtype, True) if saturates_half(dtype, context) else np.add
    return _reduce(call, group_size, lambda groups: arithmetic.pairwise(add, groups))


@meaning(MAX, MIN)
def reduce_extreme(call: Call, context: CallContext) -> Plan:
    dtype, is_max, with_index = call.dtype, call.overload.instruction is MAX, call.variant == VL
    low, high = (-np.inf, np.inf) if dtype.is_float else (dtype.low, dtype.high)
    find, saturates = arithmetic.arg_max if is_max else arithmetic.arg_min, saturates_half(dtype, context)

    def extreme(groups: Array) -> Array:
        index = find(groups)
        best = arithmetic.at_lane(groups, index)
        bits = as_unsigned(encode(best, dtype, saturate=True) if saturates else best)
        return joined(bits, index.astype(bits.dtype)) if with_index else bits

    return _reduce(call, call.variant, extreme, low if is_max else high, 1 + with_index)


def _frequencies(values: Array, enabled: Array) -> Array:
    """Returns how often each of the 256 bytes occurs in each row."""
    values, enabled = np.broadcast_arrays(values, enabled)
    bins = values + np.arange(0, values.size, VL).reshape(*values.shape[:-1], 1)
    return np.bincount(bins[enabled], minlength=values.size).reshape(values.shape)


@meaning(FREQUENCY, CUMULATIVE)
def histogram(call: Call, context: CallContext) -> Plan:
    bins, is_cumulative = slice(call.variant, call.variant + VL // 2), call.overload.instruction is CUMULATIVE

    def compute(mask: Array, values: Array, before: Array) -> Array:
        counts = _frequencies(values, lanes_of(mask, 1))
        return before + (counts.cumsum(-1) if is_cumulative else counts)[..., bins].astype(np.uint16)

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        undefined = (missing[1] != 0) & lanes_of(values[0], 1) | lanes_of(missing[0], 1)
        return all_bits(undefined.any(-1, keepdims=True) | (missing[2] != 0))

    reads = [regions.register(call[name]) for name in ("mask", "src", "dst")]
    return Plan(reads, reads[2:], compute, ValueDependentFlow(flow))
