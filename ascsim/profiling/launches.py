"""The figures of one launch: how busy its pipes are, what bounds it, and what each source line costs."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from asc_isa.numerics import Array
from asc_isa.products import Pipe, Unit
from assembler.support.source import Source, SourceLine
from interpreter.timing.critical_path import Step, critical_path
from interpreter.timing.event_log import Lane
from interpreter.timing.memory_system import MemorySystem
from interpreter.timing.schedule import Schedule
from interpreter.timing.work import Work

SHORTEST_VALIDATED_US = 20
_SATURATED = 0.7  # the share of the time from which a pipe or a memory counts as the bound
_NOTABLE = 0.05  # of the duration


class PipeUse(NamedTuple):
    """One pipe, over the cores of one kind."""

    core: str
    pipe: str
    busy_us: float  # the mean
    busiest_us: float
    ratio: float  # of the mean to the launch's duration


class LineCost(NamedTuple):
    """A line of the source, or of a trace that names none. Times are the mean over the cores that run it."""

    file: str
    line: int
    pipes: list[str]
    calls: int  # on all cores
    busy_us: float
    stall_us: float  # for which it held its pipe, waiting for another


class PathShare(NamedTuple):
    """All the time that the critical path spends in one line on one pipe."""

    file: str
    line: int
    pipe: str  # or `launch`, or `issue` for the scalar unit's issuing of calls
    time_us: float


class LaunchTimes:
    def __init__(self, schedule: Schedule, memory: MemorySystem, source: Source) -> None:
        """`memory` is as this launch has left it."""
        self.schedule, self.log, self.chip, self.source = schedule, schedule.log, schedule.chip, source
        self.us = self.chip.microseconds
        self.name = self.log.launch.name
        self.duration_us = self.chip.launch_us + self.us(schedule.cycles)
        self.memory_us = {"HBM": self.us(memory.hbm.busy), "L2": self.us(memory.l2.busy)}
        self.memory_bytes = {"HBM": round(memory.hbm.bytes), "L2": round(memory.l2.bytes)}
        self.blocks = len(schedule.block_starts)
        self.place = cache(self._place)

    def _place(self, line: int) -> SourceLine:
        origin = self.source.origin(line)
        return SourceLine(*origin) if origin else SourceLine(self.source.name, line)

    @property
    def own_place(self) -> SourceLine:
        """That of its `.launch`, or without one of its first call."""
        return self.place(self.log.launch.line or self.log.lines[0])

    def unit_of(self, lane: Lane) -> Unit:
        """The core of a trace without `.core` counts as a cube core if it uses the cube's pipes."""
        if lane.position.unit:
            return lane.position.unit
        return Unit.CUBE if self.log.uses_cube_pipes and lane.pipe is not Pipe.V else Unit.VECTOR

    @cached_property
    def _busy(self) -> Array:
        return np.frombuffer(self.schedule.end) - np.frombuffer(self.schedule.start)

    @cached_property
    def lane_busy_us(self) -> dict[Lane, float]:
        """The scalar unit is also busy for each call that it issues."""
        lanes = self.log.lanes
        busy = np.bincount(self.log.lane_of, self._busy, len(lanes))
        issued: dict[object, int] = defaultdict(int)
        for lane in lanes:
            issued[lane.position] += len(lane.events)
        return {
            lane: self.us(cycles + (issued[lane.position] * self.chip.issue_cycles if lane.pipe is Pipe.S else 0))
            for lane, cycles in zip(lanes, busy.tolist())
        }

    @cached_property
    def pipes(self) -> list[PipeUse]:
        times = defaultdict(list)
        for lane, busy_us in self.lane_busy_us.items():
            times[self.unit_of(lane), lane.pipe].append(busy_us)
        return [
            PipeUse(str(unit), str(pipe), (mean := sum(each) / len(each)), max(each), mean / self.duration_us)
            for (unit, pipe), each in times.items()
            if any(each)
        ]

    @cached_property
    def lines(self) -> list[LineCost]:
        """The dearest first."""
        log, schedule = self.log, self.schedule
        lines = np.asarray(log.lines)
        numbers = np.unique(lines)
        places: dict[SourceLine, int] = {}
        place_of_line = np.array([places.setdefault(self.place(line), len(places)) for line in numbers.tolist()])
        which = place_of_line[np.searchsorted(numbers, lines)]
        stalls = np.frombuffer(schedule.start) - np.frombuffer(schedule.ready)
        calls, busy, stalled = (np.bincount(which, weights).tolist() for weights in (None, self._busy, stalls))
        lanes = defaultdict(list)
        for key in np.unique(which * len(log.lanes) + log.lane_of).tolist():
            lanes[key // len(log.lanes)].append(log.lanes[key % len(log.lanes)])
        costs = []
        for place, at in places.items():
            cores, pipes = len({lane.position for lane in lanes[at]}), sorted({str(lane.pipe) for lane in lanes[at]})
            costs.append(LineCost(*place, pipes, calls[at], self.us(busy[at]) / cores, self.us(stalled[at]) / cores))
        return sorted(costs, key=lambda cost: -cost.busy_us - cost.stall_us)

    @cached_property
    def steps(self) -> list[Step]:
        return critical_path(self.schedule)

    @cached_property
    def _cycles_on_path(self) -> dict[tuple[int, Work | None], float]:
        """By the trace's line and its work, or None for the issuing of calls."""
        lines, works = self.log.lines, self.log.works
        cycles: dict[tuple[int, Work | None], float] = defaultdict(float)
        for event, start, end, is_issue, _ in self.steps:
            if end != start:
                cycles[lines[event], None if is_issue else works[event]] += end - start
        return cycles

    @cached_property
    def critical_path(self) -> list[PathShare]:
        """The longest first. They add up to the duration."""
        shares: dict[tuple[SourceLine, str], float] = defaultdict(float)
        shares[self.own_place, "launch"] = self.chip.launch_us
        for (line, work), cycles in self._cycles_on_path.items():
            shares[self.place(line), str(work.pipe) if work else "issue"] += self.us(cycles)
        listed = [PathShare(*place, pipe, time) for (place, pipe), time in shares.items() if time]
        return sorted(listed, key=lambda share: -share.time_us)

    @cached_property
    def floor_us(self) -> float:
        """The duration if all pipes overlapped perfectly."""
        return self.chip.launch_us + max(*self.memory_us.values(), *(use.busiest_us for use in self.pipes), 0)

    @cached_property
    def bound(self) -> str:
        """`HBM`, `L2`, a pipe, `launch`, or `waiting` if nothing is busy for most of the time."""
        working_us = self.duration_us - self.chip.launch_us
        if working_us < self.chip.launch_us:
            return "launch"
        on_path: dict[str, float] = defaultdict(float)
        for share in self.critical_path:
            on_path[str(Pipe.S) if share.pipe == "issue" else share.pipe] += share.time_us
        for times in (self.memory_us, on_path):
            name = max(times, key=times.__getitem__)
            if times[name] >= _SATURATED * working_us:
                return name
        return "waiting"

    @cached_property
    def _assumed_us(self) -> float:
        """The time on the critical path of calls for which no rate is published."""
        on_path = self._cycles_on_path.items()
        return self.us(sum(cycles for (_, work), cycles in on_path if work and work.has_assumed_cost))

    @property
    def caveats(self) -> list[str]:
        """Why this launch lies outside what the model was validated on."""
        caveats = []
        if self.duration_us < SHORTEST_VALIDATED_US:
            caveats.append(f"the model was not validated on launches under {SHORTEST_VALIDATED_US} µs")
        scalar_us = max((use.busiest_us for use in self.pipes if use.pipe == str(Pipe.S)), default=0)
        if self.bound == str(Pipe.S) or scalar_us > self.duration_us / 2:
            caveats.append("it may be bound by scalar arithmetic, which a trace does not have and the model leaves out")
        caveats += self.log.left_out
        if self._assumed_us > _NOTABLE * self.duration_us:
            caveats.append("it has calls that stand for many of the vendor's steps, and whose cost is only assumed")
        if self.log.launch.partial_of:
            caveats.append("the trace has only some of its blocks, and the others would take bandwidth and cores")
        return caveats

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "duration_us": self.duration_us,
            "blocks": self.blocks,
            "bound": self.bound,
            "caveats": self.caveats,
            "memory": {
                name: {"bytes": self.memory_bytes[name], "busy_us": time} for name, time in self.memory_us.items()
            },
            **{key: [each._asdict() for each in getattr(self, key)] for key in ("pipes", "lines", "critical_path")},
        }
