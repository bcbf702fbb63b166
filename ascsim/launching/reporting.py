"""How a build's failures and a program's output reach a caller in Python."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from asc_isa.faults import Fault
from ascsim.recording.building.toolchain import CompileError
from ascsim.recording.building.translation import Sources
from ascsim.recording.record import Run
from ascsim.recording.recording import Recording
from ascsim.traces import finding_of


@contextmanager
def explaining_failures(sources: Sources) -> Iterator[None]:
    """Makes one kind of exception of all that keeps a program from being built or started."""
    try:
        yield
    except (Fault, CompileError) as error:
        fault, complaints = (error, "") if isinstance(error, Fault) else (error.missing, str(error))
        if fault is None:
            raise CompileError(complaints) from None  # without our own frames
        finding = finding_of(fault, sources.paths[0])
        failure = CompileError(f"{complaints}{finding}" + (f"\n  help: {finding.help}" if finding.help else ""))
        failure.findings = [finding]
        raise failure from None


def with_output_kept(run: Run, record: Callable[[Run], Recording]) -> Recording:
    """Passes what the program prints to `sys.stdout` and `sys.stderr`, which in a notebook have no descriptors."""
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as complaints,
    ):
        recording = record(run._replace(stdout=output.fileno(), stderr=complaints.fileno()))
        output.seek(0)
        complaints.seek(0)
        recording.output = output.read()
        sys.stdout.write(recording.output)
        sys.stderr.write(complaints.read())
    return recording
