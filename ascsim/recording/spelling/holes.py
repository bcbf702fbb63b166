"""The numbers of a call. A line mostly has a `Hole` for each, and so serves calls that have other numbers too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from asc_isa.dtypes import U64, UNSIGNED_OF_SIZE, DType
from ascsim.recording.lines.numbers import FLOAT_HOLES, PLAIN, WORD, decimal
from ascsim.recording.lines.templates import Piece

ALL_BITS = -1


class Hole(NamedTuple):
    """Says how a line's number follows from one of its call's."""

    at: int
    further: int = 0
    unit: int = 1  # of an offset, the size of the elements that it counts
    low: int = 0  # these two wrap it into the range of a type
    mask: int = ALL_BITS

    def filled(self, numbers: Sequence[int]) -> int:
        at, further, unit, low, mask = self
        return ((numbers[at] + further) // unit - low & mask) + low


class Numbers:
    """Those of one call, which the operands take in turn."""

    def __init__(self, values: Sequence[int]) -> None:
        self.values = values
        self.decisive = [0] * len(values)  # of each, the bits that the spelling depends on
        self._taken = 0

    def take(self) -> Number:
        self._taken += 1
        return Number(self.values[self._taken - 1], self, self._taken - 1)


class Number(NamedTuple):
    """One of a call's numbers, or else a constant."""

    now: int  # must not decide the spelling, except through `needed` or `remainder`
    numbers: Numbers | None = None
    at: int = 0
    further: int = 0

    def needed(self) -> int:
        if self.numbers:
            self.numbers.decisive[self.at] = ALL_BITS
        return self.now

    def remainder(self, size: int) -> int:
        """`size` is a power of two."""
        if self.numbers:
            self.numbers.decisive[self.at] |= size - 1
        return self.now % size

    def plus(self, count: int) -> Number:
        return self._replace(now=self.now + count, further=self.further + count)

    def hole(self, unit: int = 1, wrapped_to: DType | None = None) -> Hole | int:
        """Every number of a line is an int64, so a type of that size needs no wrapping."""
        low, mask = (
            (wrapped_to.low, (1 << wrapped_to.bits) - 1) if wrapped_to and wrapped_to.size < 8 else (0, ALL_BITS)
        )
        if self.numbers:
            return Hole(self.at, self.further, unit, low, mask)
        return Hole(0, 0, unit, low, mask).filled([self.now])


def element(number: Number, dtype: DType, first_byte: int = 0) -> Piece:
    """Returns some of a number's bytes as an element of this type."""
    unit = 1 << 8 * first_byte
    if dtype in FLOAT_HOLES:
        return Piece(FLOAT_HOLES[dtype], (number.hole(unit, UNSIGNED_OF_SIZE[dtype.size]),))
    if dtype.is_float:
        return Piece(decimal(number.needed() // unit % (1 << 8 * dtype.size), dtype))
    return Piece(WORD if dtype is U64 else PLAIN, (number.hole(unit, dtype),))
