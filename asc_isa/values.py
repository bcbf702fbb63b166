"""The values that operands have. All are hashable, since calls are cached by their operands."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from asc_isa.dtypes import DType
from asc_isa.products import Space


class Buffer:
    """Something declared that holds data: an array, the storage of a tile, or a register."""

    __slots__ = ("address", "count", "declared", "dtype", "line", "name", "padding", "shape", "size", "space")

    def __init__(
        self,
        name: str,
        space: Space,
        dtype: DType,
        shape: tuple[int, ...],
        address: int,
        line: int,
        declared: Buffer | None = None,
    ) -> None:
        self.name = name
        self.space = space
        self.dtype = dtype
        self.shape = shape
        self.address = address
        self.line = line  # of its declaration
        self.declared: Buffer = declared or self  # differs only for a tile that was moved
        self.padding = 0  # bytes behind a global buffer that the allocation added: reading them is only a warning
        self.count = 1
        for extent in shape:
            self.count *= extent
        self.size = self.count * dtype.size

    @property
    def end(self) -> int:
        return self.address + self.size

    @property
    def pointer(self) -> Pointer:
        return Pointer(self.space, self.dtype, self.address, self)

    def __repr__(self) -> str:
        return self.name


@lru_cache(maxsize=4096)
def moved_to(buffer: Buffer, address: int) -> Buffer:
    """The same declaration at another address. One object per address keeps calls on it cached."""
    return Buffer(buffer.name, buffer.space, buffer.dtype, buffer.shape, address, buffer.line, buffer.declared)


class Table:
    """Constant elements that belong to the trace, and to no memory. Tables compare by identity."""

    def __init__(self, stored: Any) -> None:
        self.stored = stored  # a flat array


class Elements(NamedTuple):
    """Consecutive elements of a table."""

    table: Table
    start: int
    stop: int

    @property
    def stored(self) -> Any:
        return self.table.stored[self.start : self.stop]


class Pointer(NamedTuple):
    """A typed address. A register operand is a pointer too, to the start of that register."""

    space: Space
    dtype: DType
    address: int
    buffer: Buffer | None = None  # what bounds it; a raw address is bounded only by its memory
    operand: str | None = None  # the parameter that it was passed as, so that a finding can mark it

    def plus(self, elements: int) -> Pointer:
        return self.plus_bytes(elements * self.dtype.size)

    def plus_bytes(self, count: int) -> Pointer:
        return Pointer(self.space, self.dtype, self.address + count, self.buffer, self.operand)

    def at(self, address: int) -> Pointer:
        return Pointer(self.space, self.dtype, address, self.buffer, self.operand)

    def cast(self, dtype: DType) -> Pointer:
        return Pointer(self.space, dtype, self.address, self.buffer, self.operand)


class Scalar(NamedTuple):
    """A value of a floating-point type, kept as bits so that -0.0 and the payload of a NaN survive."""

    dtype: DType
    bits: int

    def __float__(self) -> float:
        from asc_isa.numerics import decode_scalar

        return decode_scalar(self.bits, self.dtype)


class View(NamedTuple):
    """PTO's GlobalTensor: five dimensions over global memory, with strides in elements."""

    pointer: Pointer
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    layout: str = "ND"

    @property
    def dtype(self) -> DType:
        return self.pointer.dtype

    def plus_bytes(self, count: int) -> View:
        return View(self.pointer.plus_bytes(count), self.shape, self.strides, self.layout)
