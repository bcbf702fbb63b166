"""`ascsim.run` and `ascsim.check`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from asc_isa.faults import ERROR, WARNING, Fault, did_you_mean
from asc_isa.numerics import Array, to_numpy
from asc_isa.values import Buffer
from ascsim.tensors import contents_of, save
from ascsim.traces import AssemblyError, Trace, open_program
from assembler.assemble import paused_collector
from assembler.data import Contents
from assembler.findings import Finding
from assembler.limits import Limits
from assembler.places import Selection
from assembler.program import Program
from interpreter import observers
from interpreter.compare.criteria import Criterion
from interpreter.expectations import check_expectation
from interpreter.machine import Machine

if TYPE_CHECKING:
    from ascsim.diffing.against import DumpPoint


class Result:
    """What a run found, and its global buffers by name: `result["z"]`."""

    def __init__(self, machine: Machine, strict: bool = False, points: Sequence[DumpPoint] = ()) -> None:
        self._points = points
        self._machine = machine
        self._strict = strict

    @property
    def product(self) -> str:
        return str(self._machine.product)

    @property
    def findings(self) -> list[Finding]:
        return self._machine.report.findings

    @property
    def ok(self) -> bool:
        """Whether there is no error; under `strict`, no warning either."""
        failing = (ERROR, WARNING) if self._strict else (ERROR,)
        return not any(finding.severity in failing for finding in self.findings)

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
        undefined = whole_sight(self._machine, buffer).undefined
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
        findings = [finding.to_json() for finding in self.findings]
        points = {"dump_points": [dict(vars(point)) for point in self._points]} if self._points else {}
        return {"ok": self.ok, "product": self.product, "findings": findings, **points}

    def __repr__(self) -> str:
        findings = "".join(f"\n  {finding}" for finding in self.findings[:10])
        return f"<ascsim.Result on {self.product}: {'ok' if self.ok else 'failed'}{findings}>"


def global_buffer(program: Program, name: str) -> Buffer:
    if name not in program.globals:
        way_out = did_you_mean(name, program.globals) or f"the trace has: {', '.join(program.globals) or 'none'}"
        raise Fault("unknown-name", f"`{name}` is no global buffer", help=way_out)
    return program.globals[name].buffer


def whole_sight(machine: Machine, buffer: Buffer) -> observers.Sight:
    selection = Selection(buffer.pointer, buffer.dtype, range(buffer.count))
    return observers.Sight(buffer.name, selection, observers.access_to(machine, None, selection), machine.checks)


def contents_by_name(program: Program, values: Mapping[str, Any], allow_gaps: bool = False) -> dict[str, Contents]:
    """What the caller gave for global buffers. What is wrong with it goes to the program's report."""
    contents = {}
    for name, value in values.items():
        try:
            buffer = global_buffer(program, name)
            given = contents_of(value, name, buffer.dtype, buffer.count)
            contents[name] = given if allow_gaps else given.whole()
        except Fault as fault:
            program.report.add(fault, 0)
    return contents


def refuse_errors(program: Program) -> None:
    if program.report.errors:
        raise AssemblyError(program.report.findings, str(program.product))


def prepare(program: Program, inputs: Mapping[str, Any], checks: bool = True) -> Machine:
    """A machine that is ready to run the program."""
    refuse_errors(program)
    given = contents_by_name(program, inputs)
    refuse_errors(program)
    return Machine(program, {name: contents.stored for name, contents in given.items()}, checks)


class References:
    """What a run is held against from outside its trace: data for its global buffers, and a device's dump."""

    def __init__(
        self, machine: Machine, expect: Mapping[str, Any], against: Trace | None, tolerances: Mapping[str, Any]
    ) -> None:
        self._machine, self._against, program = machine, None, machine.program
        self._expected = contents_by_name(program, expect, allow_gaps=True)
        try:
            self._criterion = Criterion(**tolerances).checked()
            if self._criterion != Criterion() and not expect and against is None:
                way_out = "an `.expect` line has its own: `.expect z = ... rtol=1e-3`"
                raise Fault("constraint", "a tolerance is only for --expect and --against", help=way_out)
            if against is not None:
                from ascsim.diffing.against import Against

                self._against = Against(machine, os.fspath(against), self._criterion)
        except Fault as fault:
            program.report.add(fault, 0)
        refuse_errors(program)

    def check(self) -> list[DumpPoint]:
        """After the run. Returns what became of each dump point."""
        machine = self._machine
        with np.errstate(all="ignore"):
            for name, contents in self._expected.items() if not machine.stopped else ():
                sight = whole_sight(machine, global_buffer(machine.program, name))
                check_expectation(machine, sight, contents, self._criterion, 0)
            return self._against.finish() if self._against else []


def run(
    trace: Trace | None = None,
    product: str | None = None,
    inputs: Mapping[str, Any] | None = None,
    *,
    text: str | None = None,
    checks: bool = True,
    strict: bool = False,
    limits: Limits | None = None,
    expect: Mapping[str, Any] | None = None,
    against: Trace | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    ulp: int | None = None,
    ratio: float | None = None,
    preset: str | None = None,
) -> Result:
    """Assembles and replays the trace at this path, or the one in `text`.

    `inputs` gives global buffers their data, as arrays or as paths of files; they are never changed. What the kernel
    does wrong is in the result's findings. A trace or an input that cannot be used raises `AssemblyError`.

    `expect` gives what global buffers must hold at the end, and `against` is a device's dump for the trace's `asc_dump`
    calls. Both are compared bit for bit, unless a tolerance or a preset is given.
    """
    inputs = inputs or {}
    tolerances = {"rtol": rtol, "atol": atol, "ulp": ulp, "ratio": ratio, "preset": preset}
    with paused_collector(), (limits or Limits()).in_force():
        machine = prepare(open_program(trace, text, product, inputs, limits), inputs, checks)
        machine.batching = True
        references = References(machine, expect or {}, against, tolerances)
        machine.run()
    return Result(machine, strict, references.check())


def check(
    trace: Trace | None = None, product: str | None = None, *, text: str | None = None, limits: Limits | None = None
) -> list[Finding]:
    """Assembles only, and returns what that finds."""
    try:
        return open_program(trace, text, product, (), limits).report.findings
    except AssemblyError as error:
        return error.findings
