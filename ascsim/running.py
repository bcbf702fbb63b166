"""`ascsim.run` and `ascsim.check`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ascsim.inputs import prepare
from ascsim.references import References
from ascsim.result import Result
from ascsim.traces import AssemblyError, Trace, open_program
from assembler.support.findings import Finding
from assembler.support.gc_pause import paused_collector
from assembler.support.limits import Limits
from interpreter.run.driver import run_through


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
        references = References(machine, expect or {}, against, tolerances)
        run_through(machine)
    return Result(machine, strict, references.check())


def check(
    trace: Trace | None = None, product: str | None = None, *, text: str | None = None, limits: Limits | None = None
) -> list[Finding]:
    """Assembles only, and returns what that finds."""
    try:
        return open_program(trace, text, product, (), limits).report.findings
    except AssemblyError as error:
        return error.findings
