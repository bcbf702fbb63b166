"""In a pedantic run, warns of calls that run under state which the kernel before may have left."""

from __future__ import annotations

from typing import Any

from asc_isa.faults import WARNING, Code, Fault
from assembler.program import CallStatement
from interpreter.chip.core import Core
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Action


def watching_settings(
    core: Core, statement: CallStatement, context: CallContext, action: Action, uses_them: bool
) -> Action:
    """Returns the action, with that check. A call that only reads or rewrites the settings does not use them."""
    used = [setting for setting in context.asked if setting.cleared_by and uses_them]
    changed = [setting for setting in context.changed if setting.cleared_by]
    if not (used or changed):
        return action

    def watched(line: int, shift: int) -> Any:
        if inherited := [setting for setting in used if setting not in core.has_set]:
            fault = Fault(
                Code.UNDEFINED,
                f"this call runs under the {' and the '.join(each.name for each in inherited)} of the kernel before",
                found="nothing in this launch has set it, and ascsim takes the default",
                help=f"call {' and '.join(f'`{each.cleared_by}`' for each in inherited)} first",
                severity=WARNING,
            )
            core.machine.report_fault(fault, line, statement)
        core.has_set.update(inherited, changed)  # one warning is enough for each
        return action(line, shift)

    return watched
