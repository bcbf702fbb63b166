"""Which lines each core holds: what loads, stores and `asc_dcci` do to its cache."""

from __future__ import annotations

from collections.abc import Callable

from asc_isa.families.system.data_cache import CACHE_LINE
from asc_isa.faults import WARNING, Code, Fault, not_simulated
from interpreter.checks.data_cache.lines import (
    WHOLE_LINE,
    DirtyLine,
    Fill,
    line_numbers,
    lines_of,
)
from interpreter.checks.data_cache.stale_reads import check_load, reads_unwritten_store
from interpreter.checks.data_cache.write_backs import check_write_back, note_overtaking, writes_since
from interpreter.checks.stamped_plan import plan_of
from interpreter.chip.core import Core
from interpreter.memory.access import Access
from interpreter.memory.cells import LINE, Stamp


def follow(core: Core, access: Access, start: int, stamp: Stamp) -> None:
    """Takes each access to global memory, once it is in the shadow."""
    is_cached = plan_of(stamp).plan.cached
    if not access.writes:
        is_reported = bool(access.memory.cached_stores) and reads_unwritten_store(core, access, start, stamp)
        if is_cached and not is_reported:
            check_load(core, access, start, stamp)
        if is_cached:
            _fill(core, line_numbers(access, start), stamp[LINE])
    elif is_cached:
        _store(core, access, start, stamp)
    else:
        note_overtaking(core, access, start, stamp)


def quick_loader(core: Core, access: Access) -> Callable[[int, int], bool]:
    """Returns what the fast path calls with a load's start and line. That is false if the load needs `follow`."""
    footprint, shadow, base, cached = (
        access.region.footprint,
        access.memory.shadow,
        access.memory.base,
        core.cached_lines,
    )
    assert footprint is not None
    low, last, scalar = base + footprint.low, base + footprint.high - 1, core.scalar

    def load(start: int, line: int) -> bool:
        number = (start + low) // CACHE_LINE
        if number != (start + last) // CACHE_LINE:
            if not shadow.has_writes:
                _fill(core, line_numbers(access, start), line)
            return not shadow.has_writes
        fill = cached.get(number)
        if fill is None:
            cached[number] = Fill(scalar.clock, line)
        return fill is None or not shadow.has_writes or (fill.clock is scalar.clock and not fill.overtaken)

    return load


def _fill(core: Core, numbers: list[int], line: int) -> None:
    cached, fill = core.cached_lines, Fill(core.scalar.clock, line)
    cached.update({number: fill for number in numbers if number not in cached})


def preload(core: Core, address: int, line: int) -> None:
    _fill(core, [address // CACHE_LINE], line)


def flush(core: Core, address: int | None) -> None:
    """Writes back and drops the line that holds `address`, or all lines."""
    tick = core.machine.next_tick()
    for number in list(core.cached_lines) if address is None else [address // CACHE_LINE]:
        core.cached_lines.pop(number, None)
        if dirty := core.dirty_lines.pop(number, None):
            dirty.flushed_at = tick
            check_write_back(dirty)


def discard(core: Core) -> None:
    """Refuses to invalidate a cache that holds stores: nobody can tell which of them a chip would lose."""
    for dirty in core.dirty_lines.values():
        what = f"`asc_dci` while the store of line {dirty.first_store[LINE]} may still be in the cache"
        raise not_simulated(what, help="write it back first, with `asc_dcci_entire_out`")
    core.cached_lines.clear()


def end_launch(core: Core) -> None:
    """The vendor's compiler writes the cache back at the end of a kernel, unless it is told not to."""
    for dirty in core.dirty_lines.values():
        check_write_back(dirty)
        if core.machine.conditions.pedantic:
            message = "the kernel ends while this store may still be in the data cache"
            found = "a later kernel sees it only if the compiler adds a write-back, as it does in an ordinary build"
            way_out = "call `asc_dcci_entire_out` before the end"
            fault = Fault(Code.STALE_CACHE, message, found=found, help=way_out, severity=WARNING)
            for _, stamp in dirty.stores.values():
                plan_of(stamp).report_fault(fault, stamp)


def _store(core: Core, access: Access, start: int, stamp: Stamp) -> None:
    touched, by_line, fresh = lines_of(access, start), access.memory.cached_stores, []
    _fill(core, list(touched), stamp[LINE])
    for number, stored in touched.items():
        dirty = core.dirty_lines.get(number)
        if dirty is None:
            dirty = core.dirty_lines[number] = DirtyLine(core, access, number, core.cached_lines[number])
            holders = by_line.setdefault(number, {})
            holders[core] = dirty
            dirty.meet(holders.values())
            if stored != WHOLE_LINE:
                fresh.append(dirty)
        dirty.add_store(stored, stamp)
    if fresh and access.memory.has_uncached_writer:
        for dirty, write in writes_since(core, access.memory, fresh):
            dirty.overtaken.append(write._replace(touched=write.touched & ~dirty.stored))
