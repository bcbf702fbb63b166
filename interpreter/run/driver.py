"""Runs a machine a little at a time, so that its caller can show progress or take a checkpoint in between."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterator
from itertools import chain
from time import perf_counter

from asc_isa.faults import Code
from assembler.support.gc_pause import paused_collector
from assembler.support.progress import report_progress
from interpreter.memory.shadow import ReadsNeeded
from interpreter.run.scheduler import Halts, Machine

_SECONDS = 0.03
_FIRST_STEPS = 16
_MOST_STEPS = 8192  # cheap lines may be followed by dear ones


def slices(machine: Machine, until: int = sys.maxsize, halts: Halts | None = None) -> Iterator[None]:
    """As `machine.run`, yielding some thirty times a second while there is more to do."""
    steps = _FIRST_STEPS
    while True:
        goal, began = min(until, machine.steps + steps), perf_counter()
        machine.run(until=goal, halts=halts)
        if machine.has_ended or machine.steps < goal or machine.steps >= until:
            return
        steps = max(1, min(4 * steps, _MOST_STEPS, int(steps * _SECONDS / (perf_counter() - began + 1e-9))))
        report_progress("running", machine.steps, machine.program.step_count)
        yield


def run_through(machine: Machine) -> None:
    """Runs a new machine to its end, as fast as it can.

    Two shortcuts lose no finding, but may leave one without its right words. The machine then runs a second time, as
    it does if it has left out reads that turn out to matter.
    """
    with paused_collector():
        marked_steps = sys.maxsize if machine.follows_approximations else 0
        try:
            machine.skips_reads = True
            marks_needed = _run(machine, True, marked_steps)
        except ReadsNeeded:
            machine.restart()
            marks_needed = _run(machine, True, marked_steps)
        # A batch is one access where its passes are many.
        is_misworded = machine.has_batched and (machine.stopped or machine.report.has_code(Code.RACE))
        if is_misworded or marks_needed:
            machine.restart()
            _run(machine, not is_misworded, marked_steps or marks_needed)


def run_again_for_blame(machine: Machine) -> bool:
    """For a comparison after the run: runs again if it has asked for marks that were left out. Returns whether."""
    if not machine.causes.lacking_answers:
        return False
    batching = machine.batching
    machine.restart()
    with paused_collector():
        _run(machine, batching, sys.maxsize)
    return True


def _run(machine: Machine, batching: bool, marked_steps: int) -> int:
    """Marks what stale state wrote only in the first steps. Returns the step up to which findings have needed that."""
    machine.batching, causes, needed = batching, machine.causes, 0
    if marked_steps:
        deque(slices(machine, marked_steps), maxlen=0)
    causes.marks_stale = False
    for _ in chain(slices(machine), [None]):
        if causes.lacking_answers:
            causes.lacking_answers, needed = 0, machine.steps + 1
    return needed
