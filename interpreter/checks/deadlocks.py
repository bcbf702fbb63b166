"""Finds the waits to blame when a launch can go no further."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Protocol, runtime_checkable

from asc_isa.faults import Code, Fault
from interpreter.chip.core import Core, PipeState
from interpreter.memory.causes import Note


@runtime_checkable
class Counted(Protocol):
    """What a pipe can wait for, if it counts its waits and signals, those that were never issued included."""

    def lacks_signals(self, fully_counted: Collection[Core]) -> bool:
        """Whether its waits outnumber its signals. The calls of other cores than these are known only in part."""


def _where(pipe: PipeState) -> str:
    return f"{pipe.pipe} of {pipe.core.position}" if pipe.core.position.unit else str(pipe.pipe)


def _is_held_up(pipe: PipeState) -> bool:
    """Whether it might be released if every other wait were."""
    awaited, scalar = pipe.queue[0].awaited, pipe.core.scalar
    if awaited is None or awaited.may_yet_come():
        return True
    held_by = scalar.queue[0].awaited if scalar.queue and pipe is not scalar else None
    return held_by is not None and not held_by.may_yet_come()  # its signal may just not have been issued


def _lacks_signals(pipe: PipeState, fully_counted: Collection[Core]) -> bool:
    awaited = pipe.queue[0].awaited
    return isinstance(awaited, Counted) and awaited.lacks_signals(fully_counted)


def _causes(waiting: Sequence[PipeState], fully_counted: Collection[Core]) -> list[PipeState]:
    """Returns the waits that no signal would release. Counts that are complete decide, and others only break a tie."""
    short = [pipe for pipe in waiting if _lacks_signals(pipe, fully_counted)]
    unreleased = [pipe for pipe in waiting if not _is_held_up(pipe)]
    if all(pipe.core in fully_counted for pipe in waiting):
        return short + [pipe for pipe in unreleased if not isinstance(pipe.queue[0].awaited, Counted)] or unreleased
    return unreleased or short


def _listing(blocked: Sequence[PipeState]) -> list[Note]:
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
    return notes


def report_deadlock(cores: Sequence[Core], fully_counted: Collection[Core]) -> None:
    blocked = [pipe for core in cores for pipe in core.pipes.values() if pipe.queue]
    waiting = sorted((pipe for pipe in blocked if pipe.queue[0].awaited), key=lambda pipe: pipe.queue[0].line)
    notes, causes = _listing(blocked), _causes(waiting, fully_counted)
    for pipe in causes or waiting[:1]:
        _, line, _, awaited = pipe.queue[0]
        assert awaited is not None
        if not causes:
            found = "the waits hold up each other's signals"
            way_out = "issue a signal before the wait that it stands behind"
        elif awaited.last_signal():
            found, way_out = "there are more waits than signals", "count them: first and last passes often differ"
        else:
            found, way_out = (
                "nothing has signalled it",
                "signal it first; the pipes and the id must be the same on both",
            )
        message = f"{_where(pipe)} waits for ever for {awaited.describe()}"
        fault = Fault(Code.DEADLOCK, message, found=found, help=way_out)
        pipe.core.machine.report_fault(fault, line, None, notes if len(blocked) > 1 else notes[1:])
