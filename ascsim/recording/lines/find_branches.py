"""Finds the loops and branches of a program whose path depends on its data, so that its lines do not simply repeat.

It follows many stretches of lines at once, such as all cores, or all passes of a loop. Where they differ, there is a
branch, up to a line that they have in common. Where a line recurs, there is a loop, and each recurrence begins a pass.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array
from ascsim.recording.lines.find_loops import FEWEST_PASSES
from assembler.support.progress import report_progress
from interpreter.plans.footprint import ranges

# Work is counted in lines that are looked at. It is bounded, since a trace with every line written out will do too.
_WORK_FOR_EACH_LINE, _WORK_OF_A_STEP, _MOST_WORK = 64, 256, 1 << 25
_DEEPEST = 12
_MOST_FORMS, _MOST_CASES, _FEWEST_LINES_OF_A_CASE = 8, 512, 32


class Straight(NamedTuple):
    """Lines that are the same in every stretch."""

    starts: Array
    length: int


class Loop(NamedTuple):
    counts: Array  # of passes, in each stretch
    body: list[Part]


class Switch(NamedTuple):
    cases: Array  # for each stretch, 0 if it has no lines here, or else its body, counted from 1
    bodies: list[list[Part]]


Part = Straight | Loop | Switch


class TooIrregular(Exception):
    pass


class BranchFinder:
    """`brackets` counts, before each line and at the end, the lines that open or close a vector function."""

    def __init__(self, ids: Array, string: str, brackets: Array, is_regular: Callable[[str], bool]) -> None:
        self._string = string  # the ids as characters
        self._ids = np.append(ids, 0).astype(np.int32)
        self._kinds = int(self._ids.max()) + 1
        self._brackets = brackets
        self._is_regular = is_regular  # whether plain loops make these lines few enough
        self._work_left = min(_WORK_FOR_EACH_LINE * len(ids), _MOST_WORK)
        order = np.argsort(ids.astype(np.uint16) if self._kinds <= 1 << 16 else ids, kind="stable")
        self._next_alike = np.full(len(ids) + 1, len(ids))  # for each line, the next one with its text
        self._next_alike[order[:-1]] = np.where(ids[order[:-1]] == ids[order[1:]], order[1:], len(ids))

    def parts(self, starts: Array, ends: Array) -> list[Part]:
        """Returns what the stretches from `starts` to `ends` consist of, or raises `TooIrregular`.

        Lines in no order at all become one loop, in which each pass chooses one of them.
        """
        try:
            return self._parts(starts, ends, 0)
        except TooIrregular:
            positions = ranges(starts, ends - starts)
            ids = self._ids[positions]
            texts = np.flatnonzero(np.bincount(ids))
            if self._brackets[-1] or len(texts) > min(_MOST_CASES, len(ids) // _FEWEST_LINES_OF_A_CASE):
                raise
            bodies: list[list[Part]] = [[Straight(positions[ids == text], 1)] for text in texts]
            return [Loop(ends - starts, [Switch(np.searchsorted(texts, ids) + 1, bodies)])]

    def _parts(self, starts: Array, ends: Array, depth: int) -> list[Part]:
        if depth > _DEEPEST:
            raise TooIrregular
        if whole := self._straight(starts, ends):
            return [whole]
        parts: list[Part] = []
        while (starts < ends).any():
            self._spend(len(starts) // 8)
            heads = np.where(starts < ends, self._ids[starts], -1)
            if (heads != heads[0]).any():
                part, starts = self._switch(starts, ends, heads, depth)
            elif self._recurs(starts, ends):
                part, starts = self._loop(starts, ends, depth)
            elif self._brackets[starts[0] + 1] > self._brackets[starts[0]]:
                closings = self._at_same_depth(starts + 1, starts) - 1
                parts += self._function(starts, closings, depth)
                starts = closings + 1
                continue
            else:
                part, starts = Straight(starts, 1), starts + 1
            parts.append(part)
        return parts

    def _function(self, starts: Array, closings: Array, depth: int) -> list[Part]:
        """A loop with a branch cannot be batched, so where a vector function has only a few forms, each stays whole."""
        strings = [self._string[start : end + 1] for start, end in zip(starts.tolist(), closings.tolist())]
        forms = {string: case for case, string in enumerate(dict.fromkeys(strings), 1)}
        if len(forms) > _MOST_FORMS or not all(map(self._is_regular, forms)):
            return [Straight(starts, 1), *self._parts(starts + 1, closings, depth + 1), Straight(closings, 1)]
        cases = np.array([forms[string] for string in strings])
        bodies: list[list[Part]] = [[Straight(starts[cases == case], len(string))] for string, case in forms.items()]
        return [Switch(cases, bodies)] if len(bodies) > 1 else bodies[0]

    def _spend(self, work: int) -> None:
        report_progress("finding loops")
        self._work_left -= work + _WORK_OF_A_STEP
        if self._work_left < 0:
            raise TooIrregular

    def _straight(self, starts: Array, ends: Array) -> Straight | None:
        before, after = self._brackets[starts], self._brackets[ends]
        if ((before != after) & ((before | after) % 2 == 1)).any():  # it would cut through a vector function
            raise TooIrregular
        length = int(ends[0] - starts[0])
        if (ends - starts != length).any():
            return None
        self._spend(len(starts) * length // 4)
        ids = self._ids[starts[:, None] + np.arange(length)]
        is_straight = (ids == ids[0]).all() and self._is_regular(self._string[starts[0] : ends[0]])
        return Straight(starts, length) if is_straight else None

    def _recurs(self, starts: Array, ends: Array) -> bool:
        for _ in range(FEWEST_PASSES - 1):
            starts = self._next_alike[starts]
        return bool((starts < ends).any())

    def _lines(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Returns the position and the text of each line of the stretches."""
        self._spend(int((ends - starts).sum()))
        positions = ranges(starts, ends - starts)
        return positions, self._ids[positions]

    def _loop(self, starts: Array, ends: Array, depth: int) -> tuple[Part, Array]:
        """The last pass goes on for as long as its lines are those of other passes. Returns where that is, too."""
        positions, ids = self._lines(starts, ends)
        firsts = positions[ids == ids[0]]
        bounds = np.searchsorted(firsts, ends)
        lasts = firsts[bounds - 1]
        is_member = np.zeros(self._kinds, bool)
        is_member[ids[positions <= lasts.repeat(ends - starts)]] = True
        stops = self._at_same_depth(_first_from(positions[~is_member[ids]], lasts, ends), lasts)
        if whole := self._straight(starts, stops):
            return whole, stops
        pass_ends = np.append(firsts[1:], 0)
        pass_ends[bounds - 1] = stops
        return Loop(np.diff(bounds, prepend=0), self._parts(firsts, pass_ends, depth + 1)), stops

    def _switch(self, starts: Array, ends: Array, heads: Array, depth: int) -> tuple[Part, Array]:
        """Stretches with the same first line take the same branch. Returns where the branches end, too."""
        positions, ids = self._lines(starts, ends)
        groups, any_group = heads.repeat(ends - starts), np.zeros(self._kinds, np.int32)
        any_group[ids] = groups
        is_common = np.zeros(self._kinds, bool)
        is_common[ids[any_group[ids] != groups]] = True
        stops = _first_from(positions[is_common[ids]], starts, ends)
        if (stops == starts).all():  # those go on that are one line behind others; failing that, all do
            is_behind = (starts + 1 < ends) & np.isin(self._ids[np.minimum(starts + 1, ends)], heads)
            stops = starts + (is_behind if is_behind.any() else starts < ends)
        stops = self._at_same_depth(stops, starts)
        chosen = np.unique(heads[stops > starts])
        cases = np.where(stops > starts, np.searchsorted(chosen, heads) + 1, 0)
        order = np.argsort(cases, kind="stable")
        takers = np.split(order, np.searchsorted(cases[order], np.arange(1, len(chosen) + 1)))[1:]
        return Switch(cases, [self._parts(starts[each], stops[each], depth + 1) for each in takers]), stops

    def _at_same_depth(self, stops: Array, starts: Array) -> Array:
        """Moves each stop that lies in a later vector function to the end of that function."""
        before, after = self._brackets[starts], self._brackets[stops]
        is_inside = (before % 2 == 0) & (after % 2 == 1)
        return np.where(is_inside, np.searchsorted(self._brackets, after + 1), stops)


def _first_from(positions: Array, starts: Array, ends: Array) -> Array:
    """Returns, for each stretch, the first of these positions in it, or else its end."""
    return np.minimum(np.append(positions, ends[-1])[np.searchsorted(positions, starts)], ends)
