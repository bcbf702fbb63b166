"""The line-shape cache: a line that was seen before, but for its offset into global memory, is not parsed again."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from assembler.program import CallStatement, Loop
from assembler.support.source import Origin

_MOST_LINES = 1 << 16
_MOST_LOOPS = 4096
LONGEST_LITERAL = 15  # digits, so that a extra_offset fits 64 bits
_NUMBER = rf"(?<![\w.])([1-9]\d{{0,{LONGEST_LITERAL - 1}}}|0)(?![\w.'])"
_DECIMAL = re.compile(_NUMBER)
_CORNER = re.compile(f"{_NUMBER}, ?{_NUMBER}")
_WINDOW = re.compile(rf"\[ *({_CORNER.pattern})")


class CachedCall(NamedTuple):
    statement: CallStatement
    recheck: Callable[[], None] | None  # for a call on tiles, which may have changed since
    scale: int = 0  # bytes that the moving operand goes for each unit of the literal
    literal: int = 0  # as the statement was first written
    window: Callable[[int, int], int | None] | None = None  # instead, the bytes that it goes for another corner


class CachedLoop(NamedTuple):
    lines: tuple[str, ...]  # from its `.for` to its `.end`
    number: int  # of the first
    loop: Loop
    line_count: int  # what it adds to those of the program
    pass_count: int
    origins: list[tuple[int, Origin]]  # its `.loc` lines, by their distance from the first


class LineCache:
    def __init__(self) -> None:
        self.plain: dict[str, CallStatement] = {}  # whole lines that need no second look
        self.rechecked: dict[str, CachedCall] = {}
        self.by_literal: dict[tuple[str, str], CachedCall] = {}  # by the text before and after the literal
        self.by_corner: dict[tuple[str, str], CachedCall] = {}  # by the text before and after the corner
        self._settled: list[str] = []  # rechecked lines that count as plain until a tile changes
        self._loops: dict[tuple[str, ...], CachedLoop] = {}
        self._loop_lengths: dict[str, set[int]] = {}  # by their first line

    def clear(self) -> None:
        for known in (self.plain, self.rechecked, self.by_literal, self.by_corner, self._loops, self._loop_lengths):
            known.clear()
        self._settled.clear()

    def settle(self, text: str) -> None:
        """After a line has passed its recheck."""
        cached = self.rechecked.get(text)
        if cached and not any(target.tracked for target in cached.statement.targets.values()):
            self.plain[text] = cached.statement
            self._settled.append(text)

    def unsettle(self) -> None:
        while self._settled:
            self.plain.pop(self._settled.pop(), None)

    def add(self, text: str, cached: CachedCall, literal_span: tuple[int, int] | None) -> None:
        if len(self.plain) + len(self.rechecked) + len(self.by_literal) + len(self.by_corner) > _MOST_LINES:
            self.clear()
        pattern, cache = (_CORNER, self.by_corner) if cached.window else (_DECIMAL, self.by_literal)
        if literal_span and pattern.fullmatch(text[literal_span[0] : literal_span[1]]):
            cached.statement.literal_position = literal_span[1], len(text)
            cache[text[: literal_span[0]], text[literal_span[1] :]] = cached
        elif cached.recheck:
            self.rechecked[text] = cached
        else:
            self.plain[text] = cached.statement

    def add_loop(self, seen: CachedLoop) -> None:
        if len(self._loops) >= _MOST_LOOPS:
            self.clear()
        self._loops[seen.lines] = seen
        self._loop_lengths.setdefault(seen.lines[0], set()).add(len(seen.lines))

    def find_loop(self, lines: list[str], first: int) -> CachedLoop | None:
        for length in self._loop_lengths.get(lines[first], ()):
            if seen := self._loops.get(tuple(lines[first : first + length])):
                return seen
        return None

    def find(self, text: str) -> tuple[CachedCall, int] | None:
        """The cached of a line, and the bytes to add to its moving operand."""
        if text in self.plain:
            return CachedCall(self.plain[text], None), 0
        if text in self.rechecked:
            return self.rechecked[text], 0
        if text.lstrip().startswith("."):
            return None
        for match in _WINDOW.finditer(text) if self.by_corner else ():
            cached = self.by_corner.get((text[: match.start(1)], text[match.end() :]))
            if cached and cached.window and (extra_offset := cached.window(int(match[2]), int(match[3]))) is not None:
                return cached, extra_offset
        for match in _DECIMAL.finditer(text) if self.by_literal else ():
            if cached := self.by_literal.get((text[: match.start()], text[match.end() :])):
                return cached, (int(match[0]) - cached.literal) * cached.scale
        return None
