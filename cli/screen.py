"""Output: styled on a terminal, plain when piped. Text from files is only ever text."""

from __future__ import annotations

import json
import math
import os
import re
import sys
import unicodedata
from typing import Any, TextIO

Piece = str | tuple[str, str]  # text, or text and a rich style

OK, FOUND_ERROR, UNUSABLE = 0, 1, 2  # exit statuses

# Control characters, and those that reorder text on a terminal.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """One character for one, so that columns stay."""
    return _UNSAFE.sub("\ufffd", text).replace("\t", " ")


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


class Screen:
    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream or sys.stdout
        if hasattr(self._stream, "reconfigure"):
            self._stream.reconfigure(errors="replace")
        self._console = None
        wants_style = self._stream.isatty() or os.environ.get("FORCE_COLOR")
        if wants_style and not os.environ.get("NO_COLOR"):
            from rich.console import Console

            self._console = Console(file=self._stream, soft_wrap=True, highlight=False, markup=False, emoji=False)

    def line(self, *pieces: Piece) -> None:
        styled = [
            (harmless(piece), "") if isinstance(piece, str) else (harmless(piece[0]), piece[1]) for piece in pieces
        ]
        if self._console is None:
            self._stream.write("".join(text for text, _ in styled).rstrip() + "\n")
        else:
            from rich.text import Text

            self._console.print(Text.assemble(*styled))

    def table(self, rows: list[list[str]], indent: str = "", right: bool = False) -> None:
        """The first row is the heading."""
        widths = [max(width(row[column]) for row in rows) for column in range(len(rows[0]))]
        for number, row in enumerate(rows):
            gaps = [" " * (wanted - width(cell)) for cell, wanted in zip(row, widths)]
            text = "  ".join(gap + cell if right else cell + gap for cell, gap in zip(row, gaps))
            self.line(indent, (text.rstrip(), "" if number else "bold"))


def _finite(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, (list, tuple)) else value


def print_json(value: Any) -> None:
    sys.stdout.write(json.dumps(_finite(value)) + "\n")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
