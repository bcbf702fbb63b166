"""Profiles a C++ program. Its kernels compute nothing, unless that turns out to decide what they call."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from asc_isa.faults import Code, Fault
from asc_isa.products import Product
from ascsim.profiling.profile import Chip, Profile
from ascsim.recording.building.build import Built, Sources
from ascsim.recording.record import Run, building, record_built
from ascsim.recording.recording import Recording
from ascsim.traces import AssemblyError, finding_of, open_program, refuse_errors
from assembler.program import Program
from assembler.support.findings import Finding
from interpreter.chip.conditions import Conditions
from interpreter.timing.logging_run import LoggingMachine, logged_run

_MOST_QUOTED = 2000  # characters of a program's output
_FILE_COMPLAINT = re.compile(r"no such file|(fail|error|cannot|can't|unable).*(file|open)|(file|open).*fail", re.I)
# No trace shows that a host has left out a launch because of a result. So kernels that are this short do compute.
_COMPUTED_US, _COMPUTED_AFTER_FAILURE_US = 20, 200


def profile_sources(sources: Sources, product: Product | None, run: Run, chip: Chip) -> Profile:
    """Raises a `CompileError`, a `Fault` for a source that cannot be used, or an `AssemblyError`."""
    run = run._replace(is_replayed=False, conditions=Conditions(cores=chip.cores))
    with building(sources, product, run) as built, run.limits.in_force():
        return _without_data(built, run, chip) or _with_data(built, run, chip)


def _without_data(built: Built, run: Run, chip: Chip) -> Profile | None:
    """Returns None if the program has gone another way for lack of its results, or if they cost little."""
    recording, output = _recorded(built, run._replace(moves_data=False))
    _refuse_past_a_limit(recording.findings, recording.product)
    if recording.stopped or not recording.launches or (recording.status or 0) < 0:
        return None
    machine = logged_run(_assembled(built, recording, run), {}, run.conditions)
    _refuse_past_a_limit(machine.report.findings, recording.product)
    if machine.has_assumed_results or machine.moves_data or machine.stopped:
        return None
    profile = Profile(machine, chip, os.fspath(built.sources[0]))
    if profile.duration_us < (_COMPUTED_AFTER_FAILURE_US if recording.status else _COMPUTED_US):
        return None
    profile._remarks += _signs_of_missing_inputs(machine, output)
    profile._remarks.append("the kernels computed nothing, so any file that the program wrote has no results")
    if recording.status:
        profile._remarks.append(
            f"the program's exit status is {recording.status}; if it gave up at a wrong result, later launches are "
            "missing: record it, and profile the trace"
        )
    return profile


def _with_data(built: Built, run: Run, chip: Chip) -> Profile:
    recording, output = _recorded(built, run)
    machine = logged_run(_assembled(built, recording, run), {}, run.conditions)
    _refuse_unless_whole(built, recording, output, machine)
    profile = Profile(machine, chip, os.fspath(built.sources[0]))
    profile._remarks += [*_signs_of_missing_inputs(machine, output), *recording.how_it_ended()]
    return profile


def _refuse_past_a_limit(findings: Sequence[Finding], product: str) -> None:
    """A run with data would only take longer to get there."""
    if past := [finding for finding in findings if finding.code == Code.LIMIT]:
        raise AssemblyError(past, product)


def _signs_of_missing_inputs(machine: LoggingMachine, output: str) -> Iterator[str]:
    """Most programs go on without an input file. That matters if the kernels take counts or addresses from memory."""
    if zeros := [f"`{name}`" for name, only_zeros in machine.loads_only_zeros.items() if only_zeros]:
        yield (
            f"every scalar that the kernels read from {', '.join(zeros)} is 0: if an input file is missing, they may "
            "have done less than with real data"
        )
    if machine.loads_only_zeros and (complaint := next(filter(_FILE_COMPLAINT.search, output.splitlines()), None)):
        yield f'the kernels read scalars from their inputs, and the program printed "{complaint.strip()[:200]}"'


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
