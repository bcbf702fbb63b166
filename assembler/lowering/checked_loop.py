"""Remembers with which values from outside an inner loop has been dry-run, so that it need not be again."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from asc_isa.faults import Fault, NotYetKnown
from assembler.program import Assume, CallStatement, Loop, Statement
from assembler.support.caches import BoundedCache
from assembler.values.expr import Expr, Slots, is_sum_of_slots
from assembler.values.invariants import invariants_getter

_MOST_REMEMBERED = 4096


class CheckedLoop:
    def __init__(self, loop: Loop) -> None:
        self.has_unchecked_calls = False  # some are the same in every pass, so one pass must check them each time
        self._loop = loop
        self._invariants: Callable[[Slots], tuple[Any, ...]] | None = None
        self._counts = BoundedCache[Any, tuple[int, int]](_MOST_REMEMBERED)
        self._emitted = self._statement_count = -1

    def look_again(self, emitted: int, slots: Slots) -> None:
        """Takes in the statements of any branch that has been resolved. `emitted` tells when there can be none."""
        if emitted == self._emitted:
            return
        loop, self._emitted = self._loop, emitted
        inside = list(loop.walk())[1:]
        if len(inside) == self._statement_count:
            return
        self._statement_count = len(inside)
        self._counts.clear()
        if any(slot < loop.slot and slots[slot] is not None for slot in loop.changed_slots()):  # a tile from outside
            self._invariants = None
            return
        is_straight = len(inside) == len(loop.body.statements)
        apart = [each for each in inside if is_straight and _is_same_in_every_pass(each, loop)]
        self.has_unchecked_calls = any(map(_checked_exprs, apart))
        exprs = [expr for each in inside if each not in apart for expr in _checked_exprs(each)]
        self._invariants = invariants_getter(exprs, loop.slot, set())

    def counts(self, counters: range, slots: Slots) -> tuple[int, int] | None:
        """Returns the lines and the passes that the loop has come to, if it has been checked with these values."""
        return self._counts.get(self._key(counters, slots)) if self._counts else None

    def keep(self, counters: range, slots: Slots, lines: int, passes: int) -> None:
        if key := self._key(counters, slots):
            self._counts.keep(key, (lines, passes))

    def _key(self, counters: range, slots: Slots) -> Any:
        try:
            return self._invariants and (counters, self._invariants(slots))
        except (Fault, NotYetKnown):
            return None


def passes_like_the_first(loop: Loop, counters: range, slots: Slots) -> bool:
    """Takes a loop whose first pass has been dry-run. Returns whether the others are sure to find nothing new.

    They are if only scalars differ that no rule looks at, taken from tables by indices that move in equal steps.
    """
    at_end = list(slots)
    at_end[loop.slot : loop.slot + 2] = counters[-1], len(counters) - 1
    for statement in loop.body.statements:
        if isinstance(statement, Assume):
            continue
        if not isinstance(statement, CallStatement) or any(each.tracked for each in statement.targets.values()):
            return False
        for name, expr in statement.varying.items():
            if expr.runtime or max(expr.uses, default=0) < loop.slot:
                continue
            if not (expr.lookup and is_sum_of_slots(expr.lookup.position) and statement.passed.is_open(name)):
                return False
        if statement.varying and not (statement.passed.has(slots) and statement.passed.has(at_end)):
            return False
    return True


def _checked_exprs(statement: Statement) -> list[Expr]:
    """Returns what a statement's dry run evaluates. An offset into global memory is checked by the run."""
    exprs = statement.varying.values() if isinstance(statement, CallStatement) else statement.exprs()
    return [expr for expr in exprs if not expr.runtime]


def _is_same_in_every_pass(statement: Statement, loop: Loop) -> bool:
    if not isinstance(statement, CallStatement) or statement.targets:
        return False
    return all(max(expr.uses, default=0) < loop.slot for expr in _checked_exprs(statement))
