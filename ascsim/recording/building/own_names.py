"""The names that ascsim's headers use."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_MACRO_NAMES = re.compile(
    r"^[ \t]*#[ \t]*(?:(?:if|elif|ifdef|ifndef)\b(?:.*\\\n)*.*|(?:define|undef) \w+)", re.MULTILINE
)
_WORD = re.compile(r"\w+")


@cache
def _code() -> str:
    texts = (path.read_text("utf-8") for path in INCLUDE.rglob("*") if path.is_file())
    return COMMENT.sub("", _STRING.sub("", "\n".join(texts)))


@cache
def own_words() -> frozenset[str]:
    return frozenset(_WORD.findall(_code()))


@cache
def own_macros() -> frozenset[str]:
    """Returns the macros that the headers define, or ask about."""
    return frozenset(_WORD.findall(" ".join(_MACRO_NAMES.findall(_code()))))
