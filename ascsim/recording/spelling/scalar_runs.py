"""Spells the scalar unit's loads and stores, as runtime/scalar_runs.cpp sends them. Long ones go into tables."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import BOOL, I32, I64, U8, UNSIGNED_OF_SIZE, VOID, DType
from asc_isa.numerics import Array
from asc_isa.products import QUALIFIERS, Space
from asc_isa.values import Pointer
from ascsim.recording.lines.templates import HEX, PLAIN, Piece, joined
from ascsim.recording.spelling.names import Names
from ascsim.recording.spelling.operands import NOWHERE
from ascsim.recording.spelling.speller import Speller, Target, decimal
from interpreter.plans import regions
from interpreter.plans.regions import Region

LONGEST_LIST = 16  # more elements do not stand in a line


class Table:
    """The values of many runs, one after another."""

    def __init__(self, name: str, dtype: DType) -> None:
        self.name = name
        self.dtype = dtype
        self.data = bytearray()
        self._latest: dict[int, tuple[bytes, int]] = {}  # for each site

    def slice_with(self, data: bytes, site: int) -> Piece:
        """A line that has the same data as the last time, such as a tiling that every core reads, shares it."""
        latest, start = self._latest.get(site, (None, 0))
        if data != latest:
            start = len(self.data) // self.dtype.size
            self._latest[site] = data, start
            self.data += data
        return Piece(f"{self.name}[{PLAIN}:{PLAIN}]", (start, start + len(data) // self.dtype.size))


class Tables(dict[tuple[str, DType], Table]):
    def __init__(self, names: Names) -> None:
        super().__init__()
        self._names = names

    def __missing__(self, key: tuple[str, DType]) -> Table:
        table = self[key] = Table(self._names.new(key[0], is_global=True), key[1])
        return table


class ScalarRun(NamedTuple):
    """What one line has loaded or stored in one buffer, between two calls."""

    use: str  # load, store, or kept: the bits that a store to a bit field leaves alone
    site: int
    tag: str
    target: Target
    dtype: DType
    offset: int  # of the first element, in bytes
    stride: int
    indices: Array | None  # from the first element, if they have no stride
    data: bytes

    @property
    def length(self) -> int:
        return len(self.data) // self.dtype.size

    def region(self, start: Pointer) -> Region:
        """Returns its elements, given where its target starts."""
        first, size = start.plus_bytes(self.offset), self.dtype.size
        if self.indices is not None:
            return regions.indexed(first, self.indices * size, self.dtype)
        return regions.strided(first, (self.length,), (self.stride * size,), self.dtype)


def read_run(speller: Speller, fields: list[str]) -> ScalarRun:
    """Only the size of an access is known, so it has the buffer's type wherever that fits."""
    use, site, tag, size, offset, stride, data, *indices = fields
    dtype, step = UNSIGNED_OF_SIZE[int(size)], int(stride)
    target = speller.target(tag, dtype if dtype.size < 8 else VOID)  # 8 bytes are often part of a struct
    declared = target.dtype
    if declared not in (VOID, BOOL) and not declared.packed:
        is_copy_of_elements = step == 1 and declared is not U8 and declared.size < dtype.size
        if declared.size == dtype.size or is_copy_of_elements:
            dtype = declared
    chosen = np.frombuffer(bytes.fromhex(indices[0]), np.int64) if indices else None
    return ScalarRun(use, int(site), tag, target, dtype, int(offset), step, chosen, bytes.fromhex(data))


def line_of(run: ScalarRun, tables: Tables) -> Piece:
    stem = run.target.buffer.template if run.target.buffer else "raw"
    place, values = _place(run, stem, tables), _values(run, stem, tables)
    ending = " if_defined" if run.use == "kept" else ""
    if run.target.space is None:
        ending += f"  # the program used {'a freed pointer' if run.target.is_freed else 'no device pointer'}"
    if run.use == "store" and run.length == 1:
        return joined(place, " = ", values, ending)
    return joined(".store " if run.use == "store" else ".load ", place, " = ", values, ending)


def _place(run: ScalarRun, stem: str, tables: Tables) -> Piece:
    target, dtype = run.target, run.dtype
    first, rest = divmod(run.offset, dtype.size)
    if target.buffer is None:
        address = rest if target.space else NOWHERE
        base = Piece(f"(({QUALIFIERS[target.space or Space.GM]} {dtype}*){address:#x})")
    elif rest:
        base = joined(f"(({dtype}*)((uint8_t*)", target.buffer, f" + {rest}))")
    else:
        base = target.buffer if dtype is target.dtype else joined(f"(({dtype}*)", target.buffer, ")")
    if run.indices is not None:
        index_type = I32 if first + int(run.indices[-1]) <= I32.high else I64
        indices = (run.indices + first).astype(index_type.storage).tobytes()
        return joined(base, "[", tables[f"{stem}_indices", index_type].slice_with(indices, run.site), "]")
    if run.length == 1:
        return joined(base, Piece(f"[{PLAIN}]", (first,)))
    step = f":{run.stride}" if run.stride > 1 else ""
    return joined(base, Piece(f"[{PLAIN}:{PLAIN}{step}]", (first, first + (run.length - 1) * run.stride + 1)))


def _values(run: ScalarRun, stem: str, tables: Tables) -> Piece:
    data, size = run.data, run.dtype.size
    if run.length > LONGEST_LIST and data != data[:size] * run.length:
        role = "stored" if run.use == "store" else "loaded"
        return tables[f"{stem}_{role}", run.dtype].slice_with(data, run.site)
    if run.length == 1 or run.length > LONGEST_LIST:
        return _element(data[:size], run.dtype)
    elements = [_element(data[at : at + size], run.dtype) for at in range(0, len(data), size)]
    return joined("[", joined(*elements, between=", "), "]")


def _element(data: bytes, dtype: DType) -> Piece:
    bits = int.from_bytes(data, "little")
    if dtype.is_float:
        return Piece(decimal(bits, dtype))
    return Piece(HEX if dtype.size == 8 and dtype.wrap(bits) >> 32 > 0 else PLAIN, (dtype.wrap(bits),))
