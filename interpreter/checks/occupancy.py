"""A launch with more blocks than the chip has cores runs them in waves, so they cannot all wait for each other.

ascsim runs all blocks at once. Two cores that have each waited for something of the other's must be on the chip at the
same time, and if that holds for each pair of a group, it does for the whole group. So a group that is too large hangs.
"""

from __future__ import annotations

from asc_isa.faults import Code, Fault
from interpreter.chip.core import Core, PipeState
from interpreter.chip.state import Stop
from interpreter.memory.clocks import FOREIGN


def check_after_wait(pipe: PipeState, line: int) -> None:
    """Takes a pipe that has just learnt of other cores."""
    core, machine = pipe.core, pipe.core.machine
    unit, known = core.position.unit, pipe.clock[FOREIGN]
    if unit is None or len(known) < (room := machine.conditions.cores_of(machine.product, unit)):
        return
    alike = [other for other in machine.cores if other.position.unit is unit]
    awaited: dict[Core, set[Core]] = machine.signals.setdefault(check_after_wait, {})
    mine = awaited[core] = awaited.get(core, {core}) | {other for other in alike if other.index in known}
    if len(mine) > room and sum(other in mine and theirs >= mine for other, theirs in awaited.items()) > room:
        fault = Fault(
            Code.DEADLOCK,
            f"{len(mine)} {unit} cores wait for each other here, but the chip has only {room}",
            found="the first ones wait for ever, since the others cannot start until those have ended",
            help="launch fewer blocks and loop over the work, or give the chip's number of AI cores with --cores",
        )
        machine.report_fault(fault, line)
        raise Stop
