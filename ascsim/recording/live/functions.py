"""Makes one call of all the calls of a long vector function.

The live run can then batch the passes of its loops, and neither it nor the search for loops looks at each pass again.
"""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ascsim.recording.lines.numbers import FLOAT_TYPES, INT32, PLAIN, WORD, Sum
from ascsim.recording.lines.passes import NeedsTable
from ascsim.recording.lines.rolled_function import Growing, InnerLine, RolledFunction
from ascsim.recording.lines.templates import END, VF, Piece
from ascsim.recording.spelling.calls import CallLines
from ascsim.recording.spelling.expansion import Expansion
from ascsim.recording.spelling.holes import Hole
from ascsim.recording.spelling.names import Names
from ascsim.recording.spelling.variants import Shape, Variant, Variants
from assembler.support.caches import BoundedCache

_MOST_FUNCTIONS, _MOST_ROLLINGS, _MOST_RUNS = 256, 8, 8  # that are kept, and for each of those


class WholeFunction(NamedTuple):
    """The one call that stands for a run of a function."""

    variant: Variant
    numbers: array[int]
    width: int  # how many numbers the calls had that it replaces
    lines: int  # and how many lines


class _Function:
    """One sequence of variants."""

    def __init__(self, variants: Variants, calls: array[int]) -> None:
        # It is rolled up from the saved lines, whose long runs of scalars need tables.
        is_plain = all(variants[each].in_vector_function for each in set(calls[:-1]))
        self.expansion = Expansion(variants, np.frombuffer(calls, np.uint32)) if is_plain else None
        self.width = sum(map(variants.widths.__getitem__, calls))
        self.rollings = deque[tuple[RolledFunction, Shape]](maxlen=_MOST_ROLLINGS)
        self.runs = deque[tuple[bytes, WholeFunction]](maxlen=_MOST_RUNS)  # by the numbers of their calls


class VectorFunctions:
    """Those of one launch."""

    def __init__(self, variants: Variants, names: Names) -> None:
        self._variants = variants
        self._names = names
        self._known = BoundedCache[bytes, _Function](_MOST_FUNCTIONS)

    def as_one_call(self, calls: array[int], numbers: array[int]) -> WholeFunction | None:
        """Takes the calls from a `.vf` to its `.end`, and numbers that end with theirs. None if they stay apart."""
        key = calls.tobytes()
        function = self._known.get(key) or self._known.keep(key, _Function(self._variants, calls))
        if function.expansion is None:
            return None
        of_calls = numbers[len(numbers) - function.width :].tobytes()
        for earlier, whole in function.runs:
            if earlier == of_calls:
                return whole
        try:
            whole = self._rolled(function, function.expansion, of_calls)
        except NeedsTable:
            function.expansion = None
            return None
        function.runs.appendleft((of_calls, whole))
        return whole

    def _rolled(self, function: _Function, expansion: Expansion, of_calls: bytes) -> WholeFunction:
        numbers = expansion.numbers(np.frombuffer(of_calls, np.int64))
        for rolled, shape in function.rollings:
            if (firsts := rolled.first_numbers(numbers)) is not None:
                own = array("q", firsts.tobytes())
                return WholeFunction(self._variants.of_call(shape, own), own, function.width, len(expansion.texts))
        counters = self._names.counters()
        rolled = RolledFunction(self._variants.texts, expansion.texts, numbers, counters)
        lines = self._lines(int(expansion.texts[0]), rolled.lines, counters)
        function.rollings.appendleft((rolled, Shape(lambda _: lines, None, False)))
        return self._rolled(function, expansion, of_calls)

    def _lines(self, opening: int, inner: Sequence[InnerLine], counters: Sequence[str]) -> CallLines:
        texts = [line.text for line in inner]
        numbers = self._variants.texts.numbers_of(texts, tuple(text.key for text in texts))
        saved = [Piece(text.template, tuple(map(_hole, numbers))) for text, numbers in inner]
        live = [_live_piece(line, counters) for line in inner]
        return CallLines([Piece(VF), *saved, Piece(END)], [Piece(VF), *live, Piece(END)], texts=[opening, *numbers, 0])


def _hole(number: Growing | int) -> Hole | int:
    return Hole(number.first, number.further) if isinstance(number, Growing) else number


def _live_piece(line: InnerLine, counters: Sequence[str]) -> Piece:
    """It has holes only for the first numbers. Each is spelt as a term whose name is a hole."""
    sums: list[Sum] = []
    for hole, number in zip(line.text.holes, line.numbers):
        name = hole if hole in (WORD, INT32) or hole in FLOAT_TYPES else PLAIN
        sums.append((0, ((1, name),)) if isinstance(number, Growing) else (number, ()))
    holes = tuple(_hole(number) for number in line.numbers if isinstance(number, Growing))
    return Piece(line.text.filled(sums, counters), holes, line.text.uses)
