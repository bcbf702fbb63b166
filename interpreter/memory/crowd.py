"""Finds unordered accesses by time and not by place, in a memory where very many distinct ones overlap.

Counts or addresses that come from data make such a crowd, and linking all its cells would take quadratic time. But few
accesses are still in flight at any moment, so only the latest of each pipe are looked at.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Any

from interpreter.memory.cells import TICK, AccessPattern, Cell, needs_ordering
from interpreter.memory.clocks import FOREIGN, Clock, PipeId, foreign_tick

_FEW = 16


class _Recent(OrderedDict[Cell, None]):
    """The cells of one kind, pipe and hazard, the latest last."""

    tick = 0  # of the latest


class Crowd:
    def __init__(self, near: Callable[[Cell], list[Cell]]) -> None:
        self._near = near  # gives the cells close to one, for when many are in flight
        self._recent: dict[tuple[Any, ...], tuple[AccessPattern, _Recent]] = {}  # by kind, pipe and hazard
        self._rivals: dict[tuple[Any, ...], list[tuple[PipeId, _Recent]]] = {}  # those that each needs ordering behind

    def take(self, cells: Iterable[Cell]) -> None:
        """Takes cells, in the order of their latest executions."""
        for cell in cells:
            group = cell.pattern[1:]
            if group not in self._recent:
                self._add_group(cell.pattern)
            cell.local, cell.foreign = [], []
            cell.crowd, cell.recent, cell.rivals = self, self._recent[group][1], self._rivals[group]
            cell.recent[cell], cell.recent.tick = None, max(cell.recent.tick, cell.stamp[TICK])
            cell.recent.move_to_end(cell, last=cell.stamp[TICK] > 0)

    def _add_group(self, new: AccessPattern) -> None:
        self._recent[new[1:]], self._rivals[new[1:]] = (new, _Recent()), []
        for group, (later, _) in self._recent.items():
            self._rivals[group][:] = [
                (earlier.pipe, cells) for earlier, cells in self._recent.values() if needs_ordering(later, earlier)
            ]

    def in_flight(self, cell: Cell, clock: Clock) -> list[tuple[Cell, int]]:
        """Returns the cells that it could race with and that the clock does not know to be done, and what it knows."""
        late, core, low, high = [], cell.pattern.pipe.core, cell.low, cell.high
        near: list[Cell] | None = None
        for pipe, recent in cell.rivals:
            known = clock[pipe.index] if pipe.core == core else foreign_tick(clock[FOREIGN], pipe.core, pipe.index)
            if recent.tick <= known:
                continue
            found, left = [], _FEW
            for other in reversed(recent):
                if other.stamp[TICK] <= known:
                    break
                if other.low < high and low < other.high:
                    found.append(other)
                left -= 1
                if left == 0:
                    near = self._near(cell) if near is None else near
                    if len(near) < len(recent):
                        found = [each for each in near if each.recent is recent and each.stamp[TICK] > known]
                        break
            if found:
                late += [(other, known) for other in found if cell.shares_bytes(other)]
        return late
