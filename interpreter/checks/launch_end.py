"""What is wrong when a launch can go no further: a deadlock, or state that it leaves behind."""

from __future__ import annotations

from collections.abc import Sequence

from asc_isa.faults import WARNING, Code, Fault
from interpreter.chip.core import Core, PipeState
from interpreter.memory.causes import Note
from interpreter.plans.settings import ATOMIC_MODE


def _where(pipe: PipeState) -> str:
    return f"{pipe.pipe} of {pipe.core.position}" if pipe.core.position.unit else str(pipe.pipe)


def _is_cause(pipe: PipeState) -> bool:
    """Whether it would still wait if every other wait were released."""
    awaited, scalar = pipe.queue[0].awaited, pipe.core.scalar
    if awaited is None or awaited.may_yet_come():
        return False
    held_by = scalar.queue[0].awaited if scalar.queue and pipe is not scalar else None
    return held_by is None or held_by.may_yet_come()  # else its signal may just not have been issued


def report_deadlock(cores: Sequence[Core]) -> None:
    blocked = [pipe for core in cores for pipe in core.pipes.values() if pipe.queue]
    waiting = sorted((pipe for pipe in blocked if pipe.queue[0].awaited), key=lambda pipe: pipe.queue[0].line)
    notes: list[Note] = []
    for pipe in blocked:
        _, line, _, awaited = pipe.queue[0]
        if awaited is None:
            notes.append((line, f"{pipe.core.position} stands at this barrier until all its pipes are done"))
            continue
        signalled = awaited.last_signal()
        history = f"last signalled on line {signalled}" if signalled else "never signalled"
        notes.append((line, f"{_where(pipe)} waits for {awaited.describe()}, {history}"))
        if signalled:
            notes.append((signalled, f"{awaited.describe()} was last signalled here"))
    causes = [pipe for pipe in waiting if _is_cause(pipe)]
    for pipe in causes or waiting[:1]:
        _, line, _, awaited = pipe.queue[0]
        assert awaited is not None
        if not causes:
            found, way_out = (
                "the waits hold up each other's signals",
                "issue a signal before the wait that it stands behind",
            )
        elif awaited.last_signal():
            found, way_out = "there are more waits than signals", "count them: first and last passes often differ"
        else:
            found, way_out = (
                "nothing has signalled it",
                "signal it first; the pipes and the id must be the same on both",
            )
        fault = Fault(
            Code.DEADLOCK, f"{_where(pipe)} waits for ever for {awaited.describe()}", found=found, help=way_out
        )
        pipe.core.machine.report_fault(fault, line, None, notes if len(blocked) > 1 else notes[1:])


def report_leftovers(core: Core) -> None:
    for state in core.signals.values():
        for line, fault in state.leftovers():
            core.machine.report_fault(fault, line)
    if mode := core.settings.get(ATOMIC_MODE):
        message = f"the kernel ends with {mode} still on, which a chip keeps for the next kernel"
        fault = Fault(Code.STALE_STATE, message, help="call `asc_set_atomic_none` before the end", severity=WARNING)
        core.machine.report_fault(fault, core.set_on[ATOMIC_MODE])
