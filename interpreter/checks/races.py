"""Decides whether two accesses that nothing orders are a race, and explains it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from asc_isa.faults import ERROR, WARNING, Code, Fault
from asc_isa.numerics import Array
from asc_isa.products import Pipe, Space
from interpreter.checks.polled_flags import is_poll_and_signal
from interpreter.checks.stamped_plan import StampedPlan, plan_of
from interpreter.chip.core import PipeState
from interpreter.memory.access import Access
from interpreter.memory.cells import ISSUED, LINE, READ, STALE, TICK, WRITE, Cell, Stamp
from interpreter.memory.clocks import SCALAR
from interpreter.plans.effects import Hazard


class RacingAccess(NamedTuple):
    """One of the two accesses of a race."""

    cell: Cell
    stamp: Stamp

    @property
    def bound(self) -> StampedPlan:
        return plan_of(self.stamp)

    @property
    def pipe_state(self) -> PipeState:
        return self.bound.pipe

    @property
    def pipe(self) -> Pipe:
        return self.pipe_state.pipe

    @property
    def kind(self) -> str:
        return self.cell.pattern.kind

    @property
    def access(self) -> Access:
        """Returns the access of its plan that the cell stands for."""
        plan = self.bound
        return next(access for access, pattern in zip(plan.accesses, plan.patterns) if pattern == self.cell.pattern)

    def where(self) -> str:
        position = self.pipe_state.core.position
        return f"{self.pipe} of {position}" if position.unit else str(self.pipe)


def is_done_at_issue(cell: Cell) -> bool:
    """Whether it is a scalar load: the scalar unit has its value before it issues its core's next call."""
    return cell.pipe == SCALAR and cell.pattern.kind == READ


def follow_only_scalar_loads(cells: list[Cell], pipe: PipeState) -> bool:
    """Whether all that the clocks leave unordered before a call's cells was done when its core issued it."""
    for cell in cells:
        for other, _ in cell.unordered(pipe.clock):
            if other.pattern.pipe.core != pipe.core.index or not is_done_at_issue(other):
                return False
    return True


class Race:
    """`later` is the call that gets the finding: the one issued later, or between cores the higher line."""

    def __init__(self, one: RacingAccess, other: RacingAccess) -> None:
        self.one_core = one.cell.pattern.pipe.core == other.cell.pattern.pipe.core
        if self.one_core:
            self.earlier, self.later = sorted((one, other), key=lambda side: side.stamp[ISSUED])
        else:
            self.earlier, self.later = sorted((one, other), key=_line_then_core)
        self.one_pipe = self.one_core and one.pipe is other.pipe
        self.both_write = one.kind == other.kind == WRITE

    def is_real(self) -> bool:
        """Whether the chip leaves the two unordered too: it orders some pairs that the clocks know nothing of."""
        earlier, later = self.earlier, self.later
        if not self.one_core:
            return not is_poll_and_signal(earlier.bound, later.bound)
        if earlier.stamp[ISSUED] == later.stamp[ISSUED]:
            return False  # two parts of one call
        if is_done_at_issue(earlier.cell):
            return False
        if {earlier.pipe, later.pipe} == {Pipe.M, Pipe.FIX}:
            first, second = sorted((earlier, later), key=lambda side: side.stamp[TICK])
            return first.stamp[TICK] > second.pipe_state.flagged
        if self.one_pipe and later.cell.pattern.hazard is Hazard.STORE_LOAD:
            return not _shares_register(earlier, later) and memory_barrier(earlier, later) != "ST_LD"
        return True

    def severity(self) -> str:
        """Returns the severity, unless both write the same values: `report` makes that a warning."""
        if self.one_pipe and self.later.pipe is Pipe.MTE1:
            return WARNING  # the vendor asks for no barrier there, and its samples have none
        is_mild = self.later.cell.pattern.hazard is not Hazard.TARGETS if self.one_pipe else self.earlier.pipe is Pipe.S
        return WARNING if self.one_core and is_mild else ERROR

    def is_reported(self, severity: str = ERROR) -> bool:
        """Whether its line has such a finding already."""
        return self.later.bound.report.has(self.later.stamp[LINE], Code.RACE, severity)

    def shared_bytes(self) -> Array:
        one, other = self.earlier.cell, self.later.cell
        if one.pattern.footprint.dense:
            offsets = np.arange(max(one.low, other.low), min(one.high, other.high))
        else:
            offsets = one.pattern.footprint.bytes() + one.start
        return offsets[other.pattern.footprint.covers(offsets - other.start)]

    def report(self, same_values: bool, fix: str) -> None:
        earlier, later = self.earlier, self.later
        severity = WARNING if same_values else self.severity()
        if self.is_reported(severity):
            return
        shared = self.shared_bytes()
        low, high = int(shared[0]), int(shared[-1]) + 1
        part = "" if high - low == len(shared) else f"{len(shared)} bytes of "
        elements, their_elements = (part + side.access.describe(low, high) for side in (later, earlier))
        message = (
            f"{later.where()} {later.kind} {elements} while line {earlier.stamp[LINE]} may still be "
            f"{PARTICIPLES[earlier.kind]} it on {earlier.where()}"
        )
        found = "both write the same values, but nothing orders them" if same_values else "nothing orders the two"
        fault = Fault(
            Code.RACE,
            message,
            operand=later.access.region.pointer.operand,
            found=found,
            help=fix,
            severity=severity,
        )
        other = (earlier.stamp[LINE], f"{earlier.where()} {earlier.kind} {their_elements} here")
        later.bound.report_fault(fault, later.stamp, [other, *earlier.stamp[STALE]])


def unreported_races(side: RacingAccess, unordered: list[tuple[Cell, Stamp]]) -> Iterator[Race]:
    """Yields the races of an access that could add a finding. Where many cores do the same, one stands for all."""
    report, core, seen = side.bound.report, side.cell.pattern.pipe.core, set()
    has_error = report.has(side.stamp[LINE], Code.RACE)

    def precedence(entry: tuple[Cell, Stamp]) -> tuple[int, ...]:
        """A line's finding names its first race, which must not depend on the order in which cells were linked."""
        other, stamp = entry
        kind = other.pattern.pipe.core != core, other is not side.cell, other.pattern.kind == READ
        return *kind, other.stamp[TICK], other.low, other.high, -stamp[TICK]

    for cell, stamp in sorted(unordered, key=precedence):
        if cell.pattern.pipe.core != core:
            if (alike := (stamp[LINE], cell.start, cell.pattern.footprint, cell.pattern.kind)) in seen:
                continue
            seen.add(alike)
        if not (has_error and report.has(stamp[LINE], Code.RACE)):
            yield Race(side, RacingAccess(cell, stamp))


PARTICIPLES = {"reads": "reading", "writes": "writing", "updates": "updating"}


def _line_then_core(side: RacingAccess) -> tuple[int, int, int]:
    core = side.pipe_state.core
    return side.stamp[LINE], core.position.number, core.index


def memory_barrier(store: RacingAccess, load: RacingAccess) -> str:
    """Returns the barrier between two accesses of a vector function, each of which may be a scalar's."""
    return f"{'ST' if store.bound.plan.cached else 'VST'}_{'LD' if load.bound.plan.assumed else 'VLD'}"


def _shares_register(store: RacingAccess, load: RacingAccess) -> bool:
    """Whether a store and a load go through the same register, in which case the chip keeps them in order."""
    stored = {r.pointer.buffer for r in store.bound.plan.reads if r.pointer.space is Space.REGISTER}
    return any(region.pointer.buffer in stored for region in load.bound.plan.writes)
