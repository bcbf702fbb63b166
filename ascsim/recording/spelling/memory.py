"""What the program's device pointers point at: allocations in global memory, and slots on the chip."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import BOOL, U8, VOID, DType
from asc_isa.fractals import rounded_up
from asc_isa.numerics import Array
from asc_isa.products import MEMORIES, Product, Space
from ascsim.recording.lines.templates import Local
from ascsim.recording.spelling.names import Names


def element_type(dtype: DType, size: int) -> DType:
    """Returns the type that a buffer of this many bytes is declared with."""
    return U8 if dtype in (VOID, BOOL) or size % dtype.size else dtype


class Allocation:
    """One `aclrtMalloc`. It becomes a global buffer when a kernel first uses it."""

    def __init__(self, start: int, size: int, padding: int, call: str) -> None:
        self.start = start  # in the shared file
        self.size = size
        self.padding = padding
        self.is_freed = False
        words = re.findall(r"[^\W\d]\w*", re.sub(r"\[.*?\]", "", call).partition(",")[0])
        self.wanted_name = words[-1] if words else "buffer"
        self.is_parameter = False
        self.dtype = VOID
        self.shape: tuple[int, ...] | None = None  # of the array that it stands for, whose type it keeps too
        self.name = ""  # once it is declared
        self.is_copied = False  # to or from other device memory
        self.data: Array = np.zeros(size, np.uint8)  # what the host wrote before any line of the trace named it
        self.first_runs: list[tuple[int, int]] | None = None  # where, if the first such line is the host's
        self.written: Array = np.zeros(size, bool)  # which bytes are defined, until it is declared

    @property
    def is_in_trace(self) -> bool:
        return bool(self.name) or self.first_runs is not None

    @property
    def is_used(self) -> bool:
        return bool(self.name) or self.is_copied

    def declaration(self) -> str:
        padding = f" padding={self.padding}" if self.padding else ""
        shape = self.shape or [self.size // self.dtype.size]
        return f".gm {self.dtype} {self.name}[{', '.join(map(str, shape))}]{padding}"


class Slot(NamedTuple):
    """An on-chip array or named buffer; without a name, the raw addresses of a memory."""

    site: int
    space: Space
    name: str
    dtype: DType  # void if its first use is to tell
    size: int
    address: int


class Declared(NamedTuple):
    """A slot as a buffer of the trace."""

    local: Local
    dtype: DType


class ChipLayout:
    """The slots of one launch, alike on all cores. Arrays get their addresses in the order in which they are reached.

    Arrays outside functions exist before any launch, so they are `lasting`: every launch starts with them.
    """

    def __init__(self, product: Product, names: Names, lasting: dict[str, Slot]) -> None:
        self.slots = dict(lasting)  # by the tag that messages call them
        self._lasting = lasting
        self._memories = MEMORIES[product]
        self._names = names
        self._declared: dict[str, Declared] = {}
        self._ends = dict.fromkeys(Space, 0)
        for slot in lasting.values():
            self._ends[slot.space] = max(self._ends[slot.space], slot.address + slot.size)

    def end_of_arrays(self, space: Space) -> int:
        return rounded_up(self._ends[space], self._memories[space].placement)

    def add(self, tag: str, slot: Slot, is_lasting: bool) -> int:
        """Returns its address, which is chosen here if the slot's is negative."""
        if slot.address < 0:
            slot = slot._replace(address=self.end_of_arrays(slot.space))
            self._ends[slot.space] = slot.address + slot.size
        self.slots[tag] = slot
        if is_lasting:
            self._lasting[tag] = slot
        return slot.address

    def fits(self, tag: str) -> bool:
        slot = self.slots[tag]
        return 0 < slot.size <= self._memories[slot.space].size - slot.address

    def declared(self, tag: str, used_as: DType = VOID) -> Declared:
        if tag not in self._declared:
            site, space, name, dtype, size, address = self.slots[tag]
            dtype = element_type(used_as if dtype is VOID else dtype, size)
            local = Local(
                self._names.new(name), f".{space.name.lower()} {dtype}", f"[{size // dtype.size}] @ {address:#x}"
            )
            if not self.fits(tag):
                local = local._replace(site=site)
            self._declared[tag] = Declared(local, dtype)
        return self._declared[tag]

    def buffers(self, used: set[Local], reached: set[str], spaces: set[Space]) -> list[Local]:
        """Returns those that a core declares: what it uses, and what it has reached in the memories that it has."""
        return [
            self.declared(tag).local
            for tag, slot in self.slots.items()
            if (tag in reached and slot.space in spaces)
            or (tag in self._declared and self._declared[tag].local in used)
        ]
