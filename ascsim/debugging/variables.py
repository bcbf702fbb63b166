"""Which variables a statement reads and sets, and what they are called."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from asc_isa.dtypes import DType
from asc_isa.faults import Fault
from assembler.program import FIRST_FREE_SLOT, Assign, CallStatement, CoreProgram, Statement
from assembler.values.expr import Expr, Slots
from interpreter.chip.core import Core

_ASSIGNED = re.compile(r"(\w+)(?:\.\w+)?\s*[-+*/%&|^<>]*=(?!=)")


class Variable(NamedTuple):
    name: str
    value: Any


class _ReadLoggingSlots(list[Any]):
    def __init__(self, slots: Slots) -> None:
        super().__init__(slots)
        self.seen: dict[int, Any] = {}

    def __getitem__(self, slot: Any) -> Any:
        self.seen[slot] = value = super().__getitem__(slot)
        return value


def slots_read(exprs: list[Expr], slots: Slots) -> dict[int, Any]:
    """Returns the slots that evaluating these expressions reads, with their values."""
    logged = _ReadLoggingSlots(slots if exprs else [])
    for expr in exprs:
        with contextlib.suppress(Fault):  # the run reports it
            expr.evaluate(logged)
    return logged.seen


def numbers_read(statement: Statement, core: Core) -> dict[int, Any]:
    """Returns the numeric variables that a statement reads, as values by slot. Loop counters are left out."""
    operands: list[Expr] = [statement.value] if isinstance(statement, Assign) else []
    if isinstance(statement, CallStatement):
        operands = list(statement.varying.values())
    operands = [expr for expr in operands if expr.runtime and isinstance(expr.type, DType)]
    if not operands:
        return {}
    slots, frame = list(core.slots), core.frames[-1]
    if frame.at < len(frame.body.statements):
        core.machine.program.put_literals(frame.body, frame.at, slots)
    read = {slot: value for slot, value in slots_read(operands, slots).items() if slot >= FIRST_FREE_SLOT}
    if read:
        for frame in core.frames:
            if frame.loop:
                read.pop(frame.loop.slot, None)
                read.pop(frame.loop.slot + 1, None)
    return read


def slots_set(statement: Statement) -> dict[int, str]:
    """Returns the slots that a statement sets, each with the name of the parameter that it was passed as."""
    if isinstance(statement, CallStatement):
        return {target.slot: param for param, target in statement.targets.items()}
    return {statement.slot: "result"} if isinstance(statement, Assign) else {}


def named_slots(core_program: CoreProgram) -> Iterator[tuple[str, int]]:
    for name in dict.fromkeys(core_program.scope.names()):
        symbol = core_program.scope.find(name)
        with contextlib.suppress(Fault):
            if symbol and symbol.read and (slot := symbol.read((0, 0)).slot):
                yield name, slot[0]


def name_of(core: Core, statement: Statement, line: int, slot: int) -> str:
    """Returns the name of a variable that a statement sets. One that is local to a loop is named only in the text."""
    if isinstance(statement, Assign) and (match := _ASSIGNED.search(core.machine.program.source.line(line))):
        return match[1]
    return next((name for name, other in named_slots(core.program) if other == slot), slots_set(statement)[slot])
