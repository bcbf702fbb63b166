"""Rolls the lines of a `Recorder` up into loops and ranges of cores, as those of a C++ program are."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import F64, I32, I64
from asc_isa.numerics import encode_scalar
from ascsim.recording.lines.numbers import FLOAT_HOLES, INT32, PLAIN, decimal
from ascsim.recording.lines.rolling import Roller, Row
from ascsim.recording.lines.tables import Table, Tables
from ascsim.recording.lines.templates import END, VF, Piece, Texts
from ascsim.recording.spelling.names import Names
from ascsim.recording.spelling.scalar_runs import LONGEST_LIST
from assembler.program import Position

_WORD = re.compile(r"[^\W\d]\w*")
_NUMBER = re.compile(
    r"(?:(?P<left>\w+) \+ |(?P<bracket>\w\[)|\((?P<cast>\w+)\))?"
    r"(?<![\w.])(?P<digits>-?\d+(?:\.\d+)?(?:e[-+]\d+)?)(?![\w.])(?=(?P<ending>[,\])]|$)?)"
)
_RESULT = re.compile(r"auto (\w+) = (.*);")
_POSITION_NAMES = ("block_idx", "sub_block_idx")
_LARGEST_TABLE = 400_000  # bytes. A table stands in its line, so that the text needs no further file


class Entry(NamedTuple):
    """A line, with its `.loc`."""

    location: str
    line: str
    position: Position | None = None  # of a `.core` line that names one core


class _Section(NamedTuple):
    """What a core does up to the next `.core`, `.launch` or `.host`: fixed lines, and the stretches between them."""

    heading: Entry
    fixed: list[Entry]
    stretches: list[list[Entry]]


class RolledText:
    """`pointers` are the names of buffers. `results` has the directive that would declare each result's variable."""

    def __init__(self, entries: Sequence[Entry], pointers: Collection[str], results: Mapping[str, str]) -> None:
        self._pointers = pointers
        self._results = results
        self._names = Names()
        self._last_uses: dict[str, Entry] = {}
        for entry in entries:
            self._last_uses.update(dict.fromkeys(_WORD.findall(entry.line), entry))
        for word in self._last_uses:
            self._names.new(word, is_global=True)
        self._tables: list[Table] = []
        self._lines: list[str] = []
        self._location = self._heading = ""
        for sections in self._runs(list(self._sections(entries))):
            self._add_run(sections)

    def lines(self) -> list[str]:
        return [*map(_declaration, self._tables), *self._lines]

    def _is_fixed(self, line: str) -> bool:
        if result := _RESULT.fullmatch(line):
            return result[1] not in self._results
        return line.startswith(".") and not line.startswith((".assume ", VF, END))

    def _sections(self, entries: Sequence[Entry]) -> Iterator[_Section]:
        """A vector function that holds a fixed line, or is still open, is fixed too."""
        fixed, opening = {at for at, entry in enumerate(entries) if self._is_fixed(entry.line)}, 0
        for at, entry in enumerate(entries):
            if entry.line == VF:
                fixed.add(opening := at)
            elif entry.line == END and fixed.isdisjoint(range(opening + 1, at)):
                fixed.remove(opening)
            elif entry.line == END:
                fixed.add(at)
        section = _Section(Entry("", ""), [], [[]])
        for at, entry in enumerate(entries):
            if entry.line.startswith((".core", ".launch", ".host")):
                yield section
                section = _Section(entry, [], [[]])
            elif at in fixed:
                section.fixed.append(entry)
                section.stretches.append([])
            else:
                section.stretches[-1].append(entry)
        yield section

    def _runs(self, sections: Sequence[_Section]) -> Iterator[list[_Section]]:
        """Yields those of cores in a row that have the same fixed lines."""
        run, may_join = [sections[0]], self._last_uses.keys().isdisjoint(_POSITION_NAMES)
        for section in sections[1:]:
            before, now = run[-1].heading.position, section.heading.position
            is_next = before and now and (now.unit, now.number) == (before.unit, before.number + 1)
            if not (may_join and is_next and section.fixed == run[-1].fixed):
                yield run
                run = []
            run.append(section)
        yield run

    def _add_run(self, sections: Sequence[_Section]) -> None:
        every, rolled = range(len(sections)), []
        for at in range(len(sections[0].stretches)):
            rolled += self._rolled([each.stretches[at] for each in sections], sections)
            rolled += [(every, [entry]) for entry in sections[0].fixed[at : at + 1]]
        if len(sections) == 1 or not self._heading.startswith(".core"):  # a launch's first `.core` sets `block_num`
            self._add(sections[0].heading)
            self._heading = sections[0].heading.line
        for cores, entries in [(every, []), *rolled]:
            first = sections[cores.start].heading
            heading = first.line
            if first.position and len(cores) > 1:
                heading += f"..{first.position.number + len(cores)}"
            if heading != self._heading and (entries or cores == every):
                self._add(first._replace(line=heading))
                self._heading = heading
            for entry in entries:
                self._add(entry)

    def _add(self, entry: Entry) -> None:
        location, line, _ = entry
        if location and location != self._location:
            self._lines.append(line[: len(line) - len(line.lstrip())] + location)
            self._location = location
        if line:
            self._lines.append(line)
        if line == ".host":
            self._location = ""

    def _rolled(self, stretches: list[list[Entry]], sections: Sequence[_Section]) -> list[tuple[range, list[Entry]]]:
        """Takes a stretch of each core. Returns them as they were recorded, unless rolling leaves fewer lines."""
        as_recorded = [(range(at, at + 1), stretch) for at, stretch in enumerate(stretches)]
        if sum(map(len, stretches)) < 2:
            return as_recorded
        texts, locations, variables = Texts(), dict[str, int](), dict[tuple[str, str], list[str]]()
        ids, numbers, bounds = list[int](), list[int](), [0]
        for stretch in stretches:
            for location, line in self._with_shared_variables(stretch, variables):
                template = _NUMBER.sub(partial(self._lift, numbers), line)
                ids.append(texts.number_of(Piece(template), locations.setdefault(location, len(locations))))
            bounds.append(len(ids))
        tables, named = Tables(partial(self._names.new, is_global=True)), list(locations)
        roller = Roller(texts, np.array(ids), np.array(numbers, np.int64), tables, self._names.counters())
        positions = [each.heading.position or Position(None) for each in sections]
        counters = [(name, np.array([getattr(each, name) for each in positions])) for name in _POSITION_NAMES]

        def entry(row: Row) -> Entry:
            site = row.text.site if row.text else None
            return Entry("" if site is None else named[site], "  " * row.depth + row.line)

        declarations = [Entry("", f"{directive} {', '.join(names)}") for (_, directive), names in variables.items()]
        rolled = [(cores, list(map(entry, rows))) for cores, rows in roller.roll(bounds, counters)]
        size = len(declarations) + len(tables) + sum(len(entries) for _, entries in rolled)
        if size >= len(ids) or any(len(table.data) > _LARGEST_TABLE for table in tables.values()):
            return as_recorded
        self._tables += tables.values()
        return [(range(len(stretches)), declarations), *rolled]

    def _with_shared_variables(
        self, stretch: Sequence[Entry], variables: dict[tuple[str, str], list[str]]
    ) -> Iterator[tuple[str, str]]:
        """Each result has a variable of its own. Here it gets one that an earlier result of its line no longer needs.

        `variables` has them by their location and their directive. A result that outlives the stretch keeps its name.
        """
        inside, renamed, free = set(map(id, stretch)), dict[str, str](), dict[tuple[str, str], list[str]]()
        homes: dict[str, list[str]] = {}  # for each result, the free list that its variable goes back to
        for entry in stretch:
            line = entry.line
            if result := _RESULT.fullmatch(line):
                name, line = result[1], f"{result[1]} = {result[2]}"
                key = entry.location if id(self._last_uses[name]) in inside else name, self._results[name]
                if key not in free:
                    free[key] = variables.setdefault(key, [])[::-1]
                if not free[key]:
                    variables[key].append(name)
                homes[name], renamed[name] = free[key], free[key].pop() if free[key] else name
            yield entry.location, _WORD.sub(lambda word: renamed.get(word[0], word[0]), line) if renamed else line
            for word in _WORD.findall(line) if renamed else ():
                if word in renamed and self._last_uses[word] is entry:
                    homes.pop(word).append(renamed.pop(word))

    def _lift(self, numbers: list[int], match: re.Match[str]) -> str:
        """Returns the text with a hole for its number, which goes to `numbers`, if a sum or a table can stand there."""
        left, bracket, cast, digits, ending = match.groups()
        before = match[0].removesuffix(digits)
        if digits.lstrip("-").isdigit():
            if abs(int(digits)) > I32.high:
                return match[0]
            numbers.append(int(digits))
            return before + (PLAIN if ending is not None and (bracket or left in self._pointers) else INT32)
        dtype = next((each for each in FLOAT_HOLES if each.name == cast), F64)
        if dtype is F64 and _may_round_twice(digits):
            return match[0]
        numbers.append(I64.wrap(encode_scalar(float(digits), dtype)))
        return before + FLOAT_HOLES[dtype]


def _may_round_twice(digits: str) -> bool:
    """A literal is rounded from its digits. Its double differs where that lies halfway between two narrower floats."""
    numerator = float(digits).as_integer_ratio()[0]
    bits = (numerator // (numerator & -numerator)).bit_length() if numerator else 0
    return (bits <= 12 or bits == 25) and Fraction(digits) != float(digits)


def _declaration(table: Table) -> str:
    bits = np.frombuffer(table.data, f"<u{table.dtype.size}").tolist()
    listed = f"[{', '.join(decimal(each, table.dtype) for each in bits)}]" if len(bits) <= LONGEST_LIST else ""
    return f".table {table.dtype} {table.name}[{len(bits)}] = " + (listed or f'hex("{table.data.hex()}")')
