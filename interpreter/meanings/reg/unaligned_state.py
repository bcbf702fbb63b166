"""Unaligned registers hold bytes at their offsets within a block. Settings say which addresses those bytes have."""

from __future__ import annotations

from typing import Any, NamedTuple

from asc_isa.dtypes import U8
from asc_isa.fractals import rounded_up
from asc_isa.numerics import Array
from asc_isa.products import BLOCK
from asc_isa.values import Buffer, Pointer
from interpreter.meanings.reg.lanes import Function
from interpreter.meanings.shared.shuffles import joined
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Plan, moving
from interpreter.plans.regions import Region


class Tail(NamedTuple):
    """The addresses of the bytes that wait in a register."""

    start: int
    end: int


class Squeezed(NamedTuple):
    """A series of stores whose addresses depend on data: the AR register has them, as offsets from `base`."""

    base: int


# For each register in use: the address that it is prepared for, or what it holds of a series of stores.
_HELD: Setting[frozenset[tuple[Buffer, Any]]] = Setting("unaligned registers", frozenset())


def held_by(context: CallContext, register: Pointer) -> Any:
    return next((state for buffer, state in context.get(_HELD) if buffer is register.buffer), None)


def stream_in(context: CallContext, register: Pointer) -> Tail | Squeezed | None:
    """Returns what it holds of a stream of stores. One that has served loads is free to start such a stream."""
    state = held_by(context, register)
    return state if isinstance(state, (Tail, Squeezed)) else None


def set_held(context: CallContext, register: Pointer, state: Any) -> None:
    others = {pair for pair in context.get(_HELD) if pair[0] is not register.buffer}
    assert register.buffer is not None
    context.set(_HELD, frozenset(others if state is None else {*others, (register.buffer, state)}))


def in_ub(pointer: Pointer, start: int, end: int) -> Region:
    return regions.dense(pointer._replace(address=start), end - start, U8)


def in_register(register: Pointer, start: int, end: int) -> Region:
    return regions.dense(register.plus_bytes(start % BLOCK), end - start, U8)


def boundary_from(address: int) -> int:
    return rounded_up(address, BLOCK)


def tail_from(held: int, end: int) -> int:
    """Where the bytes start that stay in the register, once it has stored its whole blocks."""
    return max(held, end - end % BLOCK)


def appended(register: Pointer, dst: Pointer, held: int, source: Region, size: int, to_bytes: Function) -> Plan:
    """Appends `size` bytes at `dst` to those that the register holds from address `held` on."""
    start, end = dst.address, dst.address + size
    boundary = tail_from(held, end)
    reads = [in_register(register, held, start)] if held < start else []
    targets = []
    if held < boundary:
        targets.append((in_ub(dst, held, boundary), slice(boundary - held)))
    if boundary < end:
        targets.append((in_register(register, boundary, end), slice(boundary - held, None)))

    def move(*parts: Array) -> tuple[Array, ...] | Array:
        data = joined(*parts[:-1], to_bytes(parts[-1]))
        return data if len(targets) == 1 else tuple(data[..., piece] for _, piece in targets)

    return moving([*reads, source], [target for target, _ in targets], move)


def describe(state: Tail | Squeezed) -> str:
    if isinstance(state, Squeezed):
        return f"it holds a stream of squeezed lanes that starts at {state.base:#x}"
    return f"it holds a tail that ends at {state.end:#x}"


def as_they_are(data: Array) -> Array:
    return data


def flushed(register: Pointer, dst: Pointer, start: int, end: int) -> list[Plan]:
    return [Plan([in_register(register, start, end)], [in_ub(dst, start, end)])] if start < end else []
