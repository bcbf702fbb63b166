"""A report as one self-contained HTML page. It has no script, and loads nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from ascsim.rendering.comparison import facts, first_rows, legend, map_of
from ascsim.rendering.findings import grouped, repeats, source_and_callers, tally
from ascsim.rendering.sheet import harmless
from assembler.support.findings import Finding
from assembler.support.source import Origin
from interpreter.compare.comparison import Comparison

if TYPE_CHECKING:
    from ascsim.against.dump_points import DumpPoint

_MOST_FINDINGS, _MOST_POINTS = 200, 2000
_COLOURS = {".": "#8884", "+": "#f0a030", "#": "#d93030", "?": "#58a6d8"}
STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.4em } h2 { font-size: 1.1em; margin: 0 } h3 { font-size: 1em; margin: 1.2em 0 .3em }
section { border: 1px solid #8885; border-radius: 6px; padding: 1em; margin: 1em 0; overflow-x: auto }
.error, .failed { color: #d93030 } .warning { color: #b87800 } .note { color: #3585bd } .ok { color: #2a9147 }
.pattern { background: #a050d022; border-left: 4px solid #a050d0; padding: .3em .7em; margin: .4em 0 }
table { border-collapse: collapse } th, td { padding: .1em 1.4em .1em 0; text-align: left; vertical-align: top }
th, td { overflow-wrap: normal } .numbers th, .numbers td { text-align: right }
.numbers td, .lines td:nth-child(2), .lines td:nth-child(3),
svg text { font-family: ui-monospace, monospace }
svg { width: 100%; max-height: 36em } svg text { fill: currentColor; font-size: 11px; text-anchor: end }
i { display: inline-block; width: .8em; height: .8em; margin: 0 .3em 0 1em }
"""


def as_html(value: object) -> str:
    return escape(harmless(str(value)))


def prose(text: str) -> str:
    """As `as_html`, and what stands in backticks becomes code."""
    return re.sub("`([^`]*)`", r"<code>\1</code>", as_html(text))


def _table(rows: Sequence[Sequence[object]], kind: str = "") -> str:
    def row(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{prose(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return f'<table class="{kind}">{row(rows[0], "th")}{"".join(row(cells, "td") for cells in rows[1:])}</table>'


def _map(comparison: Comparison) -> str:
    drawn = map_of(comparison, 64, 128 if comparison.size > 4096 else 64)
    margin, step = 90, min(14, 800 // len(drawn.rows[0]))
    shapes = []
    for y, (label, row) in enumerate(zip(drawn.labels, drawn.rows)):
        if y % (1 if step >= 12 else 4) == 0:
            shapes.append(f'<text x="{margin - 6}" y="{y * step + 10}">{as_html(label)}</text>')
        x = margin
        for cell, run in groupby(row):
            length = len(list(run)) * step
            shapes.append(
                f'<rect x="{x}" y="{y * step}" width="{length}" height="{step - 1}" fill="{_COLOURS[cell]}"/>'
            )
            x += length
    key = "".join(f'<i style="background:{_COLOURS[cell]}"></i>{meaning}' for cell, meaning in legend(drawn))
    frame = f'viewBox="0 0 {margin + 800} {len(drawn.rows) * step + 6}" role="img" aria-label="the wrong elements"'
    return f"<h3>ErrorMap</h3><p>{drawn.scale}{key}</p><svg {frame}>{''.join(shapes)}</svg>"


def _line(number: int, text: str, origin: Origin | None, message: str, trace: str) -> str:
    source = [f"{origin.file}:{origin.line}", *source_and_callers(origin, trace)] if origin else []
    cells = [str(number or ""), as_html(text.strip()[:300]), "<br>".join(map(as_html, source)), prose(message)]
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _finding(group: Sequence[Finding]) -> str:
    finding = group[0]
    kind = f'<span class="{finding.severity}">{finding.severity}[{finding.code}]</span>'
    place = f"{finding.file}:{finding.line}" if finding.line else finding.file
    parts = [
        f"<h2>{kind} {prose(finding.message)}</h2>",
        f"<p>{as_html(': '.join(filter(None, [place, finding.found])))}</p>",
    ]
    comparison = finding.comparison
    if comparison:
        parts += [f'<p class="pattern">{prose(pattern.text)}</p>' for pattern in comparison.patterns]
        parts.append(_map(comparison))
    lines = [(related.line, related.text, related.source, related.message) for related in finding.related]
    if finding.excerpt or finding.source:
        lines.insert(0, (finding.line, finding.excerpt.text if finding.excerpt else "", finding.source, "found here"))
    if lines:
        rows = "".join(_line(*line, finding.file) for line in lines)
        heading = "<tr><th>line</th><th>trace</th><th>source</th><th></th></tr>"
        parts += ["<h3>Lines</h3>", f'<table class="lines">{heading}{rows}</table>']
    if len(group) > 1:
        parts.append(f"<p>{prose(repeats(group))}</p>")
    if comparison:
        parts += ["<h3>First differences</h3>", _table(first_rows(comparison), "numbers")]
        parts += ["<h3>Figures</h3>", _table([(), *facts(comparison)])]
    if finding.help:
        parts.append(f"<p>help: {prose(finding.help)}</p>")
    return f"<section>{''.join(parts)}</section>"


def _more(count: int) -> str:
    return f"<p>and {count:,} more, which --json lists</p>" if count > 0 else ""


def page(
    title: str,
    ok: bool,
    findings: Sequence[Finding],
    points: Sequence[DumpPoint] = (),
    accepted: Sequence[Finding] = (),
) -> str:
    verdict = "ok" if ok else "failed"
    mismatches_first = sorted(grouped(findings), key=lambda group: group[0].comparison is None)
    summary = tally(findings, accepted) or "no findings"
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        '<meta name="viewport" content="width=device-width">',
        f"<title>ascsim: {as_html(title)}</title><style>{STYLE}</style>",
        f'<h1><span class="{verdict}">{verdict}</span>: {as_html(title)}</h1><p>{summary}</p>',
        *map(_finding, mismatches_first[:_MOST_FINDINGS]),
        _more(len(mismatches_first) - _MOST_FINDINGS),
    ]
    if points:
        rows = [(point.line or "", point.selector, point.status, point.remark) for point in points[:_MOST_POINTS]]
        table = _table([("line", "record", "result", ""), *rows])
        parts.append(f"<section><h2>Dump points</h2>{table}{_more(len(points) - _MOST_POINTS)}</section>")
    return "\n".join(parts) + "</html>\n"
