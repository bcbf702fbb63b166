"""The accesses that the launches and copies of one stream have made to one stretch of global memory."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array
from interpreter.plans.footprint import Footprint


class Task(NamedTuple):
    """A launch, a copy or a free."""

    tick: int
    stream: int | None  # None if the host does it at once
    line: int
    is_launch: bool = False


class TaskAccess(NamedTuple):
    task: Task
    line: int  # in a launch, that of the call
    kind: str
    footprint: Footprint
    start: int

    @property
    def low(self) -> int:
        return self.start + self.footprint.low

    @property
    def high(self) -> int:
        return self.start + self.footprint.high

    def bytes_below(self, size: int) -> slice | Array:
        """Returns an index of its bytes, without those of a buffer's padding."""
        if self.footprint.dense:
            return slice(self.low, self.high)
        offsets = self.footprint.bytes() + self.start
        return offsets if self.high <= size else offsets[offsets < size]


class InFlight:
    """Accesses of one kind, in the order of their tasks.

    They are only listed until other work reaches into their range. Then each byte gets the number of its latest access,
    so a question costs as much as the bytes that it asks about, however many tasks there have been.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._accesses: list[TaskAccess] = []
        self._low, self._high = size, 0
        self._latest: Array | None = None  # counts from 1
        self._numbered = 0

    @property
    def last_tick(self) -> int:
        return self._accesses[-1].task.tick

    def add(self, access: TaskAccess) -> None:
        self._accesses.append(access)
        self._low, self._high = min(self._low, access.low), max(self._high, access.high)

    def latest_sharing_a_byte(self, access: TaskAccess) -> TaskAccess | None:
        if access.high <= self._low or self._high <= access.low:
            return None
        if self._latest is None:
            self._latest = np.zeros(self._size, np.uint32)
        for index in range(self._numbered, len(self._accesses)):
            self._latest[self._accesses[index].bytes_below(self._size)] = index + 1
        self._numbered = len(self._accesses)
        number = int(self._latest[access.bytes_below(self._size)].max(initial=0))
        return self._accesses[number - 1] if number else None
