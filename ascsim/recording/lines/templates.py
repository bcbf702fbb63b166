"""Recorded lines, with their numbers kept apart from their text so that loops can be found."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from asc_isa.faults import Fault
from ascsim.recording.lines.numbers import HOLE_TYPES, Sum, spelt_number

_HOLE = re.compile(f"([{''.join(HOLE_TYPES)}])")


class Local(NamedTuple):
    """An on-chip array, a register or a variable."""

    name: str
    directive: str  # with the type
    rest: str = ""  # what follows the name
    in_vector_function: bool = False  # it lives no longer than one
    site: int | None = None  # only where the declaration has a fault

    def __str__(self) -> str:
        return f"{self.directive} {self.name}{self.rest}"


class Piece(NamedTuple):
    """Part of a line. It has a number for each hole, or else what says where a call has that number."""

    template: str
    numbers: tuple[Any, ...] = ()
    uses: tuple[Local, ...] = ()


def joined(*parts: Piece | str, between: str = "") -> Piece:
    templates: list[str] = []
    numbers: tuple[Any, ...] = ()
    uses: tuple[Local, ...] = ()
    for part in parts:
        if isinstance(part, str):
            templates.append(part)
        else:
            templates.append(part.template)
            numbers += part.numbers
            uses += part.uses
    return Piece(between.join(templates), numbers, uses)


class Text:
    """What the lines from one place in the source share."""

    depth = 0  # how much further it is indented than the loops and branches around it say

    def __init__(self, template: str, site: int | None = None, uses: tuple[Local, ...] = ()) -> None:
        self.template = template
        self.site = site
        self.uses = uses
        self._parts = _HOLE.split(template)
        self.holes = self._parts[1::2]
        self.opens_function = template == VF
        self.is_bracket = template in (VF, END)

    def filled(self, sums: Sequence[Sum], counters: Sequence[str] = ()) -> str:
        """`counters` are the names that are free for further loops."""
        parts = list(self._parts)
        parts[1::2] = map(spelt_number, self.holes, sums)
        return "".join(parts)

    def before(self, hole: int) -> str:
        """Returns the template up to this hole."""
        return "".join(self._parts[: 2 * hole + 1])


def flat(piece: Piece) -> str:
    return Text(piece.template).filled([(number, ()) for number in piece.numbers])


VF, END = ".vf", ".end"  # the templates of the lines around a vector function


class Texts(list[Text]):
    """Numbers each pair of a template and a site. The first is the end of every vector function."""

    def __init__(self) -> None:
        super().__init__([Text(END)])
        self._numbers: dict[tuple[str, int | None], int] = {}
        self._stretches: dict[Hashable, range] = {}

    def number_of(self, piece: Piece, site: int | None) -> int:
        if piece.template == END:
            return 0
        number = self._numbers.setdefault((piece.template, site), len(self))
        if number == len(self):
            self.append(Text(piece.template, site, piece.uses))
        return number

    def numbers_of(self, texts: Sequence[Text], key: Hashable) -> range:
        """For lines that only ever come together. The first with this key stand for all later ones."""
        if key not in self._stretches:
            self._stretches[key] = range(len(self), len(self) + len(texts))
            self.extend(texts)
        return self._stretches[key]

    def sites(self) -> set[int]:
        return {text.site for text in self if text.site is not None}


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def quoted(text: str) -> str:
    """Returns the text as a string of the trace language."""
    return '"' + re.sub(r'(["\\])', r"\\\1", printable(text)) + '"'


def report_line(fault: Fault) -> str:
    texts = [fault.message, fault.help] if fault.help else [fault.message]
    return f".report {fault.severity} {fault.code} {' '.join(map(quoted, texts))}"
