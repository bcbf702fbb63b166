"""A profile on the terminal. The page uses the same words."""

from __future__ import annotations

import os
import shutil
import textwrap
from typing import TYPE_CHECKING

from ascsim.rendering.sheet import Sheet, counted, width
from ascsim.source_files import source_text
from assembler.support.source import SourceLine

if TYPE_CHECKING:
    from ascsim.profiling.launches import LaunchTimes
    from ascsim.profiling.profile import LaunchProfile, Profile

_MOST_LAUNCHES, _MOST_ROWS, _BAR = 5, 8, 20
_WIDEST_FILE, _NARROWEST_TEXT = 20, 16
_BOUNDS = {
    "HBM": "the bandwidth of HBM",
    "L2": "the bandwidth of L2",
    "launch": "the launch itself",
    "waiting": "waiting: its pipes take turns",
}


def bound_in_words(bound: str) -> str:
    return _BOUNDS.get(bound, bound)


def total_in_words(profile: Profile) -> str:
    chip, launches = profile._chip, "1 launch" if len(profile.launches) == 1 else f"{len(profile.launches):,} launches"
    return (
        f"{profile.duration_us:,.2f} µs for {launches} on {profile.product}, "
        f"with {counted(chip.cube_cores, 'cube core')} at {chip.clock_ghz:g} GHz and {chip.hbm_bandwidth:g} TB/s"
    )


def longest_launches(profile: Profile, most: int) -> dict[int, LaunchProfile]:
    """Returns them by their numbers, in the order in which they run."""
    longest = sorted(enumerate(profile.launches), key=lambda each: -each[1].duration_us)[:most]
    return {number: profile.launches[number] for number in sorted(number for number, _ in longest)}


def busy_times(times: LaunchTimes) -> list[tuple[str, float]]:
    """Returns the name of each pipe and memory, and for how long it is busy."""
    pipes = [(f"{use.pipe} of {use.core} cores", use.busy_us) for use in times.pipes]
    return pipes + [(name, time) for name, time in times.memory_us.items() if time]


def show_profile(sheet: Sheet, profile: Profile) -> None:
    longest = longest_launches(profile, _MOST_LAUNCHES)
    for number, launch in longest.items():
        _show_launch(sheet, launch, f"launch {number}" + (f", `{launch.name}`" if launch.name else ""))
    if len(longest) < len(profile.launches):
        sheet.line(f"these are the {len(longest)} longest launches; --json lists them all")
    if not longest:
        _paragraph(sheet, ("note", "bold cyan"), ": no launch makes a call")
    for remark in profile._remarks:
        _paragraph(sheet, ("note", "bold cyan"), f": {remark}")
    _paragraph(sheet, ("estimate", "bold cyan"), f": {total_in_words(profile)}")


def _columns() -> int:
    return max(shutil.get_terminal_size((120, 0)).columns, 40)


def _paragraph(sheet: Sheet, label: tuple[str, str], text: str) -> None:
    """Writes a label, and the text after it wrapped at the terminal's edge."""
    indent = " " * width(label[0])
    first, *others = textwrap.wrap(text, _columns(), initial_indent=indent, subsequent_indent="    ")
    sheet.line(label, first.removeprefix(indent))
    for line in others:
        sheet.line(line)


def _shortened(text: str, room: int) -> str:
    if width(text) <= room:
        return text
    text = text[:room]
    while width(text) > room - 3:
        text = text[:-1]
    return f"{text}..."


def _show_launch(sheet: Sheet, launch: LaunchProfile, title: str) -> None:
    times = launch._times
    total = times.duration_us
    bound = f" on {counted(times.blocks, 'block')}, bound by {bound_in_words(launch.bound)}"
    _paragraph(sheet, (f"{title}: about {total:,.2f} µs", "bold"), bound)
    for caveat in launch.caveats:
        _paragraph(sheet, ("  note", "bold cyan"), f": {caveat}")

    def share(time_us: float) -> list[str]:
        return [f"{time_us:9,.2f}", f"{time_us / total:4.0%}"]

    sheet.line()
    busy = [[name, *share(time), "#" * round(_BAR * time / total)] for name, time in busy_times(times)]
    sheet.table([["busy", f"{'µs':>9}", "", ""], *busy], "  ")
    costs = [(cost[:2], [f"{cost.busy_us:9,.2f}", f"{cost.stall_us:9,.2f}"]) for cost in times.lines[:_MOST_ROWS]]
    _show_lines(sheet, times, ["for each core", f"{'busy µs':>9}", f"{'stall µs':>9}"], costs)
    path = [(each[:2], [*share(each.time_us), each.pipe]) for each in times.critical_path[:_MOST_ROWS]]
    _show_lines(sheet, times, ["critical path", f"{'µs':>9}", "", ""], path)
    sheet.line()
    for advice in launch.advice:
        _paragraph(sheet, (f"advice[{advice.kind}]", "bold yellow"), f": {advice.message}")
        sheet.line(f"  --> {advice.file}:{advice.line}")
        sheet.line(f"  gains up to {advice.gain_us:,.2f} µs ({advice.gain_us / total:.0%})")
        sheet.line()


def _show_lines(
    sheet: Sheet, times: LaunchTimes, heading: list[str], lines: list[tuple[tuple[str, int], list[str]]]
) -> None:
    """Writes each place, its figures, and as much of its text as the terminal has room for."""
    rows = [heading] + [
        [f"{_shortened(os.path.basename(file), _WIDEST_FILE)}:{line}", *figures] for (file, line), figures in lines
    ]
    room = _columns() - 2 - sum(max(map(width, column)) + 2 for column in zip(*rows))
    texts = [_shortened(_text_of(times, *place), max(room, _NARROWEST_TEXT)) for place, _ in lines]
    sheet.line()
    sheet.table([[*row, text] for row, text in zip(rows, ["", *texts])], "  ")


def _text_of(times: LaunchTimes, file: str, line: int) -> str:
    """Returns that line of the trace or of a source, without the namespace that nearly every call has."""
    trace = times.source.name
    text = times.source.line(line).strip() if file == trace else source_text(SourceLine(file, line), trace)
    return text.replace("AscendC::", "")
