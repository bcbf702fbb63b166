"""Runs a machine for `ascsim run`: plainly, or with `--log` and `--why`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from asc_isa.faults import Code, Fault
from ascsim.places import final_places
from assembler.program import Program
from cli.screen import Screen
from interpreter.run.driver import run_through
from interpreter.run.scheduler import Machine

if TYPE_CHECKING:
    from ascsim.debugging.chains import Link


class CommandDriver:
    def __init__(self, program: Program, log: bool, why: Sequence[str], as_json: bool) -> None:
        """Raises a `Fault` for a place that cannot be used."""
        self._source = program.source
        self._log = (sys.stderr if as_json else sys.stdout) if log else None
        self._asked = [final_places(program, [text])[0] for text in why]
        self._answers: list[Link] = []

    def run(self, machine: Machine) -> None:
        try:
            if self._log or self._asked:
                self._run_with_history(machine)
            else:
                run_through(machine)
        except KeyboardInterrupt:
            source = machine.program.source
            origin = source.origin(machine.line)
            where = f"at {source.name}:{machine.line}" + (f" (from {origin.file}:{origin.line})" if origin else "")
            done = f"after {machine.steps:,} of about {machine.program.step_count:,} lines"
            raise KeyboardInterrupt(f"{where}, {done}" if machine.line else "before the first line") from None

    def _run_with_history(self, machine: Machine) -> None:
        from ascsim.debugging.journal import Journal
        from ascsim.debugging.why import why
        from cli.log import show_entry
        from interpreter.history.history import History, Spacing

        history = History(machine, Spacing() if self._asked else Spacing(seconds=float("inf")))
        journal = Journal(partial(show_entry, Screen(self._log), machine.program.source)) if self._log else None
        history.forward(witness=journal)
        if journal:
            journal.flush()
        for asked in self._asked:
            try:
                if not asked.has_begun(machine):
                    raise Fault(Code.CONSTRAINT, f"the run stopped before the core that has `{asked.place.name}` began")
                self._answers.append(why(history, asked.core(machine), asked.place))
            except Fault as fault:
                machine.report.add(fault, 0)
            history.go_to(history.furthest)

    def to_json(self) -> dict[str, Any]:
        if not self._asked:
            return {}
        from cli.why import why_json

        return {"why": [why_json(self._source, link) for link in self._answers]}

    def show(self, screen: Screen) -> None:
        for link in self._answers:
            from cli.why import show_why

            show_why(screen, self._source, link)
            screen.line()
