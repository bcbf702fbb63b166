"""Tells at once that an access to global memory meets no earlier one, wherever it lies. Most accesses meet none."""

from __future__ import annotations

_BLOCK_BITS = 5
_LONGEST = 1 << 20  # bytes of one access that are worth marking

# What an access may race with, in any one block.
NOTHING, ONE_READ, ANYTHING = range(3)


class TouchedBlocks:
    """Flags for each block of 32 bytes: whether it has been touched, written, and read more than once."""

    def __init__(self, size: int) -> None:
        self._count = (size >> _BLOCK_BITS) + 1
        self._touched, self._written, self._reread = (bytearray(self._count) for _ in range(3))
        self.is_complete = True  # once it is not, it has nothing to tell

    def add(self, low: int, high: int, writes: bool) -> int:
        """Marks a range of bytes. Returns what has been marked before that it may race with."""
        first, end = low >> _BLOCK_BITS, (high - 1 >> _BLOCK_BITS) + 1
        if high - low > _LONGEST or end > self._count or not self.is_complete:
            self.is_complete = False
            return ANYTHING
        flags = b"\1" * (end - first)
        if self._touched.find(1, first, end) < 0:
            rivals = NOTHING
        elif self._written.find(1, first, end) >= 0:
            rivals = ANYTHING
        elif writes:
            rivals = ONE_READ if self._reread.find(1, first, end) < 0 else ANYTHING
        else:
            rivals, self._reread[first:end] = NOTHING, flags
        self._touched[first:end] = flags
        if writes:
            self._written[first:end] = flags
        return rivals
