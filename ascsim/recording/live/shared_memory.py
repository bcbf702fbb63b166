"""The file that holds device memory. The program and the live run both map it: see runtime/window.cpp."""

from __future__ import annotations

import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from asc_isa.faults import Code, Fault
from asc_isa.fractals import rounded_up
from asc_isa.numerics import Array
from interpreter.memory.access import Access
from interpreter.memory.memory import Memory
from interpreter.plans.regions import Region

_SIZE = 1 << 40  # only the pages that are used take memory
_CORE_MEMORY_SIZE = 1 << 20
_SSBUFFER_REACH = 1 << 16
_SPARES: dict[int, list[SharedMemory]] = {}  # by process


class SharedMemory:
    """It starts with each core's UB and SSBuffer. An allocation lies at its offset in the program's window."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        try:
            os.ftruncate(descriptor, _SIZE)
            self._mapping = mmap.mmap(descriptor, _SIZE)
        except OSError as error:
            os.close(descriptor)
            message = f"cannot reserve addresses for device memory: {error.strerror}"
            raise Fault(Code.LIMIT, message, help="lift the limits of `ulimit -v` and `ulimit -f`") from None

    def bytes_at(self, start: int, size: int) -> Array:
        return np.frombuffer(self._mapping, np.uint8, size, start)

    def unified_buffer(self, core: int, size: int) -> Array:
        return self.bytes_at(core * _CORE_MEMORY_SIZE, size)

    def ssbuffer(self, block: int, size: int) -> Array:
        return self.bytes_at((block + 1) * _CORE_MEMORY_SIZE - _SSBUFFER_REACH, size)

    def clear(self, start: int, size: int) -> None:
        """Gives these bytes' pages back to the system. They read as zeros afterwards."""
        self._mapping.madvise(mmap.MADV_REMOVE, start, rounded_up(size, mmap.PAGESIZE))

    def clear_unified_buffers(self, cores: int) -> None:
        self.clear(0, cores * _CORE_MEMORY_SIZE)


@contextmanager
def shared_memory() -> Iterator[SharedMemory]:
    """It is emptied afterwards and used again: its addresses stay taken until the last array over it is collected."""
    spares = _SPARES.setdefault(os.getpid(), [])  # a forked child must not use its parent's
    memory = spares.pop() if spares else SharedMemory(os.memfd_create("ascsim"))
    try:
        yield memory
    finally:
        memory.clear(0, _SIZE)
        spares.append(memory)


def mark_defined(memory: Memory, region: Region) -> None:
    """For bytes that the host has written in place. A write outside the memory is the replay's to report."""
    access = Access(region, memory, writes=True)
    if access.lowest <= access.base <= access.highest:
        access.update_taint(access.base, None, None)
