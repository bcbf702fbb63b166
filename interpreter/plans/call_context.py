"""What a meaning may ask and change at the moment that its call is issued."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from asc_isa.dtypes import DType
from asc_isa.faults import Fault
from asc_isa.products import Space
from asc_isa.values import Buffer, Pointer
from assembler.program import Position

_V = TypeVar("_V")


class Setting(Generic[_V]):
    """A configuration register: a call takes it as it is when issued, with no event. Values must be hashable."""

    def __init__(
        self, name: str, initial: _V, stale: Callable[[_V], str | None] | None = None, cleared_by: str = ""
    ) -> None:
        self.name = name
        self.initial = initial  # at the start of a launch
        # For state that is easily left behind: describes a value that findings should trace to the line that set it.
        self.stale = stale
        self.cleared_by = cleared_by  # for state that a chip keeps from the kernel before: the call that clears it


def special_register(name: str, dtype: DType, count: int) -> Pointer:
    """A register that no trace declares and that pipes read and write in their turn. Each core has its own."""
    return Buffer(name, Space.REGISTER, dtype, (count,), 0, 0).pointer


class CallContext:
    """Records what a meaning asked and changed, so that the call can be issued again without asking the meaning."""

    def __init__(self, position: Position, current: Callable[[Setting[Any]], Any]) -> None:
        self._position = position
        self.asked_position = False
        self._current = current
        self.asked: dict[Setting[Any], Any] = {}
        self.changed: dict[Setting[Any], Any] = {}
        self.updated: dict[str, Any] = {}
        self.faults: list[Fault] = []

    @property
    def position(self) -> Position:
        self.asked_position = True
        return self._position

    def get(self, setting: Setting[_V]) -> _V:
        if setting in self.changed:
            return self.changed[setting]
        self.asked[setting] = self._current(setting)
        return self.asked[setting]

    def set(self, setting: Setting[_V], value: _V) -> None:
        self.changed[setting] = value

    def update(self, param: str, value: Any) -> None:
        """Gives the variable that was passed as `param` a new value; for a tile, the tile."""
        self.updated[param] = value

    def result(self, value: Any) -> None:
        """Sets the call's result, where that needs no memory."""
        self.updated["result"] = value

    def report(self, fault: Fault) -> None:
        """Reports a warning or a note. An error is raised."""
        self.faults.append(fault)
