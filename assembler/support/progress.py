"""Long work says how far it has got. Nobody listens, unless a command draws a bar."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]
_LISTENER: ContextVar[Listener | None] = ContextVar("progress", default=None)


def report_progress(stage: str, done: int = 0, total: int = 0) -> None:
    """`total` is 0 where it is not known."""
    if listener := _LISTENER.get():
        listener(stage, done, total)


def end_progress() -> None:
    """Before output that would cut into a bar."""
    report_progress("")


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    before = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(before)
