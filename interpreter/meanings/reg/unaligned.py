"""Loads and stores at any element's address, alone or as a stream."""

from __future__ import annotations

from asc_isa.dtypes import U8, U16
from asc_isa.families.reg import unaligned
from asc_isa.families.reg.addressing import POST_UPDATE, REGISTER
from asc_isa.families.reg.unaligned import CONTINUES, IS_PRIMED
from asc_isa.faults import disputed
from asc_isa.instruction import Call
from asc_isa.numerics import pack_bits
from asc_isa.products import BLOCK, VL
from asc_isa.values import Pointer
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import Function, lanes_of
from interpreter.meanings.reg.unaligned_state import (
    Tail,
    appended,
    as_they_are,
    boundary_from,
    describe,
    flushed,
    held_by,
    in_register,
    in_ub,
    set_held,
    stream_in,
    tail_from,
)
from interpreter.meanings.shared.shuffles import joined
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, moving
from interpreter.plans.regions import Region


@meaning(unaligned.LOAD)
def load(call: Call, context: CallContext) -> Plan:
    return Plan([regions.dense(call["src"], VL // call.dtype.size)], [regions.register(call["dst"])])


@meaning(unaligned.STORE)
def store(call: Call, context: CallContext) -> Plan:
    count = call.get("count", VL // call.dtype.size)
    if call["dst"].plus(count).address % BLOCK:
        message = (
            "this store ends inside a block: ascsim stores every lane, as the page says, "
            "but the vendor's code flushes the tail at the store's start and not at its end"
        )
        context.report(disputed(message, operand="dst"))
    return Plan([regions.dense(call["src"], count)], [regions.dense(call["dst"], count)])


def _primed(context: CallContext, register: Pointer, pointer: Pointer) -> list[Plan]:
    """Returns the plan that fetches the rest of a block ahead. That may lie past the buffer without harm."""
    set_held(context, register, pointer.address)
    span = pointer.address, boundary_from(pointer.address)
    ahead = pointer._replace(buffer=None)
    return [Plan([in_ub(ahead, *span)], [in_register(register, *span)])] if span[0] < span[1] else []


@meaning(unaligned.PRIME)
def prime(call: Call, context: CallContext) -> Effects:
    return [*_primed(context, call["dst"], call["src"].plus_bytes(call.get("offset", 0)))]


@meaning(unaligned.LOAD_NEXT)
def load_next(call: Call, context: CallContext) -> Effects:
    register, pointer = call["src0"], call["src1"].plus_bytes(call.get("offset", 0))
    start, prepared = pointer.address, held_by(context, register)
    if prepared != start:
        found = f"found {start:#x}, not {prepared:#x}" if isinstance(prepared, int) else "nothing has prepared it"
        raise IS_PRIMED.broken("src0", found, "call `asc_loadunalign_pre` with this address first")
    following = pointer.plus(call.get("count", call.get("inc", VL // call.dtype.size)))
    if call.tag == POST_UPDATE:
        context.update("src1", following)
    elif call.tag == REGISTER:
        context.update("offset", following.address - call["src1"].address)
    boundary = boundary_from(start)
    head = [in_register(register, start, boundary)] if start < boundary else []
    loaded = moving([*head, in_ub(pointer, boundary, start + VL)], [regions.register(call["dst"], U8)], joined)
    return [loaded, *_primed(context, register, following)]


def _tail_start(context: CallContext, register: Pointer, address: int) -> int:
    """Returns where the bytes start that the register still holds of stores that end at `address`."""
    state = stream_in(context, register)
    if state is None:
        return address
    if isinstance(state, Tail) and state.end == address:
        return state.start
    way_out = "go on at the end of the stream, or flush it there with `asc_storeunalign_post`"
    raise CONTINUES.broken("dst", f"found {address:#x}, but {describe(state)}", way_out)


def _append(
    call: Call, context: CallContext, dst: Pointer, source: Region, size: int, to_bytes: Function
) -> Plan | None:
    register, end = call["src0"], dst.address + size
    held = _tail_start(context, register, dst.address)
    left = tail_from(held, end)
    set_held(context, register, Tail(left, end) if left < end else None)
    return appended(register, dst, held, source, size, to_bytes) if size else None


@meaning(unaligned.STORE_NEXT)
def store_next(call: Call, context: CallContext) -> Effects:
    if call.tag == REGISTER:
        dst, size = call["dst"].plus_bytes(call["count"]), VL
        context.update("count", call["count"] + VL)
    else:
        dst, size = call["dst"], call["count"] * call.dtype.size
    if call.tag == POST_UPDATE:
        context.update("dst", dst.plus_bytes(size))
    return _append(call, context, dst, regions.dense(call["src1"], size, U8), size, as_they_are)


@meaning(unaligned.STORE_MASK)
def store_mask(call: Call, context: CallContext) -> Effects:
    width = 2 if call.dtype is U16 else 4
    size = VL // width // 8
    context.update("dst", call["dst"].plus_bytes(size))
    source = regions.register(call["src1"])
    return _append(call, context, call["dst"], source, size, lambda mask: pack_bits(lanes_of(mask, width)))


@meaning(unaligned.FLUSH)
def flush(call: Call, context: CallContext) -> Effects:
    register, dst = call["src"], call["dst"]
    end = dst.plus_bytes(call["offset"]) if call.tag == REGISTER else dst.plus(call["offset"])
    if call.tag == POST_UPDATE:
        context.update("dst", end)
        state = stream_in(context, register)
        if call["offset"] and isinstance(state, Tail) and state.end == end.address:
            message = (
                "the stream ends at `dst + offset`: ascsim flushes there, as the C page has it, "
                "but the page for StoreUnAlignPost flushes at `dst` and only then adds `offset`"
            )
            context.report(disputed(message, operand="offset"))
        else:
            end = dst
    start = _tail_start(context, register, end.address)
    set_held(context, register, None)
    return [*flushed(register, dst, start, end.address)]
