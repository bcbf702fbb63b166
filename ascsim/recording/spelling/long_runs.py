"""Makes calls of the runs of scalars that the program sends with their data, which goes into tables."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np

from asc_isa.dtypes import I32, I64, DType
from ascsim.recording.lines.numbers import PLAIN
from ascsim.recording.lines.tables import Table, Tables
from ascsim.recording.lines.templates import Piece
from ascsim.recording.spelling.calls import CallLines
from ascsim.recording.spelling.holes import Numbers, element
from ascsim.recording.spelling.scalar_runs import LONGEST_LIST, ScalarRun, lines_of, listed, read_run, slice_between
from ascsim.recording.spelling.speller import Speller
from ascsim.recording.spelling.variants import Shape


class LongRuns:
    """Those of one launch. A call's numbers are its offset, then say which elements it has, and then their values."""

    def __init__(self, speller: Speller, tables: Tables) -> None:
        self._speller = speller
        self._tables = tables
        self._runs: dict[Hashable, ScalarRun] = {}
        self._shapes: dict[Hashable, Shape] = {}

    def as_call(self, fields: Sequence[str]) -> tuple[Shape, list[int]]:
        """Takes the fields of a `scalars` message."""
        site, use, tag, size, _, stride, first_byte = fields[:7]
        key = site, use, tag, size, stride
        run = self._runs.get(key) or self._runs.setdefault(
            key, read_run(self._speller, use, tag, int(size), int(stride))
        )
        data, offset, width = bytes.fromhex(fields[7]), int(first_byte), run.dtype.size
        length, numbers, indices, values = len(data) // width, [offset], None, None
        if run.stride:
            numbers.append(offset + (length - 1) * run.stride * width)
        else:
            chosen = np.frombuffer(bytes.fromhex(fields[8]), np.int64) + offset // width
            indices = self._table(run, "indices", I32 if chosen[-1] <= I32.high else I64)
            numbers += _stretch(indices, chosen.astype(indices.dtype.storage).tobytes(), site)
        count = length if length <= LONGEST_LIST else 1  # of the values that stand in the line
        if length > LONGEST_LIST and data[width:] != data[:-width]:
            values = self._table(run, "stored" if use == ".store" else "loaded", run.dtype)
            numbers += _stretch(values, data, site)
        else:
            numbers += np.frombuffer(data, f"<u{width}", count).astype(np.int64).tolist()
        form = key, indices, values, count, length == 1
        if form not in self._shapes:
            self._shapes[form] = Shape(partial(_spell, run, *form[1:]), int(site), False)
        return self._shapes[form], numbers

    def _table(self, run: ScalarRun, role: str, dtype: DType) -> Table:
        return self._tables[f"{run.target.buffer.template if run.target.buffer else 'raw'}_{role}", dtype]


def _stretch(table: Table, data: bytes, site: str) -> tuple[int, int]:
    """A line that has the same data as the last time, such as a tiling that every core reads, shares it."""
    start = table.add(data, ("site", site))
    return start, start + len(data) // table.dtype.size


def _spell(
    run: ScalarRun, indices: Table | None, values: Table | None, count: int, is_one: bool, numbers: Numbers
) -> CallLines:
    def in_table(table: Table) -> Piece:
        return Piece(f"{table.name}[{PLAIN}:{PLAIN}]", (numbers.take().hole(), numbers.take().hole()))

    offset = numbers.take()
    if indices:
        subscript = in_table(indices)
    else:
        last = numbers.take()
        subscript = slice_between(run, offset, None if is_one else last)
    data = in_table(values) if values else listed([element(numbers.take(), run.dtype) for _ in range(count)])
    return lines_of(run, offset, subscript, data, is_one)
