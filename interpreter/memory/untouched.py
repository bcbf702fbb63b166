"""Tells at once that an access to global memory meets no earlier one, wherever it lies. Most accesses meet none."""

from __future__ import annotations

_BLOCK_BITS = 5
_LONGEST = 1 << 20  # bytes of one access that are worth marking


class TouchedBlocks:
    """A flag for each block of 32 bytes that has been read or written, and one for each that has been written."""

    def __init__(self, size: int) -> None:
        self._touched = bytearray((size >> _BLOCK_BITS) + 1)
        self._written = bytearray(len(self._touched))
        self.is_complete = True  # once it is not, it has nothing to tell

    def add(self, low: int, high: int, writes: bool) -> bool:
        """Marks a range of bytes. Returns whether it is sure that nothing marked before can race with it."""
        first, end = low >> _BLOCK_BITS, (high - 1 >> _BLOCK_BITS) + 1
        if high - low > _LONGEST or end > len(self._touched):
            self.is_complete = False
        if not self.is_complete:
            return False
        is_alone = (self._touched if writes else self._written).find(1, first, end) < 0
        self._touched[first:end] = flags = b"\1" * (end - first)
        if writes:
            self._written[first:end] = flags
        return is_alone
