"""Keeps old accesses to global memory as rows of numbers, which take a tenth of the room of a shadow's cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice
from operator import itemgetter
from typing import Any

import numpy as np

from asc_isa.numerics import Array
from interpreter.memory.cells import Entry, author_of

_LOW, _HIGH, _KIND, _TICK, _LINE, _ISSUED = range(6)


class _Run:
    """Columns of accesses, sorted by address. Of the same access on the same line, only the latest is kept."""

    def __init__(self, columns: Array) -> None:
        columns = columns[:, np.lexsort(columns[[_TICK, _LINE, _KIND, _LOW]])]
        keys = columns[[_LOW, _KIND, _LINE]]
        self.columns = np.ascontiguousarray(columns[:, np.append((keys[:, 1:] != keys[:, :-1]).any(0), True)])
        self.count = self.columns.shape[1]  # of those that have not been taken
        self.is_kept = np.ones(self.count, bool)
        self._longest = int((columns[_HIGH] - columns[_LOW]).max())
        self._low, self._high = int(columns[_LOW, 0]), int(columns[_HIGH].max())

    def near(self, low: int, high: int) -> Array | None:
        """Returns the columns of the accesses that reach into this range, or None if there are none."""
        if high <= self._low or self._high <= low:
            return None
        first, last = self.columns[_LOW].searchsorted((low - self._longest + 1, high))
        found = first + np.flatnonzero(self.is_kept[first:last] & (self.columns[_HIGH, first:last] > low))
        return found if len(found) else None


class ShadowArchive:
    """Runs of like length are merged, so a search looks at few. Accesses of unlike sizes have runs of their own."""

    def __init__(self) -> None:
        self._runs: dict[int, list[_Run]] = {}  # by the bit length of the accesses' sizes
        self._kinds: list[tuple[Any, ...]] = []  # what many accesses share: the pattern, the plan and the stale notes
        self._numbers: dict[tuple[Any, ...], int] = defaultdict(count().__next__)

    def __bool__(self) -> bool:
        return bool(self._runs)

    def add(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        patterns, starts, stamps = (list(map(itemgetter(at), entries)) for at in range(3))
        ticks, lines, plans, issued, stale = (list(map(itemgetter(at), stamps)) for at in range(5))
        numbers = list(map(self._numbers.__getitem__, zip(patterns, plans, stale)))
        self._kinds += islice(self._numbers, len(self._kinds), None)
        columns = np.array([starts, starts, numbers, ticks, lines, issued], np.int64)
        used, which = np.unique(columns[_KIND], return_inverse=True)
        footprints = [self._kinds[number][0].footprint for number in used.tolist()]
        columns[[_LOW, _HIGH]] += np.array([(each.low, each.high) for each in footprints]).T[:, which]
        sizes = np.frexp(columns[_HIGH] - columns[_LOW])[1]
        for size in np.unique(sizes).tolist():
            runs, new = self._runs.setdefault(size, []), [columns[:, sizes == size]]
            while runs and runs[-1].count <= sum(part.shape[1] for part in new):
                earlier = runs.pop()
                new.append(earlier.columns[:, earlier.is_kept])
            runs.append(_Run(np.concatenate(new, axis=1)))

    def keep_only_blame(self) -> None:
        """Replaces each plan with its `Author`, so that the cores can be freed. Nothing can be added afterwards."""
        self._kinds = [(pattern, author_of(plan), stale) for pattern, plan, stale in self._kinds]
        self._numbers = {}

    def near(self, low: int, high: int, take: bool = False) -> Iterator[Entry]:
        """Yields the accesses that reach into this range. With `take`, the archive forgets them."""
        for runs in self._runs.values():
            for run in runs:
                found = run.near(low, high)
                if found is None:
                    continue
                if take:
                    run.is_kept[found], run.count = False, run.count - len(found)
                for first, _, number, tick, line, issued in run.columns[:, found].T.tolist():
                    pattern, plan, stale = self._kinds[number]
                    yield pattern, first - pattern.footprint.low, (tick, line, plan, issued, stale)
