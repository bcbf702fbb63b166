"""Recorded lines, with their integers kept apart from their text so that loops can be found."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from asc_isa.faults import Fault

# What stands in a template for an integer: as it is, as ` + n` behind a pointer, behind a cast, and in hexadecimal.
PLAIN, OFFSET, ATOM, HEX = "\0", "\1", "\2", "\3"
_HOLE = re.compile("([\0-\3])")
_FLAT = str.maketrans({PLAIN: "{}", OFFSET: " + {}", ATOM: "{}", HEX: "{:#x}", "{": "{{", "}": "}}"})

Sum = tuple[int, tuple[tuple[int, str], ...]]  # a constant, and multiples of names


def terms_of(*multiples: tuple[int, str]) -> tuple[tuple[int, str], ...]:
    return tuple(multiple for multiple in multiples if multiple[0])


class Local(NamedTuple):
    """An on-chip array, a register or a variable."""

    name: str
    directive: str  # with the type
    rest: str = ""  # what follows the name
    in_vector_function: bool = False  # it lives no longer than one
    site: int | None = None  # only where the declaration has a fault
    live_rest: str = ""  # for the live run, if that differs

    def __str__(self) -> str:
        return f"{self.directive} {self.name}{self.rest}"


class Piece(NamedTuple):
    """Part of a line."""

    template: str
    numbers: tuple[int, ...] = ()
    uses: tuple[Local, ...] = ()


def joined(*parts: Piece | str, between: str = "") -> Piece:
    templates: list[str] = []
    numbers: tuple[int, ...] = ()
    uses: tuple[Local, ...] = ()
    for part in parts:
        if isinstance(part, str):
            templates.append(part)
        else:
            templates.append(part.template)
            numbers += part.numbers
            uses += part.uses
    return Piece(between.join(templates), numbers, uses)


@lru_cache(maxsize=4096)
def _format(template: str) -> str:
    return template.translate(_FLAT)


def flat(piece: Piece) -> str:
    return _format(piece.template).format(*piece.numbers)


class Text:
    """What the lines from one place in the source share. There is one object for each, so `is` compares them."""

    def __init__(self, template: str, site: int | None, uses: tuple[Local, ...] = ()) -> None:
        self.site = site
        self.uses = uses
        self._parts = _HOLE.split(template)
        self.width = len(self._parts) // 2  # how many numbers it takes

    def filled(self, sums: Sequence[Sum]) -> str:
        parts = list(self._parts)
        parts[1::2] = map(_spelt, parts[1::2], sums)
        return "".join(parts)


Node = tuple[Any, tuple[int, ...]]  # a Text, or a shape of `find_loops.py`, and its numbers


class Texts:
    """Keeps the one `Text` of each template and site."""

    def __init__(self) -> None:
        self._texts: dict[tuple[str, int | None], Text] = {}

    def of(self, piece: Piece, site: int | None) -> Text:
        key = piece.template, site
        if key not in self._texts:
            self._texts[key] = Text(piece.template, site, piece.uses)
        return self._texts[key]

    def sites(self) -> set[int]:
        return {site for _, site in self._texts if site is not None}

    def node(self, piece: Piece, site: int | None) -> Node:
        return self.of(piece, site), piece.numbers


VF_END = Text(".end", None)


class VectorFunction(Text):
    def __init__(self, site: int) -> None:
        super().__init__(".vf", site)


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def quoted(text: str) -> str:
    """Returns the text as a string of the trace language."""
    return '"' + re.sub(r'(["\\])', r"\\\1", printable(text)) + '"'


def report_line(fault: Fault) -> str:
    texts = [fault.message, fault.help] if fault.help else [fault.message]
    return f".report {fault.severity} {fault.code} {' '.join(map(quoted, texts))}"


def _spelt(hole: str, value: Sum) -> str:
    constant, terms = value
    base = "#x" if hole == HEX else "d"
    text = "".join(
        f" {'+-'[factor < 0]} {name if abs(factor) == 1 else f'{abs(factor):{base}} * {name}'}"
        for factor, name in terms
    )
    if hole == OFFSET:
        return text + (f" {'+-'[constant < 0]} {abs(constant)}" if constant else "")
    text = f"{constant:{base}}{text}" if constant or not text.startswith(" +") else text[3:]
    return f"({text})" if hole != PLAIN and " " in text else text
