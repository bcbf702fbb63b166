"""Looks at the bytes of buffers, which may be gigabytes: in pieces that fit the cache, and only as far as needed."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from asc_isa.numerics import Array

_PIECE = 1 << 16


def are_equal(one: Array, other: Array) -> bool:
    """Takes two arrays of bytes."""
    pieces = (slice(start, start + _PIECE) for start in range(0, len(one), _PIECE))
    return len(one) == len(other) and all(one[piece].tobytes() == other[piece].tobytes() for piece in pieces)


def all_true(size: int) -> Array:
    """Returns a read-only mask that takes no memory."""
    return np.broadcast_to(True, size)


def count_true(mask: Array) -> int:
    return len(mask) * bool(mask[:1].any()) if mask.strides == (0,) else int(np.count_nonzero(mask))


def runs(chosen: Array) -> Iterator[tuple[int, int]]:
    """Yields where each run of true values starts and ends."""
    count = count_true(chosen)
    if count in (0, len(chosen)):
        return iter([(0, count)] if count else [])
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2])
