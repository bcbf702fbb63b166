"""Runs the assembler so that it counts the statements of cores and builds none.

A million lines under `.core vector 0..1024` are past the limit of executed lines, but building them for every core
would take many minutes to find that out.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from asc_isa.products import Product, Unit
from assembler.lowering.builder import Builder, Options
from assembler.lowering.launches import Launches
from assembler.lowering.statements import STRUCTURE, is_declaration
from assembler.reader import COMPOUNDS, SECTIONS, Assembler
from assembler.support.caches import BoundedCache
from assembler.support.source import TraceText
from assembler.syntax.lexer import Line

_MOST_KNOWN_LINES = 1 << 16
_BEFORE_COMMENT = re.compile(r"[\w\s,.()+*=;-]*(?:#|//)", re.ASCII)  # no string or `/*` can be open there
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


class LineCount:
    """The executed lines of a text, counted at most once, and only if they could be too many."""

    def __init__(self, text: TraceText, product: Product, options: Options) -> None:
        self._text = text
        self._product = product
        self._options = options

    def at_least(self, cores: int) -> int:
        """Returns a lower bound, given that a `.core` line of the text names this many cores."""
        limit = self._options.limits.lines
        if self._text.size * cores <= limit or self._most_statements * cores <= limit:
            return 0
        return self._counted

    @cached_property
    def _most_statements(self) -> int:
        return sum(piece.count("\n") + piece.count(";") + 1 for piece in self._text.pieces())

    @cached_property
    def _counted(self) -> int:
        assembler = _CountingAssembler("", self._product, self._options)
        assembler.feed_text(self._text)
        return assembler.program.line_count


class _LaunchesWithoutCores(Launches):
    in_core = False  # the latest of `.core`, `.launch` and `.host` was `.core`

    def switch(self, line: Line, directive: str) -> list[Builder]:
        self.in_core = directive == "core"
        return super().switch(line, directive)

    def _new_core(self, unit: Unit, number: int) -> Builder:
        return self.cores.setdefault((unit, number), self.outer)


class _CountingAssembler(Assembler):
    """Assembles the lines outside `.core` as usual. Under `.core`, a statement counts once for each core.

    Those inside an `.if` or a `.for` count for nothing, since each core may run them a different number of times.
    """

    launches_class = _LaunchesWithoutCores
    launches: _LaunchesWithoutCores

    def __init__(self, name: str, product: Product, options: Options) -> None:
        super().__init__(name, product, options)
        self._enclosing: list[str] = []  # the directives that were opened under `.core`, and are still open
        self._statements_in: BoundedCache[bytes, int] = BoundedCache(_MOST_KNOWN_LINES)  # by `_cache_key`

    def _take_known_lines(self, piece: list[str], lines: Iterator[str], number: int) -> tuple[int, str | None]:
        if not (self.launches.in_core and self._lexer.idle):
            return super()._take_known_lines(piece, lines, number)
        statements, unknown = 0, None
        for number, text in enumerate(lines, number + 1):  # noqa: B007, B020
            count = self._statements_in.get(_cache_key(text))
            if count is None:
                unknown = text
                break
            statements += count
        self._count(statements)
        return number, unknown

    def _feed_line(self, number: int, text: str) -> None:
        if not self.launches.in_core:
            return super()._feed_line(number, text)
        was_idle = self._lexer.idle
        lines = self._lexer.feed(number, text)
        if any(line.directive in STRUCTURE and line.directive != "loc" for line in lines):
            for line in lines:
                self._statement(line, self._active, None)
            return
        statements = len([line for line in lines if self._is_executed(line)])
        self._count(statements)
        if was_idle and self._lexer.idle:
            self._statements_in.keep(_cache_key(text), statements)

    def _statement(self, line: Line, builders: list[Builder], text: str | None) -> None:
        directive = line.directive
        if not self.launches.in_core:
            super()._statement(line, builders, text)
            if any(compound.misled for compound in self._open):
                self.gave_up = True  # the condition may need a buffer that a core declares
        elif directive in COMPOUNDS:
            self._enclosing.append(directive)
            if len(self._enclosing) > self._limits.nesting:
                self.gave_up = True
        elif directive not in ("else", "end", *SECTIONS):
            if self._is_executed(line):
                self._count(1)
        elif not self._enclosing:
            super()._statement(line, builders, text)
        elif directive == "end":
            self._enclosing.pop()
        elif directive in ("core", "launch", "host"):
            self.gave_up = True  # whom the next lines are for depends on a condition that was not evaluated

    def _is_executed(self, line: Line) -> bool:
        if line.fault or line.directive in STRUCTURE or is_declaration(self.launches.outer, line):
            return False
        # A run with other inputs leaves out what is marked `recorded`.
        return not (line.directive and any(token.text.lower() == "recorded" for token in line.tokens))

    def _count(self, statements: int) -> None:
        if all(directive == "vf" for directive in self._enclosing):
            self.program.line_count += statements * len(self._active)


def _cache_key(text: str) -> bytes:
    """Returns the same key for lines that differ only in digits or a last comment, which the lexer cuts alike."""
    if before_comment := _BEFORE_COMMENT.match(text):
        text = before_comment[0]
    return text.encode(errors="replace").translate(_DIGITS_TO_ZERO)
