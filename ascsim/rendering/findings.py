"""Renders findings as a compiler does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ascsim.rendering.sheet import Piece, Sheet, counted, width

if TYPE_CHECKING:
    from ascsim.marks import Verdict
    from assembler.support.findings import Excerpt, Finding
    from assembler.support.source import Origin

STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_FRAME = "bold blue"
_MOST_OF_A_KIND = 20
_WIDEST_EXCERPT = 140


def show_findings(sheet: Sheet, findings: Sequence[Finding]) -> None:
    """A long flat trace can repeat one mistake on thousands of lines, so only the first of each kind are shown."""
    shown: Counter[tuple[str, str, str]] = Counter()
    for finding in findings:
        kind = finding.file, finding.severity, finding.code
        shown[kind] += 1
        if shown[kind] <= _MOST_OF_A_KIND:
            show_finding(sheet, finding)
    for (file, severity, code), count in shown.items():
        if count > _MOST_OF_A_KIND:
            sheet.line(f"{file}: {count - _MOST_OF_A_KIND:,} more of {severity}[{code}]; --json lists them all")


def _clipped(excerpt: Excerpt) -> tuple[str, int, int]:
    _, text, start, end = excerpt
    skipped = max(0, start - 40) if len(text) > _WIDEST_EXCERPT else 0
    text = ("..." + text[skipped + 3 :] if skipped else text).rstrip()
    text = text[: _WIDEST_EXCERPT - 3] + "..." if len(text) > _WIDEST_EXCERPT else text
    return text, start - skipped, min(end - skipped, max(len(text), start - skipped + 1))


def show_finding(sheet: Sheet, finding: Finding) -> None:
    style, excerpt = STYLES[finding.severity], finding.excerpt
    digits = len(str(max(excerpt.line if excerpt else 0, *(related.line for related in finding.related), 1)))
    margin = " " * digits
    sheet.line((f"{finding.severity}[{finding.code}]", style), (f": {finding.message}", "bold"))
    place = f"{finding.file}:{excerpt.line}:{finding.column}" if excerpt else finding.file
    origin = f", from {finding.source.file}:{finding.source.line}" if finding.source else ""
    sheet.line((f"{margin}--> ", _FRAME), place, origin)
    if excerpt:
        text, start, end = _clipped(excerpt)
        sheet.line((f"{excerpt.line:>{digits}} | ", _FRAME), text)
        marks = " " * width(text[:start]) + "^" * max(1, width(text[start:end]))
        sheet.line((f"{margin} | ", _FRAME), (f"{marks} {finding.found}", style))
    elif finding.found:
        sheet.line((f"{margin} = ", _FRAME), finding.found)
    _show_callers(sheet, finding.source, margin)
    if finding.comparison:
        from ascsim.rendering.comparison import show_comparison

        show_comparison(sheet, finding.comparison, f"{margin}   ")
    for related in finding.related:
        text = related.text.strip()
        origin = f" ({related.source.file}:{related.source.line})" if related.source else ""
        sheet.line((f"{related.line:>{digits}} | ", _FRAME), text[:_WIDEST_EXCERPT])
        sheet.line((f"{margin} | ", _FRAME), (f"- {related.message}{origin}", "cyan"))
        _show_callers(sheet, related.source, margin)
    for number, text in enumerate(finding.help.split("\n") if finding.help else ()):
        sheet.line((f"{margin} = help: " if not number else f"{margin}   ", _FRAME), text)
    sheet.line()


def _show_callers(sheet: Sheet, origin: Origin | None, margin: str) -> None:
    if origin:
        for caller in origin.callers:
            sheet.line((f"{margin} | ", _FRAME), f"  called from {caller.file}:{caller.line}")


def show_verdict(sheet: Sheet, trace: object, judged: Verdict) -> None:
    """Why a trace failed as a test."""
    for line, code in judged.missing:
        sheet.line(f"{trace}:{line}: marked `{code}`, but there is no such finding")
    show_findings(sheet, judged.unexpected)


def tally(findings: Sequence[Finding]) -> str:
    """`2 errors, 1 warning`, or nothing."""
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[severity], severity) for severity in STYLES if counts[severity])


def verdict(ok: bool) -> Piece:
    return ("ok", "bold green") if ok else ("failed", STYLES["error"])
