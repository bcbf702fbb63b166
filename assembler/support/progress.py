"""Long work says how far it has got. Nobody listens, unless a command draws a bar."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
