"""For the tests of kernels. See docs/testing.md."""

from __future__ import annotations

from typing import Any

from ascsim.comparing import diff
from ascsim.traces import AssemblyError

__all__ = ["assert_matches"]


def assert_matches(actual: Any, expected: Any, **options: Any) -> None:
    """Raises `AssertionError` with the report of `ascsim.diff`, whose options it takes, unless the two agree."""
    __tracebackhide__ = True
    try:
        result = diff(actual, expected, **options)
    except AssemblyError as error:
        raise AssertionError(str(error)) from None
    if not result.ok:
        raise AssertionError(str(result))
