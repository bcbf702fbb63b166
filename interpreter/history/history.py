"""Takes a machine to any step of its run, by checkpoint and replay.

The shadows, which grow with the run, are not saved. They serve findings alone, and those are known up to the
furthest step reached. So the past runs on blank shadows, and the true ones wait in a snapshot of that furthest step.
"""

from __future__ import annotations

import sys
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from time import perf_counter
from typing import NamedTuple, Protocol

from asc_isa.numerics import Array
from asc_isa.products import Space
from assembler.program import Statement
from assembler.support.findings import Finding
from assembler.support.gc_pause import paused_collector
from interpreter.chip.core import Core
from interpreter.engine.data_dependent import BoundDataDependent
from interpreter.engine.execute import BoundPlan, Executed
from interpreter.history.execution_log import ExecutionLog
from interpreter.history.snapshots import Snapshot
from interpreter.memory.access import Access
from interpreter.memory.cells import TICK
from interpreter.memory.memory import Memory
from interpreter.memory.shadow import Shadow
from interpreter.plans.regions import Region
from interpreter.run.driver import slices
from interpreter.run.scheduler import Halts, Machine

END = sys.maxsize


class Spacing(NamedTuple):
    seconds: float = 0.05  # of running, at least, between two checkpoints
    times_cost: float = 3  # and this many times what the last one took
    most: int = 48
    most_bytes: int = 256 << 20  # beyond the newest


class Witness(Protocol):
    """Is told all that happens while a history goes forward. That switches the fast path off."""

    def issuing(self, core: Core, statement: Statement, line: int) -> None: ...

    def executed(self, executed: Executed) -> None: ...

    def host_wrote(self, access: Access, line: int, source: Access | None) -> None: ...


class _Checkpoint(NamedTuple):
    step: int
    snapshot: Snapshot
    blocks: dict[int, int]


@cache
def _is_constant(kind: type) -> bool:
    """Whether snapshots skip objects of this class: the program, which no run changes, and what holds only caches.

    That includes every `BoundedCache`, so an entry of one must be right at any step of the run.
    """
    is_of_program = kind.__module__.partition(".")[0] in ("assembler", "asc_isa")
    return is_of_program or issubclass(kind, (BoundPlan, BoundDataDependent, Region, Shadow))


def _cores(machine: Machine) -> set[Core]:
    return {*machine.cores, *machine.kernel_cores, *([machine.outer] if machine.outer else [])}


def memories(machine: Machine) -> dict[Hashable, Memory]:
    """Returns all memories, by keys that are the same in every replay, although it may make new cores and memories."""
    on_chip: dict[Hashable, Memory] = {
        (core.program, name): memory for core in _cores(machine) for name, memory in core.memories.items()
    }
    return {**on_chip, **{(Space.GM, memory.base): memory for memory in machine.gm.stretches}}


