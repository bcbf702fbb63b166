"""Checks a recorded trace as a later run would."""

from __future__ import annotations

from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ascsim.accepting import Acceptance, Sorted
from ascsim.recording.saving.recorded_trace import RecordedTrace
from ascsim.result import Result
from ascsim.running import outcome_of_run
from ascsim.traces import open_program
from assembler.program import Program
from assembler.support.findings import Finding


class Replay:
    """It runs when its result is first needed. The options are those of a `Simulation`."""

    def __init__(self, trace: RecordedTrace, path: Path, **options: Any) -> None:
        self.options = options
        self._trace = trace
        self._open = partial(open_program, path, limits=options["limits"], load=trace.load)

    def assemble(self) -> Program:
        return self._open(self._trace.text)

    @cached_property
    def _outcome(self) -> tuple[Result | None, list[Finding]]:
        return outcome_of_run(self.assemble, **self.options)

    @property
    def result(self) -> Result | None:
        """None if the trace has errors that keep it from running."""
        return self._outcome[0]

    def findings(self, is_known_clean: bool) -> Sorted:
        """`is_known_clean` says that the live run has made every check of a run, and found nothing.

        What is left then is the assembler's own checks of each line, for which one core of each range will do.
        """
        if is_known_clean:
            report = self._open(self._trace.for_first_cores()).report
            if not len(report):
                return Acceptance(report, self.options["allow"]).sort_out(report, False, is_complete=True)
        result, findings = self._outcome
        return Sorted(findings, result.accepted if result else [])
