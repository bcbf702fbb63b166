"""After a deadlock, counts the signals and the waits that the cores never got to issue. Nothing is run."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from asc_isa.faults import Fault
from assembler.program import Assign, Assume, Branch, CallStatement, Loop, Statement, StatementList
from assembler.values.expr import Slots
from interpreter.chip.core import Core
from interpreter.chip.signals import Signal
from interpreter.meanings import meaning_of
from interpreter.plans.call_context import CallContext, Setting

_MOST_STATEMENTS = 200_000  # of all cores
_SIGNALLING = ("sync.", "tile.sync", "tile.fifo")  # the modules whose signals a later call may answer


def count_unissued(cores: list[Core]) -> set[Core]:
    """Returns the cores whose calls could be followed to their end."""
    return {core for core in cores if _count(core, _MOST_STATEMENTS // len(cores))}


def _count(core: Core, most: int) -> bool:
    slots, settings = list(core.slots), dict(core.settings)
    statements = _remaining(core, slots)
    try:
        for statement in islice(statements, most):
            if isinstance(statement, Assign):
                slots[statement.slot] = statement.value.evaluate(slots)
            elif isinstance(statement, CallStatement):
                _count_call(core, statement, slots, settings)
            elif isinstance(statement, Assume) and statement.condition.constant and not statement.condition.value:
                return False  # the recording stops here
        return next(statements, None) is None
    except Fault:  # what comes next depends on a value that a call would have given
        return False


def _count_call(core: Core, statement: CallStatement, slots: Slots, settings: dict[Setting[Any], Any]) -> None:
    instruction, updated = statement.overload.instruction, {}
    if statement.overload.unit not in (None, core.position.unit or statement.overload.unit):
        return
    if instruction.rebinds:
        updated = instruction.rebinds(statement.call(statement.values(slots))[0])
    elif instruction.module.startswith(_SIGNALLING):
        context = CallContext(core.position, lambda setting: settings.get(setting, setting.initial))
        effects = meaning_of(instruction)(statement.call(statement.values(slots))[0], context)
        for effect in effects if isinstance(effects, list) else [effects]:
            if isinstance(effect, Signal) and effect.tally:
                effect.tally(core)
        settings.update(context.changed)
        updated = context.updated
    for name, target in statement.targets.items():
        slots[target.slot] = target.convert(updated[name]) if name in updated else None


def _remaining(core: Core, slots: Slots) -> Iterator[Statement]:
    """Yields the statements that the core has yet to issue, each once `slots` has its counters and literals."""

    def passes(loop: Loop, counters: range, first: int) -> Iterator[Statement]:
        for number in range(first, len(counters)):
            slots[loop.slot : loop.slot + 2] = counters[number], number
            yield loop  # so that a pass counts towards the limit, even if it has no statement
            yield from unrolled(loop.body, 0)

    def unrolled(body: StatementList, first: int) -> Iterator[Statement]:
        for at in range(first, len(body.statements)):
            statement = body.statements[at]
            core.machine.program.put_literals(body, at, slots)
            if isinstance(statement, Loop):
                yield from passes(statement, statement.passes.evaluate(slots), 0)
            elif isinstance(statement, Branch):
                yield from unrolled(statement.then if statement.condition.evaluate(slots) else statement.otherwise, 0)
            else:
                yield statement

    for frame in reversed(core.frames):
        yield from unrolled(frame.body, frame.at)
        if frame.loop:
            yield from passes(frame.loop, frame.counters, frame.number + 1)
