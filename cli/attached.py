"""The recorder that a program from `ascsim cc` starts. It reports to `ascsim exec`, or else on standard error."""

from __future__ import annotations

import os
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it in the background
    with suppress(KeyboardInterrupt):
        _record(int(sys.argv[1]), sys.argv[2])


def _record(process: int, name: str) -> None:
    from asc_isa.faults import Code, Fault
    from ascsim.recording.live.channel import Closed
    from ascsim.recording.record import Run
    from ascsim.toolkit.attached import AttachedProgram
    from ascsim.toolkit.execution import Mailbox, Report
    from cli.recordings import show_report
    from cli.screen import Screen

    with tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
        program = AttachedProgram(process, name, Path(scratch))
        mailbox = Mailbox.of_this_process(name)
        product, trace, run = None, None, Run(handles_signals=True)
        try:
            if mailbox:
                _, product, limits, strict, allow, conditions, deadline = mailbox.settings
                timeout = deadline and max(deadline - time.monotonic(), 1e-9)
                run = run._replace(limits=limits, strict=strict, allow=allow, conditions=conditions, timeout=timeout)
                trace = mailbox.trace
                trace.parent.mkdir(parents=True, exist_ok=True)
            with run.limits.in_force():
                recording = program.record(product, trace, run)
            report = Report(name, trace, recording.without_data(), recording.findings)
        except Fault as fault:
            report = Report.of_fault(name, fault)
        except OSError as error:
            report = Report.of_fault(name, Fault(Code.FILE, str(error)))
        except Closed:
            report = Report.of_fault(name, Fault(Code.FILE, "the program was ended as it began to use the device"))
    if mailbox:
        mailbox.send(report)
    elif report.findings or not report.ok or (report.recording and report.recording.remarks):
        show_report(Screen(sys.stderr), report)
        sys.stderr.flush()
    program.release(must_fail=not (mailbox or report.ok))
