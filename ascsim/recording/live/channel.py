"""The connection to the running program."""

from __future__ import annotations

import os
import select
import signal
import socket
import struct
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Protocol

from ascsim.recording.building.processes import started

_GRACE = 3.0  # seconds that a program gets to send its last calls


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
        self._is_ending = False
        self._lines: Iterator[str] = iter(())
        self._rest = b""

    def interrupt(self) -> None:
        """Safe in a signal handler: the program is ended when we next listen to it."""
        self.interrupted = True

    def _wait(self) -> None:
        while True:
            is_late = self._deadline is not None and time.monotonic() > self._deadline
            if self._is_ending and is_late:
                raise Closed
            if not self._is_ending and (is_late or self.interrupted):
                self._is_ending, self.timed_out = True, not self.interrupted
                self._deadline = time.monotonic() + _GRACE
                self._process.send_signal(signal.SIGTERM)
            has_ended = self._process.poll() is not None  # a child of its own may still hold the connection
            if select.select([self._connection], [], [], 0 if has_ended else 0.05)[0]:
                return
            if has_ended:
                raise Closed

    def _receive(self) -> bytes:
        self._wait()
        with suppress(ConnectionError):
            if data := self._connection.recv(1 << 17):
                return data
        raise Closed

    def message(self) -> str:
        while (line := next(self._lines, None)) is None:
            whole, newline, self._rest = (self._rest + self._receive()).rpartition(b"\n")
            self._lines = iter(whole.decode(errors="replace").split("\n") if newline else ())
        return line

    def answer(self, *words: int) -> None:
        with suppress(ConnectionError):  # its last message will tell why
            self._connection.sendall(struct.pack(f"={len(words) + 1}Q", len(words), *(word % 2**64 for word in words)))

    def close(self) -> int | None:
        """A program that still waits for us flushes its output and leaves. Returns its exit status."""
        self._connection.close()
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_GRACE)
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
