"""Turns a copy to global memory into an atomic update."""

from __future__ import annotations

import numpy as np

from asc_isa.families.system.atomic_modes import WHOLE_ELEMENTS, AtomicMode
from asc_isa.numerics import Array, decode, encode
from interpreter.effects import Flow, Plan

_OPERATIONS = {"add": np.add, "max": np.maximum, "min": np.minimum}


def atomically(plan: Plan, mode: AtomicMode | None) -> Plan:
    """`plan`, combining its one write with what memory holds. The last axis of that region must be contiguous."""
    if mode is None:
        return plan
    (target,), dtype, operation = plan.writes, mode.dtype, _OPERATIONS[mode.operation]
    run = target.dtype.size * (target.shape[-1] if target.dtype.size != dtype.size else 1)
    if run % dtype.size:
        found = f"{run} bytes are no whole number of {dtype}"
        raise WHOLE_ELEMENTS.broken(target.pointer.operand, found, "switch atomics off with `asc_set_atomic_none`")

    def values(array: Array) -> Array:
        return decode(np.ascontiguousarray(np.broadcast_to(array, target.shape)).view(dtype.storage), dtype)

    def combine(*arrays: Array) -> Array:
        *sources, held = arrays
        new = plan.compute(*sources) if plan.compute else sources[0]
        return encode(operation(values(held), values(new)), dtype).view(target.dtype.storage)

    is_lanewise = plan.compute is None or plan.flow is Flow.LANES
    flow = Flow.LANES if is_lanewise else Flow.ELEMENTS
    inspect = plan.inspect and (lambda *arrays, inspect=plan.inspect: inspect(*arrays[:-1]))
    return plan._replace(reads=(*plan.reads, target), compute=combine, flow=flow, inspect=inspect, atomic=True)
