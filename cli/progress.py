"""A progress bar on standard error, for work that goes on for a second without output on a terminal."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

import click

from assembler.support.progress import end_progress, listening, report_progress

if TYPE_CHECKING:
    from rich.progress import Progress

_T = TypeVar("_T")
_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_KEY = "ascsim.progress"


class ProgressBar:
    """Draws only when it is told of progress, so that it never cuts into other output."""

    def __init__(self) -> None:
        self.of_files: tuple[str, int, int] | None = None  # shown instead of the work on one of many files
        self._is_terminal = sys.stderr.isatty()
        self._state = ("", 0, 0)
        self._began = monotonic()
        self._due = self._began + _QUIET_SECONDS
        self._bar: Progress | None = None

    @contextmanager
    def shown(self) -> Iterator[None]:
        click.get_current_context().meta[_KEY] = self
        with listening(self._update):
            try:
                yield
            finally:
                self._wipe()

    @property
    def latest(self) -> str:
        """The stage and how far it had got, for the message after Ctrl-C."""
        stage, done, total = self._state
        if not stage:
            return ""
        return f"while {stage}, at {_percent(done, total)}%" if total else f"while {stage}"

    def _update(self, stage: str, done: int, total: int) -> None:
        if not stage:
            self._wipe()
            self._state, self._began = ("", 0, 0), monotonic()
            self._due = self._began + _QUIET_SECONDS
            return
        self._state = self.of_files or (stage, done, total)
        if self._is_terminal and (now := monotonic()) >= self._due:
            self._due = now + _REDRAW_SECONDS
            self._draw(*self._state, seconds=now - self._began)

    def _draw(self, stage: str, done: int, total: int, seconds: float) -> None:
        if self._bar is None:
            self._bar = _started_bar()
        for task in self._bar.task_ids:
            self._bar.remove_task(task)
        amount = f"{_percent(done, total):3}%" if total else f"{done:,} lines" if done else ""
        self._bar.add_task(stage, total=total or None, completed=done, amount=amount, seconds=seconds)
        sys.stderr.write("\r")  # so that what a recorded program prints starts at the margin
        sys.stderr.flush()

    def _wipe(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _started_bar() -> Progress:
    """rich is imported only here, as most commands end before a bar is due."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(30),
        TextColumn("{task.fields[amount]}  {task.fields[seconds]:.0f} s"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.start()
    bar.console.show_cursor()  # or a command that is suspended or killed leaves it hidden
    return bar


def _percent(done: int, total: int) -> int:
    return min(100, 100 * done // total)


def each_of(stage: str, files: Sequence[_T]) -> Iterator[_T]:
    """Yields the files. If there are several, the bar counts them instead of the work on each."""
    bar: ProgressBar = click.get_current_context().meta[_KEY]
    for done, file in enumerate(files):
        bar.of_files = (stage, done, len(files)) if len(files) > 1 else None
        report_progress(stage, done, len(files))
        began = monotonic()
        yield file
        if monotonic() - began > _QUIET_SECONDS and done + 1 < len(files):
            gc.collect()  # or what long work leaves behind would count towards the next file's memory
    end_progress()
