"""Replays a window of steps and keeps its events, so that `why` can go through them backwards."""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple

from ascsim.debugging.variables import numbers_read, slots_set
from assembler.program import Statement
from interpreter.chip.core import Core
from interpreter.engine.execute import Executed
from interpreter.history.history import History, memories
from interpreter.memory.access import Access
from interpreter.memory.cells import ISSUED
from interpreter.memory.memory import Memory

_MOST_BYTES = 64 << 20
_LEAD_IN = 128  # steps before a window in which issues are noted, for the calls that are still queued in it


class IssueEvent(NamedTuple):
    """A core issued a statement."""

    step: int
    core: Core
    statement: Statement
    line: int
    tick: int
    numbers: dict[int, Any]  # see `numbers_read`


class ExecuteEvent(NamedTuple):
    """A plan was executed."""

    step: int
    executed: Executed
    issue: IssueEvent | None  # None if that was long before


class HostWriteEvent(NamedTuple):
    """The host or a declaration wrote memory."""

    step: int
    access: Access
    line: int


class HostCopyEvent(NamedTuple):
    """The host copied within global memory."""

    step: int
    target: Access
    source: Access
    issue: IssueEvent


Event = IssueEvent | ExecuteEvent | HostWriteEvent | HostCopyEvent


class EventWindow:
    """The events of the steps after `first`, up to `last`. It keeps fewer steps if they hold much data."""

    def __init__(self, history: History, first: int, last: int) -> None:
        self.events: deque[Event] = deque()
        self.first = first
        self._machine = history.machine
        self._issues: list[IssueEvent] = []
        self._keys: dict[Memory, Hashable] = {}
        self._step = self._bytes = 0
        start = first - _LEAD_IN
        if start < 0:
            history.go_before(-1)
        else:
            history.go_to(start)
        history.forward(last, witness=self)

    def key_of(self, memory: Memory) -> Hashable:
        if memory not in self._keys:
            self._keys.update({each: key for key, each in memories(self._machine).items()})
        return self._keys[memory]

    def issuing(self, core: Core, statement: Statement, line: int) -> None:
        self._step = self._machine.steps + 1
        issue = IssueEvent(self._step, core, statement, line, self._machine.tick, numbers_read(statement, core))
        self._issues.append(issue)
        if slots_set(statement):
            self._keep(issue)

    def executed(self, executed: Executed) -> None:
        for access in executed.bound.accesses:
            self.key_of(access.memory)  # while its core is still there
        at = bisect_left(self._issues, executed.stamp[ISSUED], key=lambda issue: issue.tick)
        self._keep(ExecuteEvent(self._step, executed, self._issues[at - 1] if at else None))

    def host_wrote(self, access: Access, line: int, source: Access | None) -> None:
        self.key_of(access.memory)
        if source is None:
            self._keep(HostWriteEvent(self._step, access, line))
        else:
            self.key_of(source.memory)
            self._keep(HostCopyEvent(self._step, access, source, self._issues[-1]))

    def _keep(self, event: Event) -> None:
        if event.step <= self.first:
            return
        self.events.append(event)
        self._bytes += _size(event)
        while self._bytes > _MOST_BYTES and self.first + 1 < event.step:
            self.first = self.events[0].step if self.events[0].step < event.step else event.step - 1
            while self.events[0].step <= self.first:
                self._bytes -= _size(self.events.popleft())


def _size(event: Event) -> int:
    return sum(values.nbytes for values in event.executed.inputs) if isinstance(event, ExecuteEvent) else 0
