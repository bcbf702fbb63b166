"""Cores mostly run the same lines. A call whose names mean the same on each is resolved once, and shared."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from asc_isa.faults import Span
from assembler.lowering import calls
from assembler.lowering.builder import Builder
from assembler.lowering.line_cache import CachedCall
from assembler.program import Assign, CallStatement
from assembler.syntax.lexer import NAME, Line


class SharedCall(NamedTuple):
    statement: CallStatement
    cached: tuple[CachedCall, Span | None] | None

    def emit(self, builder: Builder) -> tuple[CachedCall, Span | None] | None:
        recheck = calls.emit_checked(builder, self.statement)
        return self.cached and (self.cached[0]._replace(recheck=recheck), self.cached[1])


class CoreCacheEntry:
    """For one line on one core: finds what another core made of it, or keeps what this one makes."""

    def __init__(self, builder: Builder, line: Line) -> None:
        self._builder = builder
        self._key: Hashable = None
        self._before = (
            len(builder.output.statements),
            len(builder.slots),
            builder.declared,
            builder.program.report.faults,
        )
        if (
            builder.core_program.position.unit
            and line.directive in (None, "const")
            and not (line.fault or line.divisor)
        ):
            symbols = [builder.scope.find(token.text) for token in line.tokens if token.kind == NAME]
            names = tuple([symbol and (symbol.meaning or symbol.read or object()) for symbol in symbols])
            text = builder.program.source.line(line.number)
            self._key = text, tuple(line.tokens), names, builder.in_vector_function, builder.loop_slots

    def find(self) -> SharedCall | None:
        return self._builder.shared.statements.get(self._key)

    def keep(self, cached: tuple[CachedCall, Span | None] | None) -> None:
        """Shares what the line was assembled to, if that is one statement with nothing to report."""
        builder, (statements, slots, declared, faults) = self._builder, self._before
        output, shared = builder.output, builder.shared.statements
        is_plain = len(output.statements) == statements + 1 and builder.program.report.faults == faults
        if self._key is None or not is_plain or builder.expressions.used_position:
            return
        statement, holds_own_tiles = output.statements[-1], cached and cached[0].window
        made_nothing_else = (len(builder.slots), builder.declared) == (slots, declared)
        if isinstance(statement, Assign):  # cheap to resolve, but loops share their plans only if all is shared
            key = self._key, statement.slot
            output.statements[-1] = shared.get(key) or shared.keep(key, statement)
        elif isinstance(statement, CallStatement) and made_nothing_else and not holds_own_tiles:
            shared.keep(self._key, SharedCall(statement, cached))
