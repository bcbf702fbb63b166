"""Keeps the program and the live run on one processor while they take turns quickly.

Only one of them works at a time. Left alone, the system wakes each on a processor that has gone idle, which costs more
than the calls between two scalar loads do.
"""

from __future__ import annotations

import ctypes
import os
import time
from contextlib import suppress

ANY = -1
_ROUNDS_OF_A_STAY, _ROUNDS_BETWEEN_STAYS = 512, 4  # in between, the system can move both to a processor with less work
_FIRST_ROUNDS = 64
_LONGEST_QUICK_ROUND = 1e-3  # in seconds of our CPU time


class SharedProcessor:
    """For one launch. runtime/cores.cpp follows `number`."""

    def __init__(self) -> None:
        self.number = ANY
        self.rounds_left = _FIRST_ROUNDS  # until `review` is due
        self._allowed = os.sched_getaffinity(0)
        self._rounds, self._since = 0, time.thread_time()

    def review(self) -> None:
        if self.number != ANY:
            self.leave()
            self.rounds_left = _ROUNDS_BETWEEN_STAYS
            return
        now = time.thread_time()
        if self._rounds and now - self._since < self._rounds * _LONGEST_QUICK_ROUND:
            with suppress(OSError, ValueError):  # a sandbox may forbid it
                current = ctypes.CDLL(None).sched_getcpu()
                os.sched_setaffinity(0, [current])
                self.number = current
        self._rounds = self.rounds_left = _ROUNDS_OF_A_STAY if self._rounds else _FIRST_ROUNDS
        self._since = now

    def leave(self) -> None:
        if self.number != ANY:
            self.number = ANY
            with suppress(OSError):
                os.sched_setaffinity(0, self._allowed)
