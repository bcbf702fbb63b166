"""Every call of a launch, with what it waits for. It has no times, so one log serves any chip of its product.

What waits for what is read off the pipes' vector clocks, so the log obeys the very rules that the race check does.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array
from asc_isa.products import Pipe
from assembler.program import Launch, Position
from interpreter.checks.auto_sync import pipes_awaited
from interpreter.chip.core import Core, PipeState
from interpreter.memory import clocks
from interpreter.memory.clocks import FOREIGN, PIPE_INDEX, SCALAR, Clock
from interpreter.timing.work import Role, Work

NO_EVENT = -1
_RECENT = 8  # calls of a pipe. Older ones are taken to be done
_MOST_SENT = 32  # signals of a pipe whose clocks are kept
_SIGNAL = Role.SIGNAL  # an enum is slow to look into
_conflict = lru_cache(maxsize=16384)(Work.conflicts_with)


class Repeat(NamedTuple):
    """The events at the end of a log, and how many copies of them are to follow."""

    start: int
    end: int
    copies: int

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def added(self) -> int:
        return self.length * self.copies


def _extend(column: array[int], last: Array, stride: Array | int, copies: int) -> None:
    """Adds copies of its `last` entries, each a `stride` further than the one before."""
    numbers = np.arange(1, copies + 1, dtype=last.dtype)[:, None]
    column.frombytes((last + numbers * stride).astype(last.dtype, copy=False).tobytes())


class Lane:
    """The events of one pipe of one core, in their order."""

    def __init__(self, position: Position, pipe: Pipe) -> None:
        self.position = position
        self.pipe = pipe
        self.events = array("i")


class EventLog:
    """An event is an index into the columns. Those of one core are in the order of issue."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.lanes: list[Lane] = []  # a core has one for each pipe, side by side
        self.works: list[Work] = []
        self.lines = array("I")
        self.addresses = array("q")  # in global memory, where its work has a region there
        self.awaited = array("i")  # an event of another lane, up to which that lane must be done; or NO_EVENT
        self.also_awaited: dict[int, list[int]] = {}
        self.left_out: dict[str, None] = {}  # says what takes time in this launch and is not in the log

    def __len__(self) -> int:
        return len(self.works)

    @cached_property
    def lane_of(self) -> Array:
        """For each event, an index into `lanes`. Only for a log that is whole."""
        numbers = np.empty(len(self), np.intc)
        for number, lane in enumerate(self.lanes):
            numbers[np.asarray(lane.events, np.intc)] = number
        return numbers

    @cached_property
    def uses_cube_pipes(self) -> bool:
        return any(lane.events and lane.pipe in (Pipe.M, Pipe.MTE1, Pipe.FIX) for lane in self.lanes)

    def lane(self, event: int) -> Lane:
        return self.lanes[self.lane_of[event]]

    @cached_property
    def before(self) -> array[int]:
        """For each event, the one before it in its lane, or NO_EVENT. Only for a log that is whole."""
        earlier = array("i", [NO_EVENT]) * len(self)
        for lane in self.lanes:
            events = np.asarray(lane.events, np.intc)
            np.frombuffer(earlier, np.intc)[events[1:]] = events[:-1]
        return earlier

    def add_wait(self, event: int, other: int) -> None:
        if self.awaited[event] == NO_EVENT:
            self.awaited[event] = other
        elif other != NO_EVENT:
            self.also_awaited.setdefault(event, []).append(other)

    def awaited_by(self, event: int) -> list[int]:
        first = self.awaited[event]
        return [] if first == NO_EVENT else [first, *self.also_awaited.get(event, ())]

    def is_like_the_events_before(self, repeat: Repeat) -> bool:
        """Whether they do the same, and each waits for events that lie equally far back."""
        start, length = repeat.start, repeat.length
        earlier, later = slice(start - length, start), slice(start, None)
        if self.works[earlier] != self.works[later] or self.lines[earlier] != self.lines[later]:
            return False
        awaited = np.array(self.awaited[earlier])
        further = self._further_waits_since(start - length)
        moved = {event + length: [each + length for each in others] for event, others in further if event < start}
        return np.array_equal(awaited + length * (awaited != NO_EVENT), self.awaited[later]) and moved == dict(
            self._further_waits_since(start)
        )

    def add_copies(self, repeat: Repeat) -> None:
        """Each address goes on by as much as it differs from that before. The lanes are left to their writers."""
        start, _, copies = repeat
        addresses = np.array(self.addresses[start - repeat.length :]).reshape(2, -1)
        awaited, further = np.array(self.awaited[start:]), self._further_waits_since(start)
        self.works += self.works[start:] * copies
        self.lines += self.lines[start:] * copies
        _extend(self.addresses, addresses[1], addresses[1] - addresses[0], copies)
        _extend(self.awaited, awaited, np.intc(repeat.length) * (awaited != NO_EVENT), copies)
        if further:
            for shift in range(repeat.length, repeat.added + 1, repeat.length):
                self.also_awaited.update(
                    {event + shift: [each + shift for each in others] for event, others in further}
                )

    def _further_waits_since(self, start: int) -> list[tuple[int, list[int]]]:
        """For a `start` at which no call was in a queue."""
        return list(takewhile(lambda each: each[0] >= start, reversed(self.also_awaited.items())))


