"""Running a trace: `ascsim.run`, `ascsim.check`, and the `Simulation` behind them and the commands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from asc_isa.faults import Code, Fault
from ascsim.accepting import checked_codes, sort_out_assembled
from ascsim.approximations import blame_approximations
from ascsim.blocks import BlockChoice, Blocks, keep_only
from ascsim.goldens import Goldens
from ascsim.inputs import MemoryLease, copy_borrowed_buffers, prepare
from ascsim.result import Result
from ascsim.traces import AssemblyError, Trace, open_program, refuse_errors
from assembler.program import Program
from assembler.support.findings import Finding
from assembler.support.gc_pause import paused_collector
from assembler.support.limits import Limits
from assembler.support.progress import TimeUp, within
from interpreter.chip.conditions import USUAL, Conditions
from interpreter.run.driver import run_again_for_blame, run_through
from interpreter.run.scheduler import Machine


class Simulation:
    """One run of an assembled program: its inputs go in, it runs, and its results are compared with the goldens."""

    def __init__(
        self,
        program: Program,
        inputs: Mapping[str, Any] | None = None,
        *,
        checks: bool = True,
        limits: Limits | None = None,
        expect: Mapping[str, Any] | None = None,
        against: Trace | None = None,
        tolerances: Mapping[str, Any] | None = None,
        allow: frozenset[str] = frozenset(),
        only_blocks: BlockChoice | None = None,
        conditions: Conditions = USUAL,
    ) -> None:
        """Raises `AssemblyError` if the program has errors, or an input or a golden cannot be used."""
        self._limits = limits or Limits()
        self._allow = allow
        self._again = partial(
            Simulation,
            program,
            inputs,
            limits=limits,
            expect=expect,
            against=against,
            tolerances=tolerances,
            conditions=conditions,
        )
        try:
            if only_blocks and not program.report.errors:
                keep_only(program, only_blocks)
            if not checks and any(launch.partial_of for launch in program.launches):
                way_out = "drop --no-checks: it takes the checks to tell which results are known"
                raise Fault(Code.CONSTRAINT, "blocks cannot be left out with the checks off", help=way_out)
            with self._limits.in_force():
                self.machine = prepare(program, inputs or {}, checks)
                self.machine.conditions = conditions
                self._goldens = Goldens(self.machine, expect or {}, against, tolerances or {})
        except (Fault, TimeUp) as error:
            program.report.add(error if isinstance(error, Fault) else error.fault("data was still being read"), 0)
            refuse_errors(program)

    def run(self, strict: bool = False, driver: Callable[[Machine], None] = run_through) -> Result:
        """`driver` takes the machine to its end. The result may share memory with the inputs."""
        machine, points = self.machine, []
        try:
            with self._limits.in_force():
                driver(machine)
                points = self._goldens.check()
                if run_again_for_blame(machine):
                    points = self._goldens.check()
            blame_approximations(machine, self._findings_with_approximations)
        except TimeUp as late:
            done = f"after {machine.steps:,} of about {machine.program.step_count:,} lines"
            machine.report.add(late.fault(done), 0 if machine.has_ended else machine.line)
            machine.stopped = True
        return Result(machine, strict, points, self._allow)

    def _findings_with_approximations(self) -> list[Finding]:
        again = self._again()
        again.machine.follows_approximations = True
        with self._limits.in_force():
            run_through(again.machine)
            again._goldens.check()
        return again.machine.report.findings

    def run_detached(self, strict: bool = False) -> Result:
        """As `run`, for a caller who keeps the result and may go on to change the inputs."""
        result = self.run(strict)
        copy_borrowed_buffers(self.machine)
        result._lease = MemoryLease(self.machine)
        return result


def outcome_of_run(assemble: Callable[[], Program], **options: Any) -> tuple[Result | None, list[Finding]]:
    """Runs a trace on its own data, with a `Simulation`'s options.

    Returns the result and its findings, or None and the findings of assembling if that fails.
    """
    try:
        with paused_collector():
            result = Simulation(assemble(), **options).run()
    except AssemblyError as error:
        return None, error.findings
    return result, result.findings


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
    allow: str | Iterable[str] = (),
    only_blocks: Blocks | None = None,
    timeout: float | None = None,
    pedantic: bool = False,
    cores: int | None = None,
) -> Result:
    """Assembles and replays the trace at this path, or the one in `text`.

    `inputs` gives global buffers their data, as arrays or as paths of files; they are never changed, and changing
    them afterwards does not change the result. What the kernel does wrong is in the result's findings. A trace or an
    input that cannot be used raises `AssemblyError`.

    `expect` gives what global buffers must hold at the end, and `against` is a device's dump for the trace's `asc_dump`
    calls. Both are compared bit for bit, unless a tolerance or a preset is given.

    Findings with the codes in `allow` go to the result's `accepted`, unless they stop the run. `only_blocks`, such
    as `[0, "last"]`, runs just those blocks of each launch. After `timeout` seconds it ends with a `limit` error.

    `pedantic` also warns of what depends on the kernel before or after. `cores` is the chip's number of AI cores.
    """
    tolerances = {"rtol": rtol, "atol": atol, "ulp": ulp, "ratio": ratio, "preset": preset}
    with paused_collector(), within(timeout):
        program = open_program(trace, text, product, inputs or (), limits)
        simulation = Simulation(
            program,
            inputs,
            checks=checks,
            limits=limits,
            expect=expect,
            against=against,
            tolerances=tolerances,
            allow=checked_codes(allow),
            only_blocks=BlockChoice.of(only_blocks),
            conditions=Conditions(pedantic, cores),
        )
        return simulation.run_detached(strict)


def check(
    trace: Trace | None = None,
    product: str | None = None,
    *,
    text: str | None = None,
    limits: Limits | None = None,
    allow: str | Iterable[str] = (),
) -> list[Finding]:
    """Assembles only, and returns what that finds, apart from what is accepted."""
    try:
        return sort_out_assembled(open_program(trace, text, product, (), limits).report, checked_codes(allow)).findings
    except AssemblyError as error:
        return error.findings
