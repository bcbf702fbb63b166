"""Who has accessed which bytes of a memory: the record that races and authorship are read from.

There is one cell for each distinct access (bytes, kind and pipe), holding the stamp of its latest occurrence. The
cells that it could race with are found once, when it is made. An access that was seen before then costs one
comparison per such cell, however it is strided or masked.

A long run touches more of global memory than there is room for cells. Then all move to an archive, and those come back
that a later access reaches.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Protocol

import numpy as np

from asc_isa.numerics import Array
from interpreter.memory.cells import (
    LINE,
    NEVER,
    READ,
    TICK,
    WRITE,
    AccessPattern,
    Cell,
    Entry,
    Stamp,
    are_ordered,
    enter,
    for_blame,
    needs_ordering,
)
from interpreter.memory.clocks import Clock
from interpreter.memory.in_flight import InFlight
from interpreter.memory.shadow_archive import ShadowArchive
from interpreter.plans.footprint import Footprint, overlap

_CROWDED = 64
_LONGEST_LOG = _MOST_CELLS = 1 << 16
_SHORT_LOG = 256  # is not worth archiving
_PAGE_BITS, _MOST_PAGE_BITS = 12, 16


class Dependent(Protocol):
    """A plan or a batch that may skip its checks for as long as the taint of some bytes stays as it is."""

    valid_in_epoch: int


class Shadow:
    def __init__(self, is_global: bool, is_shared: bool, checks: bool) -> None:
        self._is_global = is_global  # the fast path holds on to the cells of on-chip memory, so those must stay
        self._is_shared = is_shared  # several cores can reach the memory
        self._checks = checks
        self._page_bits = _PAGE_BITS
        self._settled: list[tuple[Footprint, int, Stamp]] = []  # writes that everything to come is ordered behind
        self._settled_archives: list[ShadowArchive] = []
        self._dependents: dict[int, dict[Dependent, tuple[int, int]]] = {}  # by page, with their ranges of bytes
        self._cells: dict[tuple[AccessPattern, int], Cell] = {}
        self.in_flight: dict[tuple[int, str], InFlight] = {}  # of earlier launches and copies, by stream and kind
        self._forget()

    def _forget(self) -> None:
        self._forget_cells()
        self._log: list[Entry] = []  # accesses that got no cell yet: see `try_enter`
        self._archived_reads, self._archived_writes = ShadowArchive(), ShadowArchive()
        self._touched_below = self._written_below = 0

    def _forget_cells(self) -> None:
        for cell in self._cells.values():
            cell.local = cell.foreign = []  # or only the paused garbage collector could free them
        self._cells = {}
        self._writers: dict[int, list[Cell]] = {}  # by page
        self._readers: dict[int, list[Cell]] = {}

    def try_enter(self, pattern: AccessPattern, start: int, stamp: Stamp, clock: Clock) -> bool:
        """Enters an access only if it is ordered behind all that it could race with, and returns whether it is.

        A kernel mostly streams through global memory, past all that it has touched. Such accesses are only logged.
        """
        footprint, kind = pattern.footprint, pattern.kind  # quicker than unpacking a named tuple
        low, high = start + footprint.low, start + footprint.high
        if low >= (self._written_below if kind is READ else self._touched_below):
            if len(self._log) >= _LONGEST_LOG:
                self._empty_log()
            self._log.append((pattern, start, stamp))
            if high > self._touched_below:
                self._touched_below = high
            if kind is not READ:
                self._written_below = high
            return True
        self.make_room()
        cells = [self.cell(pattern, start)]
        if not are_ordered(cells, clock):
            return False
        enter(cells, stamp)
        return True

    def make_room(self) -> None:
        """Moves all cells to the archive if there are too many. The caller must hold no cell of this shadow."""
        if self._is_global and len(self._cells) > _MOST_CELLS:
            self._archive(self._entries_in_cells())
            self._forget_cells()

    def _entries_in_cells(self) -> list[Entry]:
        return [(*key, stamp) for key, cell in self._cells.items() for stamp in cell.stamps() if stamp[TICK]]

    def entries(self) -> Iterator[Entry]:
        """Yields the accesses of the current launch. Of one that recurs, it has the latest on each line."""
        for archive in (self._archived_reads, self._archived_writes):
            yield from archive.near(0, self._touched_below)
        yield from self._entries_in_cells()
        yield from self._log

    def _archive(self, entries: list[Entry]) -> None:
        self._archived_writes.add([entry for entry in entries if entry[0].kind is not READ])
        if self._checks:
            self._archived_reads.add([entry for entry in entries if entry[0].kind is READ])

    def _empty_log(self) -> None:
        log, self._log = self._log, []
        if len(log) > _SHORT_LOG:
            self._archive(log)
        else:
            self._make_cells(log)

    def _make_cells(self, entries: list[Entry]) -> None:
        for pattern, start, stamp in entries:
            enter([self._cells.get((pattern, start)) or self._new_cell(pattern, start)], stamp, out_of_order=True)

    def cell(self, pattern: AccessPattern, start: int) -> Cell:
        """Returns the cell of an access, linked to all that it could race with."""
        if self._log:
            self._empty_log()
        cell = self._cells.get((pattern, start)) or self._new_cell(pattern, start)
        if not cell.has_all_links:
            cell.has_all_links = True
            archives = [self._archived_writes]
            if pattern.kind is not READ:
                archives.append(self._archived_reads)
            if self._checks and any(archives):
                near = [entry for archive in archives for entry in archive.near(cell.low, cell.high, take=True)]
                self._make_cells(sorted(near, key=lambda entry: entry[2][TICK]))
        return cell

    def _new_cell(self, pattern: AccessPattern, start: int) -> Cell:
        cell = Cell(pattern, start, self._is_shared)
        if self._is_global and not self._cells:  # a page should hold some cells, but not thousands
            self._page_bits = min(max((cell.high - cell.low).bit_length() + 4, _PAGE_BITS), _MOST_PAGE_BITS)
        self._cells[pattern, start] = cell
        self._touched_below = max(self._touched_below, cell.high)
        if pattern.kind is not READ:
            self._written_below = max(self._written_below, cell.high)
        if self._checks:
            self._link(cell)
        return cell

    def add_dependent(self, dependent: Dependent, low: int, high: int) -> None:
        for page in self._pages(low, high):
            known = self._dependents.setdefault(page, {})
            below, above = known.get(dependent, (low, high))
            known[dependent] = min(low, below), max(high, above)

    def invalidate(self, low: int, high: int) -> None:
        """Sends the dependents of these bytes back to the full path."""
        for page in self._pages(low, high):
            known = self._dependents.get(page, {})
            for dependent in [each for each, (below, above) in known.items() if below < high and low < above]:
                dependent.valid_in_epoch = -1
                del known[dependent]

    def _pages(self, low: int, high: int) -> range:
        return range(low >> self._page_bits, ((high - 1) >> self._page_bits) + 1)

    def _link(self, cell: Cell) -> None:
        pattern, low, high = cell.pattern, cell.low, cell.high
        near: dict[Cell, None] = {}
        conflicting = (self._writers,) if pattern.kind is READ else (self._writers, self._readers)
        for page in self._pages(cell.low, cell.high):
            for pages in conflicting:
                if page in pages:
                    near.update(dict.fromkeys([c for c in pages[page] if c.low < high and low < c.high]))
            (self._readers if pattern.kind is READ else self._writers).setdefault(page, []).append(cell)
        if needs_ordering(pattern, pattern):
            cell.local.append(cell)
        for other in near:
            if overlap(pattern.footprint, other.pattern.footprint, other.start - cell.start):
                is_local = other.pattern.pipe.core == pattern.pipe.core
                if needs_ordering(pattern, other.pattern):
                    (cell.local if is_local else cell.foreign).append(other)
                if needs_ordering(other.pattern, pattern):
                    (other.local if is_local else other.foreign).append(cell)

    def retire_covered(self, cell: Cell) -> bool:
        """Drops the cells that a write covers, if it has many neighbours. Returns whether it dropped any.

        The write must be ordered behind them, so that whatever would race with one of them races with it too. A
        shared memory keeps all its cells: there, each of their lines may yet get a finding of its own.
        """
        if self._is_shared:
            return False
        if len(cell.local) + len(cell.foreign) < _CROWDED or cell.pattern.kind != WRITE:
            return False
        if not cell.pattern.footprint.dense:
            return False
        hidden = {c for c in cell.local + cell.foreign if cell.low <= c.low and c.high <= cell.high and c is not cell}
        for other in hidden:
            self._cells.pop((other.pattern, other.start), None)
        for page in self._pages(cell.low, cell.high):
            for pages in (self._writers, self._readers):
                pages[page] = [other for other in pages.get(page, ()) if other not in hidden]
                for other in pages[page]:
                    other.local[:] = [c for c in other.local if c not in hidden]
                    other.foreign[:] = [c for c in other.foreign if c not in hidden]
        return bool(hidden)

    def settle(self) -> None:
        """At the end of a launch: nothing can race with what has happened, so only authorship is kept."""
        if self._written_below:
            self._settled += [(footprint, start, for_blame(stamp)) for footprint, start, stamp in self._recent_writes()]
        if self._archived_writes:
            self._archived_writes.keep_only_blame()
            self._settled_archives.append(self._archived_writes)
        self._forget()

    def record_settled(self, footprint: Footprint, start: int, stamp: Stamp) -> None:
        self._settled.append((footprint, start, stamp))

    def _recent_writes(self) -> list[tuple[Footprint, int, Stamp]]:
        entries = chain(((*key, cell.stamp) for key, cell in self._cells.items()), self._log)
        return [(pattern.footprint, start, stamp) for pattern, start, stamp in entries if pattern.kind is not READ]

    def writes_of_launch(self) -> Iterator[tuple[AccessPattern, int]]:
        """Yields each write since the last `settle`, with where it starts."""
        archived = self._archived_writes.near(0, self._written_below)
        for pattern, start in chain(self._cells, (entry[:2] for entry in chain(self._log, archived))):
            if pattern.kind is not READ:
                yield pattern, start

    def _writes_near(self, low: int, high: int) -> Iterator[tuple[Footprint, int, Stamp]]:
        for footprint, start, stamp in chain(self._settled, self._recent_writes()):
            if start + footprint.low < high and low < start + footprint.high:
                yield footprint, start, stamp
        for archive in (*self._settled_archives, self._archived_writes):
            yield from ((pattern.footprint, start, stamp) for pattern, start, stamp in archive.near(low, high))

    def authors(self, offsets: Array) -> tuple[Array, list[Stamp]]:
        """Returns what last wrote these bytes: an index for each, and the stamps that they index. Index 0 is NEVER."""
        order = np.argsort(offsets, kind="stable")
        wanted, found, stamps = offsets[order], np.zeros(len(offsets), np.intp), [NEVER]
        if not len(wanted):
            return found, stamps
        low, high, left = int(wanted[0]), int(wanted[-1]), len(wanted)
        near = [write for write in self._writes_near(low, high + 1) if write[2][LINE]]
        for footprint, start, stamp in sorted(near, key=lambda write: -write[2][TICK]):
            first, last = wanted.searchsorted((start + footprint.low, start + footprint.high))
            hit = found[first:last] == 0
            if not footprint.dense:
                hit &= footprint.covers(wanted[first:last] - start)
            if count := int(np.count_nonzero(hit)):
                found[first:last][hit] = len(stamps)
                stamps.append(for_blame(stamp))
                left -= count
                if not left:
                    break
        unsorted = np.empty_like(found)
        unsorted[order] = found
        return unsorted, stamps
