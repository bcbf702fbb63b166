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

import numpy as np

from asc_isa.products import Pipe, Unit
from asc_isa.timing.chips import ChipTiming
from assembler.support.progress import report_progress
from interpreter.timing.costs import cost_of
from interpreter.timing.event_log import NO_EVENT, EventLog, Lane
from interpreter.timing.memory_system import MemorySystem
from interpreter.timing.work import Work

_NOT_YET = -1.0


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
    cycles: float = 0  # until the last event is done


def scheduled(log: EventLog, chip: ChipTiming, memory: MemorySystem) -> Schedule:
    ready, start, end, done = (array("d", [_NOT_YET]) * len(log) for _ in range(4))
    schedule = Schedule(log, chip, *_order_of_issue(log), ready, start, end, done, {})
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
    has_cubes = any(unit is Unit.CUBE for unit, _ in log.launch.cores)
    return chip.cube_cores if has_cubes else 2 * chip.cube_cores


class _Scheduler:
    """Each lane is a generator. It yields the event that it waits for, or the time at which it wants to transfer."""

    def __init__(self, schedule: Schedule, memory: MemorySystem) -> None:
        self._schedule, self._memory = schedule, memory
        self._costs: dict[Work, tuple[float, float, bool]] = {}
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
        turns = 0
        while self._runnable or self._in_order:
            lane = self._runnable.pop() if self._runnable else heapq.heappop(self._in_order)[2]
            turns += 1
            if turns % 65536 == 0:
                report_progress("timing")
            wanted = next(lane, None)
            if type(wanted) is int:
                self._waiting.setdefault(wanted, []).append(lane)
            elif wanted is not None:
                heapq.heappush(self._in_order, (wanted, turns, lane))
        assert not self._waiting, "blocks that wait for each other all have a core"

    def _start_block(self, time: float) -> None:
        if self._unstarted:
            block = self._unstarted.popleft()
            self._schedule.block_starts[block] = time
            self._runnable += [self._lane(lane, time) for lane in reversed(self._blocks[block])]

    def _cost(self, work: Work) -> tuple[float, float, bool]:
        self._costs[work] = *cost_of(work, self._schedule.chip), work.in_global_memory is not None
        return self._costs[work]

    def _lane(self, lane: Lane, began: float) -> Iterator[int | float]:
        schedule, log, costs, waiting = self._schedule, self._schedule.log, self._costs, self._waiting
        issued_after, calls_since, awaited = schedule.issued_after, schedule.calls_since, log.awaited
        readies, starts, ends, dones = schedule.ready, schedule.start, schedule.end, schedule.done
        issue_cycles, flag_cycles = schedule.chip.issue_cycles, schedule.chip.flag_cycles
        shares_l1 = lane.pipe is Pipe.MTE2 and lane.position in self._reading_l1
        free = done = began
        for event in lane.events:
            scalar = issued_after[event]
            if scalar != NO_EVENT and dones[scalar] < 0:
                yield scalar
            issued = (began if scalar == NO_EVENT else ends[scalar]) + calls_since[event] * issue_cycles
            readies[event] = start = issued if issued > free else free
            if awaited[event] != NO_EVENT:
                for other in log.awaited_by(event):
                    if dones[other] < 0:
                        yield other
                    start = max(start, dones[other] + flag_cycles)
            work = log.works[event]
            busy, latency, is_transfer = costs.get(work) or self._cost(work)
            if is_transfer:
                yield float(start)
                free = self._memory.transfer(work, log.addresses[event], start, busy, shares_l1)
            else:
                free = start + busy
            if free + latency > done:
                done = free + latency
            starts[event], ends[event], dones[event] = start, free, done
            if event in waiting:
                self._runnable += waiting.pop(event)
        yield from self._end_lane(lane.position.block_idx)

    def _end_lane(self, block: int) -> Iterator[float]:
        self._lanes_left[block] -= 1
        if not self._lanes_left[block]:
            ended = max(self._schedule.done[lane.events[-1]] for lane in self._blocks[block])
            yield ended
            self._start_block(ended)
