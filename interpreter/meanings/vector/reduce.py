from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import F16, I64, U32, UNSIGNED_OF_SIZE, DType
from asc_isa.families.vector import reduce as isa
from asc_isa.families.vector.reduce import Reduction
from asc_isa.faults import Fault, disputed, not_simulated
from asc_isa.instruction import Call
from asc_isa.numerics import Array, as_unsigned, decode, encode, largest
from asc_isa.products import BLOCKS
from asc_isa.rules import Rule
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function, in_turn, on_values, pairwise
from interpreter.meanings.vector.lanes import Lanes, saturates, select_lanes
from interpreter.meanings.vector.overlap import require_no_chain
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting, special_register
from interpreter.plans.effects import Flow, Plan, all_bits, to_variable
from interpreter.plans.regions import Region

_EXTREME = special_register("the result of the last reduction", U32, 2)  # its bits, and its position
_ACCUMULATOR = special_register("the accumulator of sums", I64, 1)
_LAST_EXTREME: Setting[tuple[str, DType, bool] | None] = Setting("last reduction", None)  # and if it was contiguous


class _Groups(NamedTuple):
    """The lanes of a call as (repeats, groups, lanes of a group)."""

    shape: tuple[int, int, int]
    enabled: Array | None
    dst: Region  # (repeats, groups, parts of a result)


