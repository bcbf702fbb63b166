"""Renders what lines changed, and the answer to `why`."""

from __future__ import annotations

from typing import Any

from asc_isa.numerics import decode
from asc_isa.tiles import Tile
from asc_isa.values import Pointer, Scalar, View
from ascsim.debugging.chains import GIVEN, UNWRITTEN, End, Fold, Link, Making
from ascsim.debugging.elements import Elements
from ascsim.debugging.journal import Entry
from ascsim.debugging.variables import Variable
from assembler.program import Position
from assembler.source import Source
from cli.screen import Piece, Screen, counted
from cli.values import number_text
from interpreter.settings import Mask

_WIDEST_LINE = 100
_MOST_LISTED = 8


def value_text(value: Any) -> str:
    """Of a variable or a setting."""
    if isinstance(value, Scalar):
        return number_text(float(value), value.dtype)
    if isinstance(value, Pointer):
        buffer = value.buffer
        if buffer is None:
            return f"{value.space}@{value.address:#x}"
        count, rest = divmod(value.address - buffer.address, buffer.dtype.size)
        return f"{buffer.name} + {value.address - buffer.address} bytes" if rest else f"{buffer.name} + {count}"
    if isinstance(value, Tile):
        return f"a tile at {value.pointer.space}@{value.pointer.address:#x}, valid {list(value.valid)}"
    if isinstance(value, View):
        return f"a view of {value_text(value.pointer)}, shape {list(value.shape)}"
    if isinstance(value, Mask):
        return f"{value.bits:#x}"
    return "not set" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _values(elements: Elements) -> list[Any]:
    stored = elements.stored if elements.dtype.packed else decode(elements.stored, elements.dtype)
    return [None if undefined else value for value, undefined in zip(stored.tolist(), elements.undefined)]


def held_text(what: Elements | Variable) -> str:
    if isinstance(what, Variable):
        return value_text(what.value)
    cells = ["?" if value is None else number_text(value, what.dtype) for value in _values(what)]
    return ", ".join(cells) + f", ... ({what.count_:,} elements)" * (what.count_ > len(cells))


def what_pieces(what: Elements | Variable) -> list[Piece]:
    return [(what[0], "bold"), " = ", (held_text(what), "green")]


def line_pieces(source: Source, line: int, position: Position | None = None) -> list[Piece]:
    text, origin = " ".join(source.line(line).split()), source.origin(line)
    text = text[: _WIDEST_LINE - 3] + "..." if len(text) > _WIDEST_LINE else text
    where = [str(position)] * bool(position and position.unit) + ([f"{origin.file}:{origin.line}"] if origin else [])
    return [(f"{line} | ", "bold blue"), text, (f"  ({', '.join(where)})" * bool(where), "dim")]


def show_entry(screen: Screen, source: Source, entry: Entry) -> None:
    indent = " " * (len(str(source.line_count)) - len(str(entry.line)))
    screen.line(
        indent, *line_pieces(source, entry.line, entry.position), ("  (queued until now)" * entry.was_queued, "dim")
    )
    for change in entry.changes:
        pieces: list[Piece] = [(change, "yellow")] if isinstance(change, str) else what_pieces(change)
        screen.line(" " * (len(str(source.line_count)) + 5), *pieces)


def _end_pieces(source: Source, end: End) -> list[Piece]:
    if end.kind == GIVEN:
        return [("input, ", "cyan"), *line_pieces(source, end.line)]
    return [("nothing wrote it" if end.kind == UNWRITTEN else "not followed further back", "yellow")]


def _fold_text(fold: Fold) -> str:
    lines = sorted(fold.lines)
    listed = ", ".join(map(str, lines[:_MOST_LISTED])) + f" and {len(lines) - _MOST_LISTED:,} more" * (
        len(lines) > _MOST_LISTED
    )
    size = counted(fold.executions, "earlier execution")
    return f"{'at most ' * (not fold.is_exact)}{size} of line{'s' * (len(lines) > 1)} {listed}"


