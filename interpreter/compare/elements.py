"""The two sides of a comparison, and how far some of their elements are apart."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.numerics import Array, as_unsigned, decode, encode, ulp_distance

CHUNK = 1 << 17  # elements; their float64 temporaries stay in the cache

Places = slice | Array


class ComparedArray(NamedTuple):
    """Flat elements. Those that come from rounded text also have the numbers that were printed."""

    label: str
    stored: Array
    missing: Array | None = None  # true where it has no value
    printed: Array | None = None
    precision: Any = None  # a `Precision` of `ascsim.dumps`

    @classmethod
    def of_tensor(cls, label: str, tensor: Any, count: int | None = None) -> ComparedArray:
        """The first `count` elements of a typed `Tensor` of `ascsim.dumps`."""
        missing = None if tensor.missing is None else tensor.missing[:count]
        if tensor.precision is None or not tensor.dtype.is_float:
            return cls(label, tensor.stored[:count], missing)
        return cls(label, tensor.stored[:count], missing, tensor.printed[:count], tensor.precision)

    def values(self, places: Places, dtype: DType) -> Array:
        numbers = decode(self.stored[places], dtype) if self.printed is None else self.printed[places]
        return numbers.astype(np.float64, copy=False)

    def slack(self, values: Array) -> Any:
        """Returns how far the true elements may lie from these values."""
        if self.precision is None:
            return 0.0
        last_digit = 10.0**-self.precision.digits
        if self.precision.significant:
            return np.nan_to_num(5 * last_digit * 10.0 ** np.floor(np.log10(np.abs(values))), posinf=0)
        return last_digit / 2


class Errors:
    """How far the actual elements at `here` are from the expected ones at `there` (by default the same places)."""

    def __init__(
        self, actual: ComparedArray, expected: ComparedArray, dtype: DType, here: Places, there: Places | None = None
    ) -> None:
        there = here if there is None else there
        self._sides, self._dtype = (actual, expected), dtype
        self._stored = actual.stored[here], expected.stored[there]
        self.actual, self.expected = actual.values(here, dtype), expected.values(there, dtype)
        self._slacks = actual.slack(self.actual), expected.slack(self.expected)

    @cached_property
    def same(self) -> Array:
        """Bit for bit, or as far as text shows. Any NaN equals any NaN."""
        actual, expected = self.actual, self.expected
        same: Array = as_unsigned(self._stored[0]) == as_unsigned(self._stored[1])
        mine, theirs = (side.precision for side in self._sides)
        if mine and theirs and mine != theirs:
            same |= np.abs(actual - expected) <= sum(self._slacks)
        elif mine or theirs:
            actual, expected = actual if mine else theirs.round(actual), expected if theirs else mine.round(expected)
            same |= (actual == expected) & (np.signbit(actual) == np.signbit(expected))
        return same | (np.isnan(actual) & np.isnan(expected))

    @cached_property
    def finite(self) -> Array:
        return np.isfinite(self.actual) & np.isfinite(self.expected)

    @cached_property
    def absolute(self) -> Array:
        """Infinite where a NaN or an infinity has no equal."""
        if not self._dtype.is_float:
            return self.ulps.astype(np.float64)
        return np.where(self.same, 0, np.where(self.finite, np.abs(self.actual - self.expected), np.inf))

    @cached_property
    def certain(self) -> Array:
        """The absolute error, less what the rounding of text may have added."""
        return np.maximum(self.absolute - sum(self._slacks), 0)

    @cached_property
    def ulps(self) -> Array:
        """For text, the fewest that its digits allow. Means nothing where an element is not `finite`."""
        stored, values = list(self._stored), [self.actual, self.expected]
        for at, (side, slack) in enumerate(zip(self._sides, self._slacks)):
            if side.precision:
                values[at] = np.clip(values[1 - at], values[at] - slack, values[at] + slack)
                stored[at] = encode(values[at], self._dtype)
        return ulp_distance(stored[0], stored[1], self._dtype) * ~self.same


class Chosen:
    """A set of positions, at one bit each."""

    def __init__(self) -> None:
        self._chunks: dict[int, Array] = {}
        self.count = self.first = self.last = 0

    def add(self, start: int, flags: Array) -> None:
        """Chunks come in order."""
        if count := int(np.count_nonzero(flags)):
            self.first = self.first if self.count else start + int(flags.argmax())
            self.last = start + len(flags) - 1 - int(flags[::-1].argmax())
            self.count += count
            self._chunks[start] = np.packbits(flags)

    def __iter__(self) -> Iterator[Array]:
        """Yields the positions, a chunk at a time."""
        for start, bits in self._chunks.items():
            yield start + np.flatnonzero(np.unpackbits(bits).view(bool))

    def head(self, count: int) -> Array:
        parts = [np.zeros(0, np.intp)]
        for positions in self:
            parts.append(positions[:count])
            count -= len(positions)
            if count <= 0:
                break
        return np.concatenate(parts)
