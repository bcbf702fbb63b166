"""The connection to the running program."""

from __future__ import annotations

import os
import signal
import socket
import struct
import subprocess
import time
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Protocol

from ascsim.recording.building.processes import started

_GRACE = 0.5  # seconds that a program gets to send its last calls
_EXIT_TIME = 3.0  # and to leave, where nothing has cut it short
_LEAST_CHECKING_TIME = 1.0
_PATIENCE = 50_000  # microseconds between two looks at the clock and at the program
_LONGEST_KEPT = 8  # words of an answer


@lru_cache(maxsize=1024)
def _packed(*words: int) -> bytes:
    return array("Q", [len(words), *[word % 2**64 for word in words]]).tobytes()


class Closed(Exception):
    """The program has ended."""


class Process(Protocol):
    """What a channel needs of `subprocess.Popen`."""

    def poll(self) -> int | None: ...
    def wait(self, timeout: float) -> int: ...
    def send_signal(self, number: int, /) -> None: ...


class Channel:
    def __init__(self, connection: socket.socket, process: Process, timeout: float | None) -> None:
        self.interrupted = False
        self.timed_out = False
        self.has_deadline = bool(timeout)
        self._connection = connection
        self._process = process
        self._deadline = time.monotonic() + timeout if timeout else None
        self._time_up = self._deadline
        self._is_ending = False
        self._received = b""
        self._at = 0  # the first byte that is still to be read
        # It is quicker than a `select` before each receive, which matters where the program waits for every few calls.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("@ll", 0, _PATIENCE))

    def interrupt(self) -> None:
        """Safe in a signal handler: the program is ended when we next listen to it."""
        self.interrupted = True

    def is_over(self) -> bool:
        """For long work between two messages: whether it must be dropped."""
        try:
            self._mind_the_time()
        except Closed:
            return True
        return False

    def time_left(self) -> float | None:
        """For checking the trace, which gets a moment even after a timeout."""
        return None if self._time_up is None else max(self._time_up - time.monotonic(), _LEAST_CHECKING_TIME)

    def _mind_the_time(self) -> None:
        is_late = self._deadline is not None and time.monotonic() > self._deadline
        if self._is_ending and is_late:
            raise Closed
        if not self._is_ending and (is_late or self.interrupted):
            self._is_ending, self.timed_out = True, not self.interrupted
            self._deadline = time.monotonic() + _GRACE
            self._process.send_signal(signal.SIGTERM)

    def _receive(self) -> None:
        has_ended = False
        while True:
            self._mind_the_time()
            try:
                data = self._connection.recv(1 << 16, socket.MSG_DONTWAIT if has_ended else 0)
            except BlockingIOError:
                if has_ended:
                    raise Closed from None
                has_ended = self._process.poll() is not None  # a child of its own may still hold the connection
                continue
            except ConnectionError:
                raise Closed from None
            if not data:
                raise Closed
            self._received, self._at = self._received[self._at :] + data, 0
            return

    def message(self) -> str:
        while (end := self._received.find(b"\n", self._at)) < 0:
            self._receive()
        start, self._at = self._at, end + 1
        return self._received[start:end].decode(errors="replace")

    def payload(self, size: int) -> bytes:
        """Returns the bytes that follow a message."""
        while len(self._received) < self._at + size:
            self._receive()
        self._at += size
        return self._received[self._at - size : self._at]

    def answer(self, *words: int) -> None:
        try:
            self._connection.sendall(_packed(*words) if len(words) <= _LONGEST_KEPT else _packed.__wrapped__(*words))
        except ConnectionError:
            return  # its last message will tell why

    def close(self) -> int | None:
        """A program that still waits for us flushes its output and leaves. Returns its exit status."""
        self._connection.close()
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_GRACE if self._is_ending else _EXIT_TIME)
        return None

    def wait_for_exit(self) -> None:
        """A program may go on after it has closed its files."""
        while self._process.poll() is None and not (self.interrupted or self._is_ending):
            self.timed_out = self._is_ending = self._deadline is not None and time.monotonic() > self._deadline
            time.sleep(0.002)


@contextmanager
def connected(
    command: Sequence[str], name: str, memory: int, outputs: tuple[int | None, int | None], timeout: float | None
) -> Iterator[Channel]:
    """Starts the program, and gives it the file descriptor of the shared `memory`.

    `outputs` are the descriptors for its standard output and error, or None for ours.
    """
    ours, theirs = socket.socketpair()
    environment = {**os.environ, "ASCSIM_CHANNEL": str(theirs.fileno()), "ASCSIM_MEMORY": str(memory)}
    details = {"executable": command[0], "pass_fds": [theirs.fileno(), memory], "env": environment}
    with ours, theirs, started([name, *command[1:]], stdout=outputs[0], stderr=outputs[1], **details) as process:
        theirs.close()
        yield Channel(ours, process, timeout)
