"""Finds the numbers in a line's text without the lexer, for lines that differ from earlier ones in nothing else."""

from __future__ import annotations

import re
from typing import Any

from asc_isa.dtypes import F64, I32, DType
from asc_isa.faults import Span
from assembler.syntax.lexer import NUMBER, Token
from assembler.syntax.parser import number_value

PLACEHOLDER = "__literal_"  # starts the name that stands for a number in a template
_LITERAL = r"(?<![\w.'])\d(?:[\w']|\.(?!\.)|(?<=[\d.][eE])[-+])*|(?<=\.\.)\d+(?![\w.'])"
split_at_literals = re.compile(f"({_LITERAL})", re.ASCII).split
_LITERAL_OR_PLACEHOLDER = re.compile(rf"{_LITERAL}|{PLACEHOLDER}\d+", re.ASCII)
_SPLITTER = 2.0**28 + 1  # Veltkamp's: it leaves the first 25 bits of a double


def literal_value(text: str) -> tuple[DType, Any]:
    """As the parser's `number_value`, but quicker on the usual ones."""
    if text.isdigit():
        if len(text) < 10 and (text[0] != "0" or text == "0"):
            return I32, int(text)
    elif text.replace(".", "", 1).isdigit() and len(text) < 100 and (value := float(text)) < 1 << 24:
        scaled = value * _SPLITTER
        if scaled - (scaled - value) != value:  # it is no tie of a narrower type, so it rounds as the exact value does
            return F64, value
    return number_value(Token(NUMBER, text, 0, 0))


def moved_span(span: Span, written: str, text: str) -> Span:
    """Takes a span in one line, and returns it for another that differs only in its numbers."""
    start, end = span
    for one, other in zip(_LITERAL_OR_PLACEHOLDER.finditer(written), _LITERAL_OR_PLACEHOLDER.finditer(text)):
        longer_by = other.end() - one.end()
        start = span[0] + longer_by if span[0] >= one.end() else start
        end = span[1] + longer_by if span[1] >= one.end() else end
    return start, end
