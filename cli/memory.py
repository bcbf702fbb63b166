"""Holds a command to its limit of memory, whatever it is that asks for more."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# NumPy's BLAS reserves a stack and a buffer for each processor, up to 64, and aborts if it cannot.
_PER_PROCESSOR = 48 << 20


@contextmanager
def capped(size: int) -> Iterator[None]:
    """Allocating `size` more bytes than now raises MemoryError. Files that are only read do not count."""
    if sys.platform != "linux" or not (usage := Path("/proc/self/statm")).exists():  # elsewhere the cap is not kept
        yield
        return
    import resource

    in_use = int(usage.read_text().split()[5]) * resource.getpagesize()
    cap = min(in_use + size + min(os.cpu_count() or 1, 64) * _PER_PROCESSOR, sys.maxsize)
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (cap if soft == resource.RLIM_INFINITY else min(cap, soft), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
