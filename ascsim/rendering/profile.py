"""A profile on the terminal."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ascsim.rendering.sheet import Sheet, counted
from ascsim.source_files import source_text
from assembler.support.source import SourceLine

if TYPE_CHECKING:
    from ascsim.profiling.launches import LaunchTimes
    from ascsim.profiling.profile import LaunchProfile, Profile

_MOST_LAUNCHES, _MOST_ROWS, _WIDEST_TEXT, _BAR = 5, 8, 56, 20
_BOUNDS = {
    "HBM": "the bandwidth of HBM",
    "L2": "the bandwidth of L2",
    "launch": "the launch itself",
    "waiting": "waiting: its pipes take turns",
}


def bound_in_words(bound: str) -> str:
    return _BOUNDS.get(bound, bound)


def line_text(times: LaunchTimes, file: str, line: int) -> str:
    """Returns that line of the trace or of a source."""
    trace = times.source.name
    return times.source.line(line).strip() if file == trace else source_text(SourceLine(file, line), trace)


def show_profile(sheet: Sheet, profile: Profile) -> None:
    longest = sorted(profile.launches, key=lambda launch: -launch.duration_us)[:_MOST_LAUNCHES]
    for number, launch in enumerate(profile.launches):
        if launch in longest:
            _show_launch(sheet, launch, f"launch {number}" + (f", `{launch.name}`" if launch.name else ""))
    if (more := len(profile.launches) - len(longest)) > 0:
        sheet.line(f"{more:,} shorter launches are left out; --json lists them all")
    chip, launches = profile._chip, "1 launch" if len(profile.launches) == 1 else f"{len(profile.launches):,} launches"
    sheet.line(
        ("estimate", "bold cyan"),
        f": {profile.duration_us:,.2f} µs for {launches} on {profile.product}, ",
        f"with {counted(chip.cube_cores, 'cube core')} at {chip.clock_ghz:g} GHz and {chip.hbm_bandwidth:g} TB/s",
    )


def _show_launch(sheet: Sheet, launch: LaunchProfile, title: str) -> None:
    times = launch._times
    total = times.duration_us
    sheet.line(
        (f"{title}: about {total:,.2f} µs", "bold"),
        f" on {counted(times.blocks, 'block')}, bound by {bound_in_words(launch.bound)}",
    )
    for caveat in launch.caveats:
        sheet.line(("  note", "bold cyan"), f": {caveat}")

    def place(file: str, line: int) -> list[str]:
        return [f"{os.path.basename(file)}:{line}", line_text(times, file, line)[:_WIDEST_TEXT]]

    def share(time_us: float) -> list[str]:
        return [f"{time_us:10,.2f}", f"{time_us / total:4.0%}"]

    busy = [(f"{use.pipe} of {use.core} cores", use.busy_us) for use in times.pipes]
    busy += [(name, time) for name, time in times.memory_us.items() if time]
    tables = [
        [["busy", f"{'µs':>10}", "", ""]]
        + [[name, *share(time), "#" * round(_BAR * time / total)] for name, time in busy],
        [["for each core", "", f"{'busy µs':>10}", f"{'stall µs':>10}"]]
        + [
            [*place(*cost[:2]), f"{cost.busy_us:10,.2f}", f"{cost.stall_us:10,.2f}"]
            for cost in times.lines[:_MOST_ROWS]
        ],
        [["critical path", "", "", f"{'µs':>10}", ""]]
        + [[*place(*each[:2]), each.pipe, *share(each.time_us)] for each in times.critical_path[:_MOST_ROWS]],
    ]
    for table in tables:
        sheet.line()
        sheet.table(table, "  ")
    sheet.line()
    for advice in launch.advice:
        gain = f"gains up to {advice.gain_us:,.2f} µs ({advice.gain_us / total:.0%})"
        sheet.line((f"advice[{advice.kind}]", "bold yellow"), f": {advice.message}")
        sheet.line(f"  --> {advice.file}:{advice.line}: {gain}")
        sheet.line()
