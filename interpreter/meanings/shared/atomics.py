"""Turns a copy to global memory into an atomic update."""

from __future__ import annotations

import numpy as np

from asc_isa.families.system.atomic_modes import WHOLE_ELEMENTS, AtomicMode
from asc_isa.numerics import Array
from interpreter.meanings.shared.arithmetic import Function, maximum, minimum, on_values
from interpreter.plans.effects import Flow, Plan

OPERATIONS: dict[str, Function] = {"add": np.add, "max": maximum, "min": minimum}


def atomically(plan: Plan, mode: AtomicMode | None, saturate: bool = False) -> Plan:
    """`plan`, combining its one write with what memory holds. The last axis of that region must be contiguous.

    `saturate` is the saturation mode of narrow floats; integers always wrap.
    """
    if mode is None:
        return plan
    (target,), dtype = plan.writes, mode.dtype
    operation = on_values(OPERATIONS[mode.operation], dtype, saturate and dtype.is_float)
    run = target.dtype.size * (target.shape[-1] if target.dtype.size != dtype.size else 1)
    if run % dtype.size:
        found = f"{run} bytes are no whole number of {dtype}"
        raise WHOLE_ELEMENTS.broken(target.pointer.operand, found, "switch atomics off with `asc_set_atomic_none`")

    def stored(array: Array) -> Array:
        whole = array if array.shape == target.shape else np.broadcast_to(array, target.shape)
        return np.ascontiguousarray(whole).view(dtype.storage)

    def combine(*arrays: Array) -> Array:
        *sources, held = arrays
        new = plan.compute(*sources) if plan.compute else sources[0]
        return operation(stored(held), stored(new)).view(target.dtype.storage)

    is_lanewise = plan.compute is None or plan.flow is Flow.LANES
    flow = Flow.LANES if is_lanewise else Flow.ELEMENTS
    inspect = plan.inspect and (lambda *arrays, inspect=plan.inspect: inspect(*arrays[:-1]))
    return plan._replace(reads=(*plan.reads, target), compute=combine, flow=flow, inspect=inspect, atomic=True)
