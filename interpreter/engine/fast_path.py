"""The fast path: runs a plan again at the cost of its arithmetic, while the full path would have nothing to report.

That holds when the plan's last full execution was in bounds and left its on-chip bytes with the taints that the next
one would, nothing has changed those since, no pipe is blocked, and every access is ordered. Anything else takes the
full path, `BoundPlan.issue`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from asc_isa.numerics import Array
from asc_isa.products import Pipe, Space
from interpreter.checks.auto_sync import add_sync
from interpreter.checks.undefined import listed
from interpreter.memory.access import Access
from interpreter.memory.cells import Cell, are_ordered, enter
from interpreter.plans.effects import Action
from interpreter.plans.footprint import as_runs

if TYPE_CHECKING:
    from interpreter.engine.execute import BoundPlan


def action_for(bound: BoundPlan) -> Action:
    """Returns the quickest action that issues the plan."""
    if bound.fast_action is None:
        plan = bound.plan
        outside = [access for access in bound.accesses if access.memory.space is Space.GM]
        is_own = all(a in outside or bound.core.owns(a.memory) for a in bound.accesses)
        if plan.result or plan.cached or plan.assumed or not is_own or None in bound.patterns or len(outside) > 1:
            bound.fast_action = bound.issue
        else:
            bound.fast_action = _through_global_memory(bound, outside[0]) if outside else _on_chip(bound)
    return bound.fast_action


def _on_chip(bound: BoundPlan) -> Action:
    """Returns the action of a plan that touches only its own core's memories."""
    machine, core, pipe, inspect = bound.machine, bound.core, bound.pipe, bound.plan.inspect
    kernel: Any = None

    def run(line: int, shift: int) -> None:
        nonlocal kernel
        if (
            bound.valid_in_epoch != machine.epoch
            or core.blocked
            or machine.watchers
            or (bound.valid_for_line or line) != line
        ):
            return bound.issue(line, shift)
        cells = bound.cells
        if not (are_ordered(cells, pipe.clock) or _is_auto_synced(bound, cells, line)):
            return bound.issue(line, shift)
        if inspect and inspect(*[access.read(access.base) for access in bound.reads]):
            return bound.issue(line, shift)
        machine.tick = tick = machine.tick + 1
        enter(cells, (tick, line, bound, tick, ()))
        if kernel is None:
            kernel = _kernel(bound)
        kernel()

    return run


def _is_auto_synced(bound: BoundPlan, cells: list[Cell], line: int) -> bool:
    pipe = bound.pipe
    return add_sync(pipe, cells, line, bound.machine.tick + 1) and are_ordered(cells, pipe.clock)


def _kernel(bound: BoundPlan) -> Callable[[], Any]:
    """Returns a function that reads, computes and writes, on views that are made once where it can."""
    compute = bound.plan.compute
    viewed = bound.reads + bound.writes[:1]
    views = [view for each in viewed if (view := each.view(each.memory.data, each.base, each.storage)) is not None]
    if len(bound.plan.writes) != 1 or len(views) < len(viewed):
        return partial(_move_data, bound, None, 0)
    *sources, target = views
    if compute is None:
        target, source = _by_runs(target, sources[0])
        return partial(target.__setitem__, ..., source)
    if isinstance(compute, np.ufunc):
        return partial(compute, *sources, target)
    return lambda: target.__setitem__(..., compute(*sources))


def _move_data(bound: BoundPlan, outside: Access | None, start: int) -> None:
    inputs = [access.read(start if access is outside else access.base) for access in bound.reads]
    outputs = listed(bound.plan.compute(*inputs)) if bound.plan.compute else inputs[: len(bound.plan.writes)]
    if len(outputs) > 1:
        outputs = [output.copy() for output in outputs]  # one may be a view of what is written first
    for access, values in zip(bound.writes, outputs):
        access.write(start if access is outside else access.base, values)


def _through_global_memory(bound: BoundPlan, outside: Access) -> Action:
    """Returns the action of a plan with one access to global memory, whose address may differ at each call."""
    machine, core, pipe, memory = bound.machine, bound.core, bound.pipe, outside.memory
    position = bound.accesses.index(outside)
    pattern, try_enter = bound.patterns[position], memory.shadow.try_enter
    if bound.plan.inspect or pattern is None or any(outside.region is region for region in bound.plan.scratch):
        return bound.issue
    if outside.writes and pipe.pipe is Pipe.S:  # it may pass by a store that is still in the data cache
        return bound.issue
    base, moves, lowest, highest, writes = outside.base, outside.moves, outside.lowest, outside.highest, outside.writes
    checks = machine.checks
    move: Any = None
    seen: Any = None
    cells: list[Any] = []

    def run(line: int, shift: int) -> None:
        nonlocal move, seen, cells
        start = base + shift if moves else base
        if bound.valid_in_epoch != machine.epoch or core.blocked or machine.watchers or not lowest <= start <= highest:
            return bound.issue(line, shift)
        if seen is not bound.cells:
            seen = bound.cells
            cells, move = seen[:position] + seen[position + 1 :], move or _mover(bound, outside)
        clock = pipe.clock
        if not are_ordered(cells, clock):
            return bound.issue(line, shift)
        if not writes and checks and (memory.cached_stores or not (memory.all_clean or outside.is_clean(start))):
            return bound.issue(line, shift)
        machine.tick = tick = machine.tick + 1
        stamp = (tick, line, bound, tick, ())
        if not try_enter(pattern, start, stamp, clock):
            return bound.issue(line, shift)
        enter(cells, stamp)
        move(start)

    return run


def _mover(bound: BoundPlan, outside: Access) -> Callable[[int], None]:
    """Returns a function that moves the data of a plan, given where its access to global memory starts."""
    memory, checks = outside.memory, bound.machine.checks

    def general(start: int) -> None:
        _move_data(bound, outside, start)
        if outside.writes and checks:
            outside.set_taint(start, None, None)

    if bound.plan.compute or bound.plan.scratch or len(bound.accesses) != 2:
        return general
    inside = bound.reads[0] if outside.writes else bound.accesses[1]
    if not _are_alike_runs(inside, outside):
        return _strided_loader(inside, outside) or general
    assert inside.region.footprint is not None
    size = inside.region.footprint.length
    on_chip = inside.memory.bytes[inside.base : inside.base + size]

    def copy_in(start: int) -> None:
        on_chip[:] = memory.bytes[start : start + size]

    def copy_out(start: int) -> None:
        memory.bytes[start : start + size] = on_chip
        if memory.marks is not None:
            outside.set_taint(start, None, None)
        elif checks:
            memory.define(start, start + size)

    return copy_out if outside.writes else copy_in


def _strided_loader(inside: Access, outside: Access) -> Callable[[int], None] | None:
    """Returns a function that copies from global memory by strides; None for a store, or if strides will not do."""
    target = inside.view(inside.memory.data, inside.base, inside.storage)
    source = outside.view(outside.memory.data, outside.lowest, outside.storage)
    if outside.writes or target is None or source is None:
        return None
    into, source = _by_runs(target, source)
    memory, shape, run, strides = outside.memory, source.shape, source.dtype, source.strides
    return lambda start: into.__setitem__(..., np.ndarray(shape, run, memory.data, start, strides))


def _by_runs(target: Array, source: Array) -> tuple[Array, Array]:
    """Returns both ends of a copy, with each row as one element if the rows of both are contiguous."""
    one, other = as_runs(target), as_runs(source)
    return (one, other) if (one.shape, one.dtype) == (other.shape, other.dtype) else (target, source)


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
