"""What each call of a launch comes to. Calls of one shape share the work, and only fill in their own numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ascsim.recording.lines.templates import Local, Node, Piece, Texts, flat
from ascsim.recording.spelling.calls import CallLines, CallWriter
from ascsim.recording.spelling.operands import Misaligned, Numbers
from ascsim.recording.spelling.shapes import ShapeReader
from ascsim.recording.spelling.speller import Speller
from assembler.support.caches import BoundedCache

_MOST_STEPS, _MOST_PATTERNS = 1 << 16, 1 << 10


def filled(piece: Piece, numbers: Sequence[int]) -> Piece:
    holes: Any = piece.numbers
    return Piece(piece.template, tuple([h if type(h) is int else h.filled(numbers) for h in holes]), piece.uses)


class Step(NamedTuple):
    """One call."""

    nodes: tuple[Node, ...]  # for the saved trace
    live: tuple[str, ...]
    uses: tuple[Local, ...]
    site: int
    lines: CallLines
    numbers: Sequence[int]

    @property
    def expression(self) -> Piece | None:
        return self.lines.expression and filled(self.lines.expression, self.numbers)


class _Pattern:
    """The lines of the calls that have one shape, and the same values wherever those decide the spelling."""

    def __init__(self, site: int, lines: CallLines, texts: Texts) -> None:
        self._site = site
        self._lines = lines
        self._texts = [texts.of(piece, site) for piece in lines.saved]
        self._uses = tuple(dict.fromkeys(local for piece in lines.live for local in piece.uses))
        self._is_live_as_saved = lines.live == lines.saved

    def step(self, numbers: Sequence[int]) -> Step:
        saved = [filled(piece, numbers) for piece in self._lines.saved]
        live = saved if self._is_live_as_saved else [filled(piece, numbers) for piece in self._lines.live]
        nodes = tuple([(text, piece.numbers) for text, piece in zip(self._texts, saved)])
        return Step(nodes, tuple(map(flat, live)), self._uses, self._site, self._lines, numbers)


class _Shape:
    def __init__(self, fields: list[str]) -> None:
        self.fields = fields
        self.decisive: tuple[int, ...] = ()  # the positions of the numbers whose values any of its calls has needed
        self.patterns = BoundedCache[tuple[int, ...], _Pattern](_MOST_PATTERNS)


class Steps:
    def __init__(self, speller: Speller, writer: CallWriter, texts: Texts) -> None:
        self._speller = speller
        self._writer = writer
        self._texts = texts
        self._shapes: list[_Shape] = []
        self._known = BoundedCache[str, Step](_MOST_STEPS)

    def add_shape(self, fields: list[str]) -> None:
        self._shapes.append(_Shape(fields))

    def of(self, message: str) -> Step:
        """Takes the fields of a `call` message."""
        return self._known.get(message) or self._known.keep(message, self._new(message))

    def _new(self, message: str) -> Step:
        number, *values = map(int, message.split("\t"))
        shape = self._shapes[number]
        pattern = shape.patterns.get(tuple([values[at] for at in shape.decisive]))
        try:
            return (pattern or self._new_pattern(shape, values)).step(values)
        except Misaligned:
            return self._new_pattern(shape, values).step(values)

    def _new_pattern(self, shape: _Shape, values: list[int]) -> _Pattern:
        numbers = Numbers(values)
        call = ShapeReader(self._speller, shape.fields, numbers).call()
        pattern = _Pattern(call.site, self._writer.lines(call), self._texts)
        if not numbers.decisive <= set(shape.decisive):
            shape.decisive = tuple(sorted({*shape.decisive, *numbers.decisive}))
            shape.patterns.clear()
        return shape.patterns.keep(tuple([values[at] for at in shape.decisive]), pattern)
