"""The text of a trace, and the C++ or Python lines that its `.loc` directives name."""

from __future__ import annotations

import zlib
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

PIECE = 1 << 20
_SHORT = 4096
_MOST_KEPT_PLAIN = 32 << 20


class SourceLine(NamedTuple):
    file: str
    line: int


class Origin(SourceLine):
    """A line of the kernel that a trace was recorded from. It unpacks and compares as its file and line."""

    callers: tuple[SourceLine, ...] = ()  # the calls that led to it, innermost first
    is_raw = False  # it works on pointers and not on tensors, so automatic synchronisation passes it by
    is_uncached = False  # known only while recording: its loads pass by the data cache

    @classmethod
    def of_stack(cls, frames: Sequence[SourceLine], is_raw: bool = False) -> Origin:
        origin = cls(*frames[0])
        origin.callers, origin.is_raw = tuple(frames[1:]), is_raw
        return origin


class TraceText(NamedTuple):
    """A text that can be read again and again, in pieces of whole lines."""

    pieces: Callable[[], Iterator[str]]
    size: int

    @staticmethod
    def of(text: str) -> TraceText:
        def pieces() -> Iterator[str]:
            start = 0
            while start < len(text):
                end = text.find("\n", start + PIECE) + 1 or len(text)
                yield text[start:end]
                start = end

        return TraceText(pieces, len(text))


class Source:
    """Keeps the text in the pieces that it came in, compressed if it is long, as with ten million lines."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.line_count = 0
        self._size = 0
        self._pieces: list[str | bytes] = []
        self._first_lines: list[int] = []
        self._last_split: tuple[int, list[str]] = (-1, [])
        self._origin_lines = array("q")
        self._origins: list[Origin | None] = []
        self._has_raw_lines = False
        self._searched: dict[str, tuple[int, bool]] = {}  # by word: the pieces so far, and whether one has it

    def add(self, piece: str) -> list[str]:
        """Appends whole lines, and returns them."""
        lines = piece.removesuffix("\n").split("\n")
        self._size += len(piece)
        is_kept_plain = self._size <= _MOST_KEPT_PLAIN or len(piece) < _SHORT
        self._pieces.append(piece if is_kept_plain else zlib.compress(piece.encode(errors="replace"), 1))
        self._first_lines.append(self.line_count + 1)
        self.line_count += len(lines)
        return lines

    def line(self, number: int) -> str:
        if not 1 <= number <= self.line_count:
            return ""
        piece = bisect_right(self._first_lines, number) - 1
        if self._last_split[0] != piece:
            self._last_split = piece, self._piece(piece).split("\n")
        return self._last_split[1][number - self._first_lines[piece]]

    def _piece(self, index: int) -> str:
        kept = self._pieces[index]
        return kept if isinstance(kept, str) else zlib.decompress(kept).decode()

    def mentions(self, word: str) -> bool:
        searched, is_found = self._searched.get(word, (0, False))
        is_found = is_found or any(word in self._piece(index) for index in range(searched, len(self._pieces)))
        self._searched[word] = len(self._pieces), is_found
        return is_found

    def origin_files(self) -> list[str]:
        """Returns each file that a `.loc` names."""
        origins = {id(origin): origin for origin in self._origins if origin}.values()
        return list(dict.fromkeys(frame.file for origin in origins for frame in (origin, *origin.callers)))

    def set_origin(self, number: int, origin: Origin | None) -> None:
        """The lines after this one come from `origin`."""
        self._origin_lines.append(number)
        self._origins.append(origin)
        self._has_raw_lines |= origin is not None and origin.is_raw

    def is_raw(self, number: int) -> bool:
        origin = self.origin(number) if self._has_raw_lines else None
        return origin is not None and origin.is_raw

    def origin(self, number: int) -> Origin | None:
        at = bisect_right(self._origin_lines, number)
        return self._origins[at - 1] if at else None
