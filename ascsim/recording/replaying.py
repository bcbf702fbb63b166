"""Checks a recorded trace as a later run would."""

from __future__ import annotations

from collections.abc import Set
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

    def findings(self, expected: Set[tuple[str, str]] | None) -> Sorted:
        """With `expected`, the live run has shown that assembling gives all findings, with these codes and messages.

        If it has none, only the text is left to be checked, for which one core of each range mostly does.
        """
        if expected is not None:
            for text in [self._trace.text] if expected else [self._trace.for_first_cores(), self._trace.text]:
                report = self._open(text).report
                if not report.errors and {(each.code, each.message) for each in report.findings} == expected:
                    return Acceptance(report, self.options["allow"]).sort_out(report, False, is_complete=True)
        result, findings = self._outcome
        return Sorted(findings, result.accepted if result else [])
