"""Where each of a run's latest executions read and wrote, without their data. It leaves the fast path on."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable

from interpreter.chip.state import MachineState
from interpreter.engine.execute import BoundPlan
from interpreter.memory.access import Access
from interpreter.memory.memory import Memory

_MOST_ENTRIES = 400_000

# The step, the line, the plan, and where each of its accesses starts. A write by the host has only its access.
LogEntry = tuple[int, int, BoundPlan | Access, tuple[int, ...]]


class ExecutionLog:
    def __init__(self, machine: MachineState, memories: Callable[[], dict[Hashable, Memory]]) -> None:
        self.entries: deque[LogEntry] = deque(maxlen=_MOST_ENTRIES)
        self.keys: dict[Memory, Hashable] = {}  # see `history.memories`
        self._machine = machine
        self._memories = memories
        self._latest: set[BoundPlan] = set()  # whose memories have keys

    @property
    def first_step(self) -> int:
        """The log has all that came after this step."""
        return self.entries[0][0] if len(self.entries) == _MOST_ENTRIES else -1

    def executed(self, bound: BoundPlan, line: int, starts: tuple[int, ...]) -> None:
        if bound not in self._latest:
            self._name(bound.accesses)
            if len(self._latest) == _MOST_ENTRIES:
                self._latest.clear()
            self._latest.add(bound)
        self.entries.append((self._machine.steps + 1, line, bound, starts))

    def host_wrote(self, access: Access, line: int, source: Access | None) -> None:
        self._name([access])
        self.entries.append((self._machine.steps + 1, line, access, (access.base,)))

    def _name(self, accesses: list[Access]) -> None:
        if any(access.memory not in self.keys for access in accesses):
            self.keys.update({memory: key for key, memory in self._memories().items()})
