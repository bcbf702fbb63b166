"""Who has accessed which bytes of a memory: the record that races and authorship are read from.

There is one cell for each distinct access (bytes, kind and pipe), holding the stamp of its latest occurrence. The
cells that it could race with are found once, when it is made. An access that was seen before then costs one
comparison per such cell, however it is strided or masked.

A long run touches more of global memory than there is room for cells. Then all move to an archive, and those come back
that a later access reaches.

A read matters only if something writes the same memory, and a kernel seldom writes one that it has long only read. So
a run that can start again leaves such reads out.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple

from asc_isa.numerics import Array
from interpreter.memory.authorship import Write, latest_writers
from interpreter.memory.cells import (
    ATOMIC,
    READ,
    TICK,
    AccessPattern,
    Cell,
    Entry,
    Stamp,
    are_ordered,
    enter,
    for_blame,
)
from interpreter.memory.clocks import Clock
from interpreter.memory.dependents import Dependents
from interpreter.memory.in_flight import InFlight
from interpreter.memory.links import Links
from interpreter.memory.shadow_archive import ShadowArchive
from interpreter.memory.untouched import ANYTHING, NOTHING, ONE_READ, TouchedBlocks
from interpreter.plans.footprint import Footprint

_LONGEST_LOG = _MOST_CELLS = 1 << 16
_SHORT_LOG = 256  # is not worth archiving
_FEW_STEPS_BACK = 16
_MOST_READS_AHEAD = 8
_READS_OF_AN_INPUT = 32  # a kernel that works in place has written sooner


class ReadsNeeded(Exception):
    """Reads have been left out that could race after all. The run must start again, and keep them."""


def _writes_in(entries: list[Entry]) -> Iterator[Write]:
    return ((pattern.footprint, start, stamp) for pattern, start, stamp in entries if pattern.kind is not READ)


class _Band(NamedTuple):
    """Tiles that have followed each other across a matrix, past all earlier accesses."""

    footprint: Footprint
    starts: range  # at which a further one meets none of them
    entered: int  # the shadow's logged accesses and cells with the latest: any other access ends the band


class Shadow:
    def __init__(self, size: int, is_global: bool, is_shared: bool, checks: bool) -> None:
        self._size = size
        self._is_global = is_global  # the fast path holds on to the cells of on-chip memory, so those must stay
        self._is_shared = is_shared  # several cores can reach the memory
        self._checks = checks
        self._room = _MOST_CELLS
        self._settled: list[Write] = []  # writes that everything to come is ordered behind
        self._latest: list[Entry] = []  # as those, but of the latest launch, and with its reads
        self._settled_archives: list[ShadowArchive] = []
        self.dependents = Dependents()
        self.may_skip_reads = False  # whoever sets this must catch `ReadsNeeded`
        self._cells: dict[tuple[AccessPattern, int], Cell] = {}
        self.in_flight: dict[tuple[int, str], InFlight] = {}  # of earlier launches and copies, by stream and kind
        self._forget()

    def _forget(self) -> None:
        self._forget_cells()
        self._log: list[Entry] = []  # accesses that got no cell yet: see `try_enter`
        self._archived_reads, self._archived_writes = ShadowArchive(), ShadowArchive()
        self._touched_below = self._written_below = 0
        self._blocks: TouchedBlocks | None = None  # made once the accesses have turned out not to go upwards
        self._steps_back = 0
        self._skips_reads = False
        self._has_only_atomics = True  # which never race with each other

    def _forget_cells(self) -> None:
        for cell in self._cells.values():
            cell.local = cell.foreign = []  # or only the paused garbage collector could free them
        self._cells = {}
        self._band: _Band | None = None
        self._links = Links(may_crowd=not self._is_global)

    @property
    def has_writes(self) -> bool:
        """Whether the current launch has written any of it."""
        return self._written_below > 0

    def try_enter(self, pattern: AccessPattern, start: int, stamp: Stamp, clock: Clock) -> bool:
        """Enters an access only if it is ordered behind all that it could race with, and returns whether it is.

        A kernel mostly streams through global memory, past all that it has touched, or at least goes where it has not
        been yet, or writes back what it has just read. Such accesses are only logged.
        """
        writes = pattern.kind is not READ
        if self._skips_reads:
            if writes:
                raise ReadsNeeded
            return True
        if self._has_only_atomics:
            self._has_only_atomics = pattern.kind is ATOMIC
        footprint = pattern.footprint
        low, high = start + footprint.low, start + footprint.high
        rivals = ANYTHING if self._blocks is None else self._blocks.add(low, high, writes)
        if (
            (footprint.axes and self._joins_band(footprint, start))
            or low >= (self._touched_below if writes else self._written_below)
            or rivals == NOTHING
            or self._has_only_atomics
            or (rivals == ONE_READ and self._follows_own_read(pattern, start, clock))
        ):
            log = self._log
            log.append((pattern, start, stamp))
            if high > self._touched_below:
                self._touched_below = high
            if not writes:
                self._skips_reads = self.may_skip_reads and not self._written_below and len(log) > _READS_OF_AN_INPUT
            elif high > self._written_below:
                self._written_below = high
            if len(log) > _LONGEST_LOG:
                self._empty_log()
            return True
        self.make_room()
        cells = [self.cell(pattern, start)]
        if not are_ordered(cells, clock):
            return False
        enter(cells, stamp)
        return True

    def _follows_own_read(self, pattern: AccessPattern, start: int, clock: Clock) -> bool:
        """Whether the same core has read the same bytes of late, and that read is done."""
        for (footprint, _, pipe, _), at, stamp in self._log[:-_MOST_READS_AHEAD:-1]:
            if at == start and footprint is pattern.footprint:
                return pipe.core == pattern.pipe.core and stamp[TICK] <= clock[pipe.index]
        return False

    def _joins_band(self, footprint: Footprint, start: int) -> bool:
        """Takes a strided access that is about to be logged, or to get a cell, if this returns True."""
        band, count, (pitch, width) = self._band, len(self._log) + len(self._cells), footprint.columns
        if start + footprint.low >= self._touched_below:
            stop = start + pitch - width + 1
        elif band and band.footprint is footprint and band.entered == count and start in band.starts:
            stop = band.starts.stop
        else:
            return False
        self._band = _Band(footprint, range(start + width, stop), count + 1)
        return True

    def _meets_nothing(self, pattern: AccessPattern, start: int) -> bool:
        """Whether a new access surely has no earlier one to race with. Enough that step back bring the flags about."""
        low, high, writes = start + pattern.footprint.low, start + pattern.footprint.high, pattern.kind is not READ
        if pattern.footprint.axes and self._joins_band(pattern.footprint, start):
            return True
        if low >= (self._touched_below if writes else self._written_below):
            return True
        self._steps_back += self._is_global
        if self._steps_back == _FEW_STEPS_BACK + (self._size >> 20):  # the flags cost time by the memory's size
            self._blocks = TouchedBlocks(self._size)
            for other, at, _ in takewhile(lambda _: self._blocks and self._blocks.is_complete, self.entries()):
                self._blocks.add(at + other.footprint.low, at + other.footprint.high, other.kind is not READ)
        if self._blocks and not self._blocks.is_complete:
            self._blocks = None
        return self._blocks is not None and self._blocks.add(low, high, writes) == NOTHING

    def make_room(self) -> None:
        """Moves all cells to the archive if there are too many. The caller must hold no cell of this shadow."""
        if self._is_global and len(self._cells) > self._room:
            self._archive(self._entries_in_cells())
            self._forget_cells()

    def _entries_in_cells(self) -> list[Entry]:
        return [(*key, stamp) for key, cell in self._cells.items() for stamp in cell.stamps() if stamp[TICK]]

    def entries(self) -> Iterator[Entry]:
        """Yields the accesses of the current launch. Of one that recurs, it has the latest on each line."""
        if self._skips_reads:
            raise ReadsNeeded
        for archive in (self._archived_reads, self._archived_writes):
            yield from archive.near(0, self._touched_below)
        yield from self._entries_in_cells()
        yield from self._log

    def _archive(self, entries: list[Entry]) -> None:
        writes = [entry for entry in entries if entry[0].kind is not READ] if self._written_below else []
        self._archived_writes.add(writes)
        if self._checks and len(writes) < len(entries):
            self._archived_reads.add([entry for entry in entries if entry[0].kind is READ] if writes else entries)

    def _empty_log(self) -> None:
        log, self._log, self._band = self._log, [], None
        if len(log) > _SHORT_LOG:
            self._archive(log)
        else:
            self._make_cells(log)

    def _make_cells(self, entries: list[Entry]) -> None:
        for pattern, start, stamp in entries:
            enter([self._cells.get((pattern, start)) or self._new_cell(pattern, start)], stamp, out_of_order=True)

    def cell(self, pattern: AccessPattern, start: int) -> Cell:
        """Returns the cell of an access, linked to all that it could race with."""
        if self._skips_reads and pattern.kind is not READ:
            raise ReadsNeeded
        cell = self._cells.get((pattern, start))
        if cell is None and self._meets_nothing(pattern, start):
            cell = self._new_cell(pattern, start, is_alone=True)
            cell.has_all_links = True
        if cell and cell.has_all_links:  # what has been logged since meets nothing
            return cell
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
                self._room = max(self._room, 2 * len(near))  # or they would go back and forth with every access
        return cell

    def _new_cell(self, pattern: AccessPattern, start: int, is_alone: bool = False) -> Cell:
        cell = Cell(pattern, start, self._is_shared)
        self._cells[pattern, start] = cell
        self._has_only_atomics &= pattern.kind is ATOMIC
        if self._blocks:
            self._blocks.add(cell.low, cell.high, pattern.kind is not READ)
        self._touched_below = max(self._touched_below, cell.high)
        if pattern.kind is not READ:
            self._written_below = max(self._written_below, cell.high)
        if self._checks:
            self._links.add(cell, is_alone, self._cells.values())
        return cell

    def settle(self) -> None:
        """At the end of a launch: nothing can race with what has happened, so only authorship is kept."""
        # Mostly no launch follows, so those of the latest are left as they are.
        self._settled += [(footprint, start, for_blame(stamp)) for footprint, start, stamp in _writes_in(self._latest)]
        self._latest = self._recent_entries() if self._written_below else []
        if self._archived_writes:
            self._archived_writes.keep_only_blame()
            self._settled_archives.append(self._archived_writes)
        self._forget()

    def record_settled(self, footprint: Footprint, start: int, stamp: Stamp) -> None:
        self._settled.append((footprint, start, stamp))

    def _recent_entries(self) -> list[Entry]:
        return [(*key, cell.stamp) for key, cell in self._cells.items()] + self._log

    def writes_of_launch(self) -> Iterator[tuple[AccessPattern, int]]:
        """Yields each write since the last `settle`, with where it starts."""
        archived = self._archived_writes.near(0, self._written_below)
        for pattern, start in chain(self._cells, (entry[:2] for entry in chain(self._log, archived))):
            if pattern.kind is not READ:
                yield pattern, start

    def _writes_near(self, low: int, high: int) -> Iterator[Write]:
        for footprint, start, stamp in chain(self._settled, _writes_in(self._latest + self._recent_entries())):
            if start + footprint.low < high and low < start + footprint.high:
                yield footprint, start, stamp
        for archive in (*self._settled_archives, self._archived_writes):
            yield from ((pattern.footprint, start, stamp) for pattern, start, stamp in archive.near(low, high))

    def authors(self, offsets: Array) -> tuple[Array, list[Stamp]]:
        """Returns what last wrote these bytes: an index for each, and the stamps that they index. Index 0 is NEVER."""
        return latest_writers(offsets, self._writes_near)
