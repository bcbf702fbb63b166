"""Renders the answer to `why`, as a tree or as JSON."""

from __future__ import annotations

from typing import Any

from asc_isa.values import Scalar
from ascsim.debugging.chains import GIVEN, UNWRITTEN, ChainEnd, Fold, Link, Producer
from ascsim.debugging.elements import Elements
from ascsim.debugging.variables import Variable
from ascsim.rendering.sheet import Piece, counted
from assembler.support.findings import source_json
from assembler.support.source import Source
from cli.log import line_pieces, value_text, what_pieces
from cli.screen import Screen
from cli.values import values_of

_MOST_LISTED = 8


def _end_pieces(source: Source, end: ChainEnd) -> list[Piece]:
    if end.kind == GIVEN:
        return [("input, ", "cyan"), *line_pieces(source, end.line)]
    return [("nothing wrote it" if end.kind == UNWRITTEN else "not followed further back", "yellow")]


def _fold_text(fold: Fold) -> str:
    lines = sorted(fold.lines)
    listed = ", ".join(map(str, lines[:_MOST_LISTED]))
    if len(lines) > _MOST_LISTED:
        listed += f" and {len(lines) - _MOST_LISTED:,} more"
    size = counted(fold.executions, "earlier execution")
    return f"{'' if fold.is_exact else 'at most '}{size} of {'lines' if len(lines) > 1 else 'line'} {listed}"


class _Tree:
    """A chain with one source goes straight down; only a fan is indented."""

    def __init__(self, screen: Screen, source: Source) -> None:
        self._screen, self._source = screen, source
        self._shown: set[Producer] = set()

    def _line(self, margin: str, *pieces: Piece) -> None:
        self._screen.line((margin, "dim"), *pieces)

    def link(self, link: Link, first: str, margin: str) -> None:
        self._line(first, *what_pieces(link.what))
        parts = len(link.producers) + len(link.ends) + bool(link.fold)
        for number, (what, producer) in enumerate(link.producers, 1):
            self._producer(producer, self._part(what, margin, number, parts))
        for number, end in enumerate(link.ends, len(link.producers) + 1):
            self._line(self._part(end.what, margin, number, parts) + "  ", *_end_pieces(self._source, end))
        if link.fold:
            self._fold(link.fold, *((margin + "  ", margin + "  ") if parts == 1 else _branch(margin, True)))

    def _part(self, what: Elements | Variable, margin: str, number: int, parts: int) -> str:
        if parts == 1:
            return margin
        first, rest = _branch(margin, number == parts)
        self._line(first, *what_pieces(what))
        return rest

    def _producer(self, producer: Producer, margin: str) -> None:
        note = ""
        if producer in self._shown:
            note = "  (see above)"
        elif not producer.is_exact:
            note = "  (from no more than these)"
        self._line(margin + "  ", *line_pieces(self._source, producer.line, producer.position), (note, "yellow"))
        if producer in self._shown:
            return
        self._shown.add(producer)
        long = [link for link in producer.sources if not self._is_short(link)]
        short = [link for link in producer.sources if link not in long]
        for link in short:  # such as the mask that every line of a vector function reads
            first, _ = _branch(margin, not long and link is short[-1])
            made = link.producers[0][1]
            note = "  (see above)" if made.sources else ""
            self._line(
                first, *what_pieces(link.what), ", from ", *line_pieces(self._source, made.line), (note, "yellow")
            )
        for link in long:
            self.link(link, *((margin, margin) if len(long) == 1 else _branch(margin, link is long[-1])))

    def _is_short(self, link: Link) -> bool:
        """Whether one line says all about it."""
        if len(link.producers) != 1 or link.ends or link.fold:
            return False
        return link.producers[0][1] in self._shown or not link.producers[0][1].sources

    def _fold(self, fold: Fold, first: str, margin: str) -> None:
        self._line(first, (_fold_text(fold) + (", from:" if fold.ends else ""), "cyan"))
        for end in fold.ends[:_MOST_LISTED]:
            self._line(margin, *what_pieces(end.what))
            self._line(margin + "  ", *_end_pieces(self._source, end))
        if len(fold.ends) > _MOST_LISTED:
            self._line(margin, f"and {len(fold.ends) - _MOST_LISTED:,} more")


def _branch(margin: str, is_last: bool) -> tuple[str, str]:
    return (margin + "`- ", margin + "   ") if is_last else (margin + "+- ", margin + "|  ")


def show_why(screen: Screen, source: Source, link: Link) -> None:
    _Tree(screen, source).link(link, "", "")


def why_json(source: Source, root: Link) -> dict[str, Any]:
    def what(held: Elements | Variable) -> dict[str, Any]:
        if isinstance(held, Elements):
            return {"place": held.label, "count": held.count_, "values": values_of(held)}
        value = float(held.value) if isinstance(held.value, Scalar) else held.value
        is_plain = value is None or isinstance(value, (int, float))
        return {"place": held.name, "count": 1, "values": [value if is_plain else value_text(value)]}

    def at(line: int) -> dict[str, Any]:
        origin = source.origin(line)
        return {"line": line, **source_json(origin)}

    def of_end(end: ChainEnd) -> dict[str, Any]:
        return {"kind": end.kind, **what(end.what), **at(end.line)}

    def of_producer(held: Elements | Variable, producer: Producer) -> dict[str, Any]:
        core, is_new = str(producer.position) if producer.position.unit else None, producer not in seen
        seen.add(producer)
        head = {**what(held), **at(producer.line), "step": producer.step, "core": core}
        if not is_new:
            return {"kind": "repeated", **head}
        return {"kind": "line", **head, "exact": producer.is_exact, "reads": list(map(of_link, producer.sources))}

    def of_link(link: Link) -> dict[str, Any]:
        origins = [*(of_producer(*each) for each in link.producers), *map(of_end, link.ends)]
        if fold := link.fold:
            summary = {"executions": fold.executions, "lines": sorted(fold.lines), "exact": fold.is_exact}
            origins.append({"kind": "folded", **summary, "from": list(map(of_end, fold.ends))})
        return {**what(link.what), "from": origins}

    seen: set[Producer] = set()
    return of_link(root)
