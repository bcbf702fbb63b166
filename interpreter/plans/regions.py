"""Which elements of a memory a call reads or writes, and in which shape its meaning sees them."""

from __future__ import annotations

from functools import lru_cache
from math import prod

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.fractals import Fractals
from asc_isa.numerics import Array
from asc_isa.products import Space
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from interpreter.plans import footprint as footprints
from interpreter.plans.footprint import Footprint


class Region:
    """An array of stored elements (`dtype.storage`) at byte offsets from a pointer. Build one with the functions below.

    Lanes that are not `enabled` are not accessed: they read as zero, and keep their data when written. Where a
    written region names an element twice, the last one stays.
    """

    __slots__ = ("dtype", "enabled", "footprint", "offsets", "peer", "pointer", "shape", "strides")

    def __init__(
        self,
        pointer: Pointer,
        dtype: DType,
        shape: tuple[int, ...],
        strides: tuple[int, ...] | None,
        offsets: Array | None = None,
        enabled: Array | None = None,
    ) -> None:
        self.pointer = pointer
        self.dtype = dtype
        self.shape = shape
        self.strides = strides  # in bytes; None if the region lists its offsets
        self.offsets = offsets  # of the enabled elements, in order
        self.enabled = enabled
        self.peer = 0
        self.footprint: Footprint | None  # None if it has no element
        if offsets is not None:
            self.footprint = footprints.scattered(dtype.size, offsets) if len(offsets) else None
        else:
            self.footprint = footprints.strided(dtype.size, shape, strides) if prod(shape) else None

    def of_peer(self, sub_block: int) -> Region:
        """For a cube core that reaches into UB: says which of its two vector cores is meant."""
        self.peer = sub_block
        return self

    def element_offsets(self) -> Array:
        """Returns the byte offsets of the enabled elements, in order."""
        if self.strides is None:
            assert self.offsets is not None
            return self.offsets
        if len(self.shape) == 1:
            return np.arange(self.shape[0], dtype=np.int64) * self.strides[0]
        return footprints.strided_offsets(tuple(zip(self.shape, self.strides))).ravel()


def dense(pointer: Pointer, shape: int | tuple[int, ...], dtype: DType | None = None) -> Region:
    """Elements that follow each other, row by row."""
    dtype = dtype or pointer.dtype
    shape = (shape,) if isinstance(shape, int) else shape
    return Region(pointer, dtype, shape, _dense_strides(shape, dtype.size))


@lru_cache(maxsize=1024)
def _dense_strides(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(prod(shape[axis + 1 :]) * size for axis in range(len(shape)))


def strided(
    pointer: Pointer,
    shape: tuple[int, ...],
    byte_strides: tuple[int, ...],
    dtype: DType | None = None,
    enabled: Array | None = None,
) -> Region:
    if enabled is None or enabled.all():
        return Region(pointer, dtype or pointer.dtype, shape, byte_strides)
    return indexed(pointer, footprints.strided_offsets(tuple(zip(shape, byte_strides))), dtype, enabled)


def indexed(pointer: Pointer, byte_offsets: Array, dtype: DType | None = None, enabled: Array | None = None) -> Region:
    """One element at each offset, in the shape of `byte_offsets`; `enabled` is broadcast to it."""
    offsets = byte_offsets.astype(np.int64, copy=False)
    enabled = None if enabled is None or enabled.all() else np.broadcast_to(enabled, offsets.shape)
    chosen = offsets.ravel() if enabled is None else offsets[enabled]
    return Region(pointer, dtype or pointer.dtype, offsets.shape, None, chosen, enabled)


def register(pointer: Pointer, dtype: DType | None = None) -> Region:
    """A whole register, as lanes of its own type or of `dtype`."""
    assert pointer.buffer is not None
    return dense(pointer, pointer.buffer.size // (dtype or pointer.dtype).size, dtype)


def of_fractals(pointer: Pointer, fractals: Fractals, rows: int, cols: int, dtype: DType | None = None) -> Region:
    """Returns the whole fractals that cover a matrix, on the four axes of `Fractals.covering`."""
    return strided(pointer, *fractals.covering(rows, cols), dtype)


def of_tile(tile: Tile, shape: tuple[int, int] | None = None, corner: tuple[int, int] = (0, 0)) -> Region:
    """Rows and columns of a tile, whatever its layout: by default its valid region."""
    rows, cols = shape or tile.stored_valid
    fractals = tile.fractals
    if tile.layout in ("ND", "DN"):
        start = corner[0] * fractals.inside[0] + corner[1] * fractals.inside[1]
        return strided(tile.pointer.plus_bytes(start), (rows, cols), fractals.inside)
    return indexed(tile.pointer, fractals.offset(corner[0] + np.arange(rows)[:, None], corner[1] + np.arange(cols)))


def is_whole_register(region: Region) -> bool:
    """Whether it is all of a register, in order."""
    pointer = region.pointer
    if pointer.space is not Space.REGISTER or pointer.buffer is None or pointer.address:
        return False
    is_in_order = region.strides == _dense_strides(region.shape, region.dtype.size)
    return is_in_order and prod(region.shape) * region.dtype.size == pointer.buffer.size


def share_bytes(one: Region, other: Region) -> bool:
    ahead = other.pointer.address - one.pointer.address
    return bool(one.footprint and other.footprint and footprints.overlap(one.footprint, other.footprint, ahead))
