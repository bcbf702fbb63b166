"""A debugger's state: where in the run it stands, where it stops, and which core it looks at."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple

from asc_isa.faults import Fault
from ascsim.debugging.chains import Link
from ascsim.debugging.elements import Elements
from ascsim.debugging.journal import Journal, JournalEntry
from ascsim.debugging.stops import Breakpoint, Watchpoint
from ascsim.debugging.variables import Variable
from ascsim.debugging.why import why
from ascsim.places import look
from assembler.program import CoreProgram, Statement
from assembler.support.findings import Finding
from assembler.values.places import Place, place_in
from interpreter.chip.core import Core
from interpreter.history.history import END, History
from interpreter.observe import directives
from interpreter.run.scheduler import Machine

_FIRST_WINDOW = 1024


class Hit(NamedTuple):
    number: int
    point: Breakpoint | Watchpoint
    change: tuple[Elements | Variable, Elements | Variable] | None = None
    line: int = 0  # whose step made the change


class _StopChecker:
    """Is asked before each step of a stretch of the run which breakpoints and watchpoints are hit."""

    def __init__(self, points: dict[int, Breakpoint | Watchpoint]) -> None:
        self._breaks = {number: point for number, point in points.items() if isinstance(point, Breakpoint)}
        self._watches = {number: point for number, point in points.items() if isinstance(point, Watchpoint)}
        self._lines = {line for point in self._breaks.values() for line in point.lines}
        self._samples: dict[int, Any] = {number: point.sample() for number, point in self._watches.items()}
        self._line = 0

    def hits(self, line: int) -> list[Hit]:
        """Returns the hits before `line` runs. At the end of the run, `line` is 0."""
        hits = [Hit(n, p) for n, p in self._breaks.items() if line in p.lines] if line in self._lines else []
        for number, point in self._watches.items():
            before, self._samples[number] = self._samples[number], point.sample()
            if before != self._samples[number] and before and self._samples[number]:
                hits.append(Hit(number, point, point.change(before, self._samples[number]), self._line))
        self._line = line
        return hits


class Session:
    def __init__(self, history: History) -> None:
        self.history = history
        self.machine: Machine = history.machine
        self.points: dict[int, Breakpoint | Watchpoint] = {}
        self.chosen: CoreProgram | None = None  # the core to look at, if not the one that issues next
        self._numbers = 0
        history.go_to(0)

    @property
    def cores(self) -> list[Core]:
        """The cores of the current kernel; under `.host` or at the end, those of the last one."""
        machine = self.machine
        is_in_kernel = not machine.has_ended and not machine.program.launches[machine.launch_index].is_host
        return machine.cores if is_in_kernel else machine.kernel_cores or machine.cores

    @property
    def core(self) -> Core | None:
        chosen = (core for core in self.cores if core.program is self.chosen)
        return next(chosen, None) or self.machine.paused_core or next(iter(self.cores), None)

    def findings(self, after: int = -1) -> list[Finding]:
        """Returns the findings of the steps after step `after`, up to the present one."""
        return [finding for step, finding in self.history.findings if after < step <= self.history.step]

    def add(self, point: Breakpoint | Watchpoint) -> int:
        self._numbers += 1
        self.points[self._numbers] = point
        return self._numbers

    def place(self, text: str) -> tuple[Core | None, Place]:
        """Under `.host`, a name that the host lacks is looked for on the cores of the last kernel."""
        faults = []
        for core in dict.fromkeys([self.core, *self.cores[:1]]):
            try:
                return core, place_in(self._program_of(core).scope, text)
            except Fault as fault:
                faults.append(fault)
        raise faults[0]

    def look(self, text: str) -> directives.Printed:
        core, place = self.place(text)
        return look(self.machine, core, self._program_of(core), place)

    def _program_of(self, core: Core | None) -> CoreProgram:
        return core.program if core else self.machine.program.launches[-1].outer

    def watchpoint(self, text: str) -> Watchpoint:
        return Watchpoint(self.machine, *self.place(text), text)

    def why(self, text: str) -> Link:
        history, here = self.history, self.history.step
        try:
            return why(history, *self.place(text))
        finally:
            between, history.between = history.between, lambda: None
            history.go_to(here)
            history.between = between

    def step(self, count: int, write: Callable[[JournalEntry], None] | None = None) -> None:
        """Runs `count` steps, or up to a finding. `write` gets what each changed."""
        self.chosen, journal = None, Journal(write) if write else None
        has_finding = self._finding_test()
        try:
            self.history.forward(self.history.step + count, lambda *_: has_finding(), journal)
        finally:
            if journal:
                journal.flush()

    def back(self, count: int) -> None:
        self.chosen = None
        self.history.go_to(max(0, self.history.step - count))

    def _finding_test(self) -> Callable[[], bool]:
        """Returns a function that says whether the run has met a finding since this call."""
        findings, machine = self.history.findings, self.machine
        coming = bisect_right(findings, machine.steps, key=lambda each: each[0])
        return lambda: len(findings) > coming and findings[coming][0] <= machine.steps

    def resume(self) -> list[Hit]:
        """Runs to the next breakpoint, change of a watched place or finding."""
        self.chosen, machine, start = None, self.machine, self.history.step
        checker, has_finding = _StopChecker(self.points), self._finding_test()
        hits: list[Hit] = []

        def halts(core: Core, statement: Statement, line: int) -> bool:
            nonlocal hits
            hits = checker.hits(line)
            return bool(hits or has_finding()) and machine.steps > start

        self.history.forward(END, halts if self.points else lambda *_: has_finding())
        return self._turn_to(checker.hits(0) if machine.has_ended else hits)

    def _turn_to(self, hits: list[Hit]) -> list[Hit]:
        """Looks at the core whose place has changed, even if its turn is over."""
        self.chosen = next((hit.point.core_program for hit in hits if isinstance(hit.point, Watchpoint)), None)
        return hits

    def reverse(self) -> list[Hit]:
        """Goes back to the latest breakpoint or finding, or to right before the latest change of a watched place."""
        self.chosen, history = None, self.history
        here = last = history.step
        floor = max((step for step, _ in history.findings if step < here), default=0)
        found: dict[int, list[Hit]] = {}
        window = _FIRST_WINDOW
        while self.points and last > floor and not found:
            first = max(floor, last - window)
            found = {step: hits for step, hits in self._hits_between(first, last).items() if step < here}
            last, window = first, 2 * window
        goal = max(found, default=floor)
        history.go_to(goal)
        return self._turn_to(found.get(goal, []))

    def _hits_between(self, first: int, last: int) -> dict[int, list[Hit]]:
        """Finds the latest step in `range(first, last)` that has hits. Returns `{step: hits}`, or `{}`."""
        machine = self.machine
        found: dict[int, list[Hit]] = {}
        self.history.go_to(first)
        checker = _StopChecker(self.points)

        def note(line: int) -> bool:
            for hit in checker.hits(line):
                step = machine.steps - bool(hit.change)
                if first <= step < last and step >= max(found, default=0):
                    hits = [*found.get(step, ()), hit]
                    found.clear()
                    found[step] = hits
            return False

        self.history.forward(last, lambda core, statement, line: note(line))
        note(0)
        return found
