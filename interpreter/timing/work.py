"""What one event of the log asks of its pipe, apart from its address in global memory. Many events share one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from asc_isa.instruction import Call
from asc_isa.products import Pipe, Space
from asc_isa.timing.vector_rates import is_assumed
from asc_isa.values import Pointer
from interpreter.plans.footprint import Footprint
from interpreter.plans.regions import Region, share_bytes


class Role(Enum):
    WORK = auto()
    SIGNAL = auto()  # it takes no time, and is sent once the pipe's earlier calls are done
    WAIT = auto()  # it takes no time but that which it waits; a barrier is one too


class Passes(NamedTuple):
    """Calls of a vector function that follow each other, and how often. A call has only its constant operands."""

    times: int
    calls: tuple[Call, ...]


class GlobalAccess(NamedTuple):
    pointer: Pointer
    footprint: Footprint
    is_written: bool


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
    is_barrier: bool = False  # it waits for pipes of its core, and not for a signal
    depends_on_data: bool = False  # its `reads` are only what decides its other accesses
    uses_hf32: bool = False
    bypasses_l2: bool = False

    @cached_property
    def in_global_memory(self) -> GlobalAccess | None:
        """None also for the scalar unit, whose few bytes go through a cache of its own."""
        for regions, is_written in ((self.writes, True), (self.reads, False)):
            for region in regions:
                if region.pointer.space is Space.GM and region.footprint and self.pipe is not Pipe.S:
                    return GlobalAccess(region.pointer, region.footprint, is_written)
        return None

    @cached_property
    def has_assumed_cost(self) -> bool:
        calls = [self.call] if self.call else [call for each in self.passes for call in each.calls]
        return any(is_assumed(call.overload) for call in calls)

    def conflicts_with(self, other: Work) -> bool:
        """Whether one of them writes bytes of UB that the other reads or writes."""
        return _share_ub(self.writes, (*other.reads, *other.writes)) or _share_ub(self.reads, other.writes)


def _share_ub(some: Sequence[Region], others: Sequence[Region]) -> bool:
    return any(
        one.pointer.space is other.pointer.space is Space.UB and share_bytes(one, other)
        for one in some
        for other in others
    )
