"""Global memory that the host reads and writes in place (`GmAlloc`), so that only its bytes tell what the host did."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from asc_isa.numerics import Array
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.host.actions import Download, HostAction, Upload
from ascsim.recording.live.host.buffers import GlobalBuffers
from ascsim.recording.live.host.byte_arrays import all_true, are_equal, runs
from ascsim.recording.spelling.memory import Allocation
from interpreter.run.scheduler import Machine

_MOST_RUNS = 64  # a line of the trace each


class InPlaceMemory:
    """All of it counts as written by the host: the vendor's CPU twin fills it with zeros, and tests rely on that."""

    def __init__(
        self, channel: Channel, buffers: GlobalBuffers, machine: Machine, add: Callable[[HostAction], None]
    ) -> None:
        self._answer = channel.answer
        self._buffers = buffers
        self._machine = machine
        self._add = add
        self._known: dict[Allocation, Array] = {}  # the bytes of each, as the trace has them
        self.handlers: dict[str, Callable[..., None]] = {"in_place": self._adopt, "now_in_place": self._adopt_late}

    def _adopt(self, tag: str) -> None:
        allocation = self._buffers.allocations[tag]
        allocation.written = all_true(allocation.size)
        self._known[allocation] = allocation.data

    def _adopt_late(self, site: str, tag: str) -> None:
        """Kernels may have changed it already."""
        self._adopt(tag)
        self.after_launch(int(site))
        self._answer()

    def before_launch(self, site: int, stream: int | None) -> None:
        """Records what the host has changed. It may also have written undefined bytes with the values that they had."""
        self._known = {allocation: known for allocation, known in self._known.items() if not allocation.is_freed}
        for allocation, known in self._known.items():
            now = self._bytes_of(allocation)
            if not allocation.is_in_trace:
                np.copyto(allocation.data, now, where=now != known)  # which leaves pages of zeros unused
                continue
            undefined = ~self._buffers.defined(self._machine, allocation, 0, allocation.size)
            for start, end in _spans((now != known) | undefined, allocation.dtype.size):
                self._buffers.define(self._machine, allocation, start, end - start)
                self._add(Upload(site, allocation, start, now[start:end].copy(), stream, is_first_data=False))
            if not are_equal(now, known):
                self._known[allocation] = now.copy()

    def after_launch(self, site: int) -> None:
        """Records what the kernel has changed as read, since the host may read it at any time."""
        for allocation, known in self._known.items():
            now = self._bytes_of(allocation)
            if not allocation.name or are_equal(now, known):
                continue
            start, end = _bounds(now != known, allocation.dtype.size)
            known = self._known[allocation] = now.copy()
            if 2 * (end - start) > allocation.size:
                start, end = 0, allocation.size
            defined = self._buffers.defined(self._machine, allocation, start, end - start)
            self._add(Download(site, allocation, start, known[start:end], defined, stream=None, may_race=False))

    def _bytes_of(self, allocation: Allocation) -> Array:
        return self._buffers.memory.bytes_at(allocation.start, allocation.size)


def _bounds(chosen: Array, element_size: int) -> tuple[int, int]:
    """Returns the start and end of the whole elements from the first chosen byte to the last."""
    first, last = int(chosen.argmax()), len(chosen) - 1 - int(chosen[::-1].argmax())
    return first - first % element_size, last - last % element_size + element_size


def _spans(chosen: Array, element_size: int) -> list[tuple[int, int]]:
    """Returns a few spans of whole elements that hold all the chosen bytes."""
    if not chosen.any():
        return []
    elements = list(runs(chosen.reshape(-1, element_size).max(axis=1)))
    if len(elements) > _MOST_RUNS:
        return [_bounds(chosen, element_size)]
    return [(start * element_size, end * element_size) for start, end in elements]
