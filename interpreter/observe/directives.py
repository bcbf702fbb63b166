"""Runs `.expect` and `.print`, which look without taking part, and gives memory the data of the host."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array, as_unsigned
from asc_isa.products import Space
from assembler.program import AssumeData, Expect, Position, Print, Set, Statement
from assembler.values.places import Selection
from interpreter.chip.state import Printed
from interpreter.compare.criteria import Criterion
from interpreter.engine.execute import Executed
from interpreter.memory.cells import ISSUED
from interpreter.memory.clocks import FOREIGN, SCALAR, foreign_tick
from interpreter.observe.expectations import check_expectation
from interpreter.observe.place_view import Sight, access_to, sight_of
from interpreter.plans.effects import Action

if TYPE_CHECKING:
    from interpreter.chip.core import Core
    from interpreter.chip.state import MachineState


def give(machine: MachineState, core: Core | None, selection: Selection, stored: Array, line: int) -> None:
    """A write by the host or by a declaration, which nothing can race with."""
    access = access_to(machine, core, selection, writes=True)
    assert access is not None
    memory, touched = access.memory, access.region.footprint
    if touched is None:
        return
    covers_all = touched.dense and touched.length == memory.size
    if memory.space is Space.GM and covers_all and stored.flags.c_contiguous and not machine.cores:
        memory.adopt(stored.view(np.uint8))
        memory.marks = None
    else:
        memory.make_writable()
        access.write(access.base, stored)
        memory.spotless |= covers_all and memory.marks is None and memory.space is Space.GM
        access.change_condition(access.base, None, None)
    memory.shadow.record_settled(touched, access.base, (machine.next_tick(), line, None, 0, ()))
    for watcher in machine.gift_watchers:
        watcher(access, line)


class Pending:
    """An observer that was reached while earlier calls were still queued. It sees their writes, and no later ones.

    It also sees what other cores write meanwhile, as that is what a queued wait is for.
    """

    def __init__(self, core: Core, sight: Sight, look: Callable[[Sight], None]) -> None:
        self._core, self._sight, self._look = core, sight, look
        self._issued = core.machine.next_tick()
        sight.freeze()
        core.machine.watchers.append(self._watch)

    def _watch(self, executed: Executed) -> None:
        bound, issued = executed.bound, executed.stamp[ISSUED]
        if bound.core is not self._core:
            issued = foreign_tick(bound.pipe.clock[FOREIGN], self._core.index, SCALAR)  # the last call it waited for
        if issued < self._issued:
            self._sight.update(executed)

    def finish(self) -> bool:
        if any(pipe.queue and pipe.queue[0].issued < self._issued for pipe in self._core.pipes.values()):
            return False
        self._core.machine.watchers.remove(self._watch)
        self._look(self._sight)
        return True


def observe(core: Core, name: str, selection: Selection, look: Callable[[Sight], None]) -> None:
    """Shows `look` what all earlier calls of the core's stream did, as soon as they have run."""
    sight = sight_of(core.machine, core, name, selection)
    if core.blocked:
        core.observers.append(Pending(core, sight, look))
    else:
        look(sight)


def printed(sight: Sight, line: int, position: Position) -> Printed:
    return Printed(line, position, sight.name, sight.dtype, sight.indices, sight.stored.copy(), sight.undefined)


def diverged(found: str) -> Fault:
    message = "with these inputs the kernel would have taken another path than the one that was recorded"
    return Fault(Code.DIVERGED, message, found=found, help="record the kernel again with these inputs")


def _check_assumed(sight: Sight, assumed: Array) -> None:
    changed = np.flatnonzero(as_unsigned(sight.stored) != as_unsigned(assumed))
    if len(changed):
        raise diverged(f"the host went on after reading other values from {sight.describe(changed)}")


def bind(core: Core, statement: Statement) -> Action:
    assert isinstance(statement, (AssumeData, Expect, Print, Set))
    machine, place = core.machine, statement.place

    def act(line: int, shift: int) -> None:
        selection = place.selection.evaluate(core.slots)
        if isinstance(statement, Print):
            return observe(
                core, place.name, selection, lambda s: machine.printed.append(printed(s, line, core.position))
            )
        data = statement.data.contents(core.slots, len(selection.indices))
        if isinstance(statement, Set):
            return give(machine, core, selection, data.stored, line)
        if isinstance(statement, AssumeData):
            sight = sight_of(machine, core, place.name, selection)
            return _check_assumed(sight, data.stored)
        criterion = Criterion(*statement.tolerance)
        observe(core, place.name, selection, lambda s: check_expectation(machine, s, data, criterion, line, statement))

    return act
