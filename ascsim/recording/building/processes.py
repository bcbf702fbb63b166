"""Child processes, none of which outlives its work."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

_INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def started(command: Sequence[str], **details: Any) -> Iterator[subprocess.Popen[bytes]]:
    """It gets a session of its own, so that Ctrl-C reaches only us, and all that it starts can be ended with it."""
    with subprocess.Popen(command, start_new_session=True, **details) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def output_of(command: Sequence[str], given: str = "") -> tuple[int, str, str]:
    """The exit status, the output and the complaints of a tool. Bytes that are no UTF-8 pass through unchanged."""
    pipe = subprocess.PIPE
    with (
        tempfile.TemporaryDirectory(prefix="ascsim-") as scratch,  # a tool that is killed cannot remove its own files
        started(command, stdin=pipe, stdout=pipe, stderr=pipe, env={**os.environ, "TMPDIR": scratch}) as process,
    ):
        output, complaints = process.communicate(given.encode(errors="surrogateescape"))
    return process.returncode, output.decode(errors="surrogateescape"), complaints.decode(errors="replace")


@contextmanager
def on_interrupt(handler: Callable[[], None], is_wanted: bool = True) -> Iterator[None]:
    numbers = _INTERRUPTS if is_wanted else ()
    wanted = [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: handler()) for number in wanted}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


def give_up() -> None:
    raise KeyboardInterrupt
