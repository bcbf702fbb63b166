"""Gives each event of a log its time.

An event starts once the scalar unit has issued it, its pipe is free, and all that it waits for is done. Lanes run ahead
on their own, and only transfers to and from global memory are put into one order.
"""

from __future__ import annotations

import heapq
from array import array
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from asc_isa.products import Pipe, Unit
from asc_isa.timing.chips import ChipTiming
from assembler.support.progress import report_progress
from interpreter.timing.costs import cost_of
from interpreter.timing.event_log import NO_EVENT, EventLog, Lane
from interpreter.timing.memory_system import MemorySystem
from interpreter.timing.same_addresses import cores_in_step
from interpreter.timing.work import Work

_NOT_YET = -1.0
_CHUNK = 1024  # events of a lane whose columns are gathered at once
_Cost = tuple[float, float, float, Work | None]  # a `Cost`, and the work again if it is a transfer


@dataclass
class Schedule:
    """The columns are by event, and in cycles since the launch began."""

    log: EventLog
    chip: ChipTiming
    issued_after: array[int]  # the core's last event on PIPE_S before it, or NO_EVENT
    calls_since: array[int]  # how many events the scalar unit has issued since that one, itself included
    ready: array[float]  # it has been issued, and its pipe is free: from here to its start it stalls
    start: array[float]
    end: array[float]  # its pipe can start the next
    done: array[float]  # its result is there, and those of all earlier events of its lane
    block_starts: dict[int, float]  # later than 0 for a block that had to wait for a core
    cores_in_step: dict[int, int]  # for a load that several cores make at the same time, their number
    cycles: float = 0  # until the last event is done


def scheduled(log: EventLog, chip: ChipTiming, memory: MemorySystem) -> Schedule:
    ready, start, end, done = (array("d", [_NOT_YET]) * len(log) for _ in range(4))
    in_step = cores_in_step(log, blocks_at_once(log, chip))
    schedule = Schedule(log, chip, *_order_of_issue(log), ready, start, end, done, {}, in_step)
    memory.begin_launch()
    _Scheduler(schedule, memory).run()
    schedule.cycles = float(np.frombuffer(schedule.done).max())
    return schedule


def _order_of_issue(log: EventLog) -> tuple[array[int], array[int]]:
    issued_after, calls_since = np.empty(len(log), np.intc), np.empty(len(log), np.intc)
    for first in range(0, len(log.lanes), len(Pipe)):
        lanes = {lane.pipe: np.asarray(lane.events, np.intc) for lane in log.lanes[first : first + len(Pipe)]}
        events = np.sort(np.concatenate(list(lanes.values())))
        earlier = np.searchsorted(lanes[Pipe.S], events)
        issued_after[events] = np.append(NO_EVENT, lanes[Pipe.S])[earlier]
        calls_since[events] = np.arange(len(events)) - np.append(-1, np.searchsorted(events, lanes[Pipe.S]))[earlier]
    return array("i", issued_after.tobytes()), array("i", calls_since.tobytes())


def blocks_at_once(log: EventLog, chip: ChipTiming) -> int:
    has_cubes = log.uses_cube_pipes or any(unit is Unit.CUBE for unit, _ in log.launch.cores)
    return chip.cube_cores if has_cubes else 2 * chip.cube_cores


