"""Lines of text with styles. Text from files is only ever text."""

from __future__ import annotations

import io
import re
import unicodedata
from collections.abc import Callable
from typing import TextIO

Piece = str | tuple[str, str]  # text, or text and a rich style

# Control characters, and those that reorder text on a terminal.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Replaces each character that could control a terminal with one that cannot, so that columns stay aligned."""
    return _UNSAFE.sub("\ufffd", text).replace("\t", " ")


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


class Sheet:
    """Writes plain text. A subclass shows the styles."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def line(self, *pieces: Piece) -> None:
        self.write([(harmless(p), "") if isinstance(p, str) else (harmless(p[0]), p[1]) for p in pieces])

    def write(self, pieces: list[tuple[str, str]]) -> None:
        self._stream.write("".join(text for text, _ in pieces).rstrip() + "\n")

    def table(self, rows: list[list[str]], indent: str = "", right: bool = False) -> None:
        """The first row is the heading."""
        widths = [max(width(row[column]) for row in rows) for column in range(len(rows[0]))]
        for number, row in enumerate(rows):
            gaps = [" " * (wanted - width(cell)) for cell, wanted in zip(row, widths)]
            text = "  ".join(gap + cell if right else cell + gap for cell, gap in zip(row, gaps))
            self.line(indent, (text.rstrip(), "" if number else "bold"))


def plain_text(show: Callable[[Sheet], None]) -> str:
    stream = io.StringIO()
    show(Sheet(stream))
    return stream.getvalue().rstrip()


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
