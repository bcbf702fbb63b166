"""Unaligned registers hold bytes at their offsets within a block. Settings say which addresses those bytes have."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import I64, U8, U16
from asc_isa.families.reg import unaligned
from asc_isa.families.reg.addressing import POST_UPDATE, REGISTER
from asc_isa.families.reg.unaligned import ALTERNATES, CONTINUES, IS_PRIMED
from asc_isa.faults import disputed
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call
from asc_isa.numerics import Array, pack_bits
from asc_isa.products import BLOCK, VL
from asc_isa.values import Buffer, Pointer
from interpreter import regions
from interpreter.effects import Control, Effects, Plan, Staged, Steered, all_bits, filled, moving
from interpreter.issue import Issue, Setting, special_register
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import Function, lanes_of, zeroed
from interpreter.regions import Region
from interpreter.shuffles import joined


class _Tail(NamedTuple):
    """The addresses of the bytes that wait in a register."""

    start: int
    end: int


class _Squeezed(NamedTuple):
    """A stream whose addresses depend on data: the AR register has them, as offsets from `base`."""

    base: int


# For each register in use: the address that it is prepared for, or what it holds of a stream of stores.
_HELD: Setting[frozenset[tuple[Buffer, Any]]] = Setting("unaligned registers", frozenset())


def _held(issue: Issue, register: Pointer) -> Any:
    return next((state for buffer, state in issue.get(_HELD) if buffer is register.buffer), None)


def _hold(issue: Issue, register: Pointer, state: Any) -> None:
    others = {pair for pair in issue.get(_HELD) if pair[0] is not register.buffer}
    assert register.buffer is not None
    issue.set(_HELD, frozenset(others if state is None else {*others, (register.buffer, state)}))


def _in_ub(pointer: Pointer, start: int, end: int) -> Region:
    return regions.dense(pointer._replace(address=start), end - start, U8)


def _in_register(register: Pointer, start: int, end: int) -> Region:
    return regions.dense(register.plus_bytes(start % BLOCK), end - start, U8)


def _boundary_from(address: int) -> int:
    return rounded_up(address, BLOCK)


@meaning(unaligned.LOAD)
def load(call: Call, issue: Issue) -> Plan:
    return Plan([regions.dense(call["src"], VL // call.dtype.size)], [regions.register(call["dst"])])


@meaning(unaligned.STORE)
def store(call: Call, issue: Issue) -> Plan:
    count = call.get("count", VL // call.dtype.size)
    if call["dst"].plus(count).address % BLOCK:
        message = (
            "this store ends inside a block: ascsim stores every lane, as the page says, "
            "but the vendor's code flushes the tail at the store's start and not at its end"
        )
        issue.report(disputed(message, operand="dst"))
    return Plan([regions.dense(call["src"], count)], [regions.dense(call["dst"], count)])


def _primed(issue: Issue, register: Pointer, pointer: Pointer) -> list[Plan]:
    """The rest of a block is fetched ahead, so it may lie past the buffer without harm."""
    _hold(issue, register, pointer.address)
    span = pointer.address, _boundary_from(pointer.address)
    ahead = pointer._replace(buffer=None)
    return [Plan([_in_ub(ahead, *span)], [_in_register(register, *span)])] if span[0] < span[1] else []


@meaning(unaligned.PRIME)
def prime(call: Call, issue: Issue) -> Effects:
    return [*_primed(issue, call["dst"], call["src"].plus_bytes(call.get("offset", 0)))]


@meaning(unaligned.LOAD_NEXT)
def load_next(call: Call, issue: Issue) -> Effects:
    register, pointer = call["src0"], call["src1"].plus_bytes(call.get("offset", 0))
    start, prepared = pointer.address, _held(issue, register)
    if prepared != start:
        found = "nothing has prepared it" if prepared is None else f"found {start:#x}, not {prepared:#x}"
        raise IS_PRIMED.broken("src0", found, "call `asc_loadunalign_pre` with this address first")
    following = pointer.plus(call.get("count", call.get("inc", VL // call.dtype.size)))
    if call.tag == POST_UPDATE:
        issue.update("src1", following)
    elif call.tag == REGISTER:
        issue.update("offset", following.address - call["src1"].address)
    boundary = _boundary_from(start)
    head = [_in_register(register, start, boundary)] if start < boundary else []
    loaded = moving([*head, _in_ub(pointer, boundary, start + VL)], [regions.register(call["dst"], U8)], joined)
    return [loaded, *_primed(issue, register, following)]


def _appended(register: Pointer, dst: Pointer, held: int, source: Region, size: int, to_bytes: Function) -> Plan:
    """Appends `size` bytes at `dst` to those that the register holds from address `held` on."""
    start, end = dst.address, dst.address + size
    boundary = max(held, end - end % BLOCK)
    reads = [_in_register(register, held, start)] * (held < start)
    targets = [(_in_ub(dst, held, boundary), slice(boundary - held))] * (held < boundary)
    targets += [(_in_register(register, boundary, end), slice(boundary - held, None))] * (boundary < end)

    def move(*parts: Array) -> tuple[Array, ...] | Array:
        stream = joined(*parts[:-1], to_bytes(parts[-1]))
        return stream if len(targets) == 1 else tuple(stream[..., piece] for _, piece in targets)

    return moving([*reads, source], [target for target, _ in targets], move)


def _describe(state: _Tail | _Squeezed) -> str:
    if isinstance(state, _Squeezed):
        return f"it holds a stream of squeezed lanes that starts at {state.base:#x}"
    return f"it holds a tail that ends at {state.end:#x}"


def _tail_start(issue: Issue, register: Pointer, address: int) -> int:
    """Where the bytes start that the register holds of a stream that ends at `address`."""
    state = _held(issue, register)
    if state is None:
        return address
    if isinstance(state, _Tail) and state.end == address:
        return state.start
    way_out = "go on at the end of the stream, or flush it there with `asc_storeunalign_post`"
    raise CONTINUES.broken("dst", f"found {address:#x}, but {_describe(state)}", way_out)


def _append(call: Call, issue: Issue, dst: Pointer, source: Region, size: int, to_bytes: Function) -> Plan | None:
    register, end = call["src0"], dst.address + size
    held = _tail_start(issue, register, dst.address)
    left = max(held, end - end % BLOCK)
    _hold(issue, register, _Tail(left, end) if left < end else None)
    return _appended(register, dst, held, source, size, to_bytes) if size else None


def _as_they_are(data: Array) -> Array:
    return data


@meaning(unaligned.STORE_NEXT)
def store_next(call: Call, issue: Issue) -> Effects:
    if call.tag == REGISTER:
        dst, size = call["dst"].plus_bytes(call["count"]), VL
        issue.update("count", call["count"] + VL)
    else:
        dst, size = call["dst"], call["count"] * call.dtype.size
    if call.tag == POST_UPDATE:
        issue.update("dst", dst.plus_bytes(size))
    return _append(call, issue, dst, regions.dense(call["src1"], size, U8), size, _as_they_are)


@meaning(unaligned.STORE_MASK)
def store_mask(call: Call, issue: Issue) -> Effects:
    width = 2 if call.dtype is U16 else 4
    size = VL // width // 8
    issue.update("dst", call["dst"].plus_bytes(size))
    source = regions.register(call["src1"])
    return _append(call, issue, call["dst"], source, size, lambda mask: pack_bits(lanes_of(mask, width)))


def _flushed(register: Pointer, dst: Pointer, start: int, end: int) -> list[Plan]:
    return [Plan([_in_register(register, start, end)], [_in_ub(dst, start, end)])] if start < end else []


@meaning(unaligned.FLUSH)
def flush(call: Call, issue: Issue) -> Effects:
    register, dst = call["src"], call["dst"]
    end = dst.plus_bytes(call["offset"]) if call.tag == REGISTER else dst.plus(call["offset"])
    if call.tag == POST_UPDATE:
        issue.update("dst", end)
        state = _held(issue, register)
        if call["offset"] and isinstance(state, _Tail) and state.end == end.address:
            message = (
                "the stream ends at `dst + offset`: ascsim flushes there, as the C page has it, "
                "but the page for StoreUnAlignPost flushes at `dst` and only then adds `offset`"
            )
            issue.report(disputed(message, operand="offset"))
        else:
            end = dst
    start = _tail_start(issue, register, end.address)
    _hold(issue, register, None)
    return [*_flushed(register, dst, start, end.address)]


# In bytes: all that squeezes have kept, which is the AR register; the last squeeze's share; and how many reached UB.
_COUNTERS = special_register("AR", I64, 3)
_TOTAL, _LAST, _STORED = (_COUNTERS.plus(position) for position in range(3))
_AWAITS_STORE = Setting("a squeeze awaits its store", False)


@meaning(unaligned.CLEAR_COUNT)
def clear_count(call: Call, issue: Issue) -> Plan:
    issue.set(_AWAITS_STORE, False)
    return filled(regions.register(_COUNTERS))


@meaning(unaligned.GET_COUNT)
def get_count(call: Call, issue: Issue) -> Plan:
    return Plan([regions.dense(_TOTAL, 1)], [], _as_they_are, _as_they_are, result=I64)


def _to_front(enabled: Array, lanes: Array) -> Array:
    enabled, lanes = np.broadcast_arrays(enabled, lanes)
    return np.take_along_axis(zeroed(lanes, enabled), np.argsort(~enabled, axis=-1, kind="stable"), -1)


@meaning(unaligned.SQUEEZE)
def squeeze(call: Call, issue: Issue) -> Plan:
    width = call.dtype.size

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        enabled, in_doubt = lanes_of(values[0], width), np.logical_or.accumulate(lanes_of(missing[0], width), -1)
        settled = np.count_nonzero(enabled & ~in_doubt, axis=-1, keepdims=True)
        unsettled = (np.arange(VL // width) >= settled) & in_doubt[..., -1:]
        return _to_front(enabled, missing[1]).astype(np.int64) | all_bits(unsettled)

    return Plan(
        [regions.register(call["mask"]), regions.register(call["src"])],
        [regions.register(call["dst"])],
        lambda mask, lanes: _to_front(lanes_of(mask, width), lanes),
        Steered(flow),
    )


@meaning(unaligned.SQUEEZE_AND_COUNT)
def squeeze_and_count(call: Call, issue: Issue) -> Effects:
    if issue.get(_AWAITS_STORE):
        way_out = "put `asc_storeunalign_postupdate` between the two, or use `asc_squeeze`"
        raise ALTERNATES.broken(None, "the lanes of the last one were not stored", way_out)
    issue.set(_AWAITS_STORE, True)
    width = call.dtype.size

    def count(mask: Array, total: Array) -> tuple[Array, Array]:
        kept = lanes_of(mask, width).sum(-1, np.int64, keepdims=True) * width
        return total + kept, kept

    def flow(mask: Array, total: Array) -> tuple[Array, Array]:
        in_doubt = lanes_of(mask, width).sum(-1, keepdims=True) != 0
        return all_bits(in_doubt | (total != 0)), all_bits(in_doubt)

    total = regions.dense(_TOTAL, 1)
    counted = Plan([regions.register(call["mask"]), total], [total, regions.dense(_LAST, 1)], count, flow)
    return [counted, squeeze(call, issue)]


def _check_squeezed_stream(call: Call, issue: Issue, register: Pointer) -> None:
    state = _held(issue, register)
    if state is not None and state != _Squeezed(call["dst"].address):
        way_out = "give every store and the flush of a stream the same `dst`, and flush one stream before the next"
        raise CONTINUES.broken("dst", f"found {call['dst'].address:#x}, but {_describe(state)}", way_out)


def _stored_up_to(offset: int) -> Plan:
    return filled(regions.dense(_STORED, 1), offset)


@meaning(unaligned.STORE_SQUEEZED)
def store_squeezed(call: Call, issue: Issue) -> Staged:
    if not issue.get(_AWAITS_STORE):
        raise ALTERNATES.broken(None, "no squeeze is waiting for a store", "call `asc_squeeze_with_status` first")
    register, base = call["src0"], call["dst"]
    _check_squeezed_stream(call, issue, register)
    issue.set(_AWAITS_STORE, False)
    _hold(issue, register, _Squeezed(base.address))

    def under(counters: Control) -> list[Plan]:
        total, size, stored = map(int, counters.require())
        if not size:
            return []
        source, dst = regions.dense(call["src1"], size, U8), base.plus_bytes(total - size)
        appended = _appended(register, dst, base.address + stored, source, size, _as_they_are)
        return [appended, _stored_up_to(max(stored, total - (base.address + total) % BLOCK))]

    return Staged([regions.register(_COUNTERS._replace(operand="AR"))], under)


@meaning(unaligned.FLUSH_SQUEEZED)
def flush_squeezed(call: Call, issue: Issue) -> Staged | None:
    register, base = call["src"], call["dst"]
    _check_squeezed_stream(call, issue, register)
    if _held(issue, register) is None:
        return None
    if issue.get(_AWAITS_STORE):
        way_out = "call `asc_storeunalign_postupdate` first"
        raise ALTERNATES.broken(None, "the lanes of the last squeeze were not stored", way_out)
    _hold(issue, register, None)

    def under(counters: Control) -> list[Plan]:
        total, _, stored = map(int, counters.require())
        return [*_flushed(register, base, base.address + stored, base.address + total), _stored_up_to(total)]

    return Staged([regions.register(_COUNTERS._replace(operand="AR"))], under)
