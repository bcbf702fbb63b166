"""A dirty line goes back to memory whole, and so undoes every write to its other bytes since it was filled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from asc_isa.families.system.data_cache import CACHE_LINE
from asc_isa.faults import WARNING, Code, Fault
from asc_isa.products import Pipe
from interpreter.checks.data_cache.lines import (
    DirtyLine,
    Fill,
    OtherWrite,
    bytes_in,
    dirty_lines_under,
    lines_of,
    numbers_between,
)
from interpreter.checks.stamped_plan import plan_of
from interpreter.chip.core import Core
from interpreter.memory.access import Access
from interpreter.memory.cells import LINE, READ, TICK, AccessPattern, Stamp
from interpreter.memory.clocks import Clock
from interpreter.memory.memory import Memory
from interpreter.plans import footprint
from interpreter.plans.effects import Hazard

_OWN_LINES = f"give each core {CACHE_LINE} bytes of its own, or write them with a copy from UB"


def note_overtaking(core: Core, access: Access, start: int, stamp: Stamp) -> None:
    """Takes a write that passes by the caches: a copy, an atomic update or an uncached store."""
    if plan_of(stamp).pipe.pipe is Pipe.S and core.cached_lines:  # no clock tells its place among the core's loads
        for number, touched in lines_of(access, start).items():
            if fill := core.cached_lines.get(number):
                fill.overtaken = fill.overtaken or {}
                fill.overtaken[number] = _with_write(fill.overtaken.get(number, []), OtherWrite(touched, stamp))
    for dirty, touched in dirty_lines_under(access, start, stamp):
        racing = dirty.stored
        for stored, _ in dirty.stores_before(stamp):
            racing &= ~stored
        dirty.overtaken = _with_write(dirty.overtaken, OtherWrite(touched & ~racing, stamp))
        if dirty.flushed_at:
            check_write_back(dirty)


def _with_write(writes: list[OtherWrite], latest: OtherWrite) -> list[OtherWrite]:
    """Leaves out those that it covers, so that the list stays short."""
    return [*(write for write in writes if write.touched & ~latest.touched), latest]


def writes_since(core: Core, memory: Memory, lines: Sequence[DirtyLine]) -> Iterator[tuple[DirtyLine, OtherWrite]]:
    """Yields the writes past the caches that have run already, but need not have been done when a line was filled."""
    by_fill: dict[Fill, dict[int, DirtyLine]] = {}
    for dirty in lines:
        by_fill.setdefault(dirty.fill, {})[dirty.number] = dirty
    for fill, chosen in by_fill.items():
        low = max(min(chosen) * CACHE_LINE - memory.base, 0)
        high = min((max(chosen) + 1) * CACHE_LINE - memory.base, memory.size)
        whole_lines = AccessPattern(footprint.dense(high - low), READ, core.scalar.id, Hazard.NONE)
        for cell, stamp in memory.shadow.cell(whole_lines, low).unordered(fill.clock):
            if not plan_of(stamp).plan.cached:
                written, address = cell.pattern.footprint, cell.start + memory.base
                for number in chosen.keys() & numbers_between(written, address):
                    yield chosen[number], OtherWrite(bytes_in(number, written, address), stamp)


def _contested(dirty: DirtyLine, rival: DirtyLine, clock: Clock) -> int:
    """Returns the bytes that the order of two write-backs decides, apart from those that the stores race for."""
    if rival.is_known(rival.flushed_at, clock):
        return rival.stored & ~dirty.stored
    is_ordered = rival.is_known(rival.first_store[TICK], clock)
    return rival.stored | dirty.stored if is_ordered else rival.stored ^ dirty.stored


def check_write_back(dirty: DirtyLine) -> None:
    store, position = dirty.first_store, dirty.core.position
    filled = [] if dirty.fill.line in dirty.stores else [(dirty.fill.line, f"{position} cached the line here")]
    for rival, clock in dirty.rivals:
        if _contested(dirty, rival, clock):
            fault = Fault(
                Code.STALE_CACHE,
                f"{position} and {rival.core.position} store into one cache line, so a store may be lost",
                found=f"each writes all {CACHE_LINE} bytes back, as it had them",
                help=_OWN_LINES,
                severity=WARNING,
            )
            theirs = rival.first_store[LINE], f"{rival.core.position} stores {rival.describe(rival.stored)} here"
            plan_of(store).report_fault(fault, store, [theirs, *filled])
            break
    for touched, write in dirty.overtaken:
        if touched:
            writer = plan_of(write).pipe
            way_out = "call `asc_dcci_single` on the line between the store and that write"
            fault = Fault(
                Code.STALE_CACHE,
                "the cache line of this store may be written back over another write",
                found=f"all {CACHE_LINE} bytes go back, as {position} had them",
                help=way_out if writer.core is dirty.core else _OWN_LINES,
                severity=WARNING,
            )
            theirs = write[LINE], f"{writer.pipe} of {writer.core.position} writes {dirty.describe(touched)} here"
            plan_of(store).report_fault(fault, store, [theirs, *filled])
