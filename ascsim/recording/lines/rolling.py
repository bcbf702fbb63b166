"""Rolls recorded lines up into loops, branches and ranges of cores.

Which text each line has decides the loops and branches. Each number is then compared in all the passes of its line,
and becomes a constant, a sum of counters, or an element of a table. So the result has exactly the recorded numbers.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array
from ascsim.recording.lines.find_branches import BranchFinder, Loop, Part, Straight, Switch, TooIrregular
from ascsim.recording.lines.find_loops import END_MARK, MOST_TRIES, nesting_for, repeats, size_when_rolled
from ascsim.recording.lines.numbers import FLOAT_TYPES, OFFSET, PLAIN, Sum, spelt_number
from ascsim.recording.lines.passes import Columns, Counters, Passes
from ascsim.recording.lines.tables import Tables
from ascsim.recording.lines.templates import END, Text
from assembler.support.progress import report_progress

_MOST_WRITTEN_OUT = 16  # lines of a short loop, to spare it its tables
_MOST_COPIES, _SPARE_LINES = 8, 200  # beyond so many copies of each line, a trace is better off with branches
_FEWEST_RUNS, _MOST_FURTHER = 32, 4096  # unless the lines run so often that the branches would cost the replay more


class Row(NamedTuple):
    """A line of the rolled trace."""

    depth: int
    line: str
    text: Text | None = None  # None for the lines of loops and branches


class Roller:
    """`ids` has the text of each line, as an index into `texts`. `numbers` has those of one line after another."""

    def __init__(
        self, texts: Sequence[Text], ids: Array, numbers: Array, tables: Tables | None, counters: Sequence[str]
    ) -> None:
        self._texts = texts
        self._ids = ids
        self._numbers = numbers
        self._tables = tables
        self._columns = Columns(tables)
        self._counters = counters  # names for nested loops, outermost first
        self._string = ids.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        self._openings = {chr(number) for number, text in enumerate(texts) if text.opens_function}
        self._firsts = np.zeros(len(ids) + 1, np.int64)  # where each line's numbers begin
        np.cumsum(np.array([len(text.holes) for text in texts])[ids], out=self._firsts[1:])
        self._rows: list[Row] = []
        self._depth = self._loops = 0
        self._tries = MOST_TRIES

    def roll(self, bounds: Sequence[int], positions: Counters = ()) -> Iterator[tuple[range, list[Row]]]:
        """Takes cores in a row, whose lines lie between `bounds`. Yields ranges of them, each with its lines."""
        strings = [self._string[start:end] for start, end in zip(bounds, bounds[1:])]
        alike = [list(group) for _, group in groupby(range(len(strings)), strings.__getitem__)]
        starts, ends = np.array(bounds[:-1]), np.array(bounds[1:])

        def rows(cores: range, parts: list[Part]) -> tuple[range, list[Row]]:
            counters = [(name, values[cores.start : cores.stop]) for name, values in positions]
            self._rows = []
            self._add_parts(parts, Passes.of_cores(self._columns, len(cores), counters))
            return cores, [row for row in self._rows if row.line]

        if not self._are_regular([strings[group[0]] for group in alike]):
            try:
                yield rows(range(len(strings)), self._branch_finder().parts(starts, ends))
                return
            except TooIrregular:
                self._tries = 2  # few lines will roll up, so looking must not cost more than writing them
        for group in alike:
            yield rows(range(group[0], group[-1] + 1), [Straight(starts[group], len(strings[group[0]]))])

    def _are_regular(self, strings: Sequence[str]) -> bool:
        if sum(map(len, strings)) <= _SPARE_LINES:
            return True
        for_a_long_period = min(max(map(len, strings)) // _FEWEST_RUNS, _MOST_FURTHER)  # not once for each core
        left = _SPARE_LINES + _MOST_COPIES * len(set().union(*strings)) + for_a_long_period
        for string in strings:
            left -= size_when_rolled(string, self._openings, left)
        return left >= 0

    def _branch_finder(self) -> BranchFinder:
        return BranchFinder(self._ids, self._string, self._brackets, lambda string: self._are_regular([string]))

    @cached_property
    def _brackets(self) -> Array:
        is_bracket = np.array([text.is_bracket for text in self._texts])
        return np.append(0, np.cumsum(is_bracket[self._ids]))

    def _add_parts(self, parts: Sequence[Part], passes: Passes) -> None:
        for part in parts:
            if isinstance(part, Straight):
                start = int(part.starts[0])
                self._add_lines(self._string[start : start + part.length], part.starts, passes)
            elif isinstance(part, Loop):
                self._add_loop(part, passes)
            else:
                self._add_switch(part, passes)

    def _add_lines(self, string: str, starts: Array, passes: Passes) -> None:
        """`starts` says where they are in each pass."""
        for start, length, count in repeats(string, self._openings, self._tries):
            if count == 1:
                self._add_line(string[start], starts, start, passes)
            else:
                self._add_repeat(string[start : start + length], count, starts + start, passes)

    def _add_repeat(self, body: str, count: int, starts: Array, passes: Passes) -> None:
        report_progress("finding loops")
        first, end = self._firsts[starts[0]], self._firsts[starts[0] + count * len(body)]
        head, inner, tail, irregular = nesting_for(self._numbers[first:end].reshape(count, (end - first) // count))
        if irregular and count * len(body) <= _MOST_WRITTEN_OUT:
            for number in range(count):
                self._add_lines(body, starts + number * len(body), passes)
            return
        self._add_lines(body * head, starts, passes)
        outer = (count - head - tail) // inner
        firsts = starts[:, None] + len(body) * (head + inner * np.arange(outer))
        counter = self._open_loop((outer, ()))
        self._add_lines(body * inner, firsts.ravel(), passes.in_loop(counter, outer))
        self._close_loop()
        done = head + inner * outer
        self._add_lines(body * (count - done), starts + done * len(body), passes)

    def _add_loop(self, loop: Loop, passes: Passes) -> None:
        count, terms = passes.sum_of(loop.counts, name="counts")
        first = self._named("first", lambda: passes.sum_of(np.cumsum(loop.counts) - loop.counts, name="firsts"))
        counter = self._open_loop((count, terms))
        inside = passes.in_uneven_loop(counter, loop.counts, first) if terms else passes.in_loop(counter, count)
        self._add_parts(loop.body, inside)
        self._close_loop()

    def _named(self, stem: str, make: Callable[[], Sum]) -> Callable[[], Sum]:
        """Returns what makes the sum once a later line needs it. One with a table then becomes a `.const` here."""
        at, depth = len(self._rows), self._depth
        self._rows.append(Row(depth, ""))

        @cache
        def named() -> Sum:
            value = make()
            if self._tables is None or not any("[" in name for _, name in value[1]):
                return value
            name = self._tables.new_name(stem)
            self._rows[at] = Row(depth, f".const {name} = {spelt_number(PLAIN, value)}")
            return 0, ((1, name),)

        return named

    def _open_loop(self, count: Sum) -> str:
        counter = self._counters[self._loops]
        self._rows.append(Row(self._depth, f".for {counter} in 0..{spelt_number(PLAIN, count)}"))
        self._depth, self._loops = self._depth + 1, self._loops + 1
        return counter

    def _close_loop(self) -> None:
        self._depth, self._loops = self._depth - 1, self._loops - 1
        self._rows.append(Row(self._depth, END))

    def _add_switch(self, switch: Switch, passes: Passes) -> None:
        """Each `.if` halves the cases that are left."""
        cases = switch.cases
        choice = partial(passes.sum_of, cases, name="cases")
        case = spelt_number(
            PLAIN, (self._named("choice", choice) if len(switch.bodies) - cases.min() > 1 else choice)()
        )
        ranks = self._named("rank", lambda: passes.sum_of(_ranks(cases), name="ranks"))

        def add_cases(low: int, high: int) -> None:
            if low == high:
                return self._add_parts(switch.bodies[low - 1], passes.in_branch(cases == low, ranks))
            middle = (low + high + 1) // 2
            self._rows.append(Row(self._depth, f".if {case}" if middle == 1 else f".if {case} >= {middle}"))
            self._depth += 1
            add_cases(middle, high)
            if middle > 1:
                self._rows.append(Row(self._depth - 1, ".else"))
                add_cases(low, middle - 1)
            self._depth -= 1
            self._rows.append(Row(self._depth, END))

        add_cases(int(cases.min()), len(switch.bodies))

    def _add_line(self, mark: str, starts: Array, further: int, passes: Passes) -> None:
        text = self._texts[ord(mark)]
        if mark == END_MARK:
            self._depth -= 1
        line = text.template
        if text.holes:
            line = text.filled(self._sums(text, starts, further, passes), self._counters[self._loops :])
        self._rows.append(Row(self._depth + text.depth, line, text))
        if mark in self._openings:
            self._depth += 1

    def _sums(self, text: Text, starts: Array, further: int, passes: Passes) -> list[Sum]:
        first = self._firsts[starts[0] + further]
        sums: list[Sum] = [(number, ()) for number in self._numbers[first : first + len(text.holes)].tolist()]
        if len(starts) > 1:
            firsts = self._firsts[starts + further]
            for at, hole in enumerate(text.holes):
                values = self._numbers[at:][firsts]
                if (values != sums[at][0]).any():
                    sums[at] = passes.sum_of(values, hole, _table_name(text, at))
        return sums


def _ranks(cases: Array) -> Array:
    """Returns, for each case, how many earlier ones are the same."""
    order, ranks = np.argsort(cases, kind="stable"), np.empty_like(cases)
    ranks[order] = np.arange(len(cases)) - np.searchsorted(cases[order], cases[order])
    return ranks


def _table_name(text: Text, at: int) -> str:
    before, hole = text.before(at), text.holes[at]
    if before.startswith(".for"):
        return "counts"
    if hole == OFFSET:
        return re.findall(r"\w+", before)[-1] + "_offsets"
    if before.count("[") > before.count("]") and " = " not in before:
        return "indices"
    if before.startswith((".load", ".assume")):
        return "loaded"
    return "scalars" if hole in FLOAT_TYPES else "values"
