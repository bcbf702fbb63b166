"""Builds a program, runs it, writes its trace, and replays that."""

from __future__ import annotations

import os
import signal
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from asc_isa.faults import ERROR, Code, Fault
from asc_isa.products import Product
from ascsim.recording.building.build import Built, Sources, build
from ascsim.recording.building.symbols import origins
from ascsim.recording.live.channel import connected
from ascsim.recording.live.launch import RecordedLaunch
from ascsim.recording.live.session import RecordingSession
from ascsim.recording.live.shared_memory import shared_memory
from ascsim.recording.saving.writing import Writer
from ascsim.running import findings_of_run
from assembler.support.findings import Finding, are_passing
from assembler.support.limits import Limits
from assembler.support.source import Origin

_INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Recording(NamedTuple):
    product: Product
    launches: int
    status: int | None  # the program's own, if it ran to its end; negative for a signal
    stopped: str | None  # why it did not
    was_interrupted: bool
    findings: list[Finding]
    remarks: list[str]

    @property
    def ok(self) -> bool:
        return self.status == 0 and are_passing(self.findings)


@contextmanager
def _on_interrupt(handler: Callable[[], None]) -> Iterator[None]:
    wanted = [number for number in _INTERRUPTS if signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: handler()) for number in wanted}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


def _give_up() -> None:
    raise KeyboardInterrupt


def _check_writable(trace: Path, sources: Sources) -> None:
    """Before any work is done."""
    if trace.exists() and any(os.path.exists(path) and trace.samefile(path) for path in sources.paths):
        raise Fault(Code.FILE, f"the trace would replace the source {trace}", help="name another with -o")
    if trace.exists() and not trace.is_file():
        raise Fault(Code.FILE, f"cannot write {trace}: it is not a regular file", help="name a file, such as add.asm")
    try:
        trace.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=trace.parent).close()
    except OSError as error:
        raise Fault(Code.FILE, f"cannot write {trace}: {error.strerror}", help="name another place with -o") from None


class Run(NamedTuple):
    """How to run a program."""

    arguments: Sequence[str] = ()
    limits: Limits = Limits()
    stdout: int | None = None  # a file descriptor, if not ours
    timeout: float | None = None
    auto_sync: bool = True  # as the vendor's `--cce-auto-sync`


def record(sources: Sources, product: Product | None, trace: Path, run: Run) -> Recording:
    _check_writable(trace, sources)
    try:
        with _on_interrupt(_give_up), tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
            return record_built(build(sources, product, Path(scratch)), trace, run)
    except OSError as error:
        way_out = "the program is built and run below TMPDIR" if error.errno else "any earlier trace is unchanged"
        raise Fault(Code.FILE, str(error), help=way_out) from None


def record_built(built: Built, trace: Path, run: Run) -> Recording:
    """The findings are those of a replay, so they have the saved trace's lines, and a later run finds the same."""
    name = Path(built.sources[0]).stem
    command = [str(built.program), *run.arguments]
    with shared_memory() as memory, connected(command, name, memory.descriptor, run.stdout, run.timeout) as channel:
        session = RecordingSession(built.product, channel, memory, run.limits)
        with _on_interrupt(channel.interrupt):
            session.run()
        status = channel.close()
    places = origins(built.program, session.sites, built.files)
    Writer(session, places, trace, run.auto_sync).write(
        f"Recorded from {', '.join(map(os.path.basename, built.sources))}"
    )

    def located(site: int | None, text: str) -> str:
        origin = None if site is None else places[site]
        return f"{origin.file}:{origin.line}: {text}" if origin else text

    cut, launches = session.cut, sum(isinstance(event, RecordedLaunch) for event in session.events)
    remarks = list(dict.fromkeys(located(*remark) for remark in session.remarks))
    del session
    findings = [] if channel.interrupted else findings_of_run(trace, limits=run.limits)
    if cut and cut.code:
        origin = (None if cut.site is None else places[cut.site]) or Origin(built.sources[0], 0)
        findings.append(
            Finding(cut.code, ERROR, origin.file, origin.line, cut.reason, source=origin if origin.line else None)
        )
    stopped = located(cut.site, cut.reason) if cut else None
    return Recording(built.product, launches, None if cut else status, stopped, channel.interrupted, findings, remarks)
