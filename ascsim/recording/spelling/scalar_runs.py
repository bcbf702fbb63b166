"""Spells the scalar unit's loads and stores, as runtime/scalar_runs.cpp sends them. Long ones go into tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import BOOL, I32, I64, U8, UNSIGNED_OF_SIZE, VOID, DType
from asc_isa.numerics import Array
from asc_isa.products import QUALIFIERS, Space
from asc_isa.values import Pointer
from ascsim.recording.lines.numbers import PLAIN
from ascsim.recording.lines.tables import Table, Tables
from ascsim.recording.lines.templates import Piece, joined
from ascsim.recording.spelling.calls import CallLines
from ascsim.recording.spelling.holes import Number, Numbers, element
from ascsim.recording.spelling.operands import NOWHERE
from ascsim.recording.spelling.speller import Speller, Target
from interpreter.plans import regions
from interpreter.plans.regions import Region

LONGEST_LIST = 16  # more elements do not stand in a line


class ScalarRun(NamedTuple):
    """What one line has loaded or stored in one buffer, between two calls."""

    site: int
    use: str  # .load, .store, or .kept: the bits that a store to a bit field leaves alone
    tag: str
    target: Target
    dtype: DType
    length: int
    offset: Number  # of the first element, in bytes
    stride: int
    indices: Array | None = None  # from the first element, if they have no stride

    def region(self, start: Pointer) -> Region:
        """Returns its elements, given where its target starts."""
        first, size = start.plus_bytes(self.offset.now), self.dtype.size
        if self.indices is not None:
            return regions.indexed(first, self.indices * size, self.dtype)
        return regions.strided(first, (self.length,), (self.stride * size,), self.dtype)


def _read_run(speller: Speller, fields: Sequence[str], offset: Number) -> ScalarRun:
    """Only the size of an access is known, so it has the buffer's type wherever that fits."""
    site, use, tag, size, count, stride = fields
    dtype, step = UNSIGNED_OF_SIZE[int(size)], int(stride)
    target = speller.target(tag, dtype if dtype.size < 8 else VOID)  # 8 bytes are often part of a struct
    declared = target.dtype
    if declared not in (VOID, BOOL) and not declared.packed:
        is_copy_of_elements = step == 1 and declared is not U8 and declared.size < dtype.size
        if declared.size == dtype.size or is_copy_of_elements:
            dtype = declared
    return ScalarRun(int(site), use, tag, target, dtype, int(count) * int(size) // dtype.size, offset, step)


def short_run(speller: Speller, fields: Sequence[str], numbers: Numbers) -> CallLines:
    """Returns the lines of one that is sent as a call. Its numbers are its offset, and the value of each access."""
    run, size = _read_run(speller, fields, numbers.take()), int(fields[3])
    words = [numbers.take() for _ in range(int(fields[4]))]
    elements = [element(word, run.dtype, at) for word in words for at in range(0, size, run.dtype.size)]
    line = _line(run, _slice(run), _listed(elements))
    return CallLines([line], [live_load(run) or line])


def live_load(run: ScalarRun) -> Piece | None:
    """Returns the live run's line for a load with a stride. It compares no values, so any will do."""
    return None if run.use == ".store" or run.indices is not None else _line(run, _slice(run), Piece("0"))


def long_run(speller: Speller, fields: Sequence[str], tables: Tables) -> tuple[ScalarRun, Piece]:
    """Takes the fields of a `scalars` message. Returns the run and its line."""
    run, data = _read_run(speller, fields[:6], Number(int(fields[6]))), bytes.fromhex(fields[7])
    stem, size = run.target.buffer.template if run.target.buffer else "raw", run.dtype.size
    place = _slice(run)
    if len(fields) > 8:
        indices, first = np.frombuffer(bytes.fromhex(fields[8]), np.int64), run.offset.now // size
        run = run._replace(indices=indices)
        index_type = I32 if first + int(indices[-1]) <= I32.high else I64
        stored = (indices + first).astype(index_type.storage).tobytes()
        place = _in_table(tables[f"{stem}_indices", index_type], stored, run.site)
    if run.length > LONGEST_LIST and data != data[:size] * run.length:
        role = "stored" if run.use == ".store" else "loaded"
        return run, _line(run, place, _in_table(tables[f"{stem}_{role}", run.dtype], data, run.site))
    starts = range(0, len(data) if run.length <= LONGEST_LIST else size, size)
    elements = [element(Number(int.from_bytes(data[at : at + size], "little")), run.dtype) for at in starts]
    return run, _line(run, place, _listed(elements))


def _in_table(table: Table, data: bytes, site: int) -> Piece:
    """A line that has the same data as the last time, such as a tiling that every core reads, shares it."""
    start = table.add(data, ("site", site))
    return Piece(f"{table.name}[{PLAIN}:{PLAIN}]", (start, start + len(data) // table.dtype.size))


def _listed(elements: Sequence[Piece]) -> Piece:
    return elements[0] if len(elements) == 1 else joined("[", joined(*elements, between=", "), "]")


def _slice(run: ScalarRun) -> Piece:
    size = run.dtype.size
    first = run.offset.plus(-run.offset.remainder(size))
    if run.length == 1:
        return Piece(PLAIN, (first.hole(size),))
    step = f":{run.stride}" if run.stride > 1 else ""
    end = first.plus(((run.length - 1) * run.stride + 1) * size)
    return Piece(f"{PLAIN}:{PLAIN}{step}", (first.hole(size), end.hole(size)))


def _line(run: ScalarRun, subscript: Piece, values: Piece) -> Piece:
    target, dtype, rest = run.target, run.dtype, run.offset.remainder(run.dtype.size)
    if target.buffer is None:
        address = rest if target.space else NOWHERE
        base = Piece(f"(({QUALIFIERS[target.space or Space.GM]} {dtype}*){address:#x})")
    elif rest:
        base = joined(f"(({dtype}*)((uint8_t*)", target.buffer, f" + {rest}))")
    else:
        base = target.buffer if dtype is target.dtype else joined(f"(({dtype}*)", target.buffer, ")")
    ending = " if_defined" if run.use == ".kept" else ""
    if target.space is None:
        ending += f"  # the program used {'a freed pointer' if target.is_freed else 'no device pointer'}"
    directive = ".load " if run.use != ".store" else ".store " if run.length > 1 else ""
    return joined(directive, base, "[", subscript, "] = ", values, ending)
