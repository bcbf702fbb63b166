"""Names some bytes of a memory as the elements of a buffer or a tile, with their first values."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import U8, DType
from asc_isa.numerics import Array
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from interpreter.chip.core import Core
from interpreter.memory.access import Access
from interpreter.memory.memory import Memory

MOST_VALUES = 6


class Elements(NamedTuple):
    """Some elements as the user would name them, such as `x[0:64]`, with their first values."""

    label: str
    count_: int
    dtype: DType
    stored: Array  # the first few
    undefined: Array


class HeldBytes(NamedTuple):
    """Bytes of a memory, and what they held at some moment."""

    memory: Memory
    pointer: Pointer  # that they were reached through
    tile: Tile | None
    offsets: Array  # sorted
    data: Array
    missing: Array  # whether each has an undefined bit

    def part(self, chosen: Array) -> HeldBytes:
        return self._replace(offsets=self.offsets[chosen], data=self.data[chosen], missing=self.missing[chosen])

    def elements(self) -> Elements:
        buffer = self.pointer.buffer
        offsets = self.offsets + (self.memory.base - (buffer.address if buffer else 0))
        # Copies move bytes, whatever they stand for: a declared type says more than a pointer to bytes.
        dtypes = [buffer.dtype, U8] if buffer else [U8]
        if self.pointer.dtype.size > 1:
            dtypes.insert(0, self.pointer.dtype)
        dtype = next(dtype for dtype in dtypes if _are_whole(offsets, dtype.size))
        shown = MOST_VALUES * dtype.size
        stored = np.ascontiguousarray(self.data[:shown]).view(dtype.storage)
        undefined = self.missing[:shown].reshape(-1, dtype.size).max(axis=1)
        label = self._label(offsets[:: dtype.size], dtype)
        return Elements(label, len(offsets) // dtype.size, dtype, stored, undefined)

    def _label(self, offsets: Array, dtype: DType) -> str:
        buffer, tile, indices = self.pointer.buffer, self.tile, offsets // dtype.size
        if buffer is None:
            return f"({dtype}){self.memory.space}@{offsets[0]:#x}{_subscript(indices - indices[0])}"
        name = buffer.name if dtype is buffer.dtype else f"({dtype}){buffer.name}"
        if tile and dtype.size == tile.dtype.size and not dtype.packed:
            laid_out = tile.offset(np.arange(tile.rows)[:, None], np.arange(tile.cols))
            rows, cols = np.nonzero(np.isin(laid_out, offsets))
            if len(rows) == len(offsets):
                rows, cols = np.unique(rows), np.unique(cols)
                (row, all_rows), (col, all_cols) = _slice(rows), _slice(cols)
                is_all = all_rows and all_cols and len(rows) * len(cols) == len(offsets)
                return f"{'' if is_all else 'part of '}{name}[{row}, {col}]"
        if tile:
            return f"bytes {offsets[0]} to {offsets[-1] + dtype.size} of {buffer.name}"
        subscript, is_all = _slice(indices)
        return f"{name}[{subscript}]" if is_all else f"part of {name}[{subscript}]"


def _are_whole(offsets: Array, size: int) -> bool:
    if not size or len(offsets) % size:
        return False
    firsts = offsets[::size]
    return not (firsts % size).any() and np.array_equal(offsets[size - 1 :: size], firsts + size - 1)


def _slice(indices: Array) -> tuple[str, bool]:
    """A slice that holds these sorted indices, and whether it holds no others."""
    first, last = int(indices[0]), int(indices[-1])
    if first == last:
        return str(first), True
    step = int(np.gcd.reduce(np.diff(indices)))
    is_exact = (last - first) // step + 1 == len(indices)
    return f"{first}:{last + 1}" + (f":{step}" if step > 1 and is_exact else ""), is_exact


def _subscript(indices: Array) -> str:
    return f"[{_slice(indices)[0]}]"


def tile_of(core: Core | None, pointer: Pointer) -> Tile | None:
    """The tile whose storage this points into."""
    tiles = [value for value in core.slots if isinstance(value, Tile)] if core and pointer.buffer else []
    declared = pointer.buffer and pointer.buffer.declared
    return next((tile for tile in tiles if tile.pointer.buffer and tile.pointer.buffer.declared is declared), None)


def missing_bytes(memory: Memory, offsets: Array, checks: bool) -> Array:
    return memory.known[offsets] != 0xFF if checks and not memory.all_clean else np.zeros(len(offsets), bool)


def held_by(access: Access, start: int, core: Core | None, checks: bool) -> HeldBytes:
    """Returns the bytes that an access touches, with their present values. It must touch some."""
    assert access.region.footprint is not None
    memory, pointer, offsets = access.memory, access.region.pointer, access.region.footprint.bytes() + start
    missing = missing_bytes(memory, offsets, checks)
    return HeldBytes(memory, pointer, tile_of(core, pointer), offsets, memory.data[offsets], missing)
