"""A flag in global memory or SSBuffer that one core's scalar unit writes, and another's polls, orders the two cores.

A load that merely happens to see a store is a race. So only a `.load` that is marked `polled` takes part: the kernel
would have gone on loading until it saw this value.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from asc_isa.families.system.data_cache import CACHE_LINE
from asc_isa.products import Pipe
from interpreter.checks.occupancy import check_after_wait
from interpreter.checks.stamped_plan import StampedPlan
from interpreter.chip.core import Core
from interpreter.memory import clocks
from interpreter.memory.access import Access
from interpreter.memory.cells import TICK, Stamp
from interpreter.memory.clocks import NOTHING, SCALAR, Clock, Foreign


class _Signal(NamedTuple):
    """The latest scalar write to an address."""

    core: Core
    clock: Clock  # of its scalar unit then
    tick: int
    earlier: Foreign  # what the atomic updates before it carry, if it is one too

    def carried(self, tick: int) -> Foreign:
        return clocks.merge(self.earlier, clocks.exported(self.clock, self.core.index, SCALAR, tick, tick))


def is_poll_and_signal(one: StampedPlan, other: StampedPlan) -> bool:
    """Whether two accesses of different cores are meant to meet."""
    are_scalar = one.pipe.pipe is other.pipe.pipe is Pipe.S
    return are_scalar and any(each.plan.assumed and each.plan.assumed.is_polled for each in (one, other))


def note_write(core: Core, access: Access, start: int, stamp: Stamp, is_atomic: bool) -> None:
    """Takes each write of the scalar unit to global memory or SSBuffer."""
    signals = access.memory.scalar_writes
    before = signals.get(start) if is_atomic else None
    signal = _Signal(core, core.scalar.clock, stamp[TICK], before.carried(before.tick) if before else NOTHING)
    signals.update(dict.fromkeys(_element_starts(access, start), signal))


def _element_starts(access: Access, start: int) -> Iterable[int]:
    touched = access.region.footprint
    if touched and touched.dense:
        return range(start, start + touched.length, access.region.dtype.size)
    return (access.region.element_offsets() + start).tolist()


def follow_poll(core: Core, access: Access, start: int, line: int) -> None:
    """Orders the core behind what the writers of these elements had waited for."""
    memory = access.memory
    for at in _element_starts(access, start):
        signal = memory.scalar_writes.get(at)
        if signal and signal.core is not core:
            # A cached store reached memory only when its line was written back.
            dirty = memory.cached_stores.get((at + memory.base) // CACHE_LINE, {}).get(signal.core)
            tick = max(signal.tick, dirty.flushed_at if dirty else 0)
            core.scalar.learn(clocks.imported(core.scalar.clock, core.index, signal.carried(tick)))
            check_after_wait(core.scalar, line)
