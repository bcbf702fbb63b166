"""Counts the calls of a text without assembling it, so that one with too many for its cores is refused at once."""

from __future__ import annotations

import re

from assembler.support.source import TraceText

_CALL = re.compile(r"^[ \t]*(?:asc_\w+|T[A-Z_0-9]+)(?:[ \t]+\w|\(.*\);|$)", re.MULTILINE)
_NOT_PLAIN = re.compile(r"/\*|;[ \t]*\.|[^\t\n -~]")
_DIRECTIVE = re.compile(r"^[ \t]*\.[ \t]*(core|launch|host|if|for|vf|end)\b.*", re.MULTILINE | re.IGNORECASE)
_RANGE = re.compile(r"\s*\.\w+\s+\w+\s+([1-9][0-9]{0,8}|0)\s*\.\.\s*([1-9][0-9]{0,8})\s*(?:#.*)?")


def calls_past(limit: int, text: TraceText, core_line: str, cores: int) -> int:
    """A count above `limit` that the executed calls reach, or 0. `core_line` is known to name this many cores.

    It leaves out blocks, and all from the first thing that only the lexer can read, such as a `/*`.
    """
    if text.size * cores <= limit or sum(piece.count("\n") + 1 for piece in text.pieces()) * cores <= limit:
        return 0
    calls, width, depth = 0, 1, 0
    for piece in text.pieces():
        odd = _NOT_PLAIN.search(piece)
        start, end = 0, odd.start() if odd else len(piece)
        for line in _DIRECTIVE.finditer(piece, 0, end):
            calls += 0 if depth else width * len(_CALL.findall(piece, start, line.start()))
            start, directive = line.end(), line[1].lower()
            if directive in ("core", "launch", "host"):
                width = 1 if depth else cores if line[0] == core_line else _width(line[0])
            else:
                depth = max(0, depth - 1) if directive == "end" else depth + 1
        calls += 0 if depth else width * len(_CALL.findall(piece, start, end))
        if odd or calls > limit:
            break
    return calls if calls > limit else 0


def _width(line: str) -> int:
    match = _RANGE.fullmatch(line)
    return max(1, int(match[2]) - int(match[1])) if match else 1
