"""What the checks know of the plan behind a stamp. The engine, which defines that plan, lies a layer above them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, cast

from asc_isa.faults import Fault
from assembler.program import CallStatement
from assembler.support.findings import Report
from interpreter.chip.core import PipeState
from interpreter.memory.access import Access
from interpreter.memory.causes import Note
from interpreter.memory.cells import PLAN, AccessPattern, Stamp
from interpreter.plans.effects import Plan


class StampedPlan(Protocol):
    """The part of `interpreter.engine.execute.BoundPlan` that a finding needs."""

    statement: CallStatement
    plan: Plan
    pipe: PipeState
    report: Report
    accesses: list[Access]
    patterns: list[AccessPattern | None]

    def report_fault(self, fault: Fault, stamp: Stamp, related: Iterable[Note] = ()) -> None: ...


def plan_of(stamp: Stamp) -> StampedPlan:
    """Returns the plan of a call of the running launch. Other stamps hold an `Author`, or nothing."""
    return cast(StampedPlan, stamp[PLAN])
