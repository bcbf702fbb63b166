"""The line-shape cache: a line that was seen before, but for its offset into global memory, is not parsed again."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from assembler.program import CallStatement, Loop
from assembler.support.source import Origin

_MOST_SHAPES = 1 << 16
_MOST_LOOPS = 4096
LONGEST_LITERAL = 15  # digits, so that a shift fits 64 bits
_NUMBER = rf"(?<![\w.])([1-9]\d{{0,{LONGEST_LITERAL - 1}}}|0)(?![\w.'])"
_DECIMAL = re.compile(_NUMBER)
_CORNER = re.compile(f"{_NUMBER}, ?{_NUMBER}")
_WINDOW = re.compile(rf"\[ *({_CORNER.pattern})")


class Shape(NamedTuple):
    statement: CallStatement
    recheck: Callable[[], None] | None  # for a call on tiles, which may have changed since
    scale: int = 0  # bytes that the moving operand goes for each unit of the literal
    literal: int = 0  # as the statement was first written
    window: Callable[[int, int], int | None] | None = None  # instead, the bytes that it goes for another corner


class SeenLoop(NamedTuple):
    lines: tuple[str, ...]  # from its `.for` to its `.end`
    number: int  # of the first
    loop: Loop
    line_count: int  # what it adds to those of the program
    pass_count: int
    origins: list[tuple[int, Origin]]  # its `.loc` lines, by their distance from the first


class ShapeCache:
    def __init__(self) -> None:
        self.plain: dict[str, CallStatement] = {}  # whole lines that need no second look
        self.rechecked: dict[str, Shape] = {}
        self.lifted: dict[tuple[str, str], Shape] = {}  # by the text before and after the literal
        self.windows: dict[tuple[str, str], Shape] = {}  # by the text before and after the corner
        self._settled: list[str] = []  # rechecked lines that count as plain until a tile changes
        self._loops: dict[tuple[str, ...], SeenLoop] = {}
        self._loop_lengths: dict[str, set[int]] = {}  # by their first line

    def clear(self) -> None:
        for known in (self.plain, self.rechecked, self.lifted, self.windows, self._loops, self._loop_lengths):
            known.clear()
        self._settled.clear()

    def settle(self, text: str) -> None:
        """After a line has passed its recheck."""
        shape = self.rechecked.get(text)
        if shape and not any(target.followed for target in shape.statement.targets.values()):
            self.plain[text] = shape.statement
            self._settled.append(text)

    def unsettle(self) -> None:
        while self._settled:
            self.plain.pop(self._settled.pop(), None)

    def add(self, text: str, shape: Shape, literal_span: tuple[int, int] | None) -> None:
        if len(self.plain) + len(self.rechecked) + len(self.lifted) + len(self.windows) > _MOST_SHAPES:
            self.clear()
        pattern, shapes = (_CORNER, self.windows) if shape.window else (_DECIMAL, self.lifted)
        if literal_span and pattern.fullmatch(text[literal_span[0] : literal_span[1]]):
            shape.statement.lifted = literal_span[1], len(text)
            shapes[text[: literal_span[0]], text[literal_span[1] :]] = shape
        elif shape.recheck:
            self.rechecked[text] = shape
        else:
            self.plain[text] = shape.statement

    def add_loop(self, seen: SeenLoop) -> None:
        if len(self._loops) >= _MOST_LOOPS:
            self.clear()
        self._loops[seen.lines] = seen
        self._loop_lengths.setdefault(seen.lines[0], set()).add(len(seen.lines))

    def find_loop(self, lines: list[str], first: int) -> SeenLoop | None:
        for length in self._loop_lengths.get(lines[first], ()):
            if seen := self._loops.get(tuple(lines[first : first + length])):
                return seen
        return None

    def find(self, text: str) -> tuple[Shape, int] | None:
        """The shape of a line, and the bytes to add to its moving operand."""
        if text in self.plain:
            return Shape(self.plain[text], None), 0
        if text in self.rechecked:
            return self.rechecked[text], 0
        if text.lstrip().startswith("."):
            return None
        for match in _WINDOW.finditer(text) if self.windows else ():
            shape = self.windows.get((text[: match.start(1)], text[match.end() :]))
            if shape and shape.window and (shift := shape.window(int(match[2]), int(match[3]))) is not None:
                return shape, shift
        for match in _DECIMAL.finditer(text) if self.lifted else ():
            if shape := self.lifted.get((text[: match.start()], text[match.end() :])):
                return shape, (int(match[0]) - shape.literal) * shape.scale
        return None
