"""`--timeline`: Chrome trace events, which Perfetto and chrome://tracing show.

Perfetto counts whole nanoseconds, and ties each end of an arrow to the slice that is open on its lane at that time.
So every slice lasts at least 1 ns, none overlaps another, and no arrow ends before it starts.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np

from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array
from ascsim.blocks import BlockChoice
from ascsim.profiling.lanes import LANE_NAMES, cores_of, notify_that_ends
from ascsim.profiling.launches import LaunchTimes
from ascsim.profiling.outputs import new_file
from assembler.support.progress import report_progress
from interpreter.timing.event_log import NO_EVENT, Lane
from interpreter.timing.work import Role

MOST_CALLS = 1_000_000
_MOST_ROUNDS = 50  # of moving notifies ahead of their waits; each round settles one link of a chain
_THREADS = {pipe: number for number, pipe in enumerate(LANE_NAMES, 1)}


def save_timeline(path: Path, launches: Sequence[LaunchTimes], notice: str, choice: BlockChoice | None) -> None:
    """Raises a `Fault` if it would be too long."""
    shown = [[lane for lanes in cores_of(launch, choice).values() for lane in lanes] for launch in launches]
    if (calls := sum(len(lane.events) for lanes in shown for lane in lanes)) > MOST_CALLS:
        way_out = "choose fewer blocks, as with --show-blocks 0, or write a page with --html, which takes any number"
        raise Fault(Code.LIMIT, f"the timeline would have {calls:,} calls; the limit is {MOST_CALLS:,}", help=way_out)
    heading = f'{{"displayTimeUnit": "ns", "otherData": {json.dumps({"estimate": notice})}, "traceEvents": ['
    with new_file(path) as stream:
        stream.write(heading.encode())
        separator = "\n"
        for event in _Timeline().events(launches, shown):
            stream.write((separator + event).encode())
            separator = ",\n"
        stream.write(b"\n]}\n")


class _Timeline:
    """It yields each event as JSON text, since there may be millions."""

    def __init__(self) -> None:
        self._processes: dict[str, int] = {}
        self._named: set[tuple[int, int]] = set()
        self._arrows = count(1)

    def events(self, launches: Sequence[LaunchTimes], shown: Sequence[list[Lane]]) -> Iterator[str]:
        """Each launch begins where the one before it ends."""
        began_us = 0.0
        for number, (launch, lanes) in enumerate(zip(launches, shown)):
            for lane in lanes:
                yield from self._names(lane)
            name = f"launch {number} {launch.name}".strip()
            process, thread = self._ids(lanes[0])
            yield json.dumps({"ph": "i", "s": "g", "name": name, "pid": process, "tid": thread, "ts": began_us})
            yield from self._calls(launch, lanes, began_us + launch.chip.launch_us)
            began_us += launch.duration_us

    def _ids(self, lane: Lane) -> tuple[int, int]:
        return self._processes.setdefault(str(lane.position), len(self._processes) + 1), _THREADS[lane.pipe]

    def _names(self, lane: Lane) -> Iterator[str]:
        process, thread = self._ids(lane)
        if (process, thread) in self._named:
            return
        self._named.add((process, thread))
        for name, arguments in (
            ("process_name", {"name": f"{lane.position} (estimate)"}),
            ("process_sort_index", {"sort_index": process}),
            ("thread_name", {"name": LANE_NAMES[lane.pipe]}),
            ("thread_sort_index", {"sort_index": thread}),
        ):
            yield json.dumps({"ph": "M", "name": name, "pid": process, "tid": thread, "args": arguments})

    def _calls(self, launch: LaunchTimes, lanes: list[Lane], zero_us: float) -> Iterator[str]:
        log = launch.log
        ids = {lane: '"pid":{},"tid":{}'.format(*self._ids(lane)) for lane in lanes}
        ended = ((event, notify_that_ends(launch, event)) for lane in lanes for event in lane.events)
        notifies = {wait: notify for wait, notify in ended if notify != NO_EVENT and log.lane(notify) in ids}
        starts, ends = _slices(launch, lanes, notifies, zero_us)
        on_path = {step.event for step in launch.steps if not step.is_issue}
        source = cache(lambda line: json.dumps("{}:{}".format(*launch.place(line))))
        for number, lane in enumerate(lanes):
            report_progress("writing the timeline", number, len(lanes))
            for event, start, end in zip(lane.events, starts[lane.events].tolist(), ends[lane.events].tolist()):
                work, line = log.works[event], log.lines[event]
                details = f'"line":{line},"source":{source(line)},"critical":{str(event in on_path).lower()}'
                yield (
                    f'{{"ph":"X","name":{json.dumps(work.name)},"cat":"{work.role.name.lower()}",{ids[lane]},'
                    f'"ts":{start / 1000},"dur":{(end - start) / 1000},"args":{{{details}}}}}'
                )
        for wait, notify in notifies.items():
            arrow = f'"name":"signal","cat":"signal","id":{next(self._arrows)}'
            yield f'{{"ph":"s",{arrow},{ids[log.lane(notify)]},"ts":{starts[notify] / 1000}}}'
            yield f'{{"ph":"f","bp":"e",{arrow},{ids[log.lane(wait)]},"ts":{(ends[wait] - 1) / 1000}}}'


def _slices(launch: LaunchTimes, lanes: list[Lane], notifies: dict[int, int], zero_us: float) -> tuple[Array, Array]:
    """Returns by event where its slice starts and ends, in ns. Room for the shortest is taken from those before."""
    schedule, works = launch.schedule, launch.log.works
    is_wait = np.fromiter((work.role is Role.WAIT for work in works), bool, len(works))  # it shows while it stalls
    cycles = np.where(is_wait, schedule.ready, schedule.start), np.asarray(schedule.end)
    starts, ends = ((1000 * (zero_us + launch.us(1) * each)).astype(np.int64) for each in cycles)
    waits, their_notifies = np.fromiter(notifies, np.intp), np.fromiter(notifies.values(), np.intp)
    for _ in range(_MOST_ROUNDS):
        for lane in lanes:
            events, order = np.asarray(lane.events), np.arange(len(lane.events))
            latest = np.minimum(starts[events], ends[events] - 1) - order
            starts[events] = np.minimum.accumulate(latest[::-1])[::-1] + order
            ends[events[:-1]] = np.minimum(ends[events[:-1]], starts[events[1:]])
        if (starts[their_notifies] <= ends[waits] - 1).all():
            break
        np.minimum.at(ends, their_notifies, ends[waits])
    return starts, ends
