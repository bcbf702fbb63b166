"""What one event of the log asks of its pipe, apart from its address in global memory. Many events share one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from asc_isa.instruction import Call
from asc_isa.products import Pipe, Space
from interpreter.plans.regions import Region


class Role(Enum):
    WORK = auto()
    SIGNAL = auto()  # it takes no time, and is sent once the pipe's earlier calls are done
    WAIT = auto()  # it takes no time but that which it waits; a barrier is one too


class Passes(NamedTuple):
    """Calls of a vector function that follow each other, and how often. A call has the operands of its first pass."""

    times: int
    calls: tuple[Call, ...]


@dataclass(frozen=True, eq=False)
class Work:
    """One step of a call, or a whole vector function of the 950."""

    name: str
    pipe: Pipe
    role: Role = Role.WORK
    call: Call | None = None  # None for a vector function
    reads: Sequence[Region] = ()
    writes: Sequence[Region] = ()
    is_atomic: bool = False
    passes: tuple[Passes, ...] = ()

    def in_global_memory(self) -> tuple[Region, bool] | None:
        """Returns its region there, if it has one, and whether it writes that."""
        sides = [(region, True) for region in self.writes] + [(region, False) for region in self.reads]
        return next((side for side in sides if side[0].pointer.space is Space.GM and side[0].footprint), None)
