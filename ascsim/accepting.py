"""Findings that a user has accepted, with `--allow CODE` or a comment `ascsim: allow(CODE)`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from asc_isa.faults import ERROR, NOTE, SURVIVABLE, Code, did_you_mean
from ascsim.source_files import source_lines
from assembler.support.findings import Finding, Report
from assembler.support.limits import Limits
from assembler.support.source import Origin, SourceLine
from assembler.syntax.lexer import first_lines_of_statements

CODES = [str(code) for code in Code]
_WORD = "ascsim:"
_COMMENT = re.compile(r"#|//|/\*|^\s*\*|;")
_ALLOW = re.compile(r"ascsim:\s*allow\s*\(([^()]{0,200})\)")


class Allowance(NamedTuple):
    """One code of a comment."""

    code: str
    place: SourceLine | int  # in a source, or a line of the trace


class Sorted(NamedTuple):
    findings: list[Finding]  # those that stand, and a note for each comment that accepts nothing
    accepted: list[Finding]


def checked_codes(codes: str | Iterable[str]) -> frozenset[str]:
    """Raises `ValueError` for a code that no finding has."""
    chosen = frozenset(code for each in ([codes] if isinstance(codes, str) else codes) for code in _split(each))
    for code in sorted(chosen.difference(CODES)):
        raise ValueError(f"no finding has the code {code!r}; {_nearest(code)}")
    return chosen


class Acceptance:
    """What is accepted in one trace: the `codes` everywhere, and what its own and its sources' comments name."""

    def __init__(self, report: Report, codes: frozenset[str] = frozenset()) -> None:
        self._source = report.source
        self._codes = codes

    def sort_out(self, report: Report, has_stopped: bool, is_complete: bool) -> Sorted:
        """Unless the run `is_complete`, with all its checks, a comment's finding may just not have been reached."""
        if not (self._codes or self._allowances):
            return Sorted(report.findings, [])
        errors = [finding for finding in report.added if finding.severity == ERROR]
        result, used = Sorted([], []), set[Allowance]()
        for finding in report.findings:
            frames = (finding.source, *finding.source.callers) if finding.source else ()
            places: tuple[SourceLine | int, ...] = (finding.line, *frames)
            matching = {Allowance(finding.code, place) for place in places} & self._allowances.keys()
            used |= matching
            is_fatal = has_stopped and finding.severity == ERROR
            is_fatal = is_fatal and (finding.code not in SURVIVABLE or not errors or finding is errors[-1])
            is_accepted = (matching or finding.code in self._codes) and not is_fatal
            (result.accepted if is_accepted else result.findings).append(finding)
        for allowance in self._allowances:
            if allowance not in used and (is_complete or allowance.code not in CODES):
                result.findings.append(self._unused(allowance, report.product))
        return result

    @cached_property
    def _allowances(self) -> dict[Allowance, None]:
        found = dict.fromkeys(self._in_trace())
        for file in self._source.origin_files():
            for number, text in enumerate(source_lines(file, self._source.name), 1):
                found.update((Allowance(code, SourceLine(file, number)), None) for code in _codes_in(text))
        return found

    def _in_trace(self) -> Iterator[Allowance]:
        source = self._source
        if source.mentions(_WORD):
            lines = map(source.line, range(1, source.line_count + 1))
            for first, text in first_lines_of_statements(lines, Limits()):
                yield from (Allowance(code, first) for code in _codes_in(text))

    def _unused(self, allowance: Allowance, product: str | None) -> Finding:
        code, place = allowance
        finding = Finding(
            Code.UNUSED_ALLOW, NOTE, self._source.name, 0, f"`allow({code})` accepts nothing", product=product
        )
        if isinstance(place, int):
            finding.line = place
        else:
            finding.source = Origin(*place)
        if code in CODES:
            finding.found = "its line has no such finding in this run"
            finding.help = "delete the comment, or move it to the finding's own line"
        else:
            finding.found, finding.help = "no finding has that code", _nearest(code)
        return finding


def sort_out_assembled(report: Report, codes: frozenset[str]) -> Sorted:
    """For a trace that is not run. Any error of assembling would keep it from running."""
    return Acceptance(report, codes).sort_out(report, report.errors > 0, is_complete=False)


def _codes_in(text: str) -> list[str]:
    if _WORD not in text or not (comment := _COMMENT.search(text)):
        return []
    return [code for codes in _ALLOW.findall(text, comment.start()) for code in _split(codes)]


def _split(codes: str) -> list[str]:
    return [code.strip().lower() for code in codes.split(",")]


def _nearest(code: str) -> str:
    return did_you_mean(code, CODES) or "`ascsim explain` lists the codes"
