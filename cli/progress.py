"""A progress bar on standard error, for work that goes on for a second without output on a terminal."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import TypeVar

import click

from assembler.support.progress import end_progress, listening, report_progress

_T = TypeVar("_T")
_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_BAR = 30
_KEY = "ascsim.progress"


class ProgressBar:
    """Draws only when it is told of progress, so that it never cuts into other output."""

    def __init__(self) -> None:
        self.of_files: tuple[str, int, int] | None = None  # shown instead of the work on one of many files
        self._is_terminal = sys.stderr.isatty()
        self._state = ("", 0, 0)
        self._began = monotonic()
        self._due = self._began + _QUIET_SECONDS
        self._drawn = 0  # columns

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
        """Where the work was, for an interruption."""
        stage, done, total = self._state
        return f"while {stage}" * bool(stage) + (f", at {_percent(done, total)}%" if total else "")

    def _update(self, stage: str, done: int, total: int) -> None:
        if not stage:
            self._wipe()
            self._state, self._began = ("", 0, 0), monotonic()
            self._due = self._began + _QUIET_SECONDS
            return
        self._state = stage, done, total = self.of_files or (stage, done, total)
        if self._is_terminal and (now := monotonic()) >= self._due:
            self._due = now + _REDRAW_SECONDS
            if total:
                share = _percent(done, total)
                text = f"[{'#' * (share * _BAR // 100):.<{_BAR}}] {share:3}%"
            else:
                text = f"[{'.' * (int(now * 10) % (_BAR - 2)) + '###':.<{_BAR}}]" + f" {done:,} lines" * bool(done)
            self._draw(f"{stage} {text}  {now - self._began:.0f} s".ljust(self._drawn))

    def _wipe(self) -> None:
        if self._drawn:
            self._draw(" " * self._drawn)
            self._drawn = 0

    def _draw(self, text: str) -> None:
        """The cursor goes back to the margin, so that what a recorded program prints starts there."""
        with suppress(OSError):
            text = text[: (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1]
        sys.stderr.write(f"\r{text}\r")
        sys.stderr.flush()
        self._drawn = len(text)


def _percent(done: int, total: int) -> int:
    return min(100, 100 * done // total)


def each_of(stage: str, files: Sequence[_T]) -> Iterator[_T]:
    """With several files, the bar counts those."""
    bar: ProgressBar = click.get_current_context().meta[_KEY]
    for done, file in enumerate(files):
        bar.of_files = (stage, done, len(files)) if len(files) > 1 else None
        report_progress(stage, done, len(files))
        began = monotonic()
        yield file
        if monotonic() - began > _QUIET_SECONDS and done + 1 < len(files):
            gc.collect()  # or what long work leaves behind would count towards the next file's memory
    end_progress()
