"""Runs a command with the toolkit, and collects the reports of the programs that it has run on ascsim.

Each program has a recorder of its own. They find the settings, and leave their reports, in one private folder.
"""

from __future__ import annotations

import fcntl
import itertools
import os
import pickle
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from asc_isa.faults import Code, Fault
from asc_isa.products import Product
from ascsim.recording.building.processes import give_up, on_interrupt, started
from ascsim.toolkit.folder import PRODUCT_VARIABLE, Toolkit
from assembler.support.findings import Finding
from assembler.support.limits import Limits
from interpreter.chip.conditions import Conditions

if TYPE_CHECKING:  # a command that only builds need not wait for the interpreter's import
    from ascsim.recording.recording import Recording

_FOLDER_VARIABLE = "ASCSIM_REPORTS"
_GRACE = 5.0  # seconds that processes get to end by themselves


class Settings(NamedTuple):
    traces: Path
    product: Product | None
    limits: Limits
    strict: bool
    allow: frozenset[str]
    conditions: Conditions
    deadline: float | None = None  # by `time.monotonic`, which all processes share


class Report(NamedTuple):
    program: str
    trace: Path | None
    recording: Recording | None  # without its data; None if the program could not be recorded
    findings: Sequence[Finding]

    @property
    def ok(self) -> bool:
        """The program's own exit status is the command's business: a test may expect it to fail."""
        return self.recording is not None and self.recording.passes_checks

    @property
    def accepted(self) -> Sequence[Finding]:
        return self.recording.accepted if self.recording else ()

    @staticmethod
    def of_fault(program: str, fault: Fault) -> Report:
        from ascsim.traces import finding_of

        return Report(program, None, None, [finding_of(fault, program)])


class Outcome(NamedTuple):
    status: int | None  # the command's, if it ran to its end; negative for a signal
    stopped: str | None  # why it did not
    was_interrupted: bool
    reports: list[Report]

    @property
    def ok(self) -> bool:
        return self.status == 0 and all(report.ok for report in self.reports)


def execute(command: Sequence[str], settings: Settings, timeout: float | None, stdout: int | None) -> Outcome:
    """`stdout` is a file descriptor, if not ours. Raises a `Fault` if the command cannot be started."""
    with on_interrupt(give_up), tempfile.TemporaryDirectory(prefix="ascsim-") as name:
        folder = Path(name)
        environment = {**Toolkit().environment(), _FOLDER_VARIABLE: name}
        if settings.product:
            environment[PRODUCT_VARIABLE] = str(settings.product)
        deadline = time.monotonic() + timeout if timeout else None
        (folder / "settings").write_bytes(pickle.dumps(settings._replace(deadline=deadline)))
        with ExitStack() as stack:
            try:
                process = stack.enter_context(started(command, env=environment, stdout=stdout))
            except OSError as error:
                way_out = "for a line of shell commands, write `ascsim exec -- sh -c '...'`"
                raise Fault(Code.FILE, f"cannot run {command[0]}: {error.strerror}", help=way_out) from None
            outcome = _await(process, folder, timeout)
        return outcome._replace(reports=[_read_report(path) for path in _reports_in(folder)])


def _await(process: subprocess.Popen[bytes], folder: Path, timeout: float | None) -> Outcome:
    try:
        try:
            outcome = Outcome(process.wait(timeout), None, False, [])
        except subprocess.TimeoutExpired:
            outcome = Outcome(None, "the time was up", False, [])
        _end_group(process, signal.SIGTERM)  # with what it has left in the background; the recorders go on
        while any(map(_is_being_written, _reports_in(folder))):
            time.sleep(0.01)
        return outcome
    except KeyboardInterrupt:
        _end_group(process, signal.SIGINT)
        latest = time.monotonic() + _GRACE
        while any(map(_is_being_written, _reports_in(folder))) and time.monotonic() < latest:
            time.sleep(0.01)
        return Outcome(None, "it was interrupted", True, [])


def _end_group(process: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE)


def _reports_in(folder: Path) -> list[Path]:
    """In the order in which the programs began."""
    return sorted(folder.glob("*.report"), key=lambda path: int(path.stem))


def _is_being_written(path: Path) -> bool:
    with open(path, "rb") as report:
        try:
            fcntl.flock(report, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _read_report(path: Path) -> Report:
    try:
        return pickle.loads(path.read_bytes())
    except (EOFError, pickle.UnpicklingError):
        fault = Fault(Code.FILE, "its recorder was ended before it could report, so the program is not checked")
        return Report.of_fault(f"program {path.stem}", fault)


class Mailbox:
    """A recorder's side of the folder."""

    def __init__(self, folder: Path, program: str) -> None:
        self.settings: Settings = pickle.loads((folder / "settings").read_bytes())
        self._report = _claim(folder, (f"{number}.report" for number in itertools.count(1)))
        self._lock = os.open(self._report, os.O_RDONLY)  # held until this process ends
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        names = itertools.chain([f"{program}.asm"], (f"{program}-{number}.asm" for number in itertools.count(2)))
        self.trace = self.settings.traces / _claim(folder, names).name

    @staticmethod
    def of_this_process(program: str) -> Mailbox | None:
        """Returns None outside `ascsim exec`."""
        folder = os.environ.get(_FOLDER_VARIABLE)
        return Mailbox(Path(folder), program) if folder and os.path.isdir(folder) else None

    def send(self, report: Report) -> None:
        self._report.write_bytes(pickle.dumps(report))


def _claim(folder: Path, names: Iterator[str]) -> Path:
    """Creates the first of these files that no other recorder has."""
    while True:
        path = folder / next(names)
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
