"""Builds a program, runs it, writes its trace, and replays that."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from asc_isa.faults import ERROR, Code, Fault
from asc_isa.products import Product
from ascsim.approximations import remarks_on_approximations
from ascsim.blocks import BlockChoice
from ascsim.goldens import check_comparison
from ascsim.recording.building.build import Built, Sources, build
from ascsim.recording.building.processes import give_up, on_interrupt
from ascsim.recording.live.channel import Channel, connected
from ascsim.recording.live.launch import RecordedLaunch
from ascsim.recording.live.session import RecordingSession
from ascsim.recording.live.shared_memory import SharedMemory, shared_memory
from ascsim.recording.recording import Recording
from ascsim.recording.replaying import Replay
from ascsim.recording.saving.writing import Writer
from ascsim.traces import Trace
from assembler.support.findings import Finding
from assembler.support.gc_pause import paused_collector
from assembler.support.limits import Limits
from assembler.support.progress import within
from assembler.support.source import Origin
from interpreter.chip.conditions import USUAL, Conditions

_INTERPRETER_LOCK = threading.Lock()  # its caches are shared, and threads would not run it any faster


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
    strict: bool = False
    stderr: int | None = None
    handles_signals: bool = False  # so that Ctrl-C keeps the trace so far; only for a command
    allow: frozenset[str] = frozenset()
    conditions: Conditions = USUAL
    only_blocks: BlockChoice | None = None
    against: Trace | None = None  # a device's dump, or the output of another recording
    tolerances: Mapping[str, Any] | None = None
    # For a profile, which needs only the trace.
    is_replayed: bool = True
    moves_data: bool = True


def record(sources: Sources, product: Product | None, trace: Path | None, run: Run) -> Recording:
    if trace:
        _check_writable(trace, sources)
    check_comparison(run.against, run.tolerances or {})
    with building(sources, product, run) as built:
        return record_built(built, trace, run)


@contextmanager
def building(sources: Sources, product: Product | None, run: Run) -> Iterator[Built]:
    """Builds the program in a folder that lasts for the block. An `OSError` there becomes a `Fault`."""
    try:
        with on_interrupt(give_up, run.handles_signals), tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
            yield build(sources, product, Path(scratch))
    except OSError as error:
        way_out = "the program is built and run below TMPDIR" if error.errno else "any earlier trace is unchanged"
        raise Fault(Code.FILE, str(error), help=way_out) from None


# Adds the handlers of further messages to a session, before it runs.
Extension = Callable[[RecordingSession, Channel], None]


def record_built(built: Built, trace: Path | None, run: Run, extend: Extension | None = None) -> Recording:
    """Saves the trace if it has a path. The findings are those of a replay, so a later run finds the same.

    The replay is left out, until a buffer is asked for, where the live run shows that it would add no finding.
    """
    with _INTERPRETER_LOCK, paused_collector():
        return record_running(built, _started(built, run), trace, run, extend)


@contextmanager
def _started(built: Built, run: Run) -> Iterator[tuple[Channel, SharedMemory]]:
    name = Path(built.sources[0]).stem
    command, outputs = [str(built.program), *run.arguments], (run.stdout, run.stderr)
    with shared_memory() as memory, connected(command, name, memory.descriptor, outputs, run.timeout) as channel:
        yield channel, memory


def record_running(
    built: Built,
    running: AbstractContextManager[tuple[Channel, SharedMemory]],
    path: Path | None,
    run: Run,
    extend: Extension | None,
) -> Recording:
    with ExitStack() as until_saved:
        with running as (channel, memory):
            until_saved.enter_context(on_interrupt(channel.interrupt, run.handles_signals))
            session = RecordingSession(
                built.product, channel, memory, run.limits, run.conditions, run.only_blocks, run.moves_data
            )
            session.assume_auto_sync(run.auto_sync and built.may_use_tensors)
            session.print_dumps(partial(_print, run.stdout or 1))
            if extend:
                extend(session, channel)
            session.run()
            status = channel.close()
        places = built.lines.origins(session.sites)
        heading = f"Recorded from {', '.join(map(os.path.basename, built.sources))}"
        writer = Writer(session, places, run.auto_sync, built.waiting_loops.hold)
        trace = writer.write(heading)
        if path:
            trace.save(path)

    def located(site: int | None, text: str) -> str:
        origin = None if site is None else places[site]
        return f"{origin.file}:{origin.line}: {text}" if origin else text

    def has_auto_sync(site: int | None) -> bool:
        origin = None if site is None else places[site]
        return run.auto_sync and origin is not None and not origin.is_raw

    needs_run = status != 0 or writer.has_marked_loads or run.against
    expected = None if needs_run else session.assemblers_findings(has_auto_sync)
    cut, launches = session.cut, sum(isinstance(event, RecordedLaunch) for event in session.events)
    remarks = list(dict.fromkeys(located(*remark) for remark in session.remarks))
    is_partial = any(isinstance(event, RecordedLaunch) and event.is_partial for event in session.events)
    del session
    replay, findings, accepted = None, list[Finding](), list[Finding]()
    if run.is_replayed and not channel.interrupted:
        options = {name: getattr(run, name) for name in ("limits", "allow", "conditions", "against", "tolerances")}
        replay = Replay(trace, path or Path(f"{Path(built.sources[0]).stem}.asm"), **options)
        with within(channel.time_left()):
            findings, accepted = replay.findings(expected)
    if cut and cut.code:
        origin = (None if cut.site is None else places[cut.site]) or Origin(built.sources[0], 0)
        findings.append(
            Finding(cut.code, ERROR, origin.file, origin.line, cut.reason, source=origin if origin.line else None)
        )
    if status and replay and replay.result and not (cut or is_partial):
        remarks += remarks_on_approximations(replay.result._machine)
    status, stopped = (None, located(cut.site, cut.reason)) if cut else (status, None)
    return Recording(
        str(built.product),
        launches,
        status,
        stopped,
        channel.interrupted,
        findings,
        remarks,
        run.strict,
        trace,
        replay,
        is_partial=is_partial,
        accepted=accepted,
        _points=replay.result._points if run.against and replay and replay.result else (),
    )


def _print(descriptor: int, text: str) -> None:
    with open(descriptor, "w", closefd=False) as output:
        output.write(text)
