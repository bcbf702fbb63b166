"""The text of a trace, and the C++ or Python lines that its `.loc` directives name."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from typing import NamedTuple


class Origin(NamedTuple):
    """A line of the kernel that a trace was recorded from."""

    file: str
    line: int


class Source:
    """Keeps the text in the pieces that it came in: a list of ten million lines would take a gigabyte."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.line_count = 0
        self._pieces: list[str] = []
        self._first_lines: list[int] = []
        self._last_split: tuple[int, list[str]] = (-1, [])
        self._origin_lines = array("q")
        self._origins: list[Origin | None] = []

    def add(self, piece: str) -> list[str]:
        """Appends whole lines, and returns them."""
        lines = piece.removesuffix("\n").split("\n")
        self._pieces.append(piece)
        self._first_lines.append(self.line_count + 1)
        self.line_count += len(lines)
        return lines

    def line(self, number: int) -> str:
        if not 1 <= number <= self.line_count:
            return ""
        piece = bisect_right(self._first_lines, number) - 1
        if self._last_split[0] != piece:
            self._last_split = piece, self._pieces[piece].split("\n")
        return self._last_split[1][number - self._first_lines[piece]]

    def set_origin(self, number: int, origin: Origin | None) -> None:
        """The lines after this one come from `origin`."""
        self._origin_lines.append(number)
        self._origins.append(origin)

    def origin(self, number: int) -> Origin | None:
        at = bisect_right(self._origin_lines, number)
        return self._origins[at - 1] if at else None
