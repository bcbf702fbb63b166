"""A launch's timeline as data for the page. What does not fit call by call is merged into stretches of equal length."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from asc_isa.numerics import Array
from asc_isa.products import Pipe
from ascsim.blocks import BlockChoice
from ascsim.profiling.lanes import LANE_NAMES, cores_of, notify_that_ends
from ascsim.profiling.launches import LaunchTimes
from ascsim.rendering.sheet import counted, harmless
from assembler.program import Position
from assembler.support.progress import report_progress
from assembler.support.source import SourceLine
from interpreter.timing.event_log import NO_EVENT, Lane

MOST_CORES = 128
_FEWEST_STRETCHES, _MOST_STRETCHES = 16, 2000  # on one lane


class TimelineData:
    """Times are in whole cycles. `notes` says what was merged or left out."""

    def __init__(self, launch: LaunchTimes, choice: BlockChoice | None, most_calls: int, most_stretches: int) -> None:
        self._launch, self._log = launch, launch.log
        self._end = max(1, round(launch.schedule.cycles))
        self._on_path = {step.event for step in launch.steps if not step.is_issue}
        self._path = self._path_by_lane()
        self._kinds: dict[tuple[str, str, int, bool], int] = {}
        self._places: dict[SourceLine, int] = {}
        self._place_of_line: dict[int, int] = {}
        self.notes: list[str] = []
        self._cores = self._shown_cores(choice)
        self._exact_until = self._share_out(most_calls)
        # Those with the most detail come first.
        self._cores = {core: self._cores[core] for core in sorted(self._cores, key=lambda c: -self._exact_until[c])}
        self._numbers = {lane: at for at, lane in enumerate(lane for lanes in self._cores.values() for lane in lanes)}
        self._stretches = min(max(most_stretches // len(self._numbers), _FEWEST_STRETCHES), _MOST_STRETCHES)
        self._note_merging()

    def _path_by_lane(self) -> dict[tuple[Position, Pipe], list[float]]:
        """Returns the start and end of each span that the critical path spends there. Issuing is the scalar unit's."""
        spans: dict[tuple[Position, Pipe], list[float]] = defaultdict(list)
        for step in self._launch.steps:
            lane = self._log.lane(step.event)
            edges = spans[lane.position, Pipe.S if step.is_issue else lane.pipe]
            if edges and edges[-1] == step.start:
                edges[-1] = step.end
            elif step.end > step.start:
                edges += step.start, step.end
        return spans

    def _by_importance(self, cores: list[Position]) -> list[Position]:
        """Those on which the critical path spends the most time come first."""
        times = Counter[Position]()
        for (core, _), edges in self._path.items():
            times[core] += round(sum(edges[1::2]) - sum(edges[::2]))
        return sorted(cores, key=lambda core: -times[core])

    def _shown_cores(self, choice: BlockChoice | None) -> dict[Position, list[Lane]]:
        cores, total = cores_of(self._launch, choice), len(cores_of(self._launch))
        kept = set(self._by_importance(list(cores))[:MOST_CORES])
        if len(kept) < total:
            self.notes.append(f"The timeline has {len(kept):,} of the {total:,} cores. `--show-blocks` chooses them.")
        shown = {}
        for core in filter(kept.__contains__, cores):
            scalar = next(lane for lane in self._log.lanes if lane.pipe is Pipe.S and lane.position == core)
            shown[core] = sorted({scalar, *cores[core]}, key=lambda lane: list(LANE_NAMES).index(lane.pipe))
        return shown

    def _share_out(self, most_calls: int) -> dict[Position, float]:
        """Returns the time before which a core's calls are shown one by one. Only the first may get a part."""
        until: dict[Position, float] = {}
        for core in self._by_importance(list(self._cores)):
            calls = sum(len(lane.events) for lane in self._cores[core])
            if calls <= most_calls:
                until[core], most_calls = np.inf, most_calls - calls
            elif until:
                until[core] = 0
            else:
                ready = np.concatenate([self._times(lane)[0] for lane in self._cores[core]])
                until[core], most_calls = int(np.partition(ready, most_calls)[most_calls]), 0
        return until

    def _note_merging(self) -> None:
        whole = sum(until == np.inf for until in self._exact_until.values())
        if whole == len(self._cores):
            return
        first = next(iter(self._cores))
        if whole:
            exact = f"every call of the first {counted(whole, 'core')} below"
        else:
            first_us = self._launch.chip.launch_us + self._launch.us(self._exact_until[first])
            exact = f"the calls of {first} up to {first_us:,.2f} µs"
        length_us = self._launch.us(self._end / self._stretches)
        self.notes.append(
            f"This launch has {len(self._log):,} calls, too many to draw. The timeline has {exact}. The rest is merged "
            f"into stretches of {length_us:,.3f} µs, whose height shows how busy the pipe is. `--show-blocks` chooses "
            "other cores. The tables count every call."
        )

    def _times(self, lane: Lane) -> list[Array]:
        """Returns when each of its calls is ready, starts and ends."""
        schedule, events = self._launch.schedule, np.asarray(lane.events, np.intp)
        return [np.frombuffer(column)[events] for column in (schedule.ready, schedule.start, schedule.end)]

    def to_json(self) -> dict[str, Any]:
        cores: list[dict[str, Any]] = []
        for core, lanes in self._cores.items():
            report_progress("writing the page", len(cores), len(self._cores))
            name = f"{core}, block {core.block_idx}" if core.unit and core.number != core.block_idx else str(core)
            cores.append({"name": name, "lanes": [self._lane(lane, self._exact_until[core]) for lane in lanes]})
        return {
            "cycles": self._end,
            "usPerCycle": self._launch.us(1),
            "launchUs": self._launch.chip.launch_us,
            "cores": cores,
            "kinds": list(self._kinds),
            "places": [place_key(*place) for place in self._places],
        }

    def _lane(self, lane: Lane, until: float) -> dict[str, Any]:
        ready, start, end = self._times(lane)
        count = int(np.searchsorted(ready, until))
        events, path = lane.events[:count], np.array(self._path.get((lane.position, lane.pipe), []))
        data: dict[str, Any] = {
            "name": LANE_NAMES[lane.pipe],
            "times": _differences(np.stack([ready[:count], start[:count], end[:count]], axis=1)),
            "kinds": [self._kind(event) for event in events],
            "arrows": [number for at, event in enumerate(events) for number in self._arrow(at, event)],
            "path": _differences(np.minimum(path[: 2 * np.searchsorted(path[::2], until)], until)),
        }
        if until < np.inf:
            edges = np.linspace(until, self._end, self._stretches + 1)
            data["merged"] = {
                "from": until,
                "busy": _percentages(start[count:], end[count:], edges),
                "stall": _percentages(ready[count:], start[count:], edges),
                "path": _percentages(path[::2], path[1::2], edges),
            }
        return data

    def _kind(self, event: int) -> int:
        """Returns an index into `kinds`, which has what many calls have in common."""
        work, line = self._log.works[event], self._log.lines[event]
        if line not in self._place_of_line:
            self._place_of_line[line] = self._places.setdefault(self._launch.place(line), len(self._places))
        kind = work.name, work.role.name.lower(), self._place_of_line[line], event in self._on_path
        return self._kinds.setdefault(kind, len(self._kinds))

    def _arrow(self, at: int, event: int) -> tuple[int, ...]:
        """Returns the wait's index on its lane, the lane of its notify, and how long before the wait's end that is."""
        notify, schedule = notify_that_ends(self._launch, event), self._launch.schedule
        if notify == NO_EVENT or self._log.lane(notify) not in self._numbers:
            return ()
        return at, self._numbers[self._log.lane(notify)], round(schedule.end[event]) - round(schedule.start[notify])


def place_key(file: str, line: int) -> str:
    """Returns the name by which a call and the row of its source line find each other."""
    return f"{harmless(file)}:{line}"


def _differences(times: Array) -> list[int]:
    """They have fewer digits than the times."""
    return np.diff(np.rint(times).astype(np.int64).ravel(), prepend=0).tolist()


def _percentages(starts: Array, ends: Array, edges: Array) -> list[int]:
    """Returns how much of each stretch between two edges is covered by these spans, which are in order."""
    if not len(starts) or edges[0] >= edges[-1]:
        return []
    lengths = ends - starts
    sums = np.cumsum(lengths)
    covered = np.interp(edges, np.stack([starts, ends], axis=1).ravel(), np.stack([sums - lengths, sums], 1).ravel())
    return np.rint(100 * np.diff(covered) / np.diff(edges)).astype(int).tolist()
