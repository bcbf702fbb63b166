"""One distinct access to a memory, when it last happened, and whether it is ordered behind its neighbours."""

from __future__ import annotations

from operator import itemgetter
from typing import Any, Final, NamedTuple

from assembler.program import Position
from interpreter.memory.clocks import FOREIGN, Clock, PipeId, foreign_tick
from interpreter.plans.effects import Hazard
from interpreter.plans.footprint import Footprint

READ, WRITE, ATOMIC = "reads", "writes", "updates"


# One execution of a plan, as a plain tuple for speed: see the indices. Without a plan, the host or a declaration wrote.
Stamp = tuple[int, int, Any, int, tuple[tuple[int, str], ...]]
TICK: Final = 0
LINE: Final = 1
PLAN: Final = 2
ISSUED: Final = 3
STALE: Final = 4
NEVER: Stamp = (0, 0, None, 0, ())
_tick_of = itemgetter(TICK)
_MOST_EARLIER = 64


class Author(NamedTuple):
    """What blame needs of a plan. The plan itself would keep its core's memories alive."""

    position: Position
    write_sizes: frozenset[int]
    has_scratch: bool


def for_blame(stamp: Stamp) -> Stamp:
    """With an `Author` in the place of its plan."""
    tick, line, plan, issued, stale = stamp
    return stamp if plan is None or type(plan) is Author else (tick, line, plan.author, issued, stale)


class AccessPattern(NamedTuple):
    """An access, but for where it starts."""

    footprint: Footprint
    kind: str
    pipe: PipeId
    hazard: Hazard


Entry = tuple[AccessPattern, int, Stamp]  # an access, with where it starts


class Cell:
    __slots__ = (
        "earlier",
        "foreign",
        "has_all_links",
        "high",
        "is_shared",
        "local",
        "low",
        "pattern",
        "pipe",
        "stamp",
        "start",
    )

    def __init__(self, pattern: AccessPattern, start: int, is_shared: bool) -> None:
        self.pattern = pattern
        self.start = start
        self.is_shared = is_shared  # other cores can reach its memory
        self.low = start + pattern.footprint.low
        self.high = start + pattern.footprint.high
        self.pipe = pattern.pipe.index
        self.stamp = NEVER
        self.earlier: dict[int, Stamp] | None = None  # by line
        self.local: list[Cell] = []  # those that it could race with, on its own core
        self.foreign: list[Cell] = []
        self.has_all_links = False  # those lists lack nothing that is in the archive

    def add_stamp(self, stamp: Stamp) -> None:
        """Takes the stamp, and keeps the latest of each other line."""
        if stamp[TICK] < self.stamp[TICK]:  # it comes back from the archive
            stamp, self.stamp = self.stamp, stamp
        if self.stamp[LINE] not in (0, stamp[LINE]):
            earlier = self.earlier = self.earlier or {}
            earlier[self.stamp[LINE]] = max(self.stamp, earlier.get(self.stamp[LINE], NEVER), key=_tick_of)
            if len(earlier) > _MOST_EARLIER:
                del earlier[next(iter(earlier))]
        self.stamp = stamp

    def stamps(self) -> tuple[Stamp, ...]:
        return (self.stamp, *self.earlier.values()) if self.earlier else (self.stamp,)

    def unordered(self, clock: Clock) -> list[tuple[Cell, Stamp]]:
        """The accesses that it could race with, and that a pipe with this clock does not know to be done."""
        late = [(other, clock[other.pipe]) for other in self.local if other.stamp[TICK] > clock[other.pipe]]
        for other in self.foreign:
            known = foreign_tick(clock[FOREIGN], other.pattern.pipe.core, other.pipe)
            if other.stamp[TICK] > known:
                late.append((other, known))
        return [(other, stamp) for other, known in late for stamp in other.stamps() if stamp[TICK] > known]


def are_ordered(cells: list[Cell], clock: Clock) -> bool:
    """Whether none of them has anything `unordered`. Every shortcut asks this, so it builds no list."""
    for cell in cells:
        for other in cell.local:
            if other.stamp[TICK] > clock[other.pipe]:
                return False
        if cell.foreign and cell.unordered(clock):
            return False
    return True


def enter(cells: list[Cell], stamp: Stamp, out_of_order: bool = False) -> None:
    """Enters one execution of a call in the shadows. The full path, the fast path and batches all come here.

    A race is reported at the call that was issued later, which may have run first: on another core, or while a pipe
    was blocked (`out_of_order`). Each such line must get its finding, so a cell then keeps the earlier lines too.
    """
    for cell in cells:
        if out_of_order or cell.is_shared:
            cell.add_stamp(stamp)
        else:
            cell.stamp = stamp


def needs_ordering(later: AccessPattern, earlier: AccessPattern) -> bool:
    """Whether `later` needs ordering behind `earlier`, given that their bytes overlap."""
    if later.kind == earlier.kind != WRITE:
        return False
    if later.pipe is not earlier.pipe:
        return True
    if later.hazard is not earlier.hazard:
        return False
    if later.hazard is Hazard.TARGETS:
        return READ not in (later.kind, earlier.kind)
    return later.hazard is Hazard.ANY or (later.hazard is Hazard.STORE_LOAD and later.kind == READ)
