"""For the tests of kernels. See docs/testing.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ascsim.comparing import diff
from ascsim.rendering.findings import show_findings, tally
from ascsim.rendering.sheet import plain_text
from ascsim.result import Result
from ascsim.traces import AssemblyError
from assembler.support.findings import are_passing

if TYPE_CHECKING:
    from ascsim.recording.recording import Recording

__all__ = ["assert_clean", "assert_matches"]


def assert_clean(result: Result | Recording, *, allow_warnings: bool = False) -> None:
    """Raises `AssertionError`, with the findings as its text, unless a run or a launch ended well and found nothing."""
    __tracebackhide__ = True
    if result.ok and are_passing(result.findings, not allow_warnings):
        return
    lines = [plain_text(lambda sheet: show_findings(sheet, result.findings))]
    if not isinstance(result, Result):
        lines += [f"note: {remark}" for remark in result.remarks] + result.how_it_ended()
    raise AssertionError("\n".join(filter(None, [*lines, tally(result.findings, result.accepted)])))


def assert_matches(actual: Any, expected: Any, **options: Any) -> None:
    """Raises `AssertionError` with the report of `ascsim.diff`, whose options it takes, unless the two agree."""
    __tracebackhide__ = True
    try:
        result = diff(actual, expected, **options)
    except AssemblyError as error:
        raise AssertionError(str(error)) from None
    if not result.ok:
        raise AssertionError(str(result))