class LaneWriter:
    """Adds the events of one pipe."""

    def __init__(self, log: EventLog, writers: dict[int, list[LaneWriter]], state: PipeState) -> None:
        self.log, self._writers, self._state = log, writers, state
        self._machine = state.core.machine
        self._lane = Lane(state.core.position, state.pipe)
        self._ticks = array("q")  # at which its events have run
        self._clock: Clock = clocks.at_tick(0)  # what its events so far have waited for
        self._flagged = 0
        self._sent: dict[int, Clock] = {}  # by the tick of a recent signal, what that had waited for
        self._auto_synced = [PIPE_INDEX[pipe] for pipe in pipes_awaited(state.core, state.pipe) if pipe is not Pipe.S]
        log.lanes.append(self._lane)

    @staticmethod
    def of_core(log: EventLog, writers: dict[int, list[LaneWriter]], core: Core) -> list[LaneWriter]:
        """`writers` has those of the launch's cores so far, by the indices that clocks know."""
        if core.index not in writers:
            writers[core.index] = [LaneWriter(log, writers, state) for state in core.pipes.values()]
        return writers[core.index]

    def issue(self, work: Work, line: int, address: int = 0) -> int:
        log = self.log
        event = len(log.works)
        log.works.append(work)
        log.lines.append(line)
        log.addresses.append(address)
        log.awaited.append(NO_EVENT)
        self._lane.events.append(event)
        if self._state.queue:
            self._state.submit(partial(self._run, event, work), line, self._machine.tick)
        else:
            self._run(event, work)
        return event

    def count_since(self, event: int) -> int:
        return len(self._lane.events) - bisect_left(self._lane.events, event)

    def add_copies(self, repeat: Repeat) -> None:
        """Clocks name the last two passes by their ticks, so those go to the last two copies."""
        if count := self.count_since(repeat.start):
            _extend(self._lane.events, np.array(self._lane.events[-count:]), repeat.length, repeat.copies)
            at = len(self._ticks) - 2 * count
            self._ticks[at:at] = self._ticks[at : at + 1] * (count * repeat.copies)

    def _run(self, event: int, work: Work) -> None:
        state = self._state
        if state.clock is not self._clock or state.flagged != self._flagged:
            for other in self._newly_awaited():
                self.log.add_wait(event, other)
            self._clock, self._flagged = state.clock, state.flagged
        if self._auto_synced:
            self._add_auto_sync(event)
        self._machine.tick = tick = self._machine.tick + 1
        self._ticks.append(tick)
        if work.role is _SIGNAL:
            if len(self._sent) > _MOST_SENT:
                self._sent.clear()
            self._sent[tick] = state.clock

    def _add_auto_sync(self, event: int) -> None:
        """Makes an event wait for the latest calls that it conflicts with, as the vendor's compiler would."""
        log, is_raw = self.log, self._machine.program.source.is_raw
        work = log.works[event]
        if not (work.reads or work.writes) or is_raw(log.lines[event]):
            return
        for index in self._auto_synced:
            writer = self._writers[self._state.core.index][index]
            have_run = len(writer._ticks)
            for other in reversed(writer._lane.events[max(have_run - _RECENT, 0) : have_run]):
                if _conflict(work, log.works[other]) and not is_raw(log.lines[other]):
                    log.add_wait(event, other)
                    break

    def _newly_awaited(self) -> Iterator[int]:
        state, before = self._state, self._clock
        now, own = state.clock, self._writers[state.core.index]
        if state.index != SCALAR and now is own[SCALAR]._clock:
            return  # a barrier on all pipes, which the scalar unit has waited at before it issued this call
        if later := [index for index in range(FOREIGN) if now[index] > before[index]]:
            # What the latest signal had itself waited for needs no wait of its own.
            latest = max(later, key=now.__getitem__) if later[1:] else later[0]
            implied = own[latest]._sent.pop(now[latest], before)
            for index in later:
                if now[index] > implied[index]:
                    yield own[index]._last_up_to(now[index], before[index])
        if state.flagged != self._flagged:
            yield own[PIPE_INDEX[Pipe.M if state.pipe is Pipe.FIX else Pipe.FIX]]._last_up_to(state.flagged, 0)
        if now[FOREIGN] is not before[FOREIGN]:
            for core, ticks in now[FOREIGN].items():
                known = before[FOREIGN].get(core, (0,) * FOREIGN)
                if ticks != known and core in self._writers:
                    yield from map(LaneWriter._last_up_to, self._writers[core], ticks, known)

    def _last_up_to(self, tick: int, known: int) -> int:
        """Returns its last event that had run by this tick, unless that had run by the `known` one too."""
        count = bisect_right(self._ticks, tick)
        return self._lane.events[count - 1] if count and self._ticks[count - 1] > known else NO_EVENT
