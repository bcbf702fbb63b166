"""The exact set of bytes that an access touches, relative to where it starts."""

from __future__ import annotations

from functools import cached_property, lru_cache
from math import gcd, prod

import numpy as np

from asc_isa.numerics import Array


class Footprint:
    """Runs of `length` bytes at the given offsets. Equal patterns are mostly one object, so overlaps can be cached."""

    def __init__(self, length: int, axes: tuple[tuple[int, int], ...] = (), offsets: Array | None = None) -> None:
        self.length = length
        self.axes = axes  # (extent, stride) of each axis that repeats the run
        self._offsets = offsets
        self.dense = not axes and offsets is None
        if offsets is None:
            self.low = sum(min(0, (extent - 1) * stride) for extent, stride in axes)
            self.high = sum(max(0, (extent - 1) * stride) for extent, stride in axes) + length
        else:
            self.low, self.high = int(offsets.min()), int(offsets.max()) + length
        # Whether it is quicker to look at all bytes from `low` to `high` than to pick its own.
        count = prod(extent for extent, _ in axes) if offsets is None else len(offsets)
        self.is_compact = self.high - self.low <= 4 * count * length + 4096

    @cached_property
    def runs(self) -> tuple[Array, Array]:
        """Returns the starts and the ends of its runs of bytes, sorted and merged."""
        starts = np.sort(strided_offsets(self.axes).ravel() if self._offsets is None else self._offsets)
        ends = starts + self.length
        begins_run = np.concatenate(([True], starts[1:] > ends[:-1]))
        return starts[begins_run], ends[np.concatenate((begins_run[1:], [True]))]

    @cached_property
    def columns(self) -> tuple[int, int]:
        """Returns a pitch and a width: each byte lies less than the width past `low` plus a multiple of the pitch.

        The pitch is 0 if no such pair leaves out at least half of the bytes.
        """
        span, choices = self.high - self.low, []
        if self._offsets is not None:
            starts, ends = self.runs
            choices.append((int(np.gcd.reduce(starts - self.low)), int((ends - starts).max())))
        for outer in range(1, len(self.axes) + 1):
            width = self.length + sum((extent - 1) * abs(stride) for extent, stride in self.axes[outer:])
            choices.append((gcd(*(stride for _, stride in self.axes[:outer])), width))
        sparse = [(pitch, width) for pitch, width in choices if 2 * width <= pitch]
        return max(sparse, key=lambda choice: choice[0] / choice[1], default=(0, span))

    @cached_property
    def repeats_bytes(self) -> bool:
        if self.dense:
            return False
        count = prod(extent for extent, _ in self.axes) if self._offsets is None else len(self._offsets)
        starts, ends = self.runs
        return int((ends - starts).sum()) < count * self.length

    def fill(self, array: Array, start: int, byte: int) -> None:
        """Sets its bytes in an array of bytes. It must not be scattered."""
        if self.dense:
            array[start : start + self.length] = byte
        else:
            shape, strides = zip(*self.axes)
            run = _run_of(byte, self.length)
            np.ndarray(shape, run.dtype, array, start, strides)[...] = run

    def covers(self, offsets: Array) -> Array:
        """Returns, for each byte offset, whether it is touched."""
        starts, ends = self.runs
        run = np.searchsorted(starts, offsets, side="right") - 1
        return (run >= 0) & (offsets < ends[run])

    def bytes(self) -> Array:
        starts, ends = self.runs
        return ranges(starts, ends - starts)


@lru_cache(maxsize=64)
def _run_of(byte: int, length: int) -> Array:
    return np.full(length, byte, np.uint8).view(f"V{length}")


def ranges(starts: Array, lengths: Array) -> Array:
    """Returns the integers of these ranges, one range after another."""
    ends = np.cumsum(lengths)
    return (starts - (ends - lengths)).repeat(lengths) + np.arange(ends[-1] if len(ends) else 0)


def strided_offsets(axes: tuple[tuple[int, int], ...]) -> Array:
    offsets = np.zeros((), np.int64)
    for extent, stride in axes:
        offsets = np.add.outer(offsets, np.arange(extent, dtype=np.int64) * stride)
    return offsets


@lru_cache(maxsize=8192)
def _interned(length: int, axes: tuple[tuple[int, int], ...]) -> Footprint:
    return Footprint(length, axes)


def dense(length: int) -> Footprint:
    return _interned(length, ())


@lru_cache(maxsize=8192)
def strided(size: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> Footprint:
    axes = sorted(((extent, stride) for extent, stride in zip(shape, strides) if extent > 1), key=lambda a: -a[1])
    while axes and axes[-1][1] == size:
        size *= axes.pop()[0]
    return _interned(size, tuple(axes))


def scattered(size: int, offsets: Array) -> Footprint:
    if len(offsets) > 1024:
        return Footprint(size, offsets=offsets)
    return _small_scattered(size, offsets.astype(np.int64, copy=False).tobytes())


@lru_cache(maxsize=2048)
def _small_scattered(size: int, offsets: bytes) -> Footprint:
    return Footprint(size, offsets=np.frombuffer(offsets, np.int64))


def overlap(first: Footprint, second: Footprint, ahead: int) -> bool:
    """Whether they share a byte, with `second` starting `ahead` bytes after `first`."""
    if first.high <= second.low + ahead or second.high + ahead <= first.low:
        return False
    return (first.dense and second.dense) or _runs_overlap(first, second, ahead)


@lru_cache(maxsize=16384)
def _runs_overlap(first: Footprint, second: Footprint, ahead: int) -> bool:
    (starts, ends), (other_starts, other_ends) = first.runs, second.runs
    begun = np.searchsorted(starts, other_ends + ahead, side="left")
    ended = np.searchsorted(ends, other_starts + ahead, side="right")
    return bool((begun > ended).any())


def as_runs(array: Array) -> Array:
    """With a contiguous last axis as one opaque element, which NumPy copies several times faster than a short row."""
    is_run = array.ndim > 1 and array.shape[-1] > 1 and array.strides[-1] == array.itemsize
    return array.view(f"V{array.shape[-1] * array.itemsize}") if is_run else array


def is_written_first(written: Array, write_steps: Array, read: Array, read_steps: Array) -> bool:
    """Whether an address is read at a later step than it is first written. The writes are in order."""
    addresses, first = np.unique(written, return_index=True)
    at = np.minimum(np.searchsorted(addresses, read), len(addresses) - 1)
    return bool(((addresses[at] == read) & (write_steps[first[at]] < read_steps)).any())
