"""A region in the memory that it points into: its bounds, and getting and putting its elements."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, reduce
from typing import Any

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import ERROR, WARNING, Code, Fault
from asc_isa.numerics import Array
from asc_isa.products import Space
from asc_isa.values import Buffer, Pointer
from interpreter.memory.dependents import Dependent
from interpreter.memory.memory import Memory
from interpreter.plans import footprint
from interpreter.plans.regions import Region


@cache
def _numpy_types(dtype: DType) -> tuple[np.dtype[Any], np.dtype[Any]]:
    """Returns the type that elements are stored as, and the unsigned one of that size."""
    return np.dtype(dtype.storage), np.dtype(f"<u{dtype.size}")


class Access:
    """A region, bound to the memory that it points into.

    The methods take `start`, the index of the region's pointer in the memory's arrays. That is `base`, plus the
    line's shift if the access `moves`.
    """

    __slots__ = ("base", "bits", "highest", "lowest", "memory", "moves", "offsets", "region", "storage", "writes")

    def __init__(self, region: Region, memory: Memory, writes: bool = False, moves: bool = False) -> None:
        self.region = region
        self.memory = memory
        self.writes = writes
        self.moves = moves
        self.base = region.pointer.address - memory.base
        self.storage, self.bits = _numpy_types(region.dtype)
        self.offsets = region.offsets
        low, high, buffer = 0, memory.size, region.pointer.buffer
        if buffer:
            low, high = max(low, buffer.address - memory.base), min(high, buffer.end - memory.base)
        touched = region.footprint
        # The starts at which it is inside its buffer.
        self.lowest, self.highest = (low - touched.low, high - touched.high) if touched else (0, memory.size - 1)

    def bounds_fault(self, start: int) -> Fault | None:
        """Returns what is wrong if the region reaches outside its buffer."""
        if self.lowest <= start <= self.highest:
            if self.writes and self.offsets is None and self.region.footprint and self.region.footprint.repeats_bytes:
                self.offsets = self.region.element_offsets()  # only indexing is sure to write in order
            return None
        memory, pointer, touched = self.memory, self.region.pointer, self.region.footprint
        buffer, verb = pointer.buffer, "writes" if self.writes else "reads"

        def fault(message: str, found: str, way_out: str, severity: str = ERROR) -> Fault:
            return Fault(
                Code.OUT_OF_BOUNDS, message, operand=pointer.operand, found=found, help=way_out, severity=severity
            )

        if touched is None:
            if memory.space is Space.GM:
                return None
            found = f"found address {start:#x}, and {memory.space} ends at {memory.size:#x}"
            return fault(
                f"this address lies outside {memory.space}", found, "the chip faults even if no lane is enabled"
            )
        low, high = start + touched.low, start + touched.high
        way_out = "check the offset, the count and the strides, or declare the buffer larger"
        if buffer is None or (memory.space is not Space.GM and (low < 0 or high > memory.size)):
            found = f"bytes {low + memory.base} to {high + memory.base}, and it ends at {memory.base + memory.size}"
            return fault(f"this call {verb} outside {memory.space}", found, way_out)
        first, size = buffer.address - memory.base, buffer.dtype.size
        found = f"`{buffer.name}[{(low - first) // size}:{-((first - high) // size)}]`, of {buffer.count} elements"
        if not self.writes and first <= low and high <= first + buffer.size + buffer.padding:
            memory.add_padding(high)
            found += f"; the allocation has {buffer.padding} more bytes, which are undefined"
            return fault(f"this call reads the padding behind `{buffer.name}`", found, way_out, WARNING)
        if memory.space in (Space.GM, Space.REGISTER):
            if not (memory.slack and low >= 0 and high <= memory.size + memory.slack):
                return fault(f"this call {verb} outside `{buffer.name}`", found, way_out)
            memory.add_padding(memory.size + memory.slack)
        if self.writes and (victim := self._overwritten_neighbour(start, buffer)):
            return fault(f"this call writes outside `{buffer.name}`, into `{victim.name}`", found, way_out)
        return fault(f"this call {verb} outside `{buffer.name}`", found, way_out, WARNING)

    def _overwritten_neighbour(self, start: int, buffer: Buffer) -> Buffer | None:
        """Returns another buffer that holds some of the bytes that are written outside this one."""
        assert self.region.footprint is not None
        for other in self.memory.buffers:
            if other.space is buffer.space and other is not buffer.declared:
                for low, high in (
                    (other.address, min(other.end, buffer.address)),
                    (max(other.address, buffer.end), other.end),
                ):
                    if low < high and footprint.overlap(
                        self.region.footprint, footprint.dense(high - low), low - start
                    ):
                        return other
        return None

    @property
    def has_strides(self) -> bool:
        """Whether `read` gives a view of the memory."""
        return self.offsets is None and self.region.footprint is not None

    def view(self, array: Array, start: int, dtype: Any) -> Array | None:
        """Returns the region as a view of one of the memory's byte arrays, or None if strides cannot describe it."""
        return self.get(array, start, dtype) if self.has_strides else None

    def get(self, array: Array, start: int, dtype: Any, disabled: int = 0) -> Array:
        region = self.region
        if region.footprint is None:
            return np.full(region.shape, disabled, dtype)
        if self.offsets is None:
            return np.ndarray(region.shape, dtype, array, start, region.strides)
        return self._in_shape(_at_every_byte(array, dtype)[self.offsets + start], disabled)

    def put(self, array: Array, start: int, dtype: Any, values: Any) -> None:
        region = self.region
        if region.footprint is None:
            return
        if self.offsets is None:
            np.ndarray(region.shape, dtype, array, start, region.strides)[...] = values
        else:
            _at_every_byte(array, dtype)[self.offsets + start] = self._enabled_only(values)

    def _in_shape(self, elements: Array, disabled: int) -> Array:
        region = self.region
        if region.enabled is None:
            return elements.reshape(region.shape)
        lanes = np.full(region.shape, disabled, elements.dtype)
        lanes[region.enabled] = elements
        return lanes

    def _enabled_only(self, values: Any) -> Array:
        lanes = np.broadcast_to(values, self.region.shape)
        return lanes.flatten() if self.region.enabled is None else lanes[self.region.enabled]

    def read(self, start: int) -> Array:
        return self.get(self.memory.data, start, self.storage)

    def write(self, start: int, values: Any) -> None:
        self.put(self.memory.data, start, self.storage, values)

    def missing(self, start: int) -> Array | None:
        """Returns the undefined bits of each element, or None if there are none."""
        memory, touched = self.memory, self.region.footprint
        if memory.all_clean or touched is None:
            return None
        low, high = start + touched.low, start + touched.high
        is_quick = touched.is_compact or (high <= memory.defined_below and memory.marks is None)
        if is_quick and memory.is_defined(low, high):
            return None
        missing = ~self.get(self.memory.known, start, self.bits, disabled=(1 << 8 * self.bits.itemsize) - 1)
        return missing if np.count_nonzero(missing) else None

    def marks(self, start: int) -> Array | None:
        """Returns the mark of each element, or None if none has one."""
        if self.memory.marks is None or self.region.footprint is None:
            return None
        touched = self.region.footprint
        if touched.is_compact and not self.memory.has_marks(start + touched.low, start + touched.high):
            return None
        if self.has_strides:
            first, *others = self._marks_by_byte(start)
            marks = reduce(np.maximum, others, first) if others else first.copy()
        else:
            offsets, all_marks = self.region.element_offsets() + start, self.memory.marks
            by_byte = (all_marks[byte:].take(offsets) for byte in range(self.region.dtype.size))
            marks = self._in_shape(reduce(np.maximum, by_byte), 0)
        return marks if np.count_nonzero(marks) else None

    def _marks_by_byte(self, start: int) -> list[Array]:
        """Returns views of the marks of a region with strides: those of each element's first byte, and so on."""
        region, marks = self.region, self.memory.marks
        assert marks is not None and region.strides is not None
        strides = [marks.itemsize * stride for stride in region.strides]
        starts = range(marks.itemsize * start, marks.itemsize * (start + region.dtype.size), marks.itemsize)
        return [np.ndarray(region.shape, marks.dtype, marks, at, strides) for at in starts]

    def is_clean(self, start: int) -> bool:
        memory, touched = self.memory, self.region.footprint
        if touched and touched.dense and not memory.all_clean:
            end = start + touched.length
            return memory.is_defined(start, end) and not memory.has_marks(start, end)
        return self.missing(start) is None and self.marks(start) is None

    def byte_offsets(self, start: int) -> Array:
        """Returns the index of every byte, with a row for each enabled element."""
        return (self.region.element_offsets() + start)[:, None] + np.arange(self.region.dtype.size)

    def set_taint(self, start: int, missing: Array | None, marks: Array | None) -> None:
        """Says which bits of what was just written are undefined, and why."""
        memory, touched = self.memory, self.region.footprint
        if touched is None or (memory.all_clean and missing is None and marks is None):
            return
        if missing is not None or marks is not None:
            memory.track_taint()
        elif memory.marks is None and memory.space is Space.GM:
            if touched.dense:
                return memory.define(start, start + touched.length)
            if len(touched.axes) == 1:
                return memory.define_rows(start, touched.length, *touched.axes[0])
        if missing is None and self.offsets is None:
            touched.fill(memory.known, start, 0xFF)
        else:
            self.put(memory.known, start, self.bits, ~(self.bits.type(0) if missing is None else missing))
        if memory.marks is None:
            return
        if marks is None and touched.dense:
            memory.marks[start : start + touched.high] = 0
        elif marks is None and touched.is_compact and not memory.has_marks(start + touched.low, start + touched.high):
            return
        elif self.has_strides:
            for view in self._marks_by_byte(start):
                view[...] = 0 if marks is None else marks
        else:
            memory.marks[self.byte_offsets(start)] = 0 if marks is None else self._enabled_only(marks)[:, None]

    def add_dependent(self, dependent: Dependent) -> None:
        """Has `dependent` invalidated when the taint of one of these bytes changes, if they are on chip."""
        if (touched := self.region.footprint) and self.memory.space is not Space.GM:
            self.memory.shadow.dependents.add(dependent, self.base + touched.low, self.base + touched.high)

    def update_taint(self, start: int, missing: Array | None, marks: Array | None) -> bool:
        """As `set_taint`, but also invalidates the bytes' dependents. Returns whether anything changed on chip."""
        touched = self.region.footprint
        if touched is None or self.memory.space is Space.GM:
            self.set_taint(start, missing, marks)
            return False
        if missing is None and marks is None:
            if self.is_clean(start):
                return False
        elif same_or_both_none(missing, self.missing(start)) and same_or_both_none(marks, self.marks(start)):
            return False
        self.set_taint(start, missing, marks)
        self.memory.shadow.dependents.invalidate(start + touched.low, start + touched.high)
        return True

    def describe(self, low: int, high: int) -> str:
        """Returns words for these bytes of the memory, as elements of the region's buffer."""
        return describe_bytes(self.memory, self.region.pointer.buffer, low, high)

    def offsets_of(self, start: int, chosen: Array) -> Array:
        return self.region.element_offsets()[self._enabled_only(chosen)] + start

    def describe_lanes(self, start: int, chosen: Array) -> str:
        offsets = self.offsets_of(start, chosen)
        low, high = int(offsets.min()), int(offsets.max()) + self.region.dtype.size
        has_gaps = len(offsets) * self.region.dtype.size < high - low
        return f"parts of {self.describe(low, high)}" if has_gaps else self.describe(low, high)


