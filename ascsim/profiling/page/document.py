"""Puts the page together. It loads nothing, and its policy lets no script run but its own."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING

from ascsim.blocks import BlockChoice
from ascsim.profiling.page.source_table import source_table
from ascsim.profiling.page.timeline_data import TimelineData, place_key
from ascsim.profiling.terminal import bound_in_words, busy_times, longest_launches, total_in_words
from ascsim.rendering.page import STYLE, as_html, prose
from ascsim.rendering.sheet import counted

if TYPE_CHECKING:
    from ascsim.profiling.profile import LaunchProfile, Profile

# These bound the page's size. All launches on it share the last three.
MOST_LAUNCHES, MOST_CALLS, MOST_STRETCHES, MOST_SOURCE_LINES = 20, 300_000, 200_000, 2000
_SCRIPTS = ("lanes.js", "drawing.js", "timeline.js", "page.js")


def page(profile: Profile, choice: BlockChoice | None) -> str:
    shown = longest_launches(profile, MOST_LAUNCHES)
    budgets = _shared_out(MOST_CALLS, [len(launch._times.log) for launch in shown.values()])
    sections = [
        _section(number, launch, TimelineData(launch._times, choice, calls, MOST_STRETCHES // len(shown)), len(shown))
        for (number, launch), calls in zip(shown.items(), budgets)
    ]
    script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])
    return Template(_asset("page.html")).substitute(
        title=as_html(profile._name),
        total=as_html(total_in_words(profile)),
        notice=as_html(profile._notice_with(launch for launch in profile.launches if launch not in shown.values())),
        launches=_launch_table(profile, shown) if len(profile.launches) > 1 else "",
        sections="\n".join(sections) or "<p>No launch makes a call.</p>",
        style=STYLE + _asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files("ascsim.profiling.page").joinpath(name).read_text(encoding="utf-8")


def _shared_out(total: int, wishes: Sequence[int]) -> list[int]:
    """Each gets an equal share, and what the modest ones leave goes to the others."""
    shares = [0] * len(wishes)
    for served, at in enumerate(sorted(range(len(wishes)), key=wishes.__getitem__)):
        shares[at] = min(wishes[at], total // (len(wishes) - served))
        total -= shares[at]
    return shares


def _title(number: int, launch: LaunchProfile) -> str:
    return f"launch {number}" + (f", <code>{as_html(launch.name)}</code>" if launch.name else "")


def _bar(time_us: float, total_us: float) -> str:
    share = time_us / total_us
    return f'<td>{time_us:,.2f}</td><td class="bar busy wide" style="--share:{share:.1%}">{share:.0%}</td>'


def _launch_table(profile: Profile, shown: dict[int, LaunchProfile]) -> str:
    rows = "".join(
        f'<tr><th><a href="#launch-{number}">{_title(number, launch)}</a></th>'
        f"{_bar(launch.duration_us, profile.duration_us)}</tr>"
        for number, launch in shown.items()
    )
    table = f'<table class="figures"><tr><th></th><td>µs</td><td>of the total</td></tr>{rows}</table>'
    if len(shown) < len(profile.launches):
        table += f'<p class="note">These are the {len(shown)} longest launches; --json has all.</p>'
    return f"<nav>{table}</nav>"


def _section(number: int, launch: LaunchProfile, timeline: TimelineData, launches: int) -> str:
    times = launch._times
    busy = "".join(f"<tr><th>{name}</th>{_bar(time, launch.duration_us)}</tr>" for name, time in busy_times(times))
    data = json.dumps(timeline.to_json(), separators=(",", ":")).replace("<", "\\u003c")
    return Template(_asset("launch.html")).substitute(
        number=number,
        title=_title(number, launch),
        duration=f"{launch.duration_us:,.2f}",
        blocks=counted(times.blocks, "block"),
        bound=bound_in_words(launch.bound),
        caveats="".join(f'<p class="note">Note: {prose(caveat)}.</p>' for caveat in launch.caveats),
        busy=busy,
        advice=_advice(launch),
        notes="".join(f'<p class="note">{prose(note)}</p>' for note in timeline.notes),
        data=data,
        source=source_table(times, MOST_SOURCE_LINES // launches),
    )


def _advice(launch: LaunchProfile) -> str:
    paragraphs = []
    for advice in launch.advice:
        place = as_html(place_key(advice.file, advice.line))
        gain = f"gains up to {advice.gain_us:,.2f} µs ({advice.gain_us / launch.duration_us:.0%})"
        paragraphs.append(
            f'<p class="pattern"><b>{advice.kind}</b>: {prose(advice.message)}.<br>'
            f'<button class="link" data-goto="{place}">{place}</button> {gain}</p>'
        )
    return "".join(paragraphs) or "<p>None: the model sees no change that would gain much.</p>"
