"""Which lines of global memory are in L2. An unused line leaves once the cache has taken in its size in others."""

from __future__ import annotations

from collections import deque

import numpy as np

from asc_isa.numerics import Array
from asc_isa.timing.chips import ChipTiming
from asc_isa.values import Buffer


class L2Cache:
    """It starts empty, and keeps its lines from launch to launch. Its clock counts the lines that have come in."""

    def __init__(self, chip: ChipTiming) -> None:
        self._line_bytes = chip.line_bytes
        self._capacity = self._clock = chip.l2_bytes // chip.line_bytes  # so that a line stamped 0 is out
        self._used: dict[Buffer | None, Array] = {}  # when each line was last used
        self._changed: dict[Buffer | None, Array] = {}  # when it became newer than HBM
        self._unsaved: deque[tuple[int, int]] = deque()  # when, and how many lines

    def _stamps(self, table: dict[Buffer | None, Array], buffer: Buffer | None, last_line: int) -> Array:
        stamps = table.get(buffer)
        if stamps is None or len(stamps) <= last_line:
            grown = np.zeros(2 * last_line + 1, np.int64)
            if stamps is not None:
                grown[: len(stamps)] = stamps
            stamps = table[buffer] = grown
        return stamps

    def use(self, buffer: Buffer | None, lines: Array, allocates: bool) -> int:
        """Returns how many of these lines, which are in order, were not there."""
        stamps = self._stamps(self._used, buffer, lines[-1])
        missing = int(np.count_nonzero(stamps[lines] <= self._clock - self._capacity))
        if allocates:
            self._clock += missing
            stamps[lines] = self._clock
        return missing

    def change(self, buffer: Buffer | None, lines: Array) -> None:
        """Notes that lines which were just used must be written back when they leave."""
        stamps = self._stamps(self._changed, buffer, lines[-1])
        saved = lines[stamps[lines] <= self._clock - self._capacity]
        if len(saved):
            stamps[saved] = self._clock
            self._unsaved.append((self._clock, len(saved)))

    def write_back(self) -> int:
        """Returns how many changed lines have had to leave since it was last asked."""
        count = 0
        while self._unsaved and self._unsaved[0][0] <= self._clock - self._capacity:
            count += self._unsaved.popleft()[1]
        return count
