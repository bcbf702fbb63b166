"""Holds a command to its limit of memory, whatever it is that asks for more.

`setrlimit` alone refuses a large allocation cleanly, but not slow growth: when even small objects cannot be allocated,
CPython raises SystemError or crashes. So a timer raises MemoryError a little below the system's cap.
"""

from __future__ import annotations

import mmap
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_USAGE = Path("/proc/self/statm")
# NumPy's BLAS reserves a stack and a buffer for each processor, up to 64, and aborts if it cannot.
_PER_PROCESSOR = 48 << 20
_ROOM_TO_REPORT = 32 << 20
_POLL_SECONDS = 0.02


@contextmanager
def capped(size: int) -> Iterator[None]:
    """Allocating `size` more bytes than now raises MemoryError. Files that are only read do not count."""
    if sys.platform != "linux" or not _USAGE.exists():  # elsewhere the cap is not kept
        yield
        return
    with _USAGE.open("rb", buffering=0) as usage:

        def in_use() -> int:
            return int(os.pread(usage.fileno(), 256, 0).split()[5]) * mmap.PAGESIZE

        cap = in_use() + size + min(os.cpu_count() or 1, 64) * _PER_PROCESSOR
        with _polled(in_use, cap), _enforced(min(cap + _ROOM_TO_REPORT, sys.maxsize)):
            yield


@contextmanager
def _enforced(cap: int) -> Iterator[None]:
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (cap if soft == resource.RLIM_INFINITY else min(cap, soft), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


@contextmanager
def _polled(in_use: Callable[[], int], cap: int) -> Iterator[None]:
    """Raises MemoryError in the main thread soon after `in_use` has passed `cap`."""
    has_raised = False

    def poll(*_: object) -> None:
        nonlocal has_raised
        if has_raised:  # not again until that work has been dropped, as between the files of one command
            has_raised = in_use() > cap - _ROOM_TO_REPORT
        elif in_use() > cap:
            has_raised = True
            raise MemoryError

    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield
        return
    before = signal.signal(signal.SIGVTALRM, poll)
    signal.setitimer(signal.ITIMER_VIRTUAL, _POLL_SECONDS, _POLL_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
