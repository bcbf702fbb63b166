"""Rolls a long vector function up before the live run gets it, so that the passes of its loops can be batched."""

from __future__ import annotations

from array import array

import numpy as np

from asc_isa.numerics import Array
from ascsim.recording.lines.numbers import FLOAT_TYPES, INT32, PLAIN, WORD, Sum
from ascsim.recording.lines.passes import NeedsTable, Passes
from ascsim.recording.lines.rolling import Roller
from ascsim.recording.lines.templates import Piece, Text
from ascsim.recording.spelling.calls import CallLines
from ascsim.recording.spelling.expansion import Expansion
from ascsim.recording.spelling.holes import Hole
from ascsim.recording.spelling.names import Names
from ascsim.recording.spelling.variants import Shape, Variant, Variants
from assembler.support.caches import BoundedCache

_MOST_FUNCTIONS, _MOST_ROLLINGS = 256, 8  # that are kept, and for each of those


class _Rolling(Roller):
    """A function as one call. Its numbers are those of each line's first pass, from which the other passes' follow."""

    def __init__(self, variants: Variants, ids: Array, numbers: Array, names: Names) -> None:
        super().__init__(variants.texts, ids, numbers, None, names.counters())
        self._holes: list[Hole] = []
        self._taken: list[int] = []  # for each hole, where its number is
        self._origins = np.arange(len(numbers))  # for each number, that of the first pass
        ((_, rows),) = self.roll([0, len(ids)])
        uses = tuple(local for row in rows if row.text for local in row.text.uses)
        lines = CallLines(live=[Piece("\n".join(row.line for row in rows), tuple(self._holes), uses)])
        self.shape = Shape(lambda _: lines, None, False)
        self._distances = numbers - numbers[self._origins]

    def _sums(self, text: Text, starts: Array, further: int, passes: Passes) -> list[Sum]:
        firsts, sums = self._firsts[starts + further], []
        for at, (hole, (constant, terms)) in enumerate(zip(text.holes, super()._sums(text, starts, further, passes))):
            self._origins[firsts + at] = first = int(firsts[0]) + at
            self._holes.append(Hole(len(self._taken), constant - int(self._numbers[first])))
            self._taken.append(first)
            sums.append((0, (*terms, (1, hole if hole in (WORD, INT32) or hole in FLOAT_TYPES else PLAIN))))
        return sums

    def own_numbers(self, numbers: Array) -> list[int] | None:
        """Returns None unless these numbers of all its lines grow from pass to pass as its own do."""
        return numbers[self._taken].tolist() if (numbers - numbers[self._origins] == self._distances).all() else None


class _Function:
    """One sequence of variants."""

    def __init__(self, variants: Variants, calls: array[int]) -> None:
        # It is rolled up from the saved lines, whose long runs of scalars need tables.
        is_plain = all(variants[each].in_vector_function for each in set(calls[:-1]))
        self.expansion = Expansion(variants, np.frombuffer(calls, np.uint32)) if is_plain else None
        self.rollings: list[_Rolling] = []
        self.last_numbers: array[int] | None = None
        self.last_call: tuple[Variant, list[int]] | None = None


class VectorFunctions:
    def __init__(self, variants: Variants, names: Names) -> None:
        self._variants = variants
        self._names = names
        self._known = BoundedCache[bytes, _Function](_MOST_FUNCTIONS)

    def as_one_call(self, calls: array[int], numbers: array[int]) -> tuple[Variant, list[int]] | None:
        """Takes the calls from a `.vf` to its `.end`. Returns None if they must run one by one."""
        key = calls.tobytes()
        function = self._known.get(key) or self._known.keep(key, _Function(self._variants, calls))
        if numbers != function.last_numbers:
            function.last_numbers, function.last_call = numbers, self._rolled(function, numbers)
        return function.last_call

    def _rolled(self, function: _Function, of_calls: array[int]) -> tuple[Variant, list[int]] | None:
        if function.expansion is None:
            return None
        numbers = function.expansion.numbers(np.frombuffer(of_calls, np.int64))
        for rolling in function.rollings:
            if (own := rolling.own_numbers(numbers)) is not None:
                return self._variants.of_call(rolling.shape, own), own
        try:
            rolling = _Rolling(self._variants, function.expansion.texts, numbers, self._names)
        except NeedsTable:
            function.expansion = None
            return None
        function.rollings = [rolling, *function.rollings[: _MOST_ROLLINGS - 1]]
        return self._rolled(function, of_calls)
