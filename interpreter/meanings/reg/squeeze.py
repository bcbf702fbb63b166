"""The squeezes, and the stores whose addresses the AR register counts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from asc_isa.dtypes import I64, U8, U32
from asc_isa.families.reg import squeeze as declared
from asc_isa.families.reg.addressing import POST_UPDATE
from asc_isa.families.reg.squeeze import ALTERNATES
from asc_isa.families.reg.unaligned import CONTINUES
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.products import VL
from asc_isa.values import Pointer
from interpreter.chip.signals import Effect
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import lanes_of, zeroed
from interpreter.meanings.reg.unaligned_state import (
    Squeezed,
    appended,
    as_they_are,
    describe,
    flushed,
    set_held,
    stream_in,
    tail_from,
)
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting, special_register
from interpreter.plans.effects import Control, DataDependent, Plan, ValueDependentFlow, all_bits, filled, to_variable

# In bytes: all that squeezes have kept, which is the AR register; the last squeeze's share; and how many reached UB.
COUNTERS = special_register("AR", I64, 3)
_TOTAL, _LAST, _STORED = (COUNTERS.plus(position) for position in range(3))
_AWAITS_STORE = Setting("a squeeze awaits its store", False)


@meaning(declared.CLEAR_COUNT)
def clear_count(call: Call, context: CallContext) -> Plan:
    context.set(_AWAITS_STORE, False)
    return filled(regions.register(COUNTERS))


@meaning(declared.GET_COUNT)
def get_count(call: Call, context: CallContext) -> Plan:
    return to_variable(regions.dense(_TOTAL, 1))


@meaning(declared.STORE_COUNT)
def store_count(call: Call, context: CallContext) -> Plan:
    dst = call["dst"].plus_bytes(call.get("offset", 0))
    if call.tag == POST_UPDATE:
        context.update("dst", dst)
        dst = call["dst"]
    return Plan([regions.dense(_TOTAL, 1, U32)], [regions.dense(dst, 1)])


def _to_front(enabled: Array, lanes: Array) -> Array:
    enabled, lanes = np.broadcast_arrays(enabled, lanes)
    return np.take_along_axis(zeroed(lanes, enabled), np.argsort(~enabled, axis=-1, kind="stable"), -1)


@meaning(declared.SQUEEZE)
def squeeze(call: Call, context: CallContext, into: str = "dst") -> Plan:
    width = call.dtype.size

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        enabled, in_doubt = lanes_of(values[0], width), np.logical_or.accumulate(lanes_of(missing[0], width), -1)
        settled = np.count_nonzero(enabled & ~in_doubt, axis=-1, keepdims=True)
        unsettled = (np.arange(VL // width) >= settled) & in_doubt[..., -1:]
        return _to_front(enabled, missing[1]).astype(np.int64) | all_bits(unsettled)

    return Plan(
        [regions.register(call["mask"]), regions.register(call["src"])],
        [regions.register(call[into])],
        lambda mask, lanes: _to_front(lanes_of(mask, width), lanes),
        ValueDependentFlow(flow),
    )


@meaning(declared.SQUEEZE_AND_COUNT)
def squeeze_and_count(call: Call, context: CallContext, into: str = "dst") -> list[Effect]:
    if context.get(_AWAITS_STORE):
        way_out = "put `asc_storeunalign_postupdate` between the two, or use `asc_squeeze`"
        raise ALTERNATES.broken(None, "the lanes of the last one were not stored", way_out)
    context.set(_AWAITS_STORE, True)
    width = call.dtype.size

    def count(mask: Array, total: Array) -> tuple[Array, Array]:
        kept = lanes_of(mask, width).sum(-1, np.int64, keepdims=True) * width
        return total + kept, kept

    def flow(mask: Array, total: Array) -> tuple[Array, Array]:
        in_doubt = lanes_of(mask, width).sum(-1, keepdims=True) != 0
        return all_bits(in_doubt | (total != 0)), all_bits(in_doubt)

    total = regions.dense(_TOTAL, 1)
    counted = Plan([regions.register(call["mask"]), total], [total, regions.dense(_LAST, 1)], count, flow)
    return [counted, squeeze(call, context, into)]


def _check_squeezed_stream(call: Call, context: CallContext, register: Pointer) -> None:
    state = stream_in(context, register)
    if state is not None and state != Squeezed(call["dst"].address):
        way_out = "give every store and the flush of a stream the same `dst`, and flush one stream before the next"
        raise CONTINUES.broken("dst", f"found {call['dst'].address:#x}, but {describe(state)}", way_out)


def _stored_up_to(offset: int) -> Plan:
    return filled(regions.dense(_STORED, 1), offset)


@meaning(declared.STORE_SQUEEZED)
def store_squeezed(call: Call, context: CallContext, squeezed: str = "src1") -> DataDependent:
    if not context.get(_AWAITS_STORE):
        raise ALTERNATES.broken(None, "no squeeze is waiting for a store", "call `asc_squeeze_with_status` first")
    register, base = call["src0"], call["dst"]
    _check_squeezed_stream(call, context, register)
    context.set(_AWAITS_STORE, False)
    set_held(context, register, Squeezed(base.address))

    def under(counters: Control) -> list[Plan]:
        total, size, stored = map(int, counters.require())
        if not size:
            return []
        source, dst = regions.dense(call[squeezed], size, U8), base.plus_bytes(total - size)
        stores = appended(register, dst, base.address + stored, source, size, as_they_are)
        return [stores, _stored_up_to(tail_from(base.address + stored, base.address + total) - base.address)]

    return DataDependent([regions.register(COUNTERS._replace(operand="AR"))], under)


@meaning(declared.SQUEEZE_AND_STORE)
def squeeze_and_store(call: Call, context: CallContext) -> list[Effect]:
    return [*squeeze_and_count(call, context, "squeezed"), store_squeezed(call, context, "squeezed")]


@meaning(declared.FLUSH_SQUEEZED)
def flush_squeezed(call: Call, context: CallContext) -> DataDependent | None:
    register, base = call["src"], call["dst"]
    _check_squeezed_stream(call, context, register)
    if stream_in(context, register) is None:
        return None
    if context.get(_AWAITS_STORE):
        way_out = "call `asc_storeunalign_postupdate` first"
        raise ALTERNATES.broken(None, "the lanes of the last squeeze were not stored", way_out)
    set_held(context, register, None)

    def under(counters: Control) -> list[Plan]:
        total, _, stored = map(int, counters.require())
        return [*flushed(register, base, base.address + stored, base.address + total), _stored_up_to(total)]

    return DataDependent([regions.register(COUNTERS._replace(operand="AR"))], under)