def same_or_both_none(one: Array | None, other: Array | None) -> bool:
    return one is other if one is None or other is None else np.array_equal(one, other)


def describe_bytes(memory: Memory, buffer: Buffer | None, low: int, high: int) -> str:
    low, high = low + memory.base, high + memory.base
    if buffer is None:
        return f"bytes {low:#x} to {high:#x} of {memory.space}"
    first, stop = (low - buffer.address) // buffer.dtype.size, -((buffer.address - high) // buffer.dtype.size)
    return f"`{buffer.name}[{first}]`" if stop == first + 1 else f"`{buffer.name}[{first}:{stop}]`"


def _at_every_byte(array: Array, dtype: Any) -> Array:
    """Returns a view with an element starting at each byte, so that byte offsets index it."""
    return np.ndarray((len(array) - dtype.itemsize + 1,), dtype, array, 0, (1,))


def far_address(operands: Iterable[Any]) -> Fault | None:
    """Returns a fault for a pointer so large that a meaning's 64-bit arithmetic could overflow on it."""
    for operand in operands:
        if type(operand) is tuple and (fault := far_address(operand)):
            return fault
        if type(operand) is Pointer and abs(operand.address) > 1 << 62:
            message, found = f"this address lies outside {operand.space}", f"found {operand.address:#x}"
            return Fault(Code.OUT_OF_BOUNDS, message, operand=operand.operand, found=found, help="check the offset")
    return None
