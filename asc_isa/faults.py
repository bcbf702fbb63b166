"""What is wrong with a call or a line, before anyone knows which line that is."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum


class Code(str, Enum):
    """The kinds of finding. Users get the values, as plain strings; docs/findings.md explains each."""

    SYNTAX = "syntax"
    UNKNOWN_NAME = "unknown-name"
    UNKNOWN_INSTRUCTION = "unknown-instruction"
    UNSUPPORTED_PRODUCT = "unsupported-product"
    NO_OVERLOAD = "no-overload"
    RANGE = "range"
    ALIGNMENT = "alignment"
    OVERLAP = "overlap"
    CONSTRAINT = "constraint"
    OUT_OF_BOUNDS = "out-of-bounds"
    UNDEFINED = "undefined"
    RACE = "race"
    DEADLOCK = "deadlock"
    UNMATCHED_EVENT = "unmatched-event"
    STALE_STATE = "stale-state"
    STALE_CACHE = "stale-cache"
    MISMATCH = "mismatch"
    DIVERGED = "diverged"
    OVERWRITTEN_INPUT = "overwritten-input"
    DISPUTED = "disputed"
    DEPRECATED = "deprecated"
    LEFT_OUT = "left-out"
    UNUSED_ALLOW = "unused-allow"
    NOT_SIMULATED = "not-simulated"
    FILE = "file"
    LIMIT = "limit"

    __hash__ = str.__hash__  # so that a code and its string are one key

    def __str__(self) -> str:
        return self.value


SURVIVABLE = (Code.RACE, Code.UNDEFINED, Code.MISMATCH, Code.UNMATCHED_EVENT)  # a run goes on after these errors
ERROR, WARNING, NOTE = "error", "warning", "note"

_MOST_COMPARED = 40

Span = tuple[int, int]  # start and end, as offsets into the text of a statement


class Fault(Exception):
    """Raised where it stops the work, and passed as a value where it does not. A report makes it a finding."""

    def __init__(
        self,
        code: Code,
        message: str,
        *,
        operand: str | None = None,
        span: Span | None = None,
        found: str = "",
        help: str | None = None,
        severity: str = ERROR,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message  # the rule that was broken
        self.operand = operand  # the parameter whose operand is marked, if no span is given
        self.span = span
        self.found = found  # shown under the mark: "found 17, but uint16_t has 16 bits"
        self.help = help  # a way out
        self.severity = severity

    def at(self, span: Span | None) -> Fault:
        """Marks this span, unless a narrower place is already known."""
        if self.span is None and self.operand is None:
            self.span = span
        return self


class NotYetKnown(Exception):
    """The assembler asked for a value that depends on a variable: the check waits until the call runs."""


def not_simulated(what: str, *, operand: str | None = None, help: str | None = None) -> Fault:
    return Fault(Code.NOT_SIMULATED, f"ascsim does not model {what}", operand=operand, help=help)


# A `disputed` note that names this page is left out for calls of the C++ API, whose own page agrees with ascsim.
C_PAGE = "the C API's page"


def disputed(message: str, *, operand: str | None = None, found: str = "") -> Fault:
    """A note that the result rests on a point where the vendor's sources disagree; it says which reading we took."""
    return Fault(Code.DISPUTED, message, operand=operand, found=found, severity=NOTE)


def diverged(found: str) -> Fault:
    message = "with these inputs the kernel would have taken another path than the one that was recorded"
    return Fault(Code.DIVERGED, message, found=found, help="record the kernel again with these inputs")


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    import difflib

    by_lower_case = {choice.lower(): choice for choice in choices if len(choice) <= 100}
    word = word.lower()[:100]
    pairs = {word[at : at + 2] for at in range(len(word) - 1)}
    # difflib is slow, so of many choices it sees only those that share the most pairs of letters.
    likely = sorted(by_lower_case, key=lambda choice: len(choice) - 4 * sum(map(choice.__contains__, pairs)))
    nearest = difflib.get_close_matches(word, likely[:_MOST_COMPARED], n=1)
    return f"did you mean `{by_lower_case[nearest[0]]}`?" if nearest else None