def _groups_of(lanes: Lanes, stored_as: DType) -> _Groups:
    call = lanes.call
    reduction: Reduction = call.variant
    size = reduction.lanes(call.dtype.size)
    shape = (lanes.repeats, lanes.width // size, size)
    enabled = None if lanes.enabled is None else lanes.enabled.reshape(shape)
    strides = (call.get("dst_repeat_stride", 1) * reduction.unit(call.dtype.size), stored_as.size, stored_as.size)
    written = None if enabled is None else np.asarray(enabled.any(-1, keepdims=True))
    dst = regions.strided(call["dst"], (*shape[:2], len(reduction.parts)), strides, stored_as, written)
    return _Groups(shape, enabled, dst)


def _prepared(call: Call, context: CallContext, stored_as: DType) -> tuple[_Groups, Plan]:
    """Returns a plan that lacks only its `compute`. A result is undefined if any of its lanes is."""
    lanes = select_lanes(call, context, call.dtype).in_repeats()
    groups, src = _groups_of(lanes, stored_as), lanes.region("src")
    require_no_chain(groups.dst, src)

    def flow(undefined: Array) -> Array:
        return all_bits(undefined.reshape(groups.shape).any(-1, keepdims=True))

    passed_over = [_groups_of(full, stored_as).dst for full in lanes.unmasked()]
    return groups, Plan([src], [groups.dst], None, flow, passed_over=passed_over)


@meaning(*isa.SUMS)
def add_up(call: Call, context: CallContext) -> Effects:
    groups, plan = _prepared(call, context, call.dtype)
    saturate = saturates(context, call.dtype)
    add = on_values(np.add, call.dtype, saturate)

    def compute(src: Array) -> Array:
        return pairwise(add, src.reshape(groups.shape))[..., None]

    may_overflow = call.dtype is F16 and not saturate and call.variant.group != "pair"
    return plan._replace(compute=compute, inspect=_overflow_watch(compute, groups.shape) if may_overflow else None)


def _overflow_watch(compute: Function, shape: tuple[int, ...]) -> Callable[[Array], Fault | None]:
    """Returns an `inspect` that notes where a sum of half along the last axis of `shape` overflows."""

    def overflows(src: Array) -> Fault | None:
        sizes = np.abs(decode(src, F16)).reshape(shape).sum(-1, keepdims=True)
        if not (sizes > largest(F16) / 2).any() or (np.isfinite(compute(src)) == np.isfinite(sizes)).all():
            return None
        return disputed(
            "a sum of half overflows: ascsim gives infinity, as the vendor's tables do outside saturation mode, "
            "but the page of the C call stops at 65504",
            operand="src",
        )

    return overflows


@meaning(isa.ACCUMULATE)
def accumulate(call: Call, context: CallContext) -> Plan:
    lanes, saturate = select_lanes(call, context, call.dtype), saturates(context, call.dtype)
    src, add = lanes.region("src"), on_values(np.add, call.dtype, saturate)
    if src.footprint is None:
        raise not_simulated("what a sum of no elements leaves in the accumulator", help="enable at least one lane")

    def total(values: Array) -> Array:
        return in_turn(add, pairwise(add, values.reshape(lanes.repeats, lanes.width))[:, None])

    return Plan(
        [src],
        [regions.register(_ACCUMULATOR)],
        lambda values: as_unsigned(total(values)).astype(np.int64),
        lambda undefined: all_bits(undefined.any()),
        _overflow_watch(total, (-1,)) if call.dtype is F16 and not saturate else None,
    )


@meaning(isa.GET_ACC_VAL)
def get_accumulator(call: Call, context: CallContext) -> Plan:
    return to_variable(regions.register(_ACCUMULATOR))


@meaning(isa.STORE_ACC_VAL)
def store_accumulator(call: Call, context: CallContext) -> Plan:
    return Plan([regions.dense(_ACCUMULATOR, 1, call.dtype)], [regions.dense(call["dst"], 1)])


@meaning(isa.SCALAR_COPY)
def copy_element(call: Call, context: CallContext) -> Plan:
    return Plan([regions.dense(call["src"], 1)], [regions.dense(call["dst"], 1)])


@meaning(*isa.BLOCK_EXTREMES)
def extreme_of_blocks(call: Call, context: CallContext) -> Effects:
    groups, plan = _prepared(call, context, call.dtype)
    reduce, neutral = (arithmetic.greatest, -np.inf) if call.variant.operation == "max" else (arithmetic.least, np.inf)

    def function(values: Array) -> Array:
        values = values.reshape(groups.shape)
        return reduce(values if groups.enabled is None else np.where(groups.enabled, values, neutral))[..., None]

    return plan._replace(compute=on_values(function, call.dtype, saturates(context, call.dtype)))


@meaning(*isa.REPEAT_EXTREMES)
def extreme_of_repeats(call: Call, context: CallContext) -> Effects:
    dtype, saturate, (operation, _, parts) = call.dtype, saturates(context, call.dtype), call.variant
    stored_as = U32 if parts == ("index",) else UNSIGNED_OF_SIZE[dtype.size]
    (shape, enabled, dst), plan = _prepared(call, context, stored_as)
    if dst.footprint is None:
        return plan._replace(reads=[], compute=lambda: np.zeros(1, stored_as.storage), flow=Flow.LANES)
    is_contiguous = call.get("src_block_stride", 1) == 1 and (
        shape[0] == 1 or call.get("src_repeat_stride", BLOCKS) == BLOCKS
    )
    context.set(_LAST_EXTREME, (operation, dtype, is_contiguous))
    first_extreme = arithmetic.arg_max if operation == "max" else arithmetic.arg_min

    def compute(src: Array) -> tuple[Array, Array]:
        values = decode(src, dtype).reshape(shape)
        lanes = first_extreme(values, enabled)
        extremes = arithmetic.at_lane(values, lanes)
        bits = as_unsigned(encode(extremes, dtype, saturate=saturate))
        results = np.stack([bits if part == "value" else lanes for part in parts], -1).astype(stored_as.storage)
        best = first_extreme(extremes[:, 0])
        return results, np.array([bits[best, 0], best * shape[2] + lanes[best, 0]], np.uint32)

    def flow(undefined: Array) -> tuple[Array, Array]:
        return all_bits(undefined.reshape(shape).any(-1, keepdims=True)), all_bits(undefined.any())

    return plan._replace(writes=[dst, regions.register(_EXTREME)], compute=compute, flow=flow)


def _no_such_reduction(rule: Rule, last: tuple[str, DType, bool] | None) -> Fault:
    found = f"the last took the {last[0]} of {'' if last[2] else 'strided '}{last[1]}" if last else "there was none"
    return rule.broken(None, found, "read the results from its `dst` instead")


@meaning(isa.GET_EXTREME_WORD)
def get_extreme_word(call: Call, context: CallContext) -> Plan:
    last = context.get(_LAST_EXTREME)
    if last is None or not last[2]:
        raise _no_such_reduction(isa.FOLLOWS_ANY_REDUCTION, last)
    return to_variable(regions.dense(_EXTREME, 1, I64))


@meaning(*isa.GET_EXTREME)
def get_extreme(call: Call, context: CallContext) -> Effects:
    last = context.get(_LAST_EXTREME)
    if last != (call.variant, call.dtype, True):
        raise _no_such_reduction(isa.FOLLOWS_REDUCTION, last)
    return [
        to_variable(regions.dense(_EXTREME, 1, call.dtype), "val"),
        to_variable(regions.dense(_EXTREME.plus(1), 1), "index"),
    ]
