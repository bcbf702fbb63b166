"""Reads a list of numbers in brackets, flat or nested, from lines that may have others between them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import prod

from ascsim.dumps.dump_file import CELL_COST, MAX_RANK, DumpFile
from ascsim.dumps.text.cells import MISSING, NUMBER, Cells, split

_ELLIPSIS = "..."
_ALPHABET = re.compile(r"[-+.,\[\]\s0-9einfa]+", re.IGNORECASE | re.ASCII)
_SEPARATORS = str.maketrans(",[]", "   ")
_RUN_OF_VALUES = re.compile(r"\d, ?-?[\d.]{1,60}, ?-?\d")


def words_of(file: DumpFile, line: str) -> list[str] | None:
    """The cells of a line that has nothing else. The last may be a piece of one, if the line is cut."""
    if not _ALPHABET.fullmatch(line):
        return None
    words = split(file, line.translate(_SEPARATORS))
    if _ELLIPSIS in line:
        words = [_ELLIPSIS if _ELLIPSIS in word else word for word in words]
    whole = set(words if _is_finished(line) else words[:-1]) - {MISSING, _ELLIPSIS}
    return words if all(map(NUMBER.fullmatch, whole)) else None


def _is_finished(line: str) -> bool:
    return line.endswith((",", "]", _ELLIPSIS))


class Body:
    """The list that opens on `lines[start]`, taken as far as it goes. The lines have no space around them."""

    def __init__(self, file: DumpFile, lines: Sequence[str], start: int) -> None:
        self.file = file
        self.rank = len(lines[start]) - len(lines[start].lstrip("["))
        self.lines: list[str] = []
        self.words: list[str] = []
        self.first_line = 0  # the number of its words, whose places are certain whatever was lost later
        self.before_damage: int | None = None  # the number of words before a skipped line that had values in it
        self.closed = False
        self.end = len(lines)
        self._gather(lines, start)

    def _gather(self, lines: Sequence[str], start: int) -> None:
        depth = 0
        broken: list[str] = []  # a line that stops short: the cut, unless the list goes on
        for index in range(start, len(lines)):
            line = lines[index]
            # In a flat list only the first line opens a bracket.
            foreign = self.rank == 1 and index > start and line.startswith("[")
            words = None if foreign else words_of(self.file, line)
            change = line.count("[") - line.count("]")
            if words is not None and (line.endswith((",", _ELLIPSIS)) or (depth + change <= 0 and line[-1] == "]")):
                if broken and self.before_damage is None:
                    self.before_damage = len(self.words)
                broken = []
                self.lines.append(line)
                self.words += words
                self.first_line = len(words) if index == start else self.first_line
                depth += change
                if depth <= 0:
                    self.closed, self.end = True, index + 1
                    return
            elif words is not None and "," in line and not broken and (index == start or index >= len(lines) - 2):
                broken = words if _is_finished(line) else words[:-1]
            elif self.before_damage is None and not broken and _RUN_OF_VALUES.search(line):
                self.before_damage = len(self.words)
        self.words += broken

    @property
    def elided(self) -> bool:
        return _ELLIPSIS in self.words

    @property
    def spaced(self) -> bool:
        return any(", " in line for line in self.lines[:1])

    @cached_property
    def shape(self) -> tuple[int, ...] | None:
        """The shape that the brackets spell, if they are closed and regular."""
        if not self.closed or self.rank > MAX_RANK:
            return None
        text = "".join(self.lines).replace(" ", "").rstrip(",")
        # The first list of each depth ends at the first run of that many closing brackets.
        ends = [text.find("]" * depth) for depth in range(1, self.rank + 1)]
        counts = [1, *(text.count(",", 0, end) + 1 for end in ends)]
        if -1 in ends or counts[-1] != len(self.words):
            return None
        shape = tuple(outer // inner for inner, outer in pairwise(counts))[::-1]
        if prod(shape) != len(self.words):
            return None
        skeleton = ""
        for length in reversed(shape):
            skeleton = "[" + ",".join([skeleton] * length) + "]"
        return shape if re.sub(r"[^\[\],]+", "", text) == skeleton else None

    def agrees_with(self, count: int | None) -> bool:
        return count in (None, len(self.words)) and self.shape is not None

    def cells(self, count: int | None, shape: tuple[int, ...] | None) -> Cells:
        """The cells whose places are certain, in a list that should have `count` of them."""
        words = self.words
        cells = Cells(list(words), shape, count)
        if self.elided:
            self._elide(cells)
        elif self.closed and self.agrees_with(count):
            cells.shape = shape or self.shape
        elif self.closed or (count is not None and len(words) > count):
            fault = "uneven brackets" if count in (None, len(words)) else f"{len(words)} values instead of {count}"
            kept = min(self.first_line, len(words) if count is None else count)
            cells.break_off(kept, f"the record is ambiguous: it has {fault}, so only the first {kept} are read")
        else:
            cells.texts = words[: self.before_damage]
            cells.mark_cut_off()
        return cells

    def _elide(self, cells: Cells) -> None:
        place = self.words.index(_ELLIPSIS)
        tail = self.words[place + 1 :]
        gap = (cells.count or 0) - place - len(tail)
        # What follows a lone gap can be counted from the end.
        if self.closed and self.rank == 1 and _ELLIPSIS not in tail and gap >= 0 and self.file.afford(gap * CELL_COST):
            cells.texts[place : place + 1] = [MISSING] * gap
            cells.problems.append(f"the record is partial: '...' stands for {gap} of its {cells.count} values")
        else:
            kept = min(place, cells.count or place)
            cells.break_off(kept, f"the record is partial: only the {kept} values before '...' are read")
