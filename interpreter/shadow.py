"""Who has accessed which bytes of a memory: the record that races and authorship are read from.

There is one cell for each distinct access (bytes, kind and pipe), holding the stamp of its latest occurrence. The
cells that it could race with are found once, when it is made. An access that was seen before then costs one
comparison per such cell, however it is strided or masked.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final, NamedTuple, Protocol

import numpy as np

from asc_isa.numerics import Array
from interpreter.clocks import FOREIGN, Clock, foreign_tick
from interpreter.effects import Hazard
from interpreter.footprint import Footprint, overlap

if TYPE_CHECKING:
    from interpreter.core import PipeState

READ, WRITE, ATOMIC = "reads", "writes", "updates"

# One execution of a plan, as a plain tuple for speed: see the indices. Without a plan, the host or a declaration wrote.
Stamp = tuple[int, int, Any, int, tuple[tuple[int, str], ...]]
TICK: Final = 0
LINE: Final = 1
PLAN: Final = 2
ISSUED: Final = 3
STALE: Final = 4
NEVER: Stamp = (0, 0, None, 0, ())

_MOST_EARLIER = 64
_CROWDED = 64
_LONGEST_LOG = 1 << 17


class Manner(NamedTuple):
    """An access, but for where it starts."""

    footprint: Footprint
    kind: str
    pipe: PipeState
    hazard: Hazard


class Cell:
    __slots__ = ("earlier", "foreign", "high", "local", "low", "manner", "pipe", "stamp", "start")

    def __init__(self, manner: Manner, start: int) -> None:
        self.manner = manner
        self.start = start
        self.low = start + manner.footprint.low
        self.high = start + manner.footprint.high
        self.pipe = manner.pipe.index
        self.stamp = NEVER
        self.earlier: dict[int, Stamp] | None = None  # by line
        self.local: list[Cell] = []  # those that it could race with, on its own core
        self.foreign: list[Cell] = []

    def touch(self, stamp: Stamp) -> None:
        """Also keeps the stamps of other lines, so that each gets its race whichever side happens to run first."""
        if self.stamp[LINE] not in (0, stamp[LINE]):
            earlier = self.earlier = self.earlier or {}
            earlier[self.stamp[LINE]] = self.stamp
            if len(earlier) > _MOST_EARLIER:
                del earlier[next(iter(earlier))]
        self.stamp = stamp

    def unordered(self, clock: Clock) -> list[tuple[Cell, Stamp]]:
        """The accesses that it could race with, and that a pipe with this clock does not know to be done."""
        late = [(other, clock[other.pipe]) for other in self.local if other.stamp[TICK] > clock[other.pipe]]
        for other in self.foreign:
            known = foreign_tick(clock[FOREIGN], other.manner.pipe.core.index, other.pipe)
            if other.stamp[TICK] > known:
                late.append((other, known))
        return [
            (other, stamp)
            for other, known in late
            for stamp in (other.stamp, *(other.earlier or {}).values())
            if stamp[TICK] > known
        ]


def are_ordered(cells: list[Cell], clock: Clock) -> bool:
    """Whether none of them has anything `unordered`. Every shortcut asks this, so it builds no list."""
    for cell in cells:
        for other in cell.local:
            if other.stamp[TICK] > clock[other.pipe]:
                return False
        if cell.foreign and cell.unordered(clock):
            return False
    return True


def _depends(later: Manner, earlier: Manner) -> bool:
    """Whether `later` needs ordering behind `earlier`, given that their bytes overlap."""
    if later.kind == earlier.kind != WRITE:
        return False
    if later.pipe is not earlier.pipe:
        return True
    if later.hazard is not earlier.hazard:
        return False
    if later.hazard is Hazard.TARGETS:
        return READ not in (later.kind, earlier.kind)
    return later.hazard is Hazard.ANY or (later.hazard is Hazard.STORE_LOAD and later.kind == READ)


class Reliant(Protocol):
    """What takes a shortcut for as long as some bytes stay as defined, or as undefined, as they were."""

    clean_in: int


class Shadow:
    def __init__(self, page_bits: int, checks: bool) -> None:
        self._page_bits = page_bits
        self._checks = checks
        self._settled: list[tuple[Footprint, int, Stamp]] = []  # writes that everything to come is ordered behind
        self._reliant: dict[int, dict[Reliant, tuple[int, int]]] = {}  # by page, with the bytes that they rely on
        self._forget()

    def _forget(self) -> None:
        self._cells: dict[tuple[Manner, int], Cell] = {}
        self._writers: dict[int, list[Cell]] = {}  # by page
        self._readers: dict[int, list[Cell]] = {}
        self._log: list[tuple[Manner, int, Stamp]] = []  # accesses that got no cell yet: see `admit`
        self._touched_below = self._written_below = 0

    def admit(self, manner: Manner, start: int, stamp: Stamp, clock: Clock) -> bool:
        """Records an access if it is ordered behind all that it could race with. Else it changes nothing.

        A kernel mostly streams through global memory, past all that it has touched. Such accesses are only logged.
        """
        footprint, kind, _, _ = manner
        low, high = start + footprint.low, start + footprint.high
        if low >= (self._written_below if kind is READ else self._touched_below) and len(self._log) < _LONGEST_LOG:
            self._log.append((manner, start, stamp))
            if high > self._touched_below:
                self._touched_below = high
            if kind is not READ:
                self._written_below = high
            return True
        cell = self.cell(manner, start)
        if (cell.local or cell.foreign) and cell.unordered(clock):
            return False
        cell.touch(stamp)
        return True

    def cell(self, manner: Manner, start: int) -> Cell:
        if self._log:
            log, self._log = self._log, []
            for logged, at, stamp in log:
                self.cell(logged, at).touch(stamp)
        cell = self._cells.get((manner, start))
        if cell is None:
            cell = self._cells[manner, start] = Cell(manner, start)
            self._touched_below = max(self._touched_below, cell.high)
            if manner.kind is not READ:
                self._written_below = max(self._written_below, cell.high)
            if self._checks:
                self._link(cell)
        return cell

    def rely(self, reliant: Reliant, low: int, high: int) -> None:
        for page in range(low >> self._page_bits, ((high - 1) >> self._page_bits) + 1):
            known = self._reliant.setdefault(page, {})
            below, above = known.get(reliant, (low, high))
            known[reliant] = min(low, below), max(high, above)

    def unsettle(self, low: int, high: int) -> None:
        """Sends all that relies on these bytes back to the full path."""
        for page in range(low >> self._page_bits, ((high - 1) >> self._page_bits) + 1):
            known = self._reliant.get(page, {})
            for reliant in [each for each, (below, above) in known.items() if below < high and low < above]:
                reliant.clean_in = -1
                del known[reliant]

    def _pages(self, cell: Cell) -> range:
        return range(cell.low >> self._page_bits, ((cell.high - 1) >> self._page_bits) + 1)

    def _link(self, cell: Cell) -> None:
        manner, low, high = cell.manner, cell.low, cell.high
        near: dict[Cell, None] = {}
        for page in self._pages(cell):
            for pages in (self._writers,) if manner.kind is READ else (self._writers, self._readers):
                if page in pages:
                    near.update(dict.fromkeys([c for c in pages[page] if c.low < high and low < c.high]))
            (self._readers if manner.kind is READ else self._writers).setdefault(page, []).append(cell)
        if _depends(manner, manner):
            cell.local.append(cell)
        for other in near:
            if overlap(manner.footprint, other.manner.footprint, other.start - cell.start):
                is_local = other.manner.pipe.core is manner.pipe.core
                if _depends(manner, other.manner):
                    (cell.local if is_local else cell.foreign).append(other)
                if _depends(other.manner, manner):
                    (other.local if is_local else other.foreign).append(cell)

    def retire_covered(self, cell: Cell) -> bool:
        """After the first write of a crowded cell, which was ordered behind its neighbours: drops those that it hides.

        Whatever would race with one of them races with this write too. Returns whether it dropped any.
        """
        if len(cell.local) + len(cell.foreign) < _CROWDED or cell.manner.kind != WRITE:
            return False
        if not cell.manner.footprint.dense:
            return False
        hidden = {c for c in cell.local + cell.foreign if cell.low <= c.low and c.high <= cell.high and c is not cell}
        for other in hidden:
            self._cells.pop((other.manner, other.start), None)
        for page in self._pages(cell):
            for pages in (self._writers, self._readers):
                pages[page] = [other for other in pages.get(page, ()) if other not in hidden]
                for other in pages[page]:
                    other.local[:] = [c for c in other.local if c not in hidden]
                    other.foreign[:] = [c for c in other.foreign if c not in hidden]
        return bool(hidden)

    def settle(self) -> None:
        """At the end of a launch: nothing can race with what has happened, so only authorship is kept."""
        self._settled = list(self._writes())
        self._forget()

    def record_settled(self, footprint: Footprint, start: int, stamp: Stamp) -> None:
        self._settled.append((footprint, start, stamp))

    def _writes(self) -> Iterator[tuple[Footprint, int, Stamp]]:
        yield from self._settled
        yield from ((m.footprint, start, cell.stamp) for (m, start), cell in self._cells.items() if m.kind is not READ)
        yield from ((manner.footprint, start, stamp) for manner, start, stamp in self._log if manner.kind is not READ)

    def authors(self, offsets: Array) -> tuple[Array, list[Stamp]]:
        """What last wrote each of these bytes: an index into the list of stamps, whose first is NEVER."""
        order = np.argsort(offsets, kind="stable")
        wanted, found, stamps = offsets[order], np.zeros(len(offsets), np.intp), [NEVER]
        if not len(wanted):
            return found, stamps
        low, high, left = int(wanted[0]), int(wanted[-1]), len(wanted)
        near = [w for w in self._writes() if w[1] + w[0].low <= high and low < w[1] + w[0].high and w[2][LINE]]
        for footprint, start, stamp in sorted(near, key=lambda write: -write[2][TICK]):
            first, last = wanted.searchsorted((start + footprint.low, start + footprint.high))
            hit = found[first:last] == 0
            if not footprint.dense:
                hit &= footprint.covers(wanted[first:last] - start)
            if count := int(np.count_nonzero(hit)):
                found[first:last][hit] = len(stamps)
                stamps.append(stamp)
                left -= count
                if not left:
                    break
        unsorted = np.empty_like(found)
        unsorted[order] = found
        return unsorted, stamps
