"""Runs an effect whose accesses depend on data: first it reads that data, then it runs the plans that follow."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array
from asc_isa.products import Space
from assembler.program import CallStatement
from interpreter.checks.undefined import Condition, defined_part
from interpreter.engine.execute import BoundPlan, Stop, Ticket
from interpreter.engine.fast_path import action_for
from interpreter.memory.access import Access
from interpreter.memory.cells import LINE, Stamp
from interpreter.plans.effects import Action, Control, Plan, Staged

if TYPE_CHECKING:
    from interpreter.chip.core import Core


_MOST_STAGED_PLANS = 512


class BoundStage:
    """A `Staged` effect on one core."""

    def __init__(self, core: Core, statement: CallStatement, staged: Staged) -> None:
        self._then = staged.then
        self.controls = BoundPlan(core, statement, Plan(staged.controls, [], pipe=staged.pipe))
        self._plans: dict[tuple[bytes, ...], list[BoundPlan]] = {}

    def action(self) -> Action:
        return _shortcut(self.controls, self._plans, self.issue)

    def issue(self, line: int, shift: int) -> None:
        self.submit(Ticket(line, shift, self.controls.machine.next_tick()))

    def submit(self, ticket: Ticket) -> None:
        self.controls.pipe.submit(partial(self.execute, ticket), ticket.line, ticket.issued)

    def execute(self, ticket: Ticket) -> None:
        controls = self.controls
        stamp, starts, _ = controls.begin(ticket)
        conditions = controls.conditions(starts, ticket.line)
        values = [defined_part(a.read(start), c).copy() for a, start, c in zip(controls.reads, starts, conditions)]
        controls.execute(ticket)
        is_defined = all(condition.missing is None for condition in conditions)
        key = tuple(array.tobytes() for array in values)
        plans = self._plans.get(key) if is_defined else None
        if plans is None:
            given = [self._control(*each, stamp) for each in zip(controls.reads, values, conditions)]
            try:
                made = self._then(*given)
                parts: Sequence[Plan] = [made] if isinstance(made, Plan) else made
                plans = [BoundPlan(controls.core, controls.statement, plan, controls.pipe.pipe) for plan in parts]
            except Fault as fault:
                controls.complain(fault, stamp)
                raise Stop from None
            if len(self._plans) >= _MOST_STAGED_PLANS:
                self._plans.clear()
            if is_defined:
                self._plans[key] = plans
        for plan in plans:
            (plan.execute if plan.pipe is controls.pipe else plan.submit)(ticket)

    def _control(self, access: Access, values: Array, condition: Condition, stamp: Stamp) -> Control:
        def complain(undefined: Array) -> None:
            name = access.region.pointer.operand
            message = f"undefined data in `{name}` decides which bytes this call touches"
            fault = Fault(Code.UNDEFINED, message, operand=name, help="set it before this call")
            notes = self.controls.machine.causes.notes(condition.marks, undefined, stamp[LINE])
            self.controls.complain(fault, stamp, notes)

        missing = np.zeros(values.shape, access.bits) if condition.missing is None else condition.missing
        return Control(values, ~missing, complain)


def _shortcut(controls: BoundPlan, plans: dict[tuple[bytes, ...], list[BoundPlan]], issue: Action) -> Action:
    """Under a mask register that held the same before, goes straight to the plan that was made then."""
    if any(access.memory.space is not Space.REGISTER or access.offsets is not None for access in controls.reads):
        return issue
    machine, core, read_controls = controls.machine, controls.core, action_for(controls)
    views = [access.read(access.base) for access in controls.reads]

    def run(line: int, shift: int) -> Any:
        made = plans.get(tuple([view.tobytes() for view in views]))
        if controls.clean_in != machine.epoch or core.blocked or machine.watchers or made is None or len(made) != 1:
            return issue(line, shift)
        read_controls(line, shift)
        return action_for(made[0])(line, shift)

    return run
