"""Which sectors of global memory are in L2. An unused one leaves once the cache has taken in its size in others."""

from __future__ import annotations

from collections import deque

import numpy as np

from asc_isa.numerics import Array
from asc_isa.timing.chips import ChipTiming
from asc_isa.values import Buffer


class L2Cache:
    """It starts empty, and keeps its sectors from launch to launch. Its clock counts the sectors that have come in."""

    def __init__(self, chip: ChipTiming) -> None:
        self._capacity = self._clock = chip.l2_bytes // chip.sector_bytes  # so that a sector stamped 0 is out
        self._used: dict[Buffer | None, Array] = {}  # when each sector was last used
        self._changed: dict[Buffer | None, Array] = {}  # when it became newer than HBM
        self._unsaved: deque[tuple[int, int]] = deque()  # when, and how many sectors

    def _stamps(self, table: dict[Buffer | None, Array], buffer: Buffer | None, last: int) -> Array:
        stamps = table.get(buffer)
        if stamps is None or len(stamps) <= last:
            grown = np.zeros(2 * last + 1, np.int64)  # pages that stay 0 take no memory
            if stamps is not None:
                grown[: len(stamps)] = stamps
            stamps = table[buffer] = grown
        return stamps

    def use(self, buffer: Buffer | None, sectors: Array, allocates: bool) -> int:
        """Returns how many of these sectors, which are in order, were not there."""
        stamps = self._stamps(self._used, buffer, sectors.item(-1))
        missing = int(np.count_nonzero(stamps.take(sectors) <= self._clock - self._capacity))
        if allocates:
            self._clock += missing
            stamps[sectors] = self._clock
        return missing

    def change(self, buffer: Buffer | None, sectors: Array) -> None:
        """Notes that sectors which were just used must be written back when they leave."""
        stamps = self._stamps(self._changed, buffer, sectors[-1])
        saved = sectors[stamps[sectors] <= self._clock - self._capacity]
        if len(saved):
            stamps[saved] = self._clock
            self._unsaved.append((self._clock, len(saved)))

    def write_back(self) -> int:
        """Returns how many changed sectors have had to leave since it was last asked."""
        count = 0
        while self._unsaved and self._unsaved[0][0] <= self._clock - self._capacity:
            count += self._unsaved.popleft()[1]
        return count
