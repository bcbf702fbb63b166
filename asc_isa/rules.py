"""Documented rules of instructions. One object checks a call and describes itself in errors and in the reference."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from asc_isa.faults import ERROR, Code, Fault

if TYPE_CHECKING:
    from asc_isa.instruction import Call


class Breach(NamedTuple):
    """How a call breaks a rule."""

    operand: str | None
    found: str
    help: str | None = None


Check = Callable[["Call"], Breach | None]


class Rule(NamedTuple):
    """A documented condition on a call.

    One without a `check` needs the machine's state: the meaning tests it and raises `rule.broken(...)`.
    """

    code: Code
    text: str
    check: Check | None = None
    severity: str = ERROR

    def broken(self, operand: str | None, found: str, help: str | None = None) -> Fault:
        return Fault(self.code, self.text, operand=operand, found=found, help=help, severity=self.severity)


def rule(code: Code, text: str, severity: str = ERROR) -> Callable[[Check], Rule]:
    """Returns a decorator that makes a rule of a check."""
    return lambda check: Rule(code, text, check, severity)


def one_of(name: str, *allowed: object, code: Code = Code.RANGE) -> Rule:
    """Returns the rule that an integer or enum operand takes only these values."""
    choices = ", ".join(map(str, allowed))

    def check(call: Call) -> Breach | None:
        return None if call[name] in allowed else Breach(name, f"found {call[name]}", f"use one of {choices}")

    return Rule(code, f"`{name}` must be one of {choices}", check)
