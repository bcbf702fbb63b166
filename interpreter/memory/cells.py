"""One distinct access to a memory, when it last happened, and whether it is ordered behind its neighbours."""

from __future__ import annotations

from operator import itemgetter
from typing import Any, Final, NamedTuple, Protocol

from assembler.program import Position
from interpreter.memory.causes import Note
from interpreter.memory.clocks import FOREIGN, Clock, PipeId, foreign_tick
from interpreter.plans.effects import Hazard, Plan
from interpreter.plans.footprint import Footprint, overlap

READ, WRITE, ATOMIC = "reads", "writes", "updates"


class Author(NamedTuple):
    """What blame needs of a plan. The plan itself would keep its core's memories alive."""

    position: Position
    write_sizes: frozenset[int]
    has_scratch: bool

    @classmethod
    def of(cls, plan: Plan, position: Position) -> Author:
        sizes = frozenset(region.footprint.high for region in (*plan.writes, *plan.scratch) if region.footprint)
        return cls(position, sizes, bool(plan.scratch))


class HasAuthor(Protocol):
    """A bound plan, as far as a shadow knows it."""

    @property
    def author(self) -> Author: ...


# One execution of a plan. It is a plain tuple, since the fast path makes one for every call.
Stamp = tuple[int, int, HasAuthor | Author | None, int, tuple[Note, ...]]
TICK: Final = 0  # when it ran
LINE: Final = 1
PLAN: Final = 2  # only its `Author` once its launch has ended; None if the host or a declaration wrote
ISSUED: Final = 3  # the tick at which its call was issued
STALE: Final = 4  # the lines that left the stale state that it ran under
NEVER: Stamp = (0, 0, None, 0, ())
_tick_of = itemgetter(TICK)
_MOST_EARLIER = 64


def author_of(plan: HasAuthor | Author | None) -> Author | None:
    return plan if plan is None or isinstance(plan, Author) else plan.author


def for_blame(stamp: Stamp) -> Stamp:
    """Returns the stamp with an `Author` in the place of its plan."""
    tick, line, plan, issued, stale = stamp
    return tick, line, author_of(plan), issued, stale


class AccessPattern(NamedTuple):
    """All that describes an access, apart from its start address."""

    footprint: Footprint
    kind: str  # READ, WRITE or ATOMIC
    pipe: PipeId
    hazard: Hazard


Entry = tuple[AccessPattern, int, Stamp]  # an access, with where it starts


class Cell:
    """A shadow's record of one access pattern at one address, with the stamp of its latest execution."""

    __slots__ = (
        "crowd",
        "earlier",
        "foreign",
        "has_all_links",
        "high",
        "is_shared",
        "local",
        "low",
        "pattern",
        "pipe",
        "recent",
        "rivals",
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
        # In the place of those lists, in a crowded memory: see `interpreter.memory.crowd`.
        self.crowd: Any = None
        self.recent: Any = None
        self.rivals: Any = None

    def shares_bytes(self, other: Cell) -> bool:
        return overlap(self.pattern.footprint, other.pattern.footprint, other.start - self.start)

    def add_stamp(self, stamp: Stamp) -> None:
        """Records an execution, and keeps the latest execution of each other line in `earlier`."""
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
        """Returns the accesses that it could race with, and that a pipe with this clock does not know to be done."""
        late: list[Any]
        if self.crowd:
            late = self.crowd.in_flight(self, clock)
        else:
            late = [(other, clock[other.pipe]) for other in self.local if other.stamp[TICK] > clock[other.pipe]]
        for other in self.foreign:
            known = foreign_tick(clock[FOREIGN], other.pattern.pipe.core, other.pipe)
            if other.stamp[TICK] > known:
                late.append((other, known))
        return late and [(other, stamp) for other, known in late for stamp in other.stamps() if stamp[TICK] > known]


def are_ordered(cells: list[Cell], clock: Clock) -> bool:
    """Whether none of them has anything `unordered`. The fast path asks this for every call, so it builds no list."""
    for cell in cells:
        for other in cell.local:
            if other.stamp[TICK] > clock[other.pipe]:
                return False
        if (cell.foreign or cell.crowd is not None) and cell.unordered(clock):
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
        if cell.crowd is not None:
            cell.recent.move_to_end(cell)
            cell.recent.tick = stamp[TICK]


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
