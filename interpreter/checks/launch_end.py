"""State that a launch leaves behind for the next."""

from __future__ import annotations

from asc_isa.faults import WARNING, Code, Fault
from interpreter.checks.data_cache import cache
from interpreter.chip.core import Core
from interpreter.plans.settings import ATOMIC_MODE, COUNTER_MODE


def report_leftovers(core: Core) -> None:
    for state in core.signals.values():
        for line, fault in state.leftovers():
            core.machine.report_fault(fault, line)
    for setting, undo in ((ATOMIC_MODE, "asc_set_atomic_none"), (COUNTER_MODE, "asc_set_mask_norm")):
        if mode := core.settings.get(setting):
            what = "counter mode" if mode is True else mode
            message = f"the kernel ends with {what} still on, which a chip keeps for the next kernel"
            fault = Fault(Code.STALE_STATE, message, help=f"call `{undo}` before the end", severity=WARNING)
            core.machine.report_fault(fault, core.set_on[setting])
    cache.end_launch(core)