class _Tree:
    """A chain with one source goes straight down; only a fan is indented."""

    def __init__(self, screen: Screen, source: Source) -> None:
        self._screen, self._source = screen, source
        self._shown: set[Making] = set()

    def _line(self, margin: str, *pieces: Piece) -> None:
        self._screen.line((margin, "dim"), *pieces)

    def link(self, link: Link, first: str, margin: str) -> None:
        self._line(first, *what_pieces(link.what))
        parts = len(link.makings) + len(link.ends) + bool(link.fold)
        for number, (what, making) in enumerate(link.makings, 1):
            self._making(making, self._part(what, margin, number, parts))
        for number, end in enumerate(link.ends, len(link.makings) + 1):
            self._line(self._part(end.what, margin, number, parts) + "  ", *_end_pieces(self._source, end))
        if link.fold:
            self._fold(
                link.fold, margin + "  " if parts == 1 else margin + "`- ", margin + ("  " if parts == 1 else "   ")
            )

    def _part(self, what: Elements | Variable, margin: str, number: int, parts: int) -> str:
        if parts == 1:
            return margin
        first, rest = _branch(margin, number == parts)
        self._line(first, *what_pieces(what))
        return rest

    def _making(self, making: Making, margin: str) -> None:
        note = "  (see above)" if making in self._shown else "  (from no more than these)" * (not making.is_exact)
        self._line(margin + "  ", *line_pieces(self._source, making.line, making.position), (note, "yellow"))
        if making in self._shown:
            return
        self._shown.add(making)
        long = [link for link in making.sources if not self._is_short(link)]
        short = [link for link in making.sources if link not in long]
        for link in short:  # such as the mask that every line of a vector function reads
            first, _ = _branch(margin, not long and link is short[-1])
            made = link.makings[0][1]
            note = "  (see above)" * bool(made.sources)
            self._line(
                first, *what_pieces(link.what), ", from ", *line_pieces(self._source, made.line), (note, "yellow")
            )
        for link in long:
            self.link(link, *((margin, margin) if len(long) == 1 else _branch(margin, link is long[-1])))

    def _is_short(self, link: Link) -> bool:
        """Whether one line says all about it."""
        if len(link.makings) != 1 or link.ends or link.fold:
            return False
        return link.makings[0][1] in self._shown or not link.makings[0][1].sources

    def _fold(self, fold: Fold, first: str, margin: str) -> None:
        self._line(first, (_fold_text(fold) + ", from:" * bool(fold.ends), "cyan"))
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
            return {"place": held.label, "count": held.count_, "values": _values(held)}
        value = float(held.value) if isinstance(held.value, Scalar) else held.value
        is_plain = value is None or isinstance(value, (int, float))
        return {"place": held.name, "count": 1, "values": [value if is_plain else value_text(value)]}

    def at(line: int) -> dict[str, Any]:
        origin = source.origin(line)
        return {"line": line, **({"source": origin._asdict()} if origin else {})}

    def of_end(end: End) -> dict[str, Any]:
        return {"kind": end.kind, **what(end.what), **at(end.line)}

    def of_making(held: Elements | Variable, making: Making) -> dict[str, Any]:
        core, is_new = str(making.position) if making.position.unit else None, making not in seen
        seen.add(making)
        head = {**what(held), **at(making.line), "step": making.step, "core": core}
        if not is_new:
            return {"kind": "repeated", **head}
        return {"kind": "line", **head, "exact": making.is_exact, "reads": list(map(of_link, making.sources))}

    def of_link(link: Link) -> dict[str, Any]:
        origins = [*(of_making(*each) for each in link.makings), *map(of_end, link.ends)]
        if fold := link.fold:
            summary = {"executions": fold.executions, "lines": sorted(fold.lines), "exact": fold.is_exact}
            origins.append({"kind": "folded", **summary, "from": list(map(of_end, fold.ends))})
        return {**what(link.what), "from": origins}

    seen: set[Making] = set()
    return of_link(root)
