"""What a run leaves: its findings and its global buffers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from asc_isa.faults import Code, Fault, did_you_mean
from asc_isa.numerics import Array, to_numpy
from asc_isa.values import Buffer
from ascsim.accepting import Acceptance, Sorted
from ascsim.tensors import save
from ascsim.traces import Trace
from assembler.program import Program
from assembler.support.findings import Finding, are_passing, findings_json
from assembler.values.places import Selection
from interpreter.observe.place_view import PlaceView, view_place
from interpreter.run.scheduler import Machine

if TYPE_CHECKING:
    from ascsim.against.dump_points import DumpPoint


class Result:
    """What a run found, and its global buffers by name: `result["z"]`."""

    def __init__(
        self,
        machine: Machine,
        strict: bool = False,
        points: Sequence[DumpPoint] = (),
        allow: frozenset[str] = frozenset(),
    ) -> None:
        self._acceptance = Acceptance(machine.report, allow)
        self._points = points
        self._machine = machine
        self._strict = strict
        self._lease: object = None  # see `MemoryLease`

    @property
    def product(self) -> str:
        return str(self._machine.product)

    @property
    def findings(self) -> list[Finding]:
        return self._sorted().findings

    @property
    def accepted(self) -> list[Finding]:
        """The findings that `allow` or a comment has accepted. They are not among the `findings`."""
        return self._sorted().accepted

    def _sorted(self) -> Sorted:
        machine = self._machine
        return self._acceptance.sort_out(machine.report, machine.stopped, machine.checks and not machine.stopped)

    @property
    def ok(self) -> bool:
        """Whether there is no error; under `strict`, no warning either."""
        return are_passing(self.findings, self._strict)

    @property
    def finished(self) -> bool:
        """False if an error stopped the run before its end."""
        return not self._machine.stopped

    def keys(self) -> list[str]:
        return list(self._machine.program.globals)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, name: str) -> Array:
        """A global buffer in its declared shape. Elements that nothing wrote are 0: see `undefined`."""
        buffer = self._buffer(name)
        stored = self._stored(buffer)
        return to_numpy(stored if stored.flags.writeable else stored.copy(), buffer.dtype)

    def undefined(self, name: str) -> Array:
        """Which elements of a global buffer hold undefined data. Without the checks, none is known to."""
        buffer = self._buffer(name)
        undefined = view_buffer(self._machine, buffer).undefined
        return np.zeros(buffer.shape, bool) if undefined is None else undefined.reshape(buffer.shape)

    def save(self, name: str, path: Trace) -> None:
        """Writes a global buffer as .npy, if the path ends so, or else as raw bytes."""
        buffer = self._buffer(name)
        save(Path(path), self._stored(buffer), buffer.dtype)

    def _buffer(self, name: str) -> Buffer:
        try:
            return global_buffer(self._machine.program, name)
        except Fault as fault:
            raise KeyError(f"{fault.message}; {fault.help}") from None

    def _stored(self, buffer: Buffer) -> Array:
        memory = self._machine.gm.of(buffer.pointer)
        return np.ndarray(buffer.shape, buffer.dtype.storage, memory.data, buffer.address - memory.base)

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "product": self.product, **findings_json(*self._sorted()), **self._points_json()}

    def _points_json(self) -> dict[str, Any]:
        return {"dump_points": [dict(vars(point)) for point in self._points]} if self._points else {}

    def __repr__(self) -> str:
        findings = "".join(f"\n  {finding}" for finding in self.findings[:10])
        return f"<ascsim.Result on {self.product}: {'ok' if self.ok else 'failed'}{findings}>"


def global_buffer(program: Program, name: str) -> Buffer:
    if name not in program.globals:
        way_out = did_you_mean(name, program.globals) or f"the trace has: {', '.join(program.globals) or 'none'}"
        raise Fault(Code.UNKNOWN_NAME, f"`{name}` is no global buffer", help=way_out)
    return program.globals[name].buffer


def view_buffer(machine: Machine, buffer: Buffer) -> PlaceView:
    selection = Selection(buffer.pointer, buffer.dtype, range(buffer.count))
    return view_place(machine, None, buffer.name, selection)
