"""Cores mostly run the same lines. A call whose names mean the same on each is resolved once, and shared."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from asc_isa.dtypes import I64
from asc_isa.faults import Span
from assembler.lowering import calls
from assembler.lowering.builder import Builder
from assembler.lowering.line_cache import CachedCall
from assembler.lowering.trial import assemble_on_trial, constants_check, finds_nothing, slot_symbol
from assembler.program import POSITION_SLOTS, Assign, CallStatement
from assembler.support.findings import Report
from assembler.syntax.lexer import NAME, Line

Cached = tuple[CachedCall, Span | None] | None  # what `calls.call_statement` returns, if the line is a plain call

_SHARED_DIRECTIVES = (None, "const", "load", "store")
_FEWEST_CORES = 2  # for so few, resolving a line for any position does not pay


class SharedCall(NamedTuple):
    statement: CallStatement
    cached: Cached
    uses_position: bool = False

    def emit(self, builder: Builder) -> Cached:
        recheck = calls.emit_checked(builder, self.statement)
        return self.cached and (self.cached[0].with_recheck(recheck), self.cached[1])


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
        position = builder.core_program.position
        if position.unit and line.directive in _SHARED_DIRECTIVES and not (line.fault or line.divisor):
            find = builder.scope.find
            symbols = [find(token.text) for token in line.tokens if token.kind == NAME]
            names = tuple([symbol and (symbol.meaning or symbol.read or object()) for symbol in symbols])
            self._key = tuple(line.tokens), names, builder.in_vector_function, builder.loop_slots, position.block_num

    def find(self) -> SharedCall | None:
        known: SharedCall | None = self._builder.shared.statements.get(self._key)
        if known and known.uses_position:
            checks = constants_check([known.statement], self._builder.slots)
            if checks and not finds_nothing(self._builder, checks, Report(self._builder.program.source)):
                return None
        return known

    def keep(self, cached: Cached, assemble_again: Callable[[], Cached]) -> None:
        """Shares what the line was assembled to, if that is one statement with nothing to report."""
        builder, (statements, slots, declared, faults) = self._builder, self._before
        output, shared = builder.output, builder.shared.statements
        is_plain = len(output.statements) == statements + 1 and builder.program.report.faults == faults
        if self._key is None or not is_plain:
            return
        statement, holds_own_tiles = output.statements[-1], cached and cached[0].window
        made_nothing_else = (len(builder.slots), builder.declared) == (slots, declared)
        if isinstance(statement, Assign) and not builder.expressions.used_position:
            key = self._key, statement.slot  # cheap to resolve, but loops share their plans only if all is shared
            output.statements[-1] = shared.get(key) or shared.keep(key, statement)
        elif isinstance(statement, CallStatement) and made_nothing_else and not holds_own_tiles:
            if not builder.expressions.used_position:
                shared.keep(self._key, SharedCall(statement, cached))
            elif self._key not in shared and len(builder.program.launches[-1].cores) > _FEWEST_CORES:
                shared.keep(self._key, self._for_any_position(assemble_again))

    def _for_any_position(self, assemble_again: Callable[[], Cached]) -> SharedCall | None:
        """Resolves a call once more, with `block_idx` and its kin read from slots."""
        builder, results = self._builder, []
        expressions, own = builder.expressions, builder.expressions.position
        in_slots = {name: slot_symbol(name, I64, slot) for name, slot in POSITION_SLOTS.items()}
        visible = {name: symbol for name, symbol in in_slots.items() if builder.scope.find(name) is own[name]}
        expressions.position = own | in_slots
        trial = assemble_on_trial(builder, visible, lambda: results.append(assemble_again()))
        expressions.position, expressions.used_position = own, True
        if trial is None or not isinstance(statement := trial.output.statements[0], CallStatement):
            return None
        return SharedCall(statement, results[0], uses_position=True)
