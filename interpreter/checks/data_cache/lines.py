"""What is known of a line in a cache. A line's number is its address over 64, and a set of its bytes is a bit mask."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from asc_isa.families.system.data_cache import CACHE_LINE
from interpreter.checks.stamped_plan import plan_of
from interpreter.chip.core import Core
from interpreter.memory.access import Access
from interpreter.memory.cells import ISSUED, LINE, TICK, Stamp
from interpreter.memory.clocks import FOREIGN, SCALAR, Clock, foreign_tick
from interpreter.plans.footprint import Footprint

WHOLE_LINE = (1 << CACHE_LINE) - 1
_BYTES_OF_A_LINE = np.arange(CACHE_LINE)


class OtherWrite(NamedTuple):
    """A write to memory that a cached copy of the line may lack."""

    touched: int
    stamp: Stamp


class Fill:
    """One access that brought lines into a cache. They hold the writes that `clock` knows of."""

    __slots__ = ("clock", "line", "overtaken")

    def __init__(self, clock: Clock, line: int) -> None:
        self.clock = clock
        self.line = line  # of the trace
        self.overtaken: dict[int, list[OtherWrite]] | None = None  # by the core's own atomics and uncached stores


class DirtyLine:
    """A line that a core has stored into, from its first store until it is written back."""

    def __init__(self, core: Core, access: Access, number: int, fill: Fill) -> None:
        self.core = core
        self.access = access  # of its first store
        self.number = number
        self.fill = fill
        self.stored = 0
        self.stores: dict[int, tuple[int, Stamp]] = {}  # by line of the trace: its bytes, and its latest store
        self.overtaken = list(fill.overtaken.get(number, ())) if fill.overtaken else []
        self.rivals: list[tuple[DirtyLine, Clock]] = []  # of other cores, with the clock of its own first store
        self.flushed_at = 0  # a tick

    @property
    def first_store(self) -> Stamp:
        return next(iter(self.stores.values()))[1]

    def add_store(self, stored: int, stamp: Stamp) -> None:
        earlier = self.stores.get(stamp[LINE])
        self.stores[stamp[LINE]] = stored | (earlier[0] if earlier else 0), stamp
        self.stored |= stored
        if self.overtaken:  # what it overwrites anyway is not lost
            remaining = (write._replace(touched=write.touched & ~stored) for write in self.overtaken)
            self.overtaken = [write for write in remaining if write.touched]

    def meet(self, others: Iterable[DirtyLine]) -> None:
        """Notes the other cores' copies of the line that were not written back before this one was filled."""
        self.rivals = [
            (other, self.core.scalar.clock)
            for other in others
            if other.core is not self.core and not other.is_known(other.flushed_at, self.fill.clock)
        ]

    def is_known(self, tick: int, clock: Clock) -> bool:
        """Whether another core with this clock knows that this core's scalar unit has passed a tick, if not 0."""
        return 0 < tick <= foreign_tick(clock[FOREIGN], self.core.index, SCALAR)

    def precedes(self, tick: int, call: Stamp) -> bool:
        """Whether what this core's scalar unit did at a tick, if not 0, comes before a call that is running."""
        pipe = plan_of(call).pipe
        return 0 < tick <= call[ISSUED] if pipe.core is self.core else self.is_known(tick, pipe.clock)

    def stores_before(self, call: Stamp) -> Iterator[tuple[int, Stamp]]:
        """Yields the stores that are ordered before a call. Any other that shares a byte with it is a race."""
        return ((stored, store) for stored, store in self.stores.values() if self.precedes(store[TICK], call))

    def describe(self, chosen: int) -> str:
        return describe(self.access, self.number, chosen)


def describe(access: Access, number: int, chosen: int) -> str:
    """Names the elements from the first to the last of these bytes."""
    start = number * CACHE_LINE - access.memory.base
    return access.describe(start + (chosen & -chosen).bit_length() - 1, start + chosen.bit_length())


def _span(access: Access, start: int) -> tuple[Footprint, int]:
    """Returns the footprint, and the address that its offsets count from."""
    assert access.region.footprint is not None
    return access.region.footprint, start + access.memory.base


def numbers_between(footprint: Footprint, address: int) -> range:
    return range((address + footprint.low) // CACHE_LINE, (address + footprint.high - 1) // CACHE_LINE + 1)


def line_numbers(access: Access, start: int) -> list[int]:
    footprint, address = _span(access, start)
    between = numbers_between(footprint, address)
    if footprint.dense or len(between) <= 2:
        return list(between)
    firsts = access.region.element_offsets() + address
    return np.union1d(firsts // CACHE_LINE, (firsts + access.region.dtype.size - 1) // CACHE_LINE).tolist()


def bytes_in(number: int, footprint: Footprint, address: int) -> int:
    """Returns the bytes of a line that a footprint at this address touches."""
    ahead = address - number * CACHE_LINE
    if footprint.dense:
        low, high = max(ahead + footprint.low, 0), min(ahead + footprint.high, CACHE_LINE)
        return (1 << high) - (1 << low) if low < high else 0
    return int.from_bytes(
        np.packbits(footprint.covers(_BYTES_OF_A_LINE - ahead), bitorder="little").tobytes(), "little"
    )


def lines_of(access: Access, start: int) -> dict[int, int]:
    """Returns the bytes that an access touches, by line."""
    footprint, address = _span(access, start)
    if footprint.dense:
        return {number: bytes_in(number, footprint, address) for number in numbers_between(footprint, address)}
    numbers, places = np.divmod(np.sort(footprint.bytes()) + address, CACHE_LINE)
    distinct, firsts = np.unique(numbers, return_index=True)
    return dict(
        zip(distinct.tolist(), np.bitwise_or.reduceat(np.uint64(1) << places.astype(np.uint64), firsts).tolist())
    )


def dirty_lines_under(access: Access, start: int, call: Stamp) -> Iterator[tuple[DirtyLine, int]]:
    """Yields the dirty lines that an access touches before they are sure to be written back, with its bytes in each."""
    (footprint, address), by_line = _span(access, start), access.memory.cached_stores
    between = numbers_between(footprint, address)
    for number in between if len(between) < len(by_line) else by_line:
        if number in by_line and number in between:
            for dirty in by_line[number].values():
                if not dirty.precedes(dirty.flushed_at, call) and (touched := bytes_in(number, footprint, address)):
                    yield dirty, touched
