"""What each call of a launch comes to. The program sends a call as the number of its variant, and its own numbers.

A shape is a call at one site, without its operands' values. Its calls are of one variant if they are spelt alike, and
agree in each number that has had only a few values so far. So a variant is spelt and assembled once.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import and_, or_
from typing import NamedTuple

from asc_isa.dtypes import I64
from ascsim.recording.lines.templates import END, VF, Piece, Texts, joined
from ascsim.recording.spelling.calls import CallLines, CallWriter, may_order_cores
from ascsim.recording.spelling.holes import ALL_BITS, Hole, Numbers
from ascsim.recording.spelling.scalar_runs import short_run
from ascsim.recording.spelling.shapes import ShapeReader
from ascsim.recording.spelling.speller import Speller

_MOST_FIXED_VALUES = 2  # as of two buffers that take turns


class Variant(NamedTuple):
    number: int
    site: int | None
    lines: CallLines
    fixed: Sequence[int | None]  # each of its calls' numbers, or None where they differ
    in_vector_function: bool = False

    @property
    def opens_function(self) -> bool:
        return self.lines.saved == [Piece(VF)]


class Shape:
    def __init__(self, spell: Callable[[Numbers], CallLines], site: int | None, in_vector_function: bool) -> None:
        self.site = site
        self.in_vector_function = in_vector_function
        self.masks: list[int] = []  # for each number, the bits that tell variants apart
        self.variants: dict[tuple[int, ...], Variant] = {}  # by those bits
        self._spell = spell
        self._decisive: list[int] = []  # for each number, the bits that any spelling has depended on
        self._lines: dict[tuple[int, ...], CallLines] = {}  # by those bits
        self._seen: list[set[int]] = []

    def learn(self, values: Sequence[int]) -> CallLines:
        """Returns the lines of a call that has no variant yet, and brings `masks` up to date."""
        if not self._seen:
            self._decisive, self._seen = [0] * len(values), [set() for _ in values]
        lines = self._lines.get(tuple(map(and_, values, self._decisive)))
        if lines is None:
            numbers = Numbers(values)
            lines = self._spell(numbers)
            if (decisive := list(map(or_, self._decisive, numbers.decisive))) != self._decisive:
                self._decisive, self._lines = decisive, {}
            self._lines[tuple(map(and_, values, decisive))] = lines
        for seen, value in zip(self._seen, values):
            seen.add(value)
        masks = [bits if len(seen) > _MOST_FIXED_VALUES else ALL_BITS for bits, seen in zip(self._decisive, self._seen)]
        if masks != self.masks:
            self.masks, self.variants = masks, {}
        return lines


class Variants(list[Variant]):
    """Those of one launch. The arrays say what lines each has in the saved trace, for `expansion.py`."""

    def __init__(self, speller: Speller, writer: CallWriter) -> None:
        super().__init__()
        self.texts = Texts()
        self.widths: list[int] = []  # how many numbers each call has
        self.text_numbers, self.text_ends = array("q"), array("q", [0])
        self.holes, self.hole_ends = array("q"), array("q", [0])  # a hole is all the fields of a `Hole`
        self._speller = speller
        self._writer = writer
        self._shapes: list[tuple[Shape, bool]] = []  # and whether its calls may order cores
        self._made: dict[Hashable, Variant] = {}

    def add(self, site: int | None, lines: CallLines, fixed: Sequence[int | None], is_inside: bool = False) -> Variant:
        self.append(Variant(len(self), site, lines, fixed, is_inside))
        self.widths.append(len(fixed))
        self.text_numbers.extend(lines.texts or [self.texts.number_of(piece, site) for piece in lines.saved])
        for piece in lines.saved:
            for hole in piece.numbers:
                self.holes.extend(hole if isinstance(hole, Hole) else Hole(0, low=I64.wrap(hole), mask=0))
        self.text_ends.append(len(self.text_numbers))
        self.hole_ends.append(len(self.holes) // len(Hole._fields))
        return self[-1]

    def once(self, key: Hashable, make: Callable[[], Variant]) -> Variant:
        return self._made.get(key) or self._made.setdefault(key, make())

    def add_shape(self, fields: Sequence[str]) -> None:
        """Takes the fields of a `shape` message."""
        is_inside, site, name = fields[:3]
        shape = Shape(partial(self._spell, fields[1:]), int(site), is_inside == "1")
        self._shapes.append((shape, not name.startswith(".") and may_order_cores(name)))

    @property
    def may_order_cores(self) -> bool:
        return any(orders_cores for _, orders_cores in self._shapes)

    def _spell(self, fields: Sequence[str], numbers: Numbers) -> CallLines:
        name = fields[1]
        if name in (VF, END):
            return CallLines([Piece(name)], [Piece(name)] if name == VF else [])
        if name.startswith("."):
            return short_run(self._speller, fields, numbers)
        return self._writer.lines(ShapeReader(self._speller, fields, numbers).call())

    def answer_for(self, fields: Sequence[str]) -> list[int]:
        """Takes the fields of a `variant` message, and returns the words that runtime/shapes.cpp waits for."""
        number, *values = map(int, fields)
        shape, orders_cores = self._shapes[number]
        variant = self.of_call(shape, values)
        return [variant.number, orders_cores, variant.lines.names_its_ub, *shape.masks]

    def of_call(self, shape: Shape, values: Sequence[int]) -> Variant:
        variant = shape.variants.get(tuple(map(and_, values, shape.masks)))
        if variant is None:
            lines = shape.learn(values)
            fixed = [value if mask == ALL_BITS else None for value, mask in zip(values, shape.masks)]
            variant = self.add(shape.site, lines, fixed, shape.in_vector_function)
            shape.variants[tuple(map(and_, values, shape.masks))] = variant
        return variant

    def of_line(self, line: Piece, site: int | None, live: Piece | None) -> Variant:
        """For a line that is no call. Its numbers count as a call's, and the first of them are those of `live`."""

        def make() -> Variant:
            holes = tuple(map(Hole, range(len(line.numbers))))
            lines = CallLines([line._replace(numbers=holes)])
            if live:
                lines.live.append(live._replace(numbers=holes[: len(live.numbers)]))
            return self.add(site, lines, [None] * len(holes))

        return self.once((line.template, site, live is None), make)

    def merged(self, call: Variant, move: Variant) -> tuple[Variant, Variant]:
        """Returns `v = f()` and nothing for `result = f()` and `v = result`, or else the two as they are."""
        (target, source), expression = move.lines.saved[0].uses, call.lines.expression
        if not (expression and call.lines.saved[-1].uses[:1] == (source,) and target.directive == source.directive):
            return call, move
        saved = [*call.lines.saved[:-1], joined(Piece(target.name, (), (target,)), " = ", expression)]
        return (
            self.once((call.number, move.number), lambda: self.add(call.site, CallLines(saved), call.fixed)),
            self.once(None, lambda: self.add(None, CallLines(), ())),
        )
