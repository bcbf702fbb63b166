"""Finds the accesses that may share a byte with another, in a time that does not grow with those that lie elsewhere."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from interpreter.plans.footprint import Footprint

_T = TypeVar("_T")


def _size_bits(size: int) -> int:
    """Returns an even power of two that is at least the size."""
    return ((size - 1).bit_length() + 1) & ~1


class RangeIndex(Generic[_T]):
    """Accesses of like size share a grid, in which each is filed under where it starts.

    The tiles of a wide matrix all span nearly the same addresses. So a grid of strided accesses also goes by column:
    by where they start within their pitch.
    """

    def __init__(self) -> None:
        # By pitch, and by the bits of the greatest span and width. A grid holds buckets, or with a pitch rows of them.
        self._grids: dict[tuple[int, int, int], dict[int, Any]] = {}

    def __bool__(self) -> bool:
        return bool(self._grids)

    def bucket(self, footprint: Footprint, start: int) -> dict[_T, tuple[int, int]]:
        """Returns where such an access is kept, with the range of its bytes."""
        (pitch, width), low = footprint.columns, start + footprint.low
        bits, column_bits = _size_bits(footprint.high - footprint.low), _size_bits(width) if pitch else 0
        found = self._grids.setdefault((pitch, bits, column_bits), {}).setdefault(low >> bits, {})
        return found.setdefault(low % pitch >> column_bits, {}) if pitch else found

    def add(self, item: _T, footprint: Footprint, start: int) -> None:
        self.bucket(footprint, start)[item] = start + footprint.low, start + footprint.high

    def near(self, footprint: Footprint, start: int) -> list[_T]:
        """Returns all that share a byte with this access, and a few that only come close."""
        low, high = start + footprint.low, start + footprint.high
        buckets = self.buckets_near(footprint, start)
        return [item for each in buckets for item, (below, above) in each.items() if below < high and low < above]

    def buckets_near(self, footprint: Footprint, start: int) -> list[dict[_T, tuple[int, int]]]:
        low, high = start + footprint.low, start + footprint.high
        own_pitch, own_width = footprint.columns
        found: list[Any] = []
        for (pitch, bits, column_bits), grid in self._grids.items():
            if own_pitch >> bits > 2 and (high - low) // own_pitch < len(grid):  # its rows are far apart in this grid
                rows = _reaching(grid, bits, [(at, at + own_width) for at in range(low, high, own_pitch)])
            else:
                rows = _reaching(grid, bits, ((low, high),))
            if not pitch:
                found += rows
                continue
            column, width = low % pitch, own_width if own_pitch % pitch == 0 else high - low
            may_wrap = column < 1 << column_bits or column + width > pitch
            columns = [(column + turn, column + turn + width) for turn in ((-pitch, 0, pitch) if may_wrap else (0,))]
            for row in rows:
                found += _reaching(row, column_bits, columns) if width < pitch else row.values()
        return found


def _reaching(buckets: dict[int, Any], bits: int, ranges: Iterable[tuple[int, int]]) -> Iterable[Any]:
    """Returns the buckets from which something of up to 2 ** bits bytes can reach into one of the ranges."""
    found = {}
    for low, high in ranges:
        first, last = (low + 1 >> bits) - 1, high - 1 >> bits
        for key in range(first, last + 1) if last - first <= len(buckets) else buckets:
            if key in buckets and first <= key <= last:
                found[key] = buckets[key]
    return found.values()
