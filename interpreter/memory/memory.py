"""The bytes of a memory, which of their bits are defined, and who has touched them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array
from asc_isa.products import Space
from asc_isa.values import Buffer, Pointer
from interpreter.memory.shadow import Shadow
from interpreter.plans.footprint import strided

# `startswith` compares a slice with these several times faster than NumPy looks at a short one.
_ONES, _ZEROS = b"\xff" * (1 << 16), bytes(1 << 16)
_HUGE_PAGE = 2 << 20


def _on_huge_pages(make: Callable[..., Array], size: int) -> Array:
    """Returns an array of bytes from `np.zeros` or `np.empty`. A large one starts at a huge page and ends within one.

    Otherwise its two ends take 512 small pages between them, whose faults cost as much as copying 16 MiB.
    """
    if size < 4 * _HUGE_PAGE:  # or clearing the margins would cost more
        return make(size, np.uint8)
    wider = make(size + _HUGE_PAGE + -size % _HUGE_PAGE, np.uint8)
    start = -wider.ctypes.data % _HUGE_PAGE
    return wider[start : start + size]


class Memory:
    """An on-chip memory, a register, or a stretch of global memory that starts at `base`."""

    def __init__(self, space: Space, size: int, checks: bool, base: int = 0, is_shared: bool = True) -> None:
        self.space = space
        self.size = size
        self.base = base
        self.is_shared = is_shared  # several cores can reach it
        self.buffers: list[Buffer] = []
        self.defined_below = 0  # all bytes below have been written, though `known` may not have been told yet
        self._known: Array | None = None
        self._known_below = 0  # how far `_known` has caught up with `defined_below`
        self._rows: tuple[int, int, int, int] | None = None  # nor of these: their start, length, number and pitch
        self.marks: Array | None = None  # for each byte an index into `MachineState.causes`; made when first needed
        self.slack = 0  # bytes behind it that a live run lets a call reach, with only a warning
        self.has_scratch = False  # some call has used it as scratch space
        self.all_clean = False  # all is defined and unmarked, and `known` is not kept up
        self.cached_stores: dict[int, dict[Any, Any]] = {}  # by line and core: see `interpreter.checks.data_cache`
        self.has_uncached_writer = False  # some plan has been bound that writes it past the data cache
        self.scalar_writes: dict[int, Any] = {}  # see `interpreter.checks.polled_flags`
        self.start_shadow(checks)

    def start_shadow(self, checks: bool) -> None:
        self.shadow = Shadow(self.size, self.space is Space.GM, self.is_shared, checks)

    @cached_property
    def data(self) -> Array:
        return _on_huge_pages(np.zeros, self.size)

    def open_bytes(self) -> memoryview:
        """Returns `data` as a memoryview, which slices faster, and keeps that in `bytes` from now on."""
        self.bytes = self.data.data
        return self.bytes

    @property
    def known(self) -> Array:
        """A bit for each defined bit of `data`."""
        if self._known is None:
            self._known = _on_huge_pages(np.zeros, self.size)
        if self._known_below < self.defined_below:
            self._known[self._known_below : self.defined_below] = 0xFF
            self._known_below = self.defined_below
        if self._rows:
            (start, length, count, pitch), self._rows = self._rows, None
            strided(length, (count,), (pitch,)).fill(self._known, start, 0xFF)
        return self._known

    def is_defined(self, start: int, end: int) -> bool:
        if self.marks is None and end <= self.defined_below:
            return True
        known = self.known[start:end]
        return _ONES.startswith(known.data) if end - start <= len(_ONES) else bool(known.min() == 0xFF)

    def has_marks(self, start: int, end: int) -> bool:
        if self.marks is None:
            return False
        marks = self.marks[start:end]
        return bool(np.count_nonzero(marks)) if marks.nbytes > len(_ZEROS) else not _ZEROS.startswith(marks.data)

    def define(self, start: int, end: int) -> None:
        """Notes that these bytes of a memory without marks are defined. Filled in order, it never needs `known`."""
        if start == self.defined_below:
            self.defined_below = end
            self.all_clean |= end == self.size
        elif not self.all_clean:
            self.known[start:end] = 0xFF

    def keep_defined(self, kept: Array) -> None:
        """Makes all but the `kept` bytes undefined."""
        if self.all_clean:
            self.known[:] = 0xFF
        self.known[: len(kept)] *= kept
        self.all_clean, self.defined_below, self._known_below = False, 0, 0

    def define_rows(self, start: int, length: int, count: int, pitch: int) -> None:
        """As `define`, for a tile of a matrix. Tiles that follow each other across it are joined, and so are cheap."""
        if self._rows and (self._rows[0] + self._rows[1], *self._rows[2:]) == (start, count, pitch):
            start, length = self._rows[0], self._rows[1] + length
        elif self._rows:
            self.known  # noqa: B018 (it takes those rows in)
        self._rows = None if length == pitch else (start, length, count, pitch)
        if length == pitch:
            self.define(start, start + count * pitch)

    def adopt(self, data: Array) -> None:
        """Takes defined data for all its bytes. An input is not copied unless the kernel writes to it."""
        self.data = data.view()
        self.data.flags.writeable = False
        self.open_bytes()
        self.all_clean = True

    def make_writable(self) -> None:
        if not self.data.flags.writeable:
            given, self.data = self.data, _on_huge_pages(np.empty, len(self.data))
            self.data[:] = given
            self.open_bytes()

    def add_padding(self, end: int) -> None:
        """Lengthens the arrays with undefined bytes, for a read up to `end`. Until one comes, padding costs nothing."""
        if end > self.size:
            marks = self.track_taint()
            self.data, self._known, self.marks = (_lengthened(each, end) for each in (self.data, self.known, marks))
            self._known[self.size :] = 0
            self.open_bytes()

    def track_taint(self) -> Array:
        """Prepares for undefined or marked bytes, and returns the marks."""
        if self.all_clean:
            self.known[:] = 0xFF
            self.all_clean = False
        if self.marks is None:
            self.marks = np.zeros(self.size, np.int32)
        return self.marks


def _lengthened(array: Array, length: int) -> Array:
    return array if len(array) >= length else np.pad(array, (0, length - len(array)))


class GlobalMemory:
    """Exists only where buffers are declared. Those placed with `@` that touch share one stretch."""

    def __init__(self, checks: bool) -> None:
        self._checks = checks
        self.stretches: list[Memory] = []  # by address
        self._of_buffer: dict[Buffer, Memory] = {}

    def add(self, buffers: list[Buffer], placed: set[Buffer]) -> None:
        groups: list[list[Buffer]] = []
        end = -1
        for buffer in sorted(buffers, key=lambda buffer: buffer.address):
            if buffer.address < end or (buffer.address == end and buffer in placed):
                groups[-1].append(buffer)
            else:
                groups.append([buffer])
            end = max(end, buffer.end)
        for group in groups:
            base, end = group[0].address, max(buffer.end for buffer in group)
            memory = self._holding(base)
            if memory is None or end > memory.base + memory.size:
                memory = Memory(Space.GM, end - base, self._checks, base)
                self.stretches.insert(bisect_right(self.stretches, base, key=lambda other: other.base), memory)
            memory.buffers += group
            self._of_buffer.update(dict.fromkeys(group, memory))

    def _holding(self, address: int) -> Memory | None:
        at = bisect_right(self.stretches, address, key=lambda memory: memory.base)
        return (
            self.stretches[at - 1]
            if at and address < self.stretches[at - 1].base + self.stretches[at - 1].size
            else None
        )

    def of(self, pointer: Pointer) -> Memory:
        memory = self._of_buffer[pointer.buffer] if pointer.buffer else self._holding(pointer.address)
        if memory is None:
            raise Fault(
                Code.OUT_OF_BOUNDS,
                "global memory exists only where a buffer is declared",
                operand=pointer.operand,
                found=f"none holds address {pointer.address:#x}",
                help="declare one there with `.gm TYPE NAME[N] @ ADDRESS`",
            )
        return memory
