"""The line cache: a line that was seen before, but for its offset into global memory, is not parsed again."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from assembler.program import CallStatement, Statement
from assembler.support.caches import BoundedCache
from assembler.support.source import Origin

_MOST_LINES = 1 << 16
_MOST_BLOCKS = 4096
LONGEST_LITERAL = 15  # digits, so that an offset fits 64 bits
_NUMBER = rf"(?<![\w.])([1-9]\d{{0,{LONGEST_LITERAL - 1}}}|0)(?![\w.'])"
_DECIMAL = re.compile(_NUMBER)
_CORNER = re.compile(f"{_NUMBER}, ?{_NUMBER}")
_WINDOW = re.compile(rf"\[ *({_CORNER.pattern})")


@dataclass(slots=True)  # whose fields are read faster than those of a named tuple
class CachedCall:
    statement: CallStatement
    recheck: Callable[[], None] | None  # for a call on tiles, which may have changed since
    scale: int = 0  # the bytes by which the relocatable operand moves when the literal grows by 1
    literal: int = 0  # as the statement was first written
    window: Callable[[int, int], int | None] | None = None  # or: the bytes by which it moves for another corner

    def with_recheck(self, recheck: Callable[[], None] | None) -> CachedCall:
        return CachedCall(self.statement, recheck, self.scale, self.literal, self.window)


class CachedBlock(NamedTuple):
    """A `.for` or a `.vf`, with all that it holds."""

    lines: tuple[str, ...]  # up to its `.end`
    number: int  # of its first line
    statements: list[tuple[Statement, int, int]]  # as in a `StatementList`
    line_count: int  # what it adds to the program's count, as does `pass_count`
    pass_count: int
    origins: list[tuple[int, Origin]]  # its `.loc` lines, by their distance from the first


class LineCache:
    """One core's calls and blocks, by their text. It is cleared whenever a name comes to mean something else."""

    def __init__(self) -> None:
        self.plain: BoundedCache[str, CallStatement] = BoundedCache(_MOST_LINES)  # these need no further check
        self.rechecked: BoundedCache[str, CachedCall] = BoundedCache(_MOST_LINES)  # these do, as their tiles change
        # By the text before and after the offset in `x + 256`, or the corner in `m[16, 32]`.
        self.by_literal: BoundedCache[tuple[str, str], CachedCall] = BoundedCache(_MOST_LINES)
        self.by_corner: BoundedCache[tuple[str, str], CachedCall] = BoundedCache(_MOST_LINES)
        self.shapes: BoundedCache[tuple[str, ...], Any] = BoundedCache(_MOST_LINES)  # see `templates`
        self.frequent_shapes: dict[tuple[str, ...], Any] = {}  # those that have had enough texts for a template
        self.with_literals: BoundedCache[str, tuple[list[Statement], int]] = BoundedCache(_MOST_LINES)
        self._settled: set[str] = set()  # rechecked lines that count as plain until a tile changes
        self._blocks: BoundedCache[tuple[str, ...], CachedBlock] = BoundedCache(_MOST_BLOCKS)
        self._block_lengths: BoundedCache[str, set[int]] = BoundedCache(_MOST_BLOCKS)  # by their first line

    def clear(self) -> None:
        for known in vars(self).values():
            if known:
                known.clear()

    def settle(self, text: str) -> None:
        """Treats a line that has passed its recheck as plain, until `unsettle`."""
        cached = self.rechecked.get(text)
        if cached and not any(target.tracked for target in cached.statement.targets.values()):
            self.plain.keep(text, cached.statement)
            self._settled.add(text)

    def unsettle(self) -> None:
        while self._settled:
            self.plain.pop(self._settled.pop(), None)

    def add(self, text: str, cached: CachedCall, literal_span: tuple[int, int] | None) -> None:
        pattern, cache = (_CORNER, self.by_corner) if cached.window else (_DECIMAL, self.by_literal)
        if literal_span and pattern.fullmatch(text[literal_span[0] : literal_span[1]]):
            cached.statement.written_as = text
            cache.keep((text[: literal_span[0]], text[literal_span[1] :]), cached)
        elif cached.recheck:
            self.rechecked.keep(text, cached)
        else:
            self.plain.keep(text, cached.statement)

    def add_block(self, seen: CachedBlock) -> None:
        self._blocks.keep(seen.lines, seen)
        self.add_block_length(seen.lines[0], len(seen.lines))

    def block_lengths(self, header: str) -> Iterable[int]:
        """Returns how many lines the blocks have had that began with this one."""
        return self._block_lengths.get(header, ())

    def add_block_length(self, header: str, length: int) -> None:
        self._block_lengths.keep(header, {*self.block_lengths(header), length})

    def find_block(self, lines: list[str], first: int) -> CachedBlock | None:
        """Returns the cached block whose text starts at `lines[first]`."""
        for length in self.block_lengths(lines[first]):
            if seen := self._blocks.get(tuple(lines[first : first + length])):
                return seen
        return None

    def find(self, text: str) -> tuple[CachedCall, int] | None:
        """Returns the cached call for a line, and the bytes to add to its relocatable operand."""
        if text in self.plain:
            return CachedCall(self.plain[text], None), 0
        if text in self.rechecked:
            return self.rechecked[text], 0
        if self.by_corner:
            end = 0
            while match := _WINDOW.search(text, end):  # `finditer` takes longer to start than to find the first
                start, end = match.span(1)
                cached = self.by_corner.get((text[:start], text[end:]))
                if cached and cached.window and (offset := cached.window(int(match[2]), int(match[3]))) is not None:
                    return cached, offset
        if self.by_literal and not text.lstrip().startswith("."):
            for match in _DECIMAL.finditer(text):
                if cached := self.by_literal.get((text[: match.start()], text[match.end() :])):
                    return cached, (int(match[0]) - cached.literal) * cached.scale
        return None
