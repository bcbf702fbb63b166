"""Renders findings as a compiler does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ascsim.rendering.sheet import Piece, Sheet, counted, width
from ascsim.source_files import source_text

if TYPE_CHECKING:
    from ascsim.marks import Verdict
    from assembler.support.findings import Excerpt, Finding
    from assembler.support.source import Origin

STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_FRAME = "bold blue"
_MOST_OF_A_KIND = 20
_WIDEST_EXCERPT = 140


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Puts together those with one code and source line, which a loop or many cores repeat. The gravest comes first."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.code, *finding.source) if finding.source else id(finding), []).append(finding)
    return [sorted(group, key=lambda finding: list(STYLES).index(finding.severity)) for group in groups.values()]


def repeats(group: Sequence[Finding]) -> str:
    """Says what the first of a group stands for; nothing if it is alone."""
    first, *others = group
    if not others:
        return ""
    paths = {each.source.callers for each in group if each.source}
    reached = f", which is reached by {len(paths)} chains of calls" if len(paths) > 1 else ""
    return f"{len(group):,} findings of `{first.code}` come from this source line{reached}; --json lists them all"


def show_findings(sheet: Sheet, findings: Sequence[Finding]) -> None:
    """A long flat trace can repeat one mistake on thousands of lines, so only the first of each kind are shown."""
    shown: Counter[tuple[str, str, str]] = Counter()
    for group in grouped(findings):
        finding = group[0]
        kind = finding.file, finding.severity, finding.code
        shown[kind] += 1
        if shown[kind] <= _MOST_OF_A_KIND:
            show_finding(sheet, finding, repeats(group))
    for (file, severity, code), count in shown.items():
        if count > _MOST_OF_A_KIND:
            sheet.line(f"{file}: {count - _MOST_OF_A_KIND:,} more of {severity}[{code}]; --json lists them all")


def _clipped(excerpt: Excerpt) -> tuple[str, int, int]:
    _, text, start, end = excerpt
    skipped = max(0, start - 40) if len(text) > _WIDEST_EXCERPT else 0
    text = ("..." + text[skipped + 3 :] if skipped else text).rstrip()
    text = text[: _WIDEST_EXCERPT - 3] + "..." if len(text) > _WIDEST_EXCERPT else text
    return text, start - skipped, min(end - skipped, max(len(text), start - skipped + 1))


def show_finding(sheet: Sheet, finding: Finding, repeated: str = "") -> None:
    style, excerpt = STYLES[finding.severity], finding.excerpt
    digits = len(str(max(excerpt.line if excerpt else 0, *(related.line for related in finding.related), 1)))
    margin = " " * digits
    sheet.line((f"{finding.severity}[{finding.code}]", style), (f": {finding.message}", "bold"))
    place = f"{finding.file}:{excerpt.line}:{finding.column}" if excerpt else finding.file
    if finding.line and not excerpt:
        place += f":{finding.line}"
    origin = f", from {finding.source.file}:{finding.source.line}" if finding.source else ""
    sheet.line((f"{margin}--> ", _FRAME), place, origin)
    _show_source(sheet, finding.source, finding.file, margin)
    if excerpt:
        text, start, end = _clipped(excerpt)
        sheet.line((f"{excerpt.line:>{digits}} | ", _FRAME), text)
        marks = " " * width(text[:start]) + "^" * max(1, width(text[start:end]))
        sheet.line((f"{margin} | ", _FRAME), (f"{marks} {finding.found}", style))
    elif finding.found:
        sheet.line((f"{margin} = ", _FRAME), finding.found)
    if finding.comparison:
        from ascsim.rendering.comparison import show_comparison

        show_comparison(sheet, finding.comparison, f"{margin}   ")
    for related in finding.related:
        text = related.text.strip()
        origin = f" ({related.source.file}:{related.source.line})" if related.source else ""
        sheet.line((f"{related.line:>{digits}} | ", _FRAME), text[:_WIDEST_EXCERPT])
        sheet.line((f"{margin} | ", _FRAME), (f"- {related.message}{origin}", "cyan"))
        _show_source(sheet, related.source, finding.file, margin)
    if repeated:
        sheet.line((f"{margin} = ", _FRAME), repeated)
    for number, text in enumerate(finding.help.split("\n") if finding.help else ()):
        sheet.line((f"{margin} = help: " if not number else f"{margin}   ", _FRAME), text)
    sheet.line()


def source_and_callers(origin: Origin | None, trace: str) -> list[str]:
    """Returns the text of a source line, if the file is still there, and a line for each of its callers."""
    if origin is None:
        return []
    own, *texts = (source_text(frame, trace)[:_WIDEST_EXCERPT] for frame in (origin, *origin.callers))
    callers = [f"called from {at.file}:{at.line}: {text}".removesuffix(": ") for at, text in zip(origin.callers, texts)]
    return [own, *callers] if own else callers


def _show_source(sheet: Sheet, origin: Origin | None, trace: str, margin: str) -> None:
    for text in source_and_callers(origin, trace):
        sheet.line((f"{margin} | ", _FRAME), f"  {text}")


def show_verdict(sheet: Sheet, trace: object, judged: Verdict) -> None:
    """Why a trace failed as a test."""
    for line, code in judged.missing:
        sheet.line(f"{trace}:{line}: marked `{code}`, but there is no such finding")
    show_findings(sheet, judged.unexpected)


def tally(findings: Sequence[Finding], accepted: Sequence[Finding] = ()) -> str:
    """`2 errors, 192 warnings at 3 source lines, 1 accepted`, or nothing."""
    parts = []
    for severity in STYLES:
        if alike := [finding for finding in findings if finding.severity == severity]:
            lines = len({finding.source or id(finding) for finding in alike})
            at = f" at {counted(lines, 'source line')}" if lines < len(alike) else ""
            parts.append(counted(len(alike), severity) + at)
    return ", ".join([*parts, f"{len(accepted):,} accepted"] if accepted else parts)


def verdict(ok: bool) -> Piece:
    return ("ok", "bold green") if ok else ("failed", STYLES["error"])
