"""What each executed line changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from ascsim.debugging.elements import Elements, held_by
from ascsim.debugging.variables import Variable, name_of, slots_set
from assembler.program import Position, Statement
from interpreter.chip.core import Core
from interpreter.engine.execute import Executed
from interpreter.memory.access import Access
from interpreter.memory.cells import ISSUED, LINE
from interpreter.plans.call_context import Setting

_MOST_CHANGES = 8


class JournalEntry(NamedTuple):
    line: int
    position: Position
    changes: list[Elements | Variable | str]
    was_queued: bool = False  # it was issued earlier, and has run only now


class _OpenEntry(NamedTuple):
    core: Core
    statement: Statement
    tick: int
    slots: dict[int, Any]
    settings: dict[Setting[Any], Any]


class Journal:
    """Watches a run, and calls `write` with an entry for each line, and with one more when a queued call runs."""

    def __init__(self, write: Callable[[JournalEntry], None]) -> None:
        self._write = write
        self._open: _OpenEntry | None = None
        self._entries: list[JournalEntry] = []

    def issuing(self, core: Core, statement: Statement, line: int) -> None:
        self.flush()
        slots = {slot: core.slots[slot] for slot in slots_set(statement)}
        self._open = _OpenEntry(core, statement, core.machine.tick, slots, dict(core.settings))
        self._entries = [JournalEntry(line, core.position, [])]

    def executed(self, executed: Executed) -> None:
        bound, line = executed.bound, executed.stamp[LINE]
        entry = self._entries[0]
        if self._open and executed.stamp[ISSUED] <= self._open.tick:
            entry = self._entries[-1]
            if not entry.was_queued or entry[:2] != (line, bound.core.position):
                self._entries.append(entry := JournalEntry(line, bound.core.position, [], was_queued=True))
        for access, start in zip(bound.accesses, executed.starts):
            if access.writes:
                self._add(entry, access, start, bound.core)

    def host_wrote(self, access: Access, line: int, source: Access | None) -> None:
        if self._open and self._entries[0].line == line:
            self._add(self._entries[0], access, access.base, self._open.core)

    def _add(self, entry: JournalEntry, access: Access, start: int, core: Core) -> None:
        if access.region.footprint and len(entry.changes) < _MOST_CHANGES:
            entry.changes.append(held_by(access, start, core, core.machine.checks).elements())
        elif access.region.footprint and len(entry.changes) == _MOST_CHANGES:
            entry.changes.append("and more")

    def flush(self) -> None:
        """Ends the entry of the latest line."""
        if self._open is None:
            return
        core, statement, tick, slots, settings = self._open
        line, _, changes, _ = self._entries[0]
        for slot, before in slots.items():
            if core.slots[slot] is not before:
                changes.append(Variable(name_of(core, statement, line, slot), core.slots[slot]))
        for setting, value in core.settings.items():
            if value != settings.get(setting, setting.initial):
                changes.append(Variable(setting.name, value))
        for pipe in core.pipes.values():
            if pipe.queue and pipe.queue[-1].line == line and pipe.queue[-1].issued >= tick:
                awaited = pipe.queue[-1].awaited if len(pipe.queue) == 1 else None
                changes.append(f"{pipe.pipe} waits for {awaited.describe()}" if awaited else f"queued on {pipe.pipe}")
        self._open = None
        for entry in self._entries:
            self._write(entry)
