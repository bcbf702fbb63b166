"""Runs a machine a little at a time, so that its caller can show progress or take a checkpoint in between."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterator
from time import perf_counter

from asc_isa.faults import Code
from assembler.support.gc_pause import paused_collector
from assembler.support.progress import report_progress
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
        steps = max(1, min(2 * steps, _MOST_STEPS, int(steps * _SECONDS / (perf_counter() - began + 1e-9))))
        report_progress("running", machine.steps, machine.program.step_count)
        yield


def run_through(machine: Machine) -> None:
    """Runs a new machine to its end, as fast as it can."""
    with paused_collector():
        machine.batching = True
        deque(slices(machine), maxlen=0)
        if machine.has_batched and (machine.stopped or machine.report.has_code(Code.RACE)):
            # A batch is one access where its passes are many, so only a run without them words such findings right.
            machine.restart()
            deque(slices(machine), maxlen=0)
