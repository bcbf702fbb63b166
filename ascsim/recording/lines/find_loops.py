"""Finds the stretches of recorded lines that repeat. Each line is one character here, which stands for its text."""

from __future__ import annotations

from collections.abc import Container, Iterator
from math import lcm
from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array

FEWEST_PASSES = 3  # any two passes differ evenly
END_MARK = "\0"  # of every vector function
MOST_TRIES = 16  # lengths of a body that are tried at each line
_GLANCE = 16  # lines that are compared before a long body is
_MOST_COLUMNS = 32  # whose periods are looked for


class Repeat(NamedTuple):
    start: int
    length: int  # of its body
    passes: int


def repeats(string: str, openings: Container[str], tries: int = MOST_TRIES) -> Iterator[Repeat]:
    """Yields the outermost ones, and each other line as one pass. None reaches out of its vector function."""
    at, end = 0, len(string)
    while at < len(string):
        found = _longest_repeat(string, at, end, tries)
        yield found
        if found.passes == 1 and string[at] in openings:
            end = string.find(END_MARK, at)
        at += found.length * found.passes
        if at > end:
            end = len(string)


def _longest_repeat(string: str, start: int, end: int, tries: int) -> Repeat:
    best, covered, glance = Repeat(start, 1, 1), 1, string[start : start + _GLANCE]
    beginning = glance[0]  # of any longer body's second pass
    last = start + (end - start) // FEWEST_PASSES
    for _ in range(tries):
        again = string.find(beginning, start + covered, last + len(beginning))
        if again < 0:
            break
        length = again - start
        covered = length + 1
        if string.startswith(glance[: 2 * length], again):
            passes = _passes(string, start, length, end)
            if passes >= FEWEST_PASSES:
                best, covered = Repeat(start, length, passes), length * passes
                if covered >= 2 * _GLANCE:  # an outer loop has this one again, up to its end
                    beginning = string[start : start + covered + _GLANCE]
    return best


def _passes(string: str, start: int, length: int, end: int) -> int:
    """Returns how often the body at `start` comes in a row. It compares ever more passes at once."""
    passes = more = 1
    while more:
        if string.startswith(string[start : start + more * length], start + passes * length, end):
            passes += more
            more *= 2
        else:
            more //= 2
    return passes


def size_when_rolled(string: str, openings: Container[str], most: int) -> int:
    """Returns how many lines are left, or any number above `most` if there are more."""
    size = 0
    for start, length, passes in repeats(string, openings):
        size += 1 if passes == 1 else 2 + size_when_rolled(string[start : start + length], openings, most - size)
        if size > most:
            break
    return size


class Nesting(NamedTuple):
    """How to arrange the passes of a repeat, so that as many of its numbers as possible grow evenly."""

    head: int = 0  # passes that are written out before the loop
    inner: int = 1  # passes that make one pass of the loop, as with two buffers that take turns
    tail: int = 0
    irregular: int = 0  # numbers that need a table even so


def nesting_for(numbers: Array) -> Nesting:
    """`numbers` has a row for each pass."""
    steps = numbers[1:] - numbers[:-1]
    uneven = np.flatnonzero((steps != steps[0]).any(axis=0))[:_MOST_COLUMNS]
    columns = {steps[:, column].tobytes() for column in uneven}
    choices = []
    for head, tail in ((0, 0), (0, 1), (1, 0), (1, 1)):
        passes = len(numbers) - head - tail
        if passes < FEWEST_PASSES:
            break
        periods = [_period(column[8 * head : len(column) - 8 * tail]) for column in columns]
        inner = lcm(*filter(None, periods))
        choices.append(Nesting(head, inner if 2 * inner <= passes else max(periods), tail, periods.count(0)))
        if all(periods):
            break
    return min(choices, key=lambda choice: choice.irregular)


def _period(steps: bytes) -> int:
    """Returns after how many passes these int64 steps recur, or 0 if not within half of the passes."""
    passes = len(steps) // 8 + 1
    shift = steps.find(steps[: len(steps) - 8 * (passes // 2)], 8)
    while shift > 0 and shift % 8:
        shift = steps.find(steps[: len(steps) - 8 * (passes // 2)], shift + 1)
    return shift // 8 if shift > 0 and steps.startswith(steps[shift:]) else 0
