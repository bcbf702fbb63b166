"""What the program's device pointers point at, and the names that those things have in the trace."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import BOOL, DTYPES, U8, VOID, DType
from asc_isa.fractals import rounded_up
from asc_isa.numerics import Array
from asc_isa.products import GM_PLACEMENT, MEMORIES, Product, Space
from asc_isa.registry import ENUMS
from ascsim.recording.lines.templates import Local

_GAP = 1 << 20  # at least this far from its allocation, a pointer still belongs to it
# What recorded lines use, and so what a name of the trace's own must not shadow.
_RESERVED = {
    *("block_idx", "sub_block_idx"),
    *(dtype.name for dtype in DTYPES),
    *(member for enum in ENUMS.values() for member in enum.values),
}

_PAGE = 4096  # bytes; an allocation is taken to end on one


class Names:
    """Source names, with a number behind those that are taken. Each launch has local names of its own."""

    def __init__(self) -> None:
        self.every: set[str] = set()
        self._global: set[str] = set()
        self._local: set[str] = set()

    def begin_launch(self) -> None:
        self._local = set()

    def counters(self) -> list[str]:
        """For nested loops, outermost first."""
        names = chain("ijklmn", (f"i{number}" for number in count(2)))
        return list(islice((name for name in names if name not in self.every), 64))

    def new(self, wanted: str, is_global: bool = False) -> str:
        name = wanted = re.sub(r"\W", "_", wanted, flags=re.ASCII)
        number = 1
        while name in (self.every if is_global else self._local) or name in self._global or name in _RESERVED:
            number += 1
            name = f"{wanted}_{number}"
        (self._global if is_global else self._local).add(name)
        self.every.add(name)
        return name


def element_type(dtype: DType, size: int) -> DType:
    """What a buffer of this size is declared with."""
    return U8 if dtype in (VOID, BOOL) or size % dtype.size else dtype


class Allocation:
    """One `aclrtMalloc`. It becomes a global buffer when a kernel first uses it; until then, its bytes are here."""

    def __init__(self, start: int, size: int, call: str) -> None:
        self.start = start
        self.size = size
        self.is_freed = False
        words = re.findall(r"[A-Za-z_]\w*", re.sub(r"\[.*?\]", "", call).partition(",")[0])
        self.wanted_name = words[-1] if words else "buffer"
        self.is_parameter = False
        self.dtype = VOID
        self.name = ""  # once it is declared
        self.data: Array = np.zeros(size, np.uint8)
        self.written: Array = np.zeros(size, bool)

    def declaration(self, is_live: bool = False) -> str:
        """Live, it has the slack of a real allocation, so that only the replay stops at a slight overrun."""
        size = rounded_up(self.size, _PAGE) if is_live else self.size
        return f".gm {self.dtype} {self.name}[{size // self.dtype.size}]"


class Slot(NamedTuple):
    """The declaration of an on-chip array; without a name, the raw addresses of a memory."""

    site: int
    space: Space
    name: str
    dtype: DType
    size: int


class Window:
    """The addresses that the program has reserved for device memory: see runtime/runtime.h."""

    def __init__(self, base: int, size: int, slot_size: int, slot_count: int) -> None:
        self.base = base
        self.slots: list[Slot] = []
        self._size = size
        self._slot_size = slot_size
        self._global_start = self._free = slot_size * slot_count
        self._allocations: list[Allocation] = []
        self._borders: list[int] = []  # where the addresses that belong to each allocation begin

    def allocate(self, size: int, call: str) -> Allocation | None:
        """No address is used twice, so a pointer to freed memory is known for one."""
        gap = rounded_up(max(size, _GAP), GM_PLACEMENT)
        if self._free + 3 * gap > self._size:
            return None
        self._allocations.append(Allocation(self._free + gap, size, call))
        self._borders.append(self._free)
        self._free += 3 * gap
        return self._allocations[-1]

    def allocation_at(self, offset: int) -> Allocation | None:
        if not self._global_start <= offset < self._free:
            return None
        return self._allocations[bisect_right(self._borders, offset) - 1]

    def slot_at(self, offset: int) -> tuple[int, int] | None:
        """The slot's number, and the bytes from the start of its array."""
        number, within = divmod(offset, self._slot_size)
        return (number, within - self._slot_size // 2) if 0 <= number < len(self.slots) else None


class Placed(NamedTuple):
    local: Local
    dtype: DType
    space: Space
    address: int


class ChipLayout:
    """Gives the arrays of one launch their addresses, in the order in which they are reached, alike on all cores."""

    def __init__(self, product: Product, window: Window, names: Names) -> None:
        self.arrays: dict[int, Placed] = {}  # by slot
        self._memories = MEMORIES[product]
        self._window = window
        self._names = names
        self._free = dict.fromkeys(Space, 0)

    def placed(self, number: int) -> Placed:
        if number not in self.arrays:
            site, space, name, dtype, size = self._window.slots[number]
            memory, dtype = self._memories[space], element_type(dtype, size)
            address = rounded_up(self._free[space], memory.placement)
            self._free[space] = address + size
            blamed = site if address + size > memory.size or not size else None
            rest = f"[{size // dtype.size}] @ {address:#x}"
            # As on a chip, the live run goes on after an access past the end. The replay reports it.
            live_rest = f"[{(memory.size - address) // dtype.size}] @ {address:#x}" if blamed is None else ""
            directive = f".{space.name.lower()} {dtype}"
            local = Local(self._names.new(name), directive, rest, site=blamed, live_rest=live_rest)
            self.arrays[number] = Placed(local, dtype, space, address)
        return self.arrays[number]