class History:
    """Step n is the state after n statements: right before the next one, or at the end. The machine must be new."""

    def __init__(self, machine: Machine, spacing: Spacing | None = None) -> None:
        self.machine = machine
        self.between: Callable[[], None] = lambda: None  # called often, with the machine paused; it may raise
        self.findings: list[tuple[int, Finding]] = []  # with the step that brought each
        self.furthest = 0
        self.log = ExecutionLog(machine, lambda: memories(machine))  # up to the furthest step
        self._spacing = spacing or Spacing()
        self._frontier: Snapshot | None = None  # of the furthest step, while the machine is in the past
        self._shadows: dict[Hashable, Shadow] = {}  # of the frontier
        self._ticks: list[tuple[int, int]] = []  # now and then a tick of the first run, and the step by then
        self._latest: Snapshot | None = None
        self._cost = self._unsaved_seconds = 0.0
        self._checkpoints: list[_Checkpoint] = []
        self._checkpoint(-1)  # before the declarations have given their data

    @property
    def step(self) -> int:
        return self.machine.steps

    def forward(self, until: int = END, halts: Halts | None = None, witness: Witness | None = None) -> None:
        """Runs on to that step, or until `halts` says so before a statement."""
        if self._frontier:
            self._run(min(until, self.furthest), halts, witness)
            if self.step < self.furthest:
                return
            self._return_to_frontier()
        self._run(until, halts, witness)

    def go_to(self, step: int) -> None:
        self.go_before(step)
        self.forward(step)

    def go_before(self, step: int) -> None:
        """Goes to the nearest known state that is not after this step. Step -1 is before the declarations."""
        nearest = self._checkpoints[bisect_right(self._checkpoints, step, key=lambda each: each.step) - 1]
        if step >= self.furthest:
            self._return_to_frontier()
        elif not nearest.step <= self.step <= step:
            if self._frontier is None:
                self._frontier = self._snapshot()
                self._shadows = {key: memory.shadow for key, memory in memories(self.machine).items()}
            self._restore(nearest.snapshot)
            for memory in memories(self.machine).values():
                memory.start_shadow(checks=False)

    def last_write(self, key: Hashable, offsets: Array) -> int:
        """Returns a step after which nothing, up to the furthest step, writes these bytes; -1 if nothing ever does."""
        shadows = self._shadows if self._frontier else {k: m.shadow for k, m in memories(self.machine).items()}
        if key not in shadows:
            return self.furthest
        tick = max(stamp[TICK] for stamp in shadows[key].authors(offsets)[1])
        at = bisect_left(self._ticks, (tick, 0))
        return -1 if not tick else self._ticks[at][1] if at < len(self._ticks) else self.furthest

    def _return_to_frontier(self) -> None:
        if self._frontier:
            self._restore(self._frontier)
            self._frontier, self._shadows = None, {}

    def _run(self, until: int, halts: Halts | None, witness: Witness | None) -> None:
        machine = self.machine
        running = slices(machine, until, self._before_statement(halts, witness))
        with paused_collector():
            goes_on = True
            while goes_on:
                began = perf_counter()
                with self._watched_by(witness):
                    goes_on = next(running, False) is None
                self._after_slice(perf_counter() - began)
                if goes_on:
                    self.between()

    @contextmanager
    def _watched_by(self, witness: Witness | None) -> Iterator[None]:
        """The watchers are there only while the machine runs, so that no snapshot takes them in."""
        machine, is_new = self.machine, self._frontier is None
        host_watchers = [each.host_wrote for each in (witness, self.log if is_new else None) if each]
        machine.host_write_watchers += host_watchers
        machine.on_execute = self.log.executed if is_new else None
        if witness:
            machine.watchers.append(witness.executed)
        try:
            yield
        finally:
            machine.on_execute = None
            for watcher in host_watchers:
                machine.host_write_watchers.remove(watcher)
            if witness:
                machine.watchers.remove(witness.executed)

    def _before_statement(self, halts: Halts | None, witness: Witness | None) -> Halts | None:
        """A first run always gets one: only then is `machine.steps` exact at each call, as the log needs it."""
        if self._frontier and not (halts or witness):
            return None
        added, findings = self.machine.report.added, self.findings

        def before(core: Core, statement: Statement, line: int) -> bool:
            if len(added) > len(findings):
                self._note_findings()
            if halts and halts(core, statement, line):
                return True
            if witness:
                witness.issuing(core, statement, line)
            return False

        return before

    def _note_findings(self) -> None:
        self.findings += [(self.step, finding) for finding in self.machine.report.added[len(self.findings) :]]

    def _after_slice(self, seconds: float) -> None:
        if self._frontier is None:
            self._note_findings()
            self.furthest = self.step
            self._ticks.append((self.machine.tick, self.step))
        self._unsaved_seconds += seconds
        is_due = self._unsaved_seconds >= max(self._spacing.seconds, self._spacing.times_cost * self._cost)
        if is_due and not self.machine.has_ended and all(each.step != self.step for each in self._checkpoints):
            self._checkpoint(self.step)

    def _snapshot(self) -> Snapshot:
        caches = [core.actions for core in _cores(self.machine)]
        self._latest = Snapshot(self.machine, _is_constant, [self.machine.inputs, *caches], self._latest)
        return self._latest

    def _restore(self, snapshot: Snapshot) -> None:
        snapshot.restore()
        self._latest, self._unsaved_seconds = snapshot, 0.0
        for core in _cores(self.machine):
            core.actions.clear()

    def _checkpoint(self, step: int) -> None:
        began, snapshot = perf_counter(), self._snapshot()
        newest = _Checkpoint(step, snapshot, snapshot.blocks())
        insort(self._checkpoints, newest, key=lambda each: each.step)
        while len(self._checkpoints) > 2 and self._is_crowded(newest):
            del self._checkpoints[self._least_missed(step)]
        self._cost, self._unsaved_seconds = perf_counter() - began, 0.0

    def _is_crowded(self, newest: _Checkpoint) -> bool:
        held = {block: size for each in self._checkpoints for block, size in each.blocks.items()}
        extra = sum(held.values()) - sum(newest.blocks.values())
        return len(self._checkpoints) > self._spacing.most or extra > self._spacing.most_bytes

    def _least_missed(self, now: int) -> int:
        """Returns the checkpoint to drop, so that they thin out away from the present. The first and newest stay."""
        steps = [*(each.step for each in self._checkpoints), self.furthest]
        others = [at for at in range(1, len(self._checkpoints)) if steps[at] != now]
        return min(others, key=lambda at: (steps[at + 1] - steps[at - 1]) / abs(steps[at] - now))
