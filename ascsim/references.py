"""What a run is held against from outside its trace."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from asc_isa.faults import Code, Fault
from ascsim.inputs import contents_by_name
from ascsim.result import global_buffer, view_buffer
from ascsim.traces import Trace, refuse_errors
from interpreter.compare.criteria import Criterion
from interpreter.observe.expectations import check_expectation
from interpreter.run.scheduler import Machine

if TYPE_CHECKING:
    from ascsim.diffing.against import DumpPoint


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
                raise Fault(Code.CONSTRAINT, "a tolerance is only for --expect and --against", help=way_out)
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
                view = view_buffer(machine, global_buffer(machine.program, name))
                check_expectation(machine, view, contents, self._criterion, 0)
            return self._against.finish() if self._against else []
