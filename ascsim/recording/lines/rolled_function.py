"""Rolls one vector function up by itself, so that a launch need not be searched for the loops of each of its runs."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple, NoReturn

import numpy as np

from asc_isa.numerics import Array
from ascsim.recording.lines.numbers import INT32, PLAIN, Sum, Terms, spelt_number, terms_of
from ascsim.recording.lines.passes import NeedsTable, Passes, is_small
from ascsim.recording.lines.rolling import Roller
from ascsim.recording.lines.templates import END, Text


class InnerText(Text):
    """A line within such a function. Its numbers are those of its first pass, and then the factors of its counters."""

    def __init__(self, text: Text, depth: int, loops: Sequence[Sequence[int]]) -> None:
        """`loops` has, for each hole, the depths of the loops with whose counters it grows."""
        super().__init__(text.template, text.site, text.uses)
        self.depth = depth
        self.is_bracket = False
        self.key: Hashable = text.template, text.site, depth, tuple(map(tuple, loops))
        self.holes += [INT32] * sum(map(len, loops))
        self._loops = loops

    def filled(self, sums: Sequence[Sum], counters: Sequence[str] = ()) -> str:
        factors = iter(sums[len(self._loops) :])
        whole = [
            (constant, terms + terms_of(*(_product(next(factors), counters[depth]) for depth in loops)))
            for (constant, terms), loops in zip(sums, self._loops)
        ]
        line = super().filled(whole)
        return f".for {counters[self.depth]}{line[len('.for') :]}" if self.template == _FOR.template else line


_FOR = Text(f".for in 0..{PLAIN}")  # its counter is named once the loops around the function are known


def _product(factor: Sum, counter: str) -> tuple[int, str]:
    return (1, f"{spelt_number(INT32, factor)} * {counter}") if factor[1] else (factor[0], counter)


class Growing(NamedTuple):
    """A number of a line in all its passes."""

    first: int  # its index among the function's first numbers
    further: int  # is added to that one
    terms: Terms  # multiples of counters


class InnerLine(NamedTuple):
    text: InnerText
    numbers: Sequence[Growing | int]  # as the text's holes take them


class RolledFunction(Roller):
    """It serves every run of the function whose numbers grow alike from pass to pass, whatever their first values.

    Raises `NeedsTable` if it takes more than plain loops to roll the function up.
    """

    def __init__(self, texts: Sequence[Text], ids: Array, numbers: Array, counters: Sequence[str]) -> None:
        """Takes the lines from a `.vf` to its `.end`."""
        super().__init__(texts, ids, numbers, None, counters)
        self.lines: list[InnerLine] = []  # between those two
        self._firsts_taken: list[int] = []  # for each of the first numbers, where it is among all
        self._grows = np.zeros(len(numbers), bool)  # for each number
        self._origins = np.arange(len(numbers))  # for each number, that of the first pass
        for _ in self.roll([0, len(ids)]):
            pass
        self._distances = (numbers - numbers[self._origins]).tobytes()

    def first_numbers(self, numbers: Array) -> Array | None:
        """Returns None unless these numbers of all its lines grow from pass to pass as its own do."""
        fits = (numbers - numbers[self._origins]).tobytes() == self._distances
        return numbers[self._firsts_taken] if fits and is_small(numbers * self._grows) else None

    def _branch_finder(self) -> NoReturn:
        raise NeedsTable

    def _open_loop(self, count: Sum) -> str:
        self.lines.append(InnerLine(InnerText(_FOR, self._loops, [()]), [count[0]]))
        return super()._open_loop(count)

    def _close_loop(self) -> None:
        super()._close_loop()
        self.lines.append(InnerLine(InnerText(Text(END), self._loops, []), []))

    def _add_line(self, mark: str, starts: Array, further: int, passes: Passes) -> None:
        text, firsts, numbers = self._texts[ord(mark)], self._firsts[starts + further], list[Growing]()
        if text.is_bracket:
            return
        for at, (constant, terms) in enumerate(self._sums(text, starts, further, passes)):
            self._origins[firsts + at] = first = int(firsts[0]) + at
            numbers.append(Growing(len(self._firsts_taken), constant - int(self._numbers[first]), terms))
            self._firsts_taken.append(first)
            self._grows[firsts + at] = bool(terms)
        loops = [[self._counters.index(name) for _, name in number.terms] for number in numbers]
        factors = [factor for number in numbers for factor, _ in number.terms]
        self.lines.append(InnerLine(InnerText(text, self._loops, loops), [*numbers, *factors]))
