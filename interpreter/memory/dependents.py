"""The plans and batches that skip their checks for as long as the taint of some bytes stays as it is."""

from __future__ import annotations

from typing import Protocol

from interpreter.memory.range_index import RangeIndex
from interpreter.plans.footprint import dense


class Dependent(Protocol):
    valid_in_epoch: int


class Dependents:
    """Those of one memory, by the bytes that they depend on."""

    def __init__(self) -> None:
        self._index: RangeIndex[Dependent] = RangeIndex()

    def add(self, dependent: Dependent, low: int, high: int) -> None:
        bucket = self._index.bucket(dense(high - low), low)
        below, above = bucket.get(dependent, (low, high))
        bucket[dependent] = min(low, below), max(high, above)

    def invalidate(self, low: int, high: int) -> None:
        """Sends the dependents of these bytes back to the full path."""
        for bucket in self._index.buckets_near(dense(high - low), low):
            for dependent in [each for each, (below, above) in bucket.items() if below < high and low < above]:
                dependent.valid_in_epoch = -1
                del bucket[dependent]
