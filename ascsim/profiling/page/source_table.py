"""The source beside its costs. It has the lines that make calls and those around them, never a whole file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ascsim.profiling.launches import LaunchTimes, LineCost
from ascsim.profiling.page.timeline_data import place_key
from ascsim.rendering.page import as_html
from ascsim.source_files import source_lines

_CONTEXT, _LONGEST_LINE = 4, 200
_COLUMNS = ("calls", "busy µs", "stall µs", "critical path", "pipes", "line", "")
_NO_COSTS = "<td></td>" * 5


def source_table(launch: LaunchTimes, most_lines: int) -> str:
    """`most_lines` counts those with costs."""
    on_path: dict[tuple[str, int], float] = defaultdict(float)
    for share in launch.critical_path:
        if share.pipe != "launch":
            on_path[share.file, share.line] += share.time_us
    costs = sorted(launch.lines, key=lambda cost: -on_path[cost.file, cost.line] - cost.busy_us - cost.stall_us)
    files: dict[str, dict[int, LineCost]] = defaultdict(dict)
    for cost in costs[:most_lines]:
        files[cost.file][cost.line] = cost
    all_lines = {(cost.file, cost.line): cost for cost in costs}
    rows = "".join(row for file, lines in files.items() for row in _rows(launch, file, lines, all_lines, on_path))
    note = ""
    if len(costs) > most_lines:
        note = f"Of {len(costs):,} lines with calls, these are the {most_lines:,} that take longest; --json has all."
        note = f'<p class="note">{note}</p>'
    heading = "".join(f"<th>{column}</th>" for column in _COLUMNS)
    return f'{note}<div class="source"><table><thead><tr>{heading}</tr></thead><tbody>{rows}</tbody></table></div>'


def _rows(
    launch: LaunchTimes,
    file: str,
    wanted: dict[int, LineCost],
    costs: dict[tuple[str, int], LineCost],
    on_path: dict[tuple[str, int], float],
) -> Iterator[str]:
    source = launch.source
    numbers = {near for line in wanted for near in range(line - _CONTEXT, line + _CONTEXT + 1)}
    if file == source.name:
        texts = {number: source.line(number) for number in sorted(numbers) if 0 < number <= source.line_count}
    else:
        lines = source_lines(file, source.name)
        texts = {number: lines[number - 1] for number in numbers if 0 < number <= len(lines)}
    missing = "" if texts else ": it cannot be read, so these are the trace's calls"
    if not texts:
        texts = _calls_of_trace(launch, file)
    yield f'<tr class="file"><th colspan="7">{as_html(file)}{missing}</th></tr>'
    previous = None
    for number in sorted({*wanted, *(numbers & texts.keys())}):
        if previous is not None and number > previous + 1:
            yield f"<tr>{_NO_COSTS}<td>⋮</td><td></td></tr>"
        previous = number
        text = texts.get(number, "").rstrip().expandtabs(4)
        text = text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"
        code = f"<td>{number}</td><td>{as_html(text)}</td>"
        if cost := costs.get((file, number)):
            cells = _costs(cost, on_path[file, number], launch.duration_us)
            yield f'<tr data-place="{as_html(place_key(file, number))}" tabindex="0">{cells}{code}</tr>'
        else:
            yield f"<tr>{_NO_COSTS}{code}</tr>"


def _calls_of_trace(launch: LaunchTimes, file: str) -> dict[int, str]:
    """Returns, by the line of that file, the first call that came from it."""
    texts: dict[int, str] = {}
    for line in sorted(set(launch.log.lines)):
        place = launch.place(line)
        if place.file == file and place.line not in texts:
            texts[place.line] = launch.source.line(line).strip()
    return texts


def _costs(cost: LineCost, path_us: float, total_us: float) -> str:
    def cell(kind: str, time_us: float, text: str) -> str:
        return f'<td class="bar {kind}" style="--share:{time_us / total_us:.1%}">{text if time_us else ""}</td>'

    return (
        f"<td>{cost.calls:,}</td>"
        + cell("busy", cost.busy_us, f"{cost.busy_us:,.2f}")
        + cell("stall", cost.stall_us, f"{cost.stall_us:,.2f}")
        + cell("path", path_us, f"{path_us / total_us:.1%}")
        + f"<td>{' '.join(pipe.removeprefix('PIPE_') for pipe in cost.pipes)}</td>"
    )
