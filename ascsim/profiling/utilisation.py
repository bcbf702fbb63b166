"""`--csv`: the columns of the vendor's `PipeUtilization.csv`."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from asc_isa.products import Pipe, Unit
from ascsim.files import Drafts
from ascsim.profiling.launches import LaunchTimes
from ascsim.profiling.outputs import CSV_NAME

_PREFIXES = {Unit.CUBE: "aic", Unit.VECTOR: "aiv"}
_PIPES = {
    Unit.CUBE: {
        Pipe.M: "cube",
        Pipe.S: "scalar",
        Pipe.MTE1: "mte1",
        Pipe.MTE2: "mte2",
        Pipe.MTE3: "mte3",
        Pipe.FIX: "fixpipe",
    },
    Unit.VECTOR: {Pipe.V: "vec", Pipe.S: "scalar", Pipe.MTE2: "mte2", Pipe.MTE3: "mte3"},
}


def _columns() -> Iterator[str]:
    yield from ("block_id", "sub_block_id")
    for unit, prefix in _PREFIXES.items():
        yield from (f"{prefix}_time(us)", f"{prefix}_total_cycles")
        yield from (f"{prefix}_{name}_{kind}" for name in _PIPES[unit].values() for kind in ("time(us)", "ratio"))
    yield "note"


def save_utilisation(folder: Path, launches: Sequence[LaunchTimes]) -> None:
    """Of several launches, each gets a numbered folder, as from the vendor's profiler."""
    with Drafts() as drafts:
        for number, rows in enumerate([_rows(launch) for launch in launches] or [iter(())]):
            own = folder / str(number) if len(launches) > 1 else folder
            own.mkdir(parents=True, exist_ok=True)
            text = io.StringIO()
            writer = csv.DictWriter(text, list(_columns()), restval="NA")
            writer.writeheader()
            writer.writerows(rows)
            with drafts.of(own / CSV_NAME) as stream:
                stream.write(text.getvalue().encode())


def _rows(launch: LaunchTimes) -> Iterator[dict[str, object]]:
    schedule, note = launch.schedule, "; ".join(["an estimate by ascsim", *launch.caveats]).replace("µ", "u")
    for position, group in groupby(launch.log.lanes, lambda lane: lane.position):
        lanes = list(group)
        ends = [schedule.done[lane.events[-1]] for lane in lanes if lane.events]
        if not ends:
            continue
        cycles = max(ends) - schedule.block_starts[position.block_idx]
        for unit in dict.fromkeys(launch.unit_of(lane) for lane in lanes):
            prefix, time_us = _PREFIXES[unit], launch.us(cycles)
            row: dict[str, object] = {"block_id": position.block_idx, "sub_block_id": f"{unit}{position.sub_block_idx}"}
            row |= {f"{prefix}_time(us)": f"{time_us:.6f}", f"{prefix}_total_cycles": round(cycles), "note": note}
            for lane in lanes:
                if name := _PIPES[unit].get(lane.pipe):
                    busy_us = launch.lane_busy_us[lane] if launch.unit_of(lane) is unit else 0
                    row[f"{prefix}_{name}_time(us)"] = f"{busy_us:.6f}"
                    row[f"{prefix}_{name}_ratio"] = f"{busy_us / time_us if time_us else 0:.6f}"
            yield row
