"""Scalar stores to global memory stay in their core's cache until `asc_dcci` or the end of the launch.

ascsim writes them through at once, and warns where another core would not have seen them on a chip.
"""

from __future__ import annotations

from itertools import groupby

import numpy as np

from asc_isa.families.system.data_cache import CACHE_LINE
from asc_isa.faults import WARNING, Code, Fault, not_simulated
from interpreter.checks.stamped_plan import plan_of
from interpreter.chip.core import Core
from interpreter.memory.access import Access
from interpreter.memory.cells import LINE, TICK, Stamp
from interpreter.memory.clocks import FOREIGN, SCALAR, foreign_tick


class CachedStore:
    def __init__(self, core: Core, stamp: Stamp, cache_line: int) -> None:
        self.core = core
        self.stamp = stamp
        self.cache_line = cache_line
        self.flushed_at = 0  # a tick


def note_store(core: Core, access: Access, start: int, stamp: Stamp) -> None:
    memory, starts = access.memory, (access.region.element_offsets() + start).tolist()
    for cache_line, elements in groupby(starts, lambda at: (at + memory.base) // CACHE_LINE):
        stores = dict.fromkeys(elements, CachedStore(core, stamp, cache_line))
        if len(core.machine.cores) > 1:
            memory.cached_stores.update(stores)
        core.dirty_lines.setdefault(cache_line, {}).update(stores)


def flush(core: Core, address: int | None) -> None:
    """Writes back the cache line that holds `address`, or all."""
    tick = core.machine.next_tick()
    cache_lines = list(core.dirty_lines) if address is None else [address // CACHE_LINE]
    for cache_line in cache_lines:
        for store in core.dirty_lines.pop(cache_line, {}).values():
            store.flushed_at = tick


def discard(core: Core) -> None:
    """Refuses to invalidate a cache that holds stores: nobody can tell which of them a chip would lose."""
    for stores in core.dirty_lines.values():
        what = f"`asc_dci` while the store of line {next(iter(stores.values())).stamp[LINE]} may still be in the cache"
        raise not_simulated(what, help="write it back first, with `asc_dcci_entire_out`")


def check_bypass(core: Core, access: Access, start: int, stamp: Stamp) -> None:
    """Warns where a scalar write passes by the cache that holds an earlier store of this core to the same place."""
    if store := core.dirty_lines.get((start + access.memory.base) // CACHE_LINE, {}).get(start):
        message = "this store may still be in the data cache when a later call passes by the cache"
        fault = Fault(Code.STALE_CACHE, message, help="call `asc_dcci_single` on it in between", severity=WARNING)
        later = f"this call goes straight to {access.describe(start, start + 1)}"
        plan_of(store.stamp).report_fault(fault, store.stamp, [(stamp[LINE], later)])


def check_read(core: Core, access: Access, start: int, stamp: Stamp) -> None:
    """Warns where a read needs a scalar store of another core that has not been written back."""
    stores, touched = access.memory.cached_stores, access.region.footprint
    assert touched is not None
    low, high = start + touched.low, start + touched.high
    candidates = range(low, high) if high - low < len(stores) else stores  # whichever is shorter
    near = [at for at in candidates if at in stores and low <= at < high]
    foreign = plan_of(stamp).pipe.clock[FOREIGN]
    for at, is_read in zip(near, touched.covers(np.array(near, np.int64) - start)):
        store = stores[at]
        known = foreign_tick(foreign, store.core.index, SCALAR)
        is_ordered = store.stamp[TICK] <= known  # else it is a race, and reported as one
        if is_read and store.core is not core and is_ordered and not 0 < store.flushed_at <= known:
            fault = Fault(
                Code.STALE_CACHE,
                f"this store may still be in the data cache of {store.core.position} when another core reads it",
                help="call `asc_dcci_single` on it, or `asc_dcci_entire_out`, before signalling the other core",
                severity=WARNING,
            )
            reader = f"{core.position} reads {access.describe(at, at + 1)} here"
            plan_of(store.stamp).report_fault(fault, store.stamp, [(stamp[LINE], reader)])