class _Scheduler:
    """Each lane is a generator. It yields the event that it waits for, or the time at which it wants to transfer."""

    def __init__(self, schedule: Schedule, memory: MemorySystem) -> None:
        self._schedule, self._memory = schedule, memory
        self._cost = cache(self._cost_of)
        self._runnable: list[Iterator[int | float]] = []
        self._waiting: dict[int, list[Iterator[int | float]]] = {}  # by the event
        self._in_order: list[tuple[float, int, Iterator[int | float]]] = []  # a heap
        self._blocks: dict[int, list[Lane]] = defaultdict(list)
        for lane in schedule.log.lanes:
            if lane.events:
                self._blocks[lane.position.block_idx].append(lane)
        self._reading_l1 = {lane.position for lane in schedule.log.lanes if lane.pipe is Pipe.MTE1 and lane.events}
        self._unstarted = deque(sorted(self._blocks))
        self._lanes_left = {block: len(lanes) for block, lanes in self._blocks.items()}

    def run(self) -> None:
        for _ in range(blocks_at_once(self._schedule.log, self._schedule.chip)):
            self._start_block(0.0)
        runnable, waiting, in_order, turns = self._runnable, self._waiting, self._in_order, 0
        while runnable or in_order:
            lane = runnable.pop() if runnable else heapq.heappop(in_order)[2]
            wanted = next(lane, None)
            if type(wanted) is int:
                waiting.setdefault(wanted, []).append(lane)
            elif wanted is not None:
                turns += 1
                heapq.heappush(in_order, (wanted, turns, lane))
        assert not self._waiting, "blocks that wait for each other all have a core"

    def _start_block(self, time: float) -> None:
        if self._unstarted:
            block = self._unstarted.popleft()
            self._schedule.block_starts[block] = time
            self._runnable += [self._lane(lane, time) for lane in reversed(self._blocks[block])]

    def _cost_of(self, work: Work) -> _Cost:
        return *cost_of(work, self._schedule.chip), work if work.in_global_memory else None

    def _columns(self, events: array[int]) -> Iterator[tuple[int, int, float, int, _Cost]]:
        """Yields each event, the scalar event before it, the cycles to issue it after that, its wait, and its cost."""
        schedule, log = self._schedule, self._schedule.log
        report_progress("timing")
        at = np.frombuffer(events, np.intc)
        scalars, calls, awaited = (
            np.frombuffer(column, np.intc)[at] for column in (schedule.issued_after, schedule.calls_since, log.awaited)
        )
        costs = list(map(self._cost, map(log.works.__getitem__, events)))
        return zip(events, scalars.tolist(), (calls * schedule.chip.issue_cycles).tolist(), awaited.tolist(), costs)

    def _lane(self, lane: Lane, began: float) -> Iterator[int | float]:
        schedule, log, waiting, runnable = self._schedule, self._schedule.log, self._waiting, self._runnable
        readies, starts, ends, dones = schedule.ready, schedule.start, schedule.end, schedule.done
        also_awaited, flag_cycles, transfer = log.also_awaited, schedule.chip.flag_cycles, self._memory.transfer
        shares_l1 = lane.pipe is Pipe.MTE2 and lane.position in self._reading_l1
        free = done = scalar_end = began
        last_scalar = NO_EVENT
        chunks = (self._columns(lane.events[at : at + _CHUNK]) for at in range(0, len(lane.events), _CHUNK))
        for event, scalar, issuing, other, (busy, latency, overlap, transferred) in chain.from_iterable(chunks):
            if scalar != last_scalar:
                if dones[scalar] < 0:
                    yield scalar
                last_scalar, scalar_end = scalar, ends[scalar]
            start = scalar_end + issuing
            if start < free:
                start = free
            readies[event] = start
            if other != NO_EVENT:
                for each in (other, *also_awaited[event]) if event in also_awaited else (other,):
                    if dones[each] < 0:
                        yield each
                    released = dones[each] + flag_cycles
                    if overlap:  # a product and the fixpipe wait for each other's work only by a unit flag
                        released -= min(overlap, ends[each] - starts[each])
                    if released > start:
                        start = released
            if transferred:
                yield float(start)
                cores = schedule.cores_in_step.get(event, 1)
                free = transfer(transferred, log.addresses[event], start, busy, shares_l1, cores)
            else:
                free = start + busy
            if free + latency > done:
                done = free + latency
            starts[event], ends[event], dones[event] = start, free, done
            if event in waiting:
                runnable += waiting.pop(event)
        yield from self._end_lane(lane.position.block_idx)

    def _end_lane(self, block: int) -> Iterator[float]:
        self._lanes_left[block] -= 1
        if not self._lanes_left[block]:
            ended = max(self._schedule.done[lane.events[-1]] for lane in self._blocks[block])
            yield ended
            self._start_block(ended)
