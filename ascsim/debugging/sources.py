"""Translates between the bytes that `why` asks about and the elements of an execution's reads and writes."""

from __future__ import annotations

from typing import Any

import numpy as np

from asc_isa.dtypes import U8, UNSIGNED_OF_SIZE, DType
from asc_isa.numerics import Array
from asc_isa.values import Pointer
from ascsim.debugging.elements import HeldBytes, tile_of
from ascsim.debugging.event_window import HostCopyEvent
from ascsim.debugging.influence import Influence
from assembler.program import CallStatement
from interpreter.engine.execute import BoundPlan, Executed
from interpreter.memory.access import Access
from interpreter.plans.effects import Flow


def joined(parts: list[HeldBytes]) -> HeldBytes:
    offsets, data, missing = (np.concatenate(each) for each in zip(*((p.offsets, p.data, p.missing) for p in parts)))
    joined = parts[0]._replace(offsets=offsets, data=data, missing=missing)
    return joined.part(np.unique(offsets, return_index=True)[1])


def copied_from(copy: HostCopyEvent, held: HeldBytes) -> HeldBytes:
    """Returns the source of some of the bytes that a copy wrote. Both of its sides have a row for each element."""
    target, source = copy.target.region, copy.source.region
    assert target.strides is not None and source.strides is not None
    element, byte = np.divmod(held.offsets - copy.target.base, target.strides[0])
    element, byte = np.divmod(element * target.shape[1] + byte, source.shape[1])
    offsets = copy.source.base + element * source.strides[0] + byte
    return held._replace(memory=copy.source.memory, pointer=source.pointer, offsets=offsets)


def _lanes(access: Access) -> Any:
    """Picks the enabled elements out of the flattened region."""
    return slice(None) if access.region.enabled is None else np.flatnonzero(access.region.enabled)


def bits_at(access: Access, start: int, offsets: Array) -> Array:
    """Returns the bits of a written region that ended up in these bytes. Of two writes to a byte, the last counts."""
    placed = access.byte_offsets(start)
    hits = np.flatnonzero(np.isin(placed, offsets))[::-1]
    enabled = np.zeros(placed.shape, np.uint8)
    enabled.flat[hits[np.unique(placed.flat[hits], return_index=True)[1]]] = 0xFF
    bits = np.zeros(access.region.shape, access.bits)
    bits.reshape(-1)[_lanes(access)] = enabled.view(access.bits)[:, 0]
    return bits


def _as_passed(pointer: Pointer, statement: CallStatement) -> Pointer:
    """Returns the pointer with its operand's type, where a move has taken the elements for plain bits."""
    if pointer.dtype is not UNSIGNED_OF_SIZE.get(pointer.dtype.size):
        return pointer
    types = (param.type for param in statement.overload.params if param.name == pointer.operand)
    passed = getattr(next(types, None), "dtype", pointer.dtype)
    is_untyped = passed is None or not passed.size
    return pointer.cast(U8 if is_untyped else passed)  # bytes are shown in the type of their buffer


def read_bytes(executed: Executed, position: int, bits: Array) -> HeldBytes | None:
    access = executed.bound.reads[position]
    if access.region.footprint is None:
        return None
    chosen, offsets = _chosen_bytes(access, executed.starts[position], bits)
    data, missing = _by_byte(access, executed.inputs[position])[chosen], executed.taints[position].missing
    undefined = np.zeros(len(chosen), bool) if missing is None else _by_byte(access, missing)[chosen] != 0
    pointer = _as_passed(access.region.pointer, executed.bound.statement)
    read = HeldBytes(access.memory, pointer, tile_of(executed.bound.core, pointer), offsets, data, undefined)
    return joined([read]) if len(chosen) else None


def _chosen_bytes(access: Access, start: int, bits: Array) -> tuple[Array, Array]:
    """Returns the bytes of a read that hold these bits: their indices among its own, and their offsets."""
    chosen = np.flatnonzero(_by_byte(access, bits))
    return chosen, access.byte_offsets(start).reshape(-1)[chosen]


def _by_byte(access: Access, array: Array) -> Array:
    return np.ascontiguousarray(array.reshape(-1)[_lanes(access)]).view(np.uint8)


def only_names_a_pipe(bound: BoundPlan) -> bool:
    """Whether the plan only says which pipe ends its call."""
    return bound.plan.reads is bound.plan.writes and bound.plan.compute is None


def sources_by_position(
    bound: BoundPlan, index: int, start: int, offsets: Array
) -> list[tuple[int, Pointer, Array]] | None:
    """See `fold_shortcut.SourceFinder`."""
    plan, output = bound.plan, index - len(bound.reads)
    has_variable = any(expr.runtime and isinstance(expr.type, DType) for expr in bound.statement.varying.values())
    if has_variable or only_names_a_pipe(bound) or not (plan.compute is None or plan.flow is Flow.LANES):
        return None
    if output >= len(plan.writes):
        return []
    like = [np.zeros(access.region.shape, access.storage) for access in bound.reads]
    found, _ = Influence().sources(plan, like, output, bits_at(bound.writes[output], start, offsets))
    return [
        (read, _as_passed(access.region.pointer, bound.statement), _chosen_bytes(access, 0, bits)[1])
        for read, (access, bits) in enumerate(zip(bound.reads, found))
        if bits is not None and access.region.footprint
    ]
