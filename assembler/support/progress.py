"""Long work says how far it has got. Nobody listens, unless a command draws a bar or there is a timeout."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from asc_isa.faults import Code, Fault

Listener = Callable[[str, int, int], None]
_LISTENER: ContextVar[Listener | None] = ContextVar("progress", default=None)


def report_progress(stage: str, done: int = 0, total: int = 0) -> None:
    """Tells the listener, if there is one, how far a stage has got. `total` is 0 where it is not known."""
    if listener := _LISTENER.get():
        listener(stage, done, total)


def end_progress() -> None:
    """Takes the bar away, before output that would cut into it."""
    report_progress("")


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    before = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(before)


class TimeUp(Exception):
    """Raised once, where long work reports its progress."""

    def fault(self, done: str) -> Fault:
        return Fault(Code.LIMIT, "the time was up", found=done, help="raise --timeout, or try --only-blocks")


@contextmanager
def within(seconds: float | None) -> Iterator[None]:
    """Raises `TimeUp` in the work that is still going on after this time, if there is one."""
    outer, deadlines = _LISTENER.get(), [] if seconds is None else [monotonic() + seconds]

    def watch(stage: str, done: int, total: int) -> None:
        if outer:
            outer(stage, done, total)
        if stage and deadlines and monotonic() > deadlines[0]:
            deadlines.clear()
            raise TimeUp

    with listening(watch):
        yield
