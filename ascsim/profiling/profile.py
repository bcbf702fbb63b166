"""`ascsim.profile`, and the `Profile` that it returns."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from asc_isa.faults import Fault
from asc_isa.timing.chips import ChipTiming
from ascsim.blocks import BlockChoice, Blocks
from ascsim.inputs import contents_by_name
from ascsim.profiling.advice import Advice, advice_for
from ascsim.profiling.lanes import check_choice
from ascsim.profiling.launches import LaunchTimes
from ascsim.profiling.outputs import new_file
from ascsim.traces import AssemblyError, Trace, finding_of, open_program, refuse_errors
from assembler.program import Program
from assembler.support.gc_pause import paused_collector
from assembler.support.limits import Limits
from interpreter.chip.conditions import Conditions
from interpreter.timing.logging_run import LoggingMachine, logged_run
from interpreter.timing.memory_system import MemorySystem
from interpreter.timing.schedule import scheduled

NOTICE = "These times are estimates from a model, not measurements."


@dataclass(frozen=True)
class Chip:
    """How a user's chip differs from the product's largest. None is no difference."""

    clock_ghz: float | None = None
    cores: int | None = None  # cube cores; each has two vector cores
    bandwidth: float | None = None  # of HBM, in TB/s

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value is not None and not 0 < value < math.inf:
                raise ValueError(f"`{name}` must be a number above 0, not {value}")
        if self.cores is not None:
            operator.index(self.cores)

    def timing(self, program: Program) -> ChipTiming:
        given: dict[str, Any] = dict(zip(("clock_ghz", "cube_cores", "hbm_bandwidth"), astuple(self)))
        return replace(ChipTiming.of(program.product), **{key: value for key, value in given.items() if value})


class LaunchProfile:
    """The estimate for one launch."""

    def __init__(self, times: LaunchTimes) -> None:
        self._times = times
        self.name = times.name
        self.duration_us = times.duration_us

    @property
    def bound(self) -> str:
        return self._times.bound

    @property
    def caveats(self) -> list[str]:
        return self._times.caveats

    @cached_property
    def advice(self) -> list[Advice]:
        return advice_for(self._times)

    def to_json(self) -> dict[str, Any]:
        return {**self._times.to_json(), "advice": [each._asdict() for each in self.advice]}


class Profile:
    """Estimated times, in microseconds. `to_json()` has all the figures."""

    def __init__(self, machine: LoggingMachine, chip: Chip, name: str | None = None) -> None:
        """`name` is a title, if not the trace's. Raises `AssemblyError` if the machine has not run to its end."""
        program = machine.program
        self.product = str(program.product)
        if machine.stopped:
            raise AssemblyError(machine.report.findings, self.product)
        self._chip, self._name = chip.timing(program), name or program.source.name
        self._remarks: list[str] = []  # on how the program has run
        memory = MemorySystem(self._chip)
        with paused_collector():
            self._times = [
                LaunchTimes(scheduled(log, self._chip, memory), memory, program.source) for log in machine.logs
            ]
        self.launches = list(map(LaunchProfile, self._times))
        self.duration_us = sum(launch.duration_us for launch in self.launches)

    @property
    def _notice(self) -> str:
        return self._notice_with(self.launches)

    def _notice_with(self, launches: Iterable[LaunchProfile]) -> str:
        """Says that these are estimates, and gives the caveats of these launches."""
        caveats = dict.fromkeys([*(caveat for launch in launches for caveat in launch.caveats), *self._remarks])
        return " ".join([NOTICE, *(f"{caveat[0].upper()}{caveat[1:]}." for caveat in caveats)])

    def to_json(self) -> dict[str, Any]:
        chip = self._chip
        return {
            "ok": True,
            "product": self.product,
            "findings": [],
            "estimate": self._notice,
            "duration_us": self.duration_us,
            "chip": asdict(Chip(chip.clock_ghz, chip.cube_cores, chip.hbm_bandwidth)),
            "launches": [launch.to_json() for launch in self.launches],
        }

    def save_timeline(self, path: Trace, *, show_blocks: Blocks | BlockChoice | None = None) -> None:
        """Writes Chrome trace events, for Perfetto. Raises `AssemblyError` if they would be too many."""
        from ascsim.profiling.timeline import save_timeline

        with self._choosing(show_blocks, path) as choice:
            save_timeline(Path(path), self._times, self._notice, choice)

    def save_html(self, path: Trace, *, show_blocks: Blocks | BlockChoice | None = None) -> None:
        """Writes one self-contained page, with a timeline, and the source beside its costs."""
        from ascsim.profiling.page.document import page

        with self._choosing(show_blocks, path) as choice, new_file(Path(path)) as stream:
            stream.write(page(self, choice).encode())

    def save_csv(self, folder: Trace) -> None:
        """Writes the vendor's `PipeUtilization.csv`."""
        from ascsim.profiling.utilisation import save_utilisation

        save_utilisation(Path(folder), self._times)

    @contextmanager
    def _choosing(self, blocks: Blocks | BlockChoice | None, path: Trace) -> Iterator[BlockChoice | None]:
        """Turns a fault in the choice of blocks, or in what is made of it, into an `AssemblyError`."""
        choice = BlockChoice.of(blocks)
        try:
            check_choice(self._times, choice)
            yield choice
        except Fault as fault:
            raise AssemblyError([finding_of(fault, os.fspath(path))], self.product) from None

    def __repr__(self) -> str:
        return f"<ascsim.Profile on {self.product}: an estimated {self.duration_us:,.2f} µs>"


def profile_program(program: Program, inputs: Mapping[str, Any], chip: Chip) -> Profile:
    stored = {name: contents.stored for name, contents in contents_by_name(program, inputs).items()}
    refuse_errors(program)
    return Profile(logged_run(program, stored, Conditions(cores=chip.cores)), chip)


def profile(
    trace: Trace | None = None,
    product: str | None = None,
    inputs: Mapping[str, Any] | None = None,
    *,
    text: str | None = None,
    clock_ghz: float | None = None,
    cores: int | None = None,
    bandwidth: float | None = None,
    limits: Limits | None = None,
) -> Profile:
    """Estimates how long each launch of a trace takes on a chip, and where that time goes. It checks nothing.

    `cores` counts cube cores, and `bandwidth` is that of HBM in TB/s. The rest is as for `run`.
    """
    chip = Chip(clock_ghz, cores, bandwidth)
    program = open_program(trace, text, product, inputs or (), limits)
    with (limits or Limits()).in_force():
        return profile_program(program, inputs or {}, chip)
