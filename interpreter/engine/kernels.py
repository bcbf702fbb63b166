"""What the fast path does with a plan's data: it reads, computes and writes, on views that are made once."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from asc_isa.numerics import Array
from interpreter.checks.undefined import listed
from interpreter.memory.access import Access
from interpreter.plans.footprint import as_runs

if TYPE_CHECKING:
    from interpreter.engine.execute import BoundPlan

ViewMaker = Callable[[Access], Any]


class Kernel(NamedTuple):
    run: Callable[[int], Any]  # takes where the access to global memory starts, if there is one
    views: list[Any]  # that `run` works on: one for each on-chip access
    view_of: ViewMaker  # makes another, for an access that has moved


def kernel_for(bound: BoundPlan) -> Kernel:
    plan, on_chip, outside = bound.plan, bound.on_chip, bound.outside
    if len(plan.writes) == 1 and not plan.result and all(access.has_strides for access in bound.accesses):
        if outside is None:
            return _on_chip(bound)
        if not (plan.compute or plan.scratch) and len(bound.accesses) == 2:
            return _copy(on_chip[0], outside, bound.machine.checks)
    if (
        plan.result
        and plan.compute
        and outside is None
        and not bound.writes
        and [a.has_strides for a in on_chip] == [True]
    ):
        views, compute, assign = [_elements(on_chip[0])], plan.compute, bound.assign_result
        return Kernel(lambda start: assign(listed(compute(views[0]))[-1]), views, _elements)
    return Kernel(_general(bound, outside), [None] * len(on_chip), lambda access: None)


def _elements(access: Access) -> Array:
    return access.read(access.base)


def _rows(access: Access) -> Array:
    return as_runs(_elements(access))


def _bytes(access: Access) -> memoryview:
    assert access.region.footprint is not None
    return access.memory.open_bytes()[access.base : access.base + access.region.footprint.length]


def _on_chip(bound: BoundPlan) -> Kernel:
    compute, target = bound.plan.compute, len(bound.reads)
    view_of: ViewMaker = _elements if compute else _view_maker_for_copy(bound.reads[0], bound.writes[0])
    views = [view_of(access) for access in bound.on_chip]

    def copy(start: int) -> None:
        views[target][...] = views[0]

    def in_place(start: int) -> None:
        ufunc(*views)

    def beside_scratch(start: int) -> None:
        ufunc(*views[: target + 1])

    def of_one(start: int) -> None:
        views[1][...] = ufunc(views[0])

    def of_any(start: int) -> None:
        views[target][...] = ufunc(*views[:target])

    if compute is None:
        return Kernel(copy, views, view_of)
    ufunc = compute
    if isinstance(compute, np.ufunc):
        return Kernel(beside_scratch if bound.plan.scratch else in_place, views, view_of)
    return Kernel(of_one if target == 1 else of_any, views, view_of)


def _view_maker_for_copy(source: Access, target: Access) -> ViewMaker:
    """A row is copied as one element if the rows of both ends are contiguous."""
    one, other = (as_runs(access.read(access.lowest)) for access in (source, target))
    return _rows if (one.shape, one.dtype) == (other.shape, other.dtype) else _elements


def _copy(inside: Access, outside: Access, checks: bool) -> Kernel:
    """Returns the kernel of a plain copy into or out of global memory."""
    memory, is_run = outside.memory, _are_alike_runs(inside, outside)
    view_of: ViewMaker = _bytes if is_run else _view_maker_for_copy(inside, outside)
    views = [view_of(inside)]
    size = len(views[0]) if is_run else 0
    memory.open_bytes()
    first = outside.read(outside.lowest)
    first = as_runs(first) if view_of is _rows else first
    shape, element, strides = first.shape, first.dtype, first.strides

    def run_in(start: int) -> None:
        views[0][:] = memory.bytes[start : start + size]

    def run_out(start: int) -> None:
        memory.bytes[start : start + size] = views[0]
        if memory.marks is not None:
            outside.set_taint(start, None, None)
        elif checks and not memory.all_clean:
            memory.define(start, start + size)

    def rows_in(start: int) -> None:
        views[0][...] = np.ndarray(shape, element, memory.data, start, strides)

    def rows_out(start: int) -> None:
        np.ndarray(shape, element, memory.data, start, strides)[...] = views[0]
        if checks:
            outside.set_taint(start, None, None)

    if outside.writes:
        return Kernel(run_out if is_run else rows_out, views, view_of)
    return Kernel(run_in if is_run else rows_in, views, view_of)


def _general(bound: BoundPlan, outside: Access | None) -> Callable[[int], None]:
    plan, reads, writes = bound.plan, bound.reads, bound.writes[: len(bound.plan.writes)]
    if not (writes or plan.result):
        return lambda start: None
    on_chip = bound.on_chip
    defines_outside = outside is not None and outside.writes and bound.machine.checks

    def run(start: int) -> None:
        inputs = [access.read(access.base if access in on_chip else start) for access in reads]
        outputs = listed(plan.compute(*inputs)) if plan.compute else inputs[: len(writes)]
        if plan.result:
            bound.assign_result(outputs[-1])  # before the writes: it may be a view of what they change
        if len(writes) > 1:
            outputs = [output.copy() for output in outputs]  # one may be a view of what is written first
        for access, values in zip(writes, outputs):
            access.write(start if access is outside else access.base, values)
        if outside and defines_outside:
            outside.set_taint(start, None, None)

    return run


def _are_alike_runs(source: Access, target: Access) -> bool:
    """Whether both are one run of bytes with their elements in the same order, so that a byte copy will do."""
    one, other = source.region, target.region
    if not (one.footprint and one.footprint.dense and one.footprint is other.footprint and one.shape == other.shape):
        return False
    return (
        one.strides is not None
        and other.strides is not None
        and all(extent == 1 or a == b for extent, a, b in zip(one.shape, one.strides, other.strides))
    )
