"""Links each new cell of a memory to those that it could race with. Where they are too many, a `Crowd` takes over."""

from __future__ import annotations

from collections.abc import Collection

from interpreter.memory.cells import READ, TICK, Cell, needs_ordering
from interpreter.memory.crowd import Crowd
from interpreter.memory.range_index import RangeIndex

_CROWDED = 16  # neighbours that a new cell has on average
_MOST_LINKS = 512  # of one cell


class Links:
    def __init__(self, may_crowd: bool) -> None:
        self._may_crowd = may_crowd
        self._writers: RangeIndex[Cell] = RangeIndex()
        self._readers: RangeIndex[Cell] = RangeIndex()
        self._count = 0
        self._crowd: Crowd | None = None

    def _near(self, cell: Cell) -> list[Cell]:
        """Returns the cells that lie close to one, without reads if it is a read too."""
        footprint = cell.pattern.footprint
        near = self._writers.near(footprint, cell.start) if self._writers else []
        if cell.pattern.kind is not READ and self._readers:
            near += self._readers.near(footprint, cell.start)
        return near

    def add(self, cell: Cell, is_alone: bool, cells: Collection[Cell]) -> None:
        """Links a new one of the memory's `cells`. One that `is_alone` is known to meet no other."""
        pattern, near = cell.pattern, [] if self._crowd or is_alone else self._near(cell)
        (self._readers if pattern.kind is READ else self._writers).add(cell, pattern.footprint, cell.start)
        if self._crowd:
            return self._crowd.take([cell])
        if needs_ordering(pattern, pattern):
            cell.local.append(cell)
        most = len(near)
        for other in near:
            if cell.shares_bytes(other):
                is_local = other.pattern.pipe.core == pattern.pipe.core
                if needs_ordering(pattern, other.pattern):
                    (cell.local if is_local else cell.foreign).append(other)
                if needs_ordering(other.pattern, pattern):
                    (other.local if is_local else other.foreign).append(cell)
                    most = max(most, len(other.local))
        self._count += len(near)
        if self._may_crowd and (most > _MOST_LINKS or self._count > _CROWDED * len(cells)):
            self._crowd = Crowd(self._near)
            self._crowd.take(sorted(cells, key=lambda each: each.stamp[TICK]))
