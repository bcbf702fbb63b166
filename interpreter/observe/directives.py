"""Runs `.expect` and `.print`, which look without taking part, and gives memory the data of the host."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from asc_isa.faults import diverged
from asc_isa.numerics import Array, as_unsigned
from asc_isa.products import Space
from assembler.program import AssumeData, Expect, Position, Print, Statement
from assembler.values.places import Selection
from interpreter.chip.core import Core
from interpreter.chip.state import MachineState, Printed
from interpreter.compare.criteria import Criterion
from interpreter.engine.execute import Executed
from interpreter.memory.access import Access
from interpreter.memory.cells import ISSUED
from interpreter.memory.clocks import FOREIGN, SCALAR, foreign_tick
from interpreter.observe.expectations import check_expectation
from interpreter.observe.place_view import PlaceView, access_to, view_place
from interpreter.plans.effects import Action


def write_from_host(machine: MachineState, core: Core | None, selection: Selection, stored: Array, line: int) -> None:
    """Writes the data of the host or of a declaration, which no call can race with."""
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
        memory.all_clean |= covers_all and memory.marks is None and memory.space is Space.GM
        access.update_taint(access.base, None, None)
    note_host_write(machine, access, line)


def note_host_write(machine: MachineState, access: Access, line: int, source: Access | None = None) -> None:
    """Makes the line the author of the bytes, and tells the watchers."""
    assert access.region.footprint is not None
    access.memory.shadow.record_settled(access.region.footprint, access.base, (machine.next_tick(), line, None, 0, ()))
    for watcher in machine.host_write_watchers:
        watcher(access, line, source)


class PendingObserver:
    """An observer that was reached while earlier calls were still queued. It sees their writes, and no later ones.

    It also sees what other cores write meanwhile, as that is what a queued wait is for.
    """

    def __init__(self, core: Core, view: PlaceView, look: Callable[[PlaceView], None]) -> None:
        self._core, self._view, self._look = core, view, look
        self._issued = core.machine.next_tick()
        view.freeze()
        core.machine.watchers.append(self._watch)

    def _watch(self, executed: Executed) -> None:
        bound, issued = executed.bound, executed.stamp[ISSUED]
        if bound.core is not self._core:
            issued = foreign_tick(bound.pipe.clock[FOREIGN], self._core.index, SCALAR)  # the last call it waited for
        if issued < self._issued:
            self._view.update(executed)

    def finish(self) -> bool:
        """Shows the observer its view if the earlier calls have all run. Returns whether they have."""
        if any(pipe.queue and pipe.queue[0].issued < self._issued for pipe in self._core.pipes.values()):
            return False
        self._core.machine.watchers.remove(self._watch)
        self._look(self._view)
        return True


def observe(core: Core, name: str, selection: Selection, look: Callable[[PlaceView], None]) -> None:
    """Shows `look` what all earlier calls of the core's program did, as soon as they have run."""
    view = view_place(core.machine, core, name, selection)
    if core.blocked:
        core.observers.append(PendingObserver(core, view, look))
    else:
        look(view)


def printed(view: PlaceView, line: int, position: Position) -> Printed:
    return Printed(line, position, view.name, view.dtype, view.indices, view.stored.copy(), view.undefined)


def _check_assumed(view: PlaceView, assumed: Array) -> None:
    changed = np.flatnonzero(as_unsigned(view.stored) != as_unsigned(assumed))
    if len(changed):
        raise diverged(f"the host went on after reading other values from {view.describe(changed)}")


def bind(core: Core, statement: Statement) -> Action:
    assert isinstance(statement, (AssumeData, Expect, Print))
    machine, place = core.machine, statement.place

    def act(line: int, shift: int) -> None:
        selection = place.selection.evaluate(core.slots)
        if isinstance(statement, Print):
            return observe(
                core, place.name, selection, lambda s: machine.printed.append(printed(s, line, core.position))
            )
        data = statement.data.contents(core.slots, len(selection.indices))
        if isinstance(statement, AssumeData):
            view = view_place(machine, core, place.name, selection)
            return _check_assumed(view, data.stored)
        criterion = Criterion(*statement.tolerance)
        observe(core, place.name, selection, lambda s: check_expectation(machine, s, data, criterion, line, statement))

    return act
