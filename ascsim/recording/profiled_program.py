"""Profiles a C++ program. Its kernels compute nothing, unless that turns out to decide what they call."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from asc_isa.faults import Code, Fault
from asc_isa.products import Product
from ascsim.profiling.profile import Chip, Profile
from ascsim.recording.building.build import Built, Sources, build
from ascsim.recording.record import Run, record_built
from ascsim.recording.recording import Recording
from ascsim.traces import AssemblyError, finding_of, open_program, refuse_errors
from assembler.program import Program
from interpreter.chip.conditions import Conditions
from interpreter.timing.logging_run import LoggingMachine, logged_run

_MOST_QUOTED = 2000  # characters of a program's output


def profile_sources(sources: Sources, product: Product | None, run: Run, chip: Chip) -> Profile:
    """Raises a `CompileError`, a `Fault` for a source that cannot be used, or an `AssemblyError`."""
    run = run._replace(is_replayed=False, conditions=Conditions(cores=chip.cores))
    with tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
        built = build(sources, product, Path(scratch))
        machine = _without_data(built, run)
        if machine is None:
            recording, output = _recorded(built, run)
            machine = logged_run(_assembled(built, recording, run), {}, run.conditions)
            _refuse_unless_whole(built, recording, output, machine)
    return Profile(machine, chip)


def _without_data(built: Built, run: Run) -> LoggingMachine | None:
    """Returns None if the program may have gone another way for lack of its results."""
    recording, _ = _recorded(built, run._replace(moves_data=False))
    if recording.stopped or not recording.launches or (recording.status or 0) < 0:
        return None
    machine = logged_run(_assembled(built, recording, run), {}, run.conditions)
    return None if machine.has_assumed_results or machine.moves_data else machine


def _recorded(built: Built, run: Run) -> tuple[Recording, str]:
    """Also returns what the program printed. That is no use as a rule, since it judges results that are not there."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        recording = record_built(built, None, run._replace(stdout=output.fileno(), stderr=output.fileno()))
        if recording.was_interrupted:
            raise KeyboardInterrupt
        output.seek(0)
        return recording, output.read(_MOST_QUOTED)


def _assembled(built: Built, recording: Recording, run: Run) -> Program:
    trace = recording._trace
    program = open_program(f"{Path(built.sources[0]).stem}.asm", trace.text, limits=run.limits, load=trace.load)
    refuse_errors(program)
    return program


def _refuse_unless_whole(built: Built, recording: Recording, output: str, machine: LoggingMachine) -> None:
    if recording.findings:
        raise AssemblyError(recording.findings, recording.product)
    if not machine.stopped and (recording.stopped or not recording.launches):
        ending = "; ".join(recording.how_it_ended()) or "the program launched no kernel"
        fault = Fault(Code.CONSTRAINT, ending, help=f"it printed:\n{output.strip()}" if output.strip() else None)
        raise AssemblyError([finding_of(fault, os.fspath(built.sources[0]))], recording.product)
