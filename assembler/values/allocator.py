"""Gives declared buffers their addresses."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from typing import Any

from asc_isa.dtypes import DType
from asc_isa.faults import Code, Fault, Span
from asc_isa.fractals import rounded_up
from asc_isa.products import GM_PLACEMENT, MEMORIES, Product, Space, listed, memory_spec
from asc_isa.values import Buffer

_BySpace = dict[Space, list[Buffer]]


class Allocator:
    """Places the buffers of global memory, or those of one core."""

    def __init__(self, product: Product, parent: Allocator | None = None) -> None:
        self._product = product
        self.buffers: list[Buffer] = list(parent.buffers) if parent else []
        self.size: int = parent.size if parent else 0  # the bytes of all buffers
        # Both are sorted by address. Those that were placed automatically do not overlap each other.
        self._automatic: _BySpace = _copy(parent._automatic if parent else {})
        self._placed: _BySpace = _copy(parent._placed if parent else {})
        self._lines: dict[Buffer, int] = dict(parent._lines) if parent else {}  # an interned one's own may differ
        self._interned: dict[tuple[Any, ...], Buffer] = parent._interned if parent else {}
        self._alike: Counter[tuple[Any, ...]] = Counter(parent._alike if parent else ())

    def interned(self, buffer: Buffer) -> Buffer:
        """Returns the object that other cores have for such a declaration, so that they can share the calls on it."""
        kind = buffer.name, buffer.space, buffer.dtype, buffer.shape, buffer.address
        self._alike[kind] += 1
        return self._interned.setdefault((*kind, self._alike[kind]), buffer)

    def drop(self, buffer: Buffer) -> None:
        if buffer in self.buffers:
            self.buffers.remove(buffer)
            self.size -= buffer.size
            placed = self._placed[buffer.space]
            (placed if buffer in placed else self._automatic[buffer.space]).remove(buffer)

    def place(
        self, name: str, space: Space, dtype: DType, shape: tuple[int, ...], address: int | None, line: int, span: Span
    ) -> Buffer:
        try:
            spec = None if space is Space.GM else memory_spec(self._product, space)
        except Fault as fault:
            raise fault.at(span) from None
        buffer = Buffer(name, space, dtype, shape, address or 0, line)
        automatic = self._automatic[space]
        if address is None:
            buffer.address = self._next_free(buffer.size, space, spec.placement if spec else GM_PLACEMENT)
        if buffer.address < 0 or buffer.end > (spec.size if spec else 1 << 62):
            found = f"it would take bytes {buffer.address} to {buffer.end}" + (f" of {spec.size}" if spec else "")
            way_out = "make it smaller, or let buffers share bytes by placing them with `@`"
            if roomier := _with_room_for(buffer):
                way_out += f"; it fits on {listed(roomier)}, which `.product` selects"
            raise Fault(Code.OUT_OF_BOUNDS, f"`{name}` does not fit in {space}", span=span, found=found, help=way_out)
        first = bisect_right(automatic, buffer.address, key=lambda other: other.end)
        for other in automatic[first : first + 1]:
            if other.address < buffer.end:
                message = f"`{name}` lands on `{other.name}`, which line {self._lines[other]} placed automatically"
                found = f"`{other.name}` takes bytes {other.address} to {other.end}"
                raise Fault(
                    Code.OVERLAP, message, span=span, found=found, help="to let them share bytes, place both with `@`"
                )
        buffer = self.interned(buffer)
        self._lines[buffer] = line
        self.buffers.append(buffer)
        self.size += buffer.size
        insort(automatic if address is None else self._placed[space], buffer, key=lambda other: other.address)
        return buffer

    def _next_free(self, size: int, space: Space, alignment: int) -> int:
        address = rounded_up(self._automatic[space][-1].end if self._automatic[space] else 0, alignment)
        for other in self._placed[space]:
            if other.address < address + size and address < other.end:
                address = rounded_up(other.end, alignment)
        return address


def _copy(by_space: _BySpace) -> _BySpace:
    return defaultdict(list, {space: list(buffers) for space, buffers in by_space.items()})


def _with_room_for(buffer: Buffer) -> tuple[Product, ...]:
    """Returns the products whose memory holds this buffer."""
    specs = {product: memories.get(buffer.space) for product, memories in MEMORIES.items()}
    return tuple(product for product, spec in specs.items() if spec and buffer.address >= 0 and buffer.end <= spec.size)
