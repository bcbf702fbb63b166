"""The expected results that a caller gives for a run: `expect=` and `against=`."""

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
    from ascsim.against.dump_points import DumpPoint


def _criterion_for(tolerances: Mapping[str, Any], is_used: bool) -> Criterion:
    criterion = Criterion(**tolerances).checked()
    if criterion != Criterion() and not is_used:
        way_out = "an `.expect` line has its own: `.expect z = ... rtol=1e-3`"
        raise Fault(Code.CONSTRAINT, "a tolerance is only for --expect and --against", help=way_out)
    return criterion


def check_comparison(against: Trace | None, tolerances: Mapping[str, Any]) -> None:
    """Raises a `Fault` if these cannot be used, before a program is built for them."""
    _criterion_for(tolerances, is_used=against is not None)
    if against is not None:
        from ascsim.against.dump_points import read_records

        read_records(os.fspath(against))


class Goldens:
    """What global buffers must hold at the end, and a device's records for the `asc_dump` calls."""

    def __init__(
        self, machine: Machine, expect: Mapping[str, Any], against: Trace | None, tolerances: Mapping[str, Any]
    ) -> None:
        self._machine, self._matcher, program = machine, None, machine.program
        self._expected = contents_by_name(program, expect, allow_gaps=True)
        try:
            self._criterion = _criterion_for(tolerances, is_used=bool(expect) or against is not None)
            if against is not None:
                from ascsim.against.dump_points import DumpPointMatcher

                self._matcher = DumpPointMatcher(machine, os.fspath(against), self._criterion)
        except Fault as fault:
            program.report.add(fault, 0)
        refuse_errors(program)

    def check(self) -> list[DumpPoint]:
        """Compares, once the machine has run, and reports to it. Returns the dump points, each with its status."""
        machine = self._machine
        with np.errstate(all="ignore"):
            if not machine.stopped:
                for name, contents in self._expected.items():
                    view = view_buffer(machine, global_buffer(machine.program, name))
                    check_expectation(machine, view, contents, self._criterion, 0)
            return self._matcher.finish() if self._matcher else []
