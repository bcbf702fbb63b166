"""The fast path: runs a plan again at the cost of its arithmetic, while the full path would have nothing to report.

That holds when the plan's last full execution was in bounds and left its on-chip bytes with the taints that the next
one would, nothing has changed those since, no pipe is blocked, and every access is ordered. Anything else takes the
full path, `BoundPlan.issue`.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from asc_isa.products import Pipe
from interpreter.checks.auto_sync import add_sync
from interpreter.checks.data_cache import cache
from interpreter.checks.races import follow_only_scalar_loads
from interpreter.memory.access import Access
from interpreter.memory.cells import Cell, are_ordered, enter
from interpreter.plans.effects import Action

if TYPE_CHECKING:
    from interpreter.engine.execute import BoundPlan

_base_of = attrgetter("base")


def is_possible(bound: BoundPlan) -> bool:
    """Whether the plan can ever take the fast path."""
    plan, outside = bound.plan, bound.outside
    if plan.assumed and plan.assumed.is_polled:
        return False
    for access, pattern in zip(bound.accesses, bound.patterns):
        if access in bound.on_chip:
            is_fit = pattern is not None and bound.core.owns(access.memory)
        elif access is outside:
            is_fit = pattern is not None and not plan.inspect and access.region not in plan.scratch
        else:
            is_fit = plan.atomic and outside is not None and access.region is outside.region
        if not is_fit:
            return False
    return True


def action_for(bound: BoundPlan) -> Action:
    """Returns the quickest action that issues the plan."""
    if bound.fast_action is None:
        if not is_possible(bound):
            bound.fast_action = bound.issue
        else:
            bound.fast_action = _through_global_memory(bound, bound.outside) if bound.outside else _on_chip(bound)
    return bound.fast_action


def _data_check(bound: BoundPlan, outside: Access | None) -> Callable[[int], Any] | None:
    """Returns a function that is true if the plan's data gives the full path something to report; None if none can."""
    inspect, assumed = bound.plan.inspect, bound.plan.assumed
    if inspect:
        return lambda start: inspect(*[access.read(access.base) for access in bound.reads])
    if assumed is None or not bound.machine.compares_loads:
        return None
    loaded, expected = bound.reads[0], assumed.values.tobytes
    memory, touched = loaded.memory, loaded.region.footprint
    if not (touched and touched.dense):
        return lambda start: loaded.read(start if outside else loaded.base).tobytes() != expected()
    size = touched.length
    memory.open_bytes()
    if outside:
        return lambda start: memory.bytes[start : start + size].tobytes() != expected()
    return lambda start: memory.bytes[loaded.base : loaded.base + size].tobytes() != expected()


def _on_chip(bound: BoundPlan) -> Action:
    """Returns the action of a plan that touches only its own core's memories."""
    machine, core, pipe, has_finding = bound.machine, bound.core, bound.pipe, _data_check(bound, None)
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
        if not (are_ordered(cells, pipe.clock) or _cannot_race(bound, cells, line)):
            return bound.issue(line, shift)
        if has_finding is not None and has_finding(0):
            return bound.issue(line, shift)
        machine.tick = tick = machine.tick + 1
        enter(cells, (tick, line, bound, bound.issued or tick, bound.stale))
        if kernel is None:
            kernel = bound.kernel.run
        kernel(0)
        if machine.on_execute is not None:
            machine.on_execute(bound, line, tuple(map(_base_of, bound.accesses)))

    return run


def _cannot_race(bound: BoundPlan, cells: list[Cell], line: int) -> bool:
    """For cells that the clocks leave unordered: whether automatic synchronisation or the chip orders them."""
    pipe = bound.pipe
    if add_sync(pipe, cells, line, bound.issued or bound.machine.tick + 1) and are_ordered(cells, pipe.clock):
        return True
    return follow_only_scalar_loads(cells, pipe)


def _through_global_memory(bound: BoundPlan, outside: Access) -> Action:
    """Returns the action of a plan with one access to global memory, whose address may differ at each call."""
    machine, core, pipe, memory = bound.machine, bound.core, bound.pipe, outside.memory
    pattern, try_enter = bound.patterns[bound.accesses.index(outside)], memory.shadow.try_enter
    assert pattern is not None
    base, moves, lowest, highest = outside.base, outside.moves, outside.lowest, outside.highest
    must_be_clean = machine.checks and (bound.plan.atomic or not outside.writes)
    has_finding = _data_check(bound, outside)
    is_scalar_store = machine.checks and outside.writes and (bound.plan.cached or pipe.pipe is Pipe.S)
    loads = cache.quick_loader(core, outside) if bound.plan.cached and machine.checks and not outside.writes else None
    kernel: Any = None

    def run(line: int, shift: int) -> None:
        nonlocal kernel
        start = base + shift if moves else base
        if bound.valid_in_epoch != machine.epoch or core.blocked or machine.watchers or not lowest <= start <= highest:
            return bound.issue(line, shift)
        cells = bound.cells
        if cells and not (are_ordered(cells, pipe.clock) or _cannot_race(bound, cells, line)):
            return bound.issue(line, shift)
        if must_be_clean and not (memory.all_clean or outside.is_clean(start)):
            return bound.issue(line, shift)
        if has_finding is not None and has_finding(start):
            return bound.issue(line, shift)
        machine.tick = tick = machine.tick + 1
        stamp = (tick, line, bound, bound.issued or tick, bound.stale)
        if not try_enter(pattern, start, stamp, pipe.clock):
            return bound.issue(line, shift)
        if cells:
            enter(cells, stamp)
        if kernel is None:
            kernel = bound.kernel.run
        kernel(start)
        if is_scalar_store or memory.cached_stores or (loads is not None and not loads(start, line)):
            bound.follow_data_cache(stamp, _starts(bound, start))
        if machine.on_execute is not None:
            machine.on_execute(bound, line, tuple(_starts(bound, start)))

    return run


def _starts(bound: BoundPlan, in_global_memory: int) -> list[int]:
    outside = bound.outside and bound.outside.memory
    return [in_global_memory if access.memory is outside else access.base for access in bound.accesses]
