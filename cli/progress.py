"""A progress bar on standard error, for work that takes more than a second on a terminal."""

from __future__ import annotations

import shutil
import sys
from time import monotonic

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_BAR = 30


class Progress:
    """Draws only when it is told of progress, so that it never cuts into other output. Leaving it wipes the bar."""

    def __init__(self, wanted: bool = True) -> None:
        self._is_wanted = wanted and sys.stderr.isatty()
        self._due = monotonic() + _QUIET_SECONDS
        self._drawn = 0  # columns

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        self.wipe()

    def restart(self) -> None:
        self._due = monotonic() + _QUIET_SECONDS

    def wipe(self) -> None:
        if self._drawn:
            self._draw(" " * (self._drawn + 2))  # and the ^C that the terminal may have echoed
            self._draw("")

    def assembling(self, done: int, total: int) -> None:
        self._show("assembling", done, total, "")

    def running(self, done: int, total: int) -> None:
        self._show("running", done, total, f"{done:,} lines")

    def _show(self, what: str, done: int, total: int, detail: str) -> None:
        if self._is_wanted and monotonic() >= self._due:
            self._due = monotonic() + _REDRAW_SECONDS
            share = min(1.0, done / max(total, 1))
            text = f"{what} [{'#' * int(share * _BAR):.<{_BAR}}] {int(share * 100):3}%  {detail}"
            self._draw(text.ljust(self._drawn)[: shutil.get_terminal_size().columns - 3])

    def _draw(self, text: str) -> None:
        sys.stderr.write(f"\r{text}")
        sys.stderr.flush()
        self._drawn = len(text)
