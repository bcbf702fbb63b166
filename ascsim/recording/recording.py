"""What recording a program leaves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from asc_isa.numerics import Array
from ascsim.recording.replaying import Replay
from ascsim.recording.saving.recorded_trace import RecordedTrace
from ascsim.result import Result
from ascsim.traces import AssemblyError, Trace
from assembler.support.findings import Finding, are_passing, findings_json

if TYPE_CHECKING:
    from ascsim.against.dump_points import DumpPoint
    from ascsim.profiling.profile import Profile


@dataclass
class Recording:
    """What `ascsim.record` returns, and a launch from Python. `recording["z"]` is a global buffer at the end."""

    product: str
    launches: int
    status: int | None  # the program's own, if it ran to its end; negative for a signal
    stopped: str | None  # why it did not
    was_interrupted: bool
    findings: list[Finding]
    remarks: list[str]
    strict: bool
    _trace: RecordedTrace
    _replay: Replay | None  # None after an interrupt
    output: str = ""  # what the program printed, unless the command has let it print for itself
    returned: int | float | None = None  # by a host function
    is_partial: bool = False  # some blocks were left out, so the program's own check says nothing
    accepted: list[Finding] = field(default_factory=list)  # by `allow` or a comment; not among the `findings`
    _points: Sequence[DumpPoint] = ()  # as compared with a device's dump

    @property
    def ok(self) -> bool:
        """Whether the program ended well, and there is no error; under `strict`, no warning either."""
        return (self.status == 0 or (self.is_partial and (self.status or 0) > 0)) and self.passes_checks

    @property
    def passes_checks(self) -> bool:
        """As `ok`, whatever exit status the program has chosen."""
        return self.status is not None and are_passing(self.findings, self.strict)

    def without_data(self) -> Recording:
        """Returns a copy that has no trace and no buffers, and is small enough to send to another process."""
        return replace(self, _trace=RecordedTrace("", {}), _replay=None, _points=())

    def how_it_ended(self) -> list[str]:
        """Returns a line if the program did not end well."""
        if self.stopped:
            return [f"stopped before the end: {self.stopped}"]
        excuse = ", which does not count with blocks left out" if self.is_partial and (self.status or 0) > 0 else ""
        return [f"the program's exit status is {self.status}{excuse}"] if self.status else []

    def save_trace(self, path: Trace) -> None:
        """Writes the trace, and its data beside it. The findings' lines are those of this file."""
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        self._trace.save(Path(path))

    def __getitem__(self, name: str) -> Array:
        return self._replayed()[name]

    def undefined(self, name: str) -> Array:
        """Which elements of a global buffer hold undefined data."""
        return self._replayed().undefined(name)

    def profile(
        self, *, clock_ghz: float | None = None, cores: int | None = None, bandwidth: float | None = None
    ) -> Profile:
        """Estimates how long its launches take on a chip, as `ascsim.profile` does for its trace."""
        from ascsim.profiling.profile import Chip, profile_program

        if self._replay is None or (program := self._replay.assemble()).report.errors:
            raise AssemblyError(self.findings, self.product)
        return profile_program(
            program, {}, Chip(clock_ghz, cores or self._replay.options["conditions"].cores, bandwidth)
        )

    def _replayed(self) -> Result:
        if self._replay is None or self._replay.result is None:
            raise KeyError("the trace did not run, so it has no buffers: see `findings`")
        return self._replay.result

    def to_json(self) -> dict[str, Any]:
        findings = findings_json(self.findings, self.accepted)
        program = {"status": self.status, "stopped": self.stopped}
        points = {"dump_points": [dict(vars(point)) for point in self._points]} if self._points else {}
        return {"ok": self.ok, "product": self.product, **findings, "program": program, **points}

    def __repr__(self) -> str:
        details = [*self.findings[:10], *self.how_it_ended()]
        lines = "".join(f"\n  {each}" for each in details)
        return f"<ascsim.Recording on {self.product}: {'ok' if self.ok else 'failed'}{lines}>"
