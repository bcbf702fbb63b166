"""Reads that may see old values: of a store that is still in a cache, or from a line that was cached too early."""

from __future__ import annotations

from collections.abc import Iterator

from asc_isa.faults import WARNING, Code, Fault
from assembler.support.source import Source
from interpreter.checks.data_cache.lines import Fill, OtherWrite, bytes_in, describe, dirty_lines_under, lines_of
from interpreter.checks.stamped_plan import plan_of
from interpreter.chip.core import Core
from interpreter.memory.access import Access
from interpreter.memory.cells import LINE, TICK, Cell, Stamp
from interpreter.memory.memory import Memory

_WHILE_POLLING = (".load", ".yield", ".loc", ".for", ".end")
_LONGEST_POLL = 32  # lines of a trace


def reads_unwritten_store(core: Core, access: Access, start: int, stamp: Stamp) -> bool:
    """Warns, and returns true, where a read needs a scalar store that has not been written back."""
    is_found = False
    for dirty, read in dirty_lines_under(access, start, stamp):
        is_own = dirty.core is core
        if is_own and plan_of(stamp).plan.cached:
            continue
        for stored, store in dirty.stores_before(stamp):
            if read & stored:
                reader = "a later call reads past the cache" if is_own else "another core reads it"
                when = "in between" if is_own else "before signalling the other core"
                fault = Fault(
                    Code.STALE_CACHE,
                    f"this store may still be in the data cache of {dirty.core.position} when {reader}",
                    help=f"call `asc_dcci_single` on it, or `asc_dcci_entire_out`, {when}",
                    severity=WARNING,
                )
                note = stamp[LINE], f"{core.position} reads {dirty.describe(read & stored)} here"
                plan_of(store).report_fault(fault, store, [note])
                is_found = True
    return is_found


def check_load(core: Core, access: Access, start: int, stamp: Stamp) -> None:
    """Warns where a scalar load finds its line in the cache, from before a write that the load is ordered behind."""
    if not access.memory.shadow.has_writes:
        return
    assumed, source, memory = plan_of(stamp).plan.assumed, core.machine.program.source, access.memory
    late: dict[Fill, list[tuple[Cell, Stamp]]] = {}
    for number, read in lines_of(access, start).items():
        fill, dirty = core.cached_lines.get(number), core.dirty_lines.get(number)
        if fill is None or (fill.clock is core.scalar.clock and not fill.overtaken):
            continue
        if assumed and assumed.is_polled and not _only_polled_since(source, fill.line, stamp[LINE]):
            # Had it seen the old value, the loop might have invalidated the line and loaded it again.
            core.cached_lines[number] = Fill(core.scalar.clock, stamp[LINE])
            continue
        if fill not in late:
            late[fill] = _writes_after(fill, core, access, start, stamp)
        writes = [(bytes_in(number, cell.pattern.footprint, cell.start + memory.base), by) for cell, by in late[fill]]
        for touched, write in (*writes, *_scalar_writes_after(fill, core, memory, number, stamp)):
            if stale := read & touched & ~(dirty.stored if dirty else 0):
                writer = plan_of(write).pipe
                fault = Fault(
                    Code.STALE_CACHE,
                    f"this load may get an old value of {describe(access, number, stale)} from the data cache",
                    found=f"{core.position} has not invalidated its cache line since before the write",
                    help="call `asc_dcci_single` on it before this load",
                    severity=WARNING,
                )
                notes = [
                    (fill.line, f"{core.position} cached the line here"),
                    (write[LINE], f"{writer.pipe} of {writer.core.position} writes it here"),
                ]
                return plan_of(stamp).report_fault(fault, stamp, notes)


def _writes_after(fill: Fill, core: Core, access: Access, start: int, load: Stamp) -> list[tuple[Cell, Stamp]]:
    """Returns the writes of other pipes and cores that are ordered before a load, but not before the fill."""
    bound = plan_of(load)
    pattern = bound.patterns[bound.accesses.index(access)]
    if pattern is None:
        return []
    cell = access.memory.shadow.cell(pattern, start)
    racing = {write[TICK] for _, write in cell.unordered(core.scalar.clock)}
    return [(other, write) for other, write in cell.unordered(fill.clock) if write[TICK] not in racing]


def _scalar_writes_after(fill: Fill, core: Core, memory: Memory, number: int, load: Stamp) -> Iterator[OtherWrite]:
    """Yields the core's own writes past its cache, and the stores that others wrote back only after the fill."""
    yield from fill.overtaken.get(number, ()) if fill.overtaken else ()
    for dirty in memory.cached_stores.get(number, {}).values():
        if dirty.core is not core and not dirty.is_known(dirty.flushed_at, fill.clock):
            yield from (OtherWrite(*each) for each in dirty.stores_before(load))


def _only_polled_since(source: Source, first: int, last: int) -> bool:
    """Whether a recorded core did nothing but load between two lines: its loop waits without invalidating."""
    if not 0 < last - first <= _LONGEST_POLL or not source.line(first).lstrip().startswith(".load"):
        return False
    between = (source.line(number).lstrip() for number in range(first + 1, last))
    is_same_loop = source.origin(first) == source.origin(last) and _place(source, first) == _place(source, last)
    return is_same_loop and all(text.startswith(_WHILE_POLLING) for text in between)


def _place(source: Source, line: int) -> str:
    return source.line(line).partition("=")[0].strip()
