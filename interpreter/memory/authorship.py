"""Finds which of a shadow's writes was the last to touch each of some bytes."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from asc_isa.numerics import Array
from interpreter.memory.cells import LINE, NEVER, TICK, Stamp, for_blame
from interpreter.plans.footprint import Footprint

Write = tuple[Footprint, int, Stamp]  # with where it starts


def latest_writers(offsets: Array, writes_near: Callable[[int, int], Iterable[Write]]) -> tuple[Array, list[Stamp]]:
    """See `Shadow.authors`. `writes_near` gives the writes that reach into a range of bytes."""
    order = np.argsort(offsets, kind="stable")
    wanted, found, stamps = offsets[order], np.zeros(len(offsets), np.intp), [NEVER]
    if not len(wanted):
        return found, stamps
    low, high, left = int(wanted[0]), int(wanted[-1]), len(wanted)
    near = [write for write in writes_near(low, high + 1) if write[2][LINE]]
    for footprint, start, stamp in sorted(near, key=lambda write: -write[2][TICK]):
        first, last = wanted.searchsorted((start + footprint.low, start + footprint.high))
        hit = found[first:last] == 0
        if not footprint.dense:
            hit &= footprint.covers(wanted[first:last] - start)
        if count := int(np.count_nonzero(hit)):
            found[first:last][hit] = len(stamps)
            stamps.append(for_blame(stamp))
            left -= count
            if not left:
                break
    unsorted = np.empty_like(found)
    unsorted[order] = found
    return unsorted, stamps
