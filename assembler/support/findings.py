"""Findings: faults with their file and line. `cli` renders them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from asc_isa.faults import C_PAGE, ERROR, NOTE, WARNING, Code, Fault, Span
from assembler.support.advice import in_users_language, is_from_cpp_api
from assembler.support.source import Origin, Source

_RANK = {NOTE: 0, WARNING: 1, ERROR: 2}
_ABOUT_THE_TEXT = (Code.SYNTAX, Code.UNKNOWN_NAME, Code.UNKNOWN_INSTRUCTION)  # their help speaks of the trace itself


class Excerpt(NamedTuple):
    """A line of the trace with some of its characters marked."""

    line: int
    text: str
    start: int
    end: int


class Related(NamedTuple):
    """Another line that has a part in a finding."""

    line: int
    message: str
    source: Origin | None = None
    text: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"line": self.line, "message": self.message, **source_json(self.source)}


@dataclass
class Finding:
    code: str
    severity: str
    file: str
    line: int  # 0 if it concerns no line
    message: str
    column: int = 0
    found: str = ""
    help: str | None = None
    related: tuple[Related, ...] = ()
    source: Origin | None = None
    product: str | None = None
    excerpt: Excerpt | None = field(default=None, repr=False)
    comparison: Any = field(default=None, repr=False)  # of a `mismatch`

    def __post_init__(self) -> None:
        self.code = str(self.code)  # users get a plain string, not a `Code`

    @property
    def mismatched(self) -> int | None:
        return self.comparison.mismatched if self.comparison else None

    @property
    def first_index(self) -> int | None:
        return self.comparison.first_index if self.comparison else None

    def to_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "message": f"{self.message}: {self.found}" if self.found else self.message,
            "help": self.help,
            "product": self.product,
            "related": [related.to_json() for related in self.related],
            **source_json(self.source),
            **(self.comparison.to_json() if self.comparison else {}),
        }

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        place += f" ({self.source.file}:{self.source.line})" if self.source else ""
        return f"{place}: {self.severity}[{self.code}]: {self.to_json()['message']}"


def source_json(origin: Origin | None) -> dict[str, Any]:
    if origin is None:
        return {}
    callers = {"callers": [caller._asdict() for caller in origin.callers]} if origin.callers else {}
    return {"source": {**origin._asdict(), **callers}}


def findings_json(findings: Iterable[Finding], accepted: Sequence[Finding] = ()) -> dict[str, Any]:
    others = {"accepted": [finding.to_json() for finding in accepted]} if accepted else {}
    return {"findings": [finding.to_json() for finding in findings], **others}


def are_passing(findings: Iterable[Finding], strict: bool = False) -> bool:
    """Whether there is no error; under `strict`, no warning either."""
    failing = (ERROR, WARNING) if strict else (ERROR,)
    return not any(finding.severity in failing for finding in findings)


class Report:
    """Collects findings: one per line and code, however many passes or cores repeat it, and each note once."""

    def __init__(self, source: Source, product: str | None = None) -> None:
        self.source = source
        self.product = product
        self.errors = 0
        self.faults = 0  # all that were added, even if no finding came of them
        self.added: list[Finding] = []  # in the order of adding, with those that a graver one has replaced
        self._last_line = 0
        self._findings: dict[tuple[int | str, Code], Finding] = {}

    @property
    def findings(self) -> list[Finding]:
        """The findings in the order of their lines; those without a line come last."""
        return sorted(self._findings.values(), key=lambda finding: (not finding.line, finding.line))

    def __len__(self) -> int:
        return len(self._findings)

    def copy(self) -> Report:
        report = Report(self.source, self.product)
        report.errors, report._findings = self.errors, dict(self._findings)
        return report

    def mentions(self, line: int) -> bool:
        """Whether the latest warning or error is about this line."""
        return self._last_line == line

    def has_code(self, code: Code) -> bool:
        return any(key[1] == code for key in self._findings)

    def has_note(self, message: str, code: str) -> bool:
        return (message, code) in self._findings

    def has(self, line: int, code: Code, severity: str = ERROR) -> bool:
        """Whether another such finding would be dropped, so that nobody need work out its details."""
        held = self._findings.get((line, code))
        return held is not None and _RANK[held.severity] >= _RANK[severity]

    def add(
        self,
        fault: Fault,
        line: int,
        span: Span | None = None,
        related: Iterable[tuple[int, str]] = (),
        comparison: Any = None,
    ) -> None:
        self.faults += 1
        if fault.severity != NOTE:
            self._last_line = line
        key = (fault.message if fault.severity == NOTE or not line else line, fault.code)
        held = self._findings.get(key)
        if held is not None and _RANK[held.severity] >= _RANK[fault.severity]:
            return
        source = self.source
        if fault.code is Code.DISPUTED and C_PAGE in fault.message and is_from_cpp_api(source, line):
            return
        excerpt = self._excerpt(line, span or fault.span) if line else None
        if fault.severity == ERROR:
            self.errors += 1
        way_out = fault.help
        if way_out and fault.code not in _ABOUT_THE_TEXT:
            way_out = in_users_language(way_out, source, source.origin(line))
        self._findings[key] = Finding(
            fault.code,
            fault.severity,
            source.name,
            line,
            fault.message,
            excerpt.start + 1 if excerpt else 0,
            fault.found,
            way_out,
            tuple(Related(at, text, source.origin(at), source.line(at)) for at, text in dict.fromkeys(related)),
            source.origin(line),
            self.product,
            excerpt,
            comparison,
        )
        self.added.append(self._findings[key])

    def _excerpt(self, line: int, span: Span | None) -> Excerpt:
        text = self.source.line(line)
        if span is None:
            return Excerpt(line, text, len(text) - len(text.lstrip()), len(text.split("#")[0].rstrip()))
        start, end = span
        while start > len(text) and line < self.source.line_count:  # the statement goes on over several lines
            start, end, line = start - len(text) - 1, end - len(text) - 1, line + 1
            text = self.source.line(line)
        return Excerpt(line, text, start, max(start + 1, min(end, len(text))))
