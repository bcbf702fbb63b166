"""A trace as a test: its errors and warnings must be exactly its `#~ CODE` marks."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from asc_isa.faults import NOTE, Fault
from ascsim.files import read_text
from ascsim.running import outcome_of_run
from ascsim.traces import finding_of, open_program
from assembler.support.findings import Finding
from assembler.support.limits import Limits
from assembler.syntax.lexer import first_lines_of_statements
from interpreter.chip.conditions import Conditions

_MARK = re.compile(r"#~\s*([\w-]+)")


class Verdict(NamedTuple):
    missing: list[tuple[int, str]]  # marks that no finding answers: the line and the code
    unexpected: list[Finding]

    @property
    def passed(self) -> bool:
        return not (self.missing or self.unexpected)


def marks_of(text: str, limits: Limits) -> set[tuple[int, str]]:
    """Returns each mark's line and code. In a statement of several lines, that is the first, where findings are."""
    if "#~" not in text:
        return set()
    lines = first_lines_of_statements(text.split("\n"), limits)
    return {(first, code.lower()) for first, line in lines for code in _MARK.findall(line)}


def _conditions_of(text: str) -> Conditions:
    """A first line such as `# flags: --pedantic --cores 20` gives the trace those options."""
    line = re.match(r"# *flags:(.*)", text)
    cores = re.search(r"--cores[ =]+([1-9][0-9]{0,8})\b", line[1]) if line else None
    return Conditions(bool(line and "--pedantic" in line[1].split()), int(cores[1]) if cores else None)


def judge(
    trace: Path | None, text: str | None = None, product: str | None = None, limits: Limits | None = None
) -> Verdict:
    """Runs a trace, and compares its findings with its marks. A mark may ask for a note, but a note needs no mark."""
    try:
        text = read_text(trace) if text is None and trace else text or ""
    except Fault as fault:
        return Verdict([], [finding_of(fault, str(trace))])
    opened = partial(open_program, trace, text, product, limits=limits)
    _, findings = outcome_of_run(opened, limits=limits, conditions=_conditions_of(text))
    marks = marks_of(text, limits or Limits())
    missing = sorted(marks - {(finding.line, finding.code) for finding in findings})
    return Verdict(missing, [f for f in findings if f.severity != NOTE and (f.line, f.code) not in marks])


def traces_under(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and the `.asm` files below the folders."""
    traces = []
    for path in paths:
        if path.is_dir():
            traces += sorted(below for below in path.rglob("*") if below.suffix.lower() == ".asm")
        else:
            traces.append(path)
    return traces
