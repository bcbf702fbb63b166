"""Runs an effect whose accesses depend on data: first it reads that data, then it runs the plans that follow."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array
from asc_isa.products import Space
from assembler.program import CallStatement
from assembler.support.caches import BoundedCache
from interpreter.checks.undefined import Taint, defined_part
from interpreter.chip.core import Core
from interpreter.chip.state import Stop
from interpreter.engine.execute import BoundPlan, Invocation
from interpreter.engine.fast_path import action_for
from interpreter.memory.access import Access
from interpreter.memory.cells import LINE, Stamp
from interpreter.plans.effects import Action, Control, DataDependent, Plan

_MOST_CACHED_PLANS = 512


class BoundDataDependent:
    """A `DataDependent` effect on one core."""

    def __init__(self, core: Core, statement: CallStatement, dependent: DataDependent) -> None:
        self._then = dependent.then
        self.controls = BoundPlan(core, statement, Plan(dependent.controls, [], pipe=dependent.pipe))
        self._plans = BoundedCache[tuple[bytes, ...], list[BoundPlan]](_MOST_CACHED_PLANS)  # by the controls' data

    def action(self) -> Action:
        return _fast_action(self.controls, self._plans, self.issue)

    def issue(self, line: int, shift: int) -> None:
        self.submit(Invocation(line, shift, self.controls.machine.next_tick()))

    def submit(self, invocation: Invocation) -> None:
        self.controls.pipe.submit(partial(self.execute, invocation), invocation.line, invocation.issued)

    def execute(self, invocation: Invocation) -> None:
        controls = self.controls
        stamp, starts, _ = controls.begin(invocation)
        taints = controls.taints(starts, invocation.line)
        values = [defined_part(a.read(start), c).copy() for a, start, c in zip(controls.reads, starts, taints)]
        controls.execute(invocation)
        is_defined = all(taint.missing is None for taint in taints)
        key = tuple(array.tobytes() for array in values)
        plans = self._plans.get(key) if is_defined else None
        if plans is None:
            given = [self._control(*each, stamp) for each in zip(controls.reads, values, taints)]
            try:
                made = self._then(*given)
                parts: Sequence[Plan] = [made] if isinstance(made, Plan) else made
                plans = [BoundPlan(controls.core, controls.statement, plan, controls.pipe.pipe) for plan in parts]
            except Fault as fault:
                controls.report_fault(fault, stamp)
                raise Stop from None
            if is_defined:
                self._plans.keep(key, plans)
        for plan in plans:
            (plan.execute if plan.pipe is controls.pipe else plan.submit)(invocation)

    def _control(self, access: Access, values: Array, taint: Taint, stamp: Stamp) -> Control:
        def report_undefined(undefined: Array) -> None:
            name = access.region.pointer.operand
            message = f"undefined data in `{name}` decides which bytes this call touches"
            fault = Fault(Code.UNDEFINED, message, operand=name, help="set it before this call")
            notes = self.controls.machine.causes.notes(taint.marks, undefined, stamp[LINE])
            self.controls.report_fault(fault, stamp, notes)

        missing = np.zeros(values.shape, access.bits) if taint.missing is None else taint.missing
        return Control(values, ~missing, report_undefined)


def _fast_action(controls: BoundPlan, plans: dict[tuple[bytes, ...], list[BoundPlan]], issue: Action) -> Action:
    """Returns an action that goes straight to the cached plan, if the controls are registers that hold known data."""
    if any(access.memory.space is not Space.REGISTER or access.offsets is not None for access in controls.reads):
        return issue
    machine, core, read_controls = controls.machine, controls.core, action_for(controls)
    views = [access.read(access.base) for access in controls.reads]

    def run(line: int, shift: int) -> Any:
        made = plans.get(tuple([view.tobytes() for view in views]))
        if (
            controls.valid_in_epoch != machine.epoch
            or core.blocked
            or machine.watchers
            or made is None
            or len(made) != 1
        ):
            return issue(line, shift)
        read_controls(line, shift)
        return action_for(made[0])(line, shift)

    return run
