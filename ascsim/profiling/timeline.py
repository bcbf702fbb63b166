"""`--timeline`: Chrome trace events, which Perfetto and chrome://tracing show."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from asc_isa.products import Pipe
from ascsim.files import replacing
from ascsim.profiling.launches import LaunchTimes
from assembler.program import Position
from assembler.support.progress import report_progress
from interpreter.timing.event_log import Lane
from interpreter.timing.work import Role

# As the vendor's profiler names them.
LANE_NAMES = {
    Pipe.S: "SCALAR",
    Pipe.V: "VECTOR",
    Pipe.M: "CUBE",
    Pipe.MTE1: "MTE1",
    Pipe.MTE2: "MTE2",
    Pipe.MTE3: "MTE3",
    Pipe.FIX: "FIXP",
}
_THREADS = {pipe: number for number, pipe in enumerate(LANE_NAMES, 1)}


def save_timeline(path: Path, launches: Sequence[LaunchTimes], notice: str) -> None:
    """The events are written one by one, since there may be millions."""
    with replacing(path) as stream:
        stream.write(
            f'{{"displayTimeUnit": "ns", "otherData": {json.dumps({"estimate": notice})}, "traceEvents": [\n'.encode()
        )
        for number, event in enumerate(_Timeline().events(launches)):
            stream.write(b",\n" * bool(number) + json.dumps(event, separators=(",", ":")).encode())
        stream.write(b"\n]}\n")


def span_of(launch: LaunchTimes, event: int) -> tuple[float, float]:
    """Returns the cycles between which an event holds its lane. A wait holds it while it stalls."""
    schedule = launch.schedule
    is_wait = launch.log.works[event].role is Role.WAIT
    return schedule.ready[event] if is_wait else schedule.start[event], schedule.end[event]


class _Timeline:
    def __init__(self) -> None:
        self._processes: dict[str, int] = {}
        self._named: set[tuple[int, int]] = set()
        self._arrows = count(1)

    def events(self, launches: Sequence[LaunchTimes]) -> Iterator[dict[str, Any]]:
        """Each launch begins where the one before it ends."""
        began_us = 0.0
        for launch in launches:
            on_path = {step.event for step in launch.steps if not step.is_issue}
            for number, lane in enumerate(launch.log.lanes):
                report_progress("writing the timeline", number, len(launch.log.lanes))
                if lane.events:
                    yield from self._names(lane)
                    yield from self._of_lane(launch, lane, began_us + launch.chip.launch_us, on_path)
            began_us += launch.duration_us

    def _ids(self, lane: Lane) -> dict[str, int]:
        process = self._processes.setdefault(_title(lane.position), len(self._processes) + 1)
        return {"pid": process, "tid": _THREADS[lane.pipe]}

    def _names(self, lane: Lane) -> Iterator[dict[str, Any]]:
        ids = self._ids(lane)
        if (ids["pid"], ids["tid"]) not in self._named:
            self._named.add((ids["pid"], ids["tid"]))
            yield {"ph": "M", "name": "process_name", **ids, "args": {"name": _title(lane.position)}}
            yield {"ph": "M", "name": "thread_name", **ids, "args": {"name": LANE_NAMES[lane.pipe]}}

    def _of_lane(self, launch: LaunchTimes, lane: Lane, zero_us: float, on_path: set[int]) -> Iterator[dict[str, Any]]:
        log, ids = launch.log, self._ids(lane)

        def time(cycles: float) -> float:
            return round(zero_us + launch.us(cycles), 6)

        for event in lane.events:
            work, line = log.works[event], log.lines[event]
            start, end = map(time, span_of(launch, event))
            details = {"line": line, "source": "{}:{}".format(*launch.place(line)), "critical": event in on_path}
            category = work.role.name.lower()
            yield {
                "ph": "X",
                "name": work.name,
                "cat": category,
                **ids,
                "ts": start,
                "dur": round(end - start, 6),
                "args": details,
            }
            for signal in log.awaited_by(event):
                if log.works[signal].role is Role.SIGNAL and work.role is Role.WAIT:
                    arrow = {"name": "signal", "cat": "signal", "id": next(self._arrows)}
                    yield {"ph": "s", **arrow, **self._ids(log.lane(signal)), "ts": time(launch.schedule.start[signal])}
                    yield {"ph": "f", "bp": "e", **arrow, **ids, "ts": end}


def _title(position: Position) -> str:
    return f"{position} (estimate)"
