"""Gives declared buffers their addresses."""

from __future__ import annotations

from asc_isa.dtypes import DType
from asc_isa.faults import Fault, Span
from asc_isa.products import GM_PLACEMENT, MEMORIES, Product, Space, listed
from asc_isa.values import Buffer


class Layout:
    """The buffers of global memory, or those of one core."""

    def __init__(self, product: Product, parent: Layout | None = None) -> None:
        self._product = product
        self.buffers: list[Buffer] = list(parent.buffers) if parent else []
        self._automatic: set[Buffer] = set(parent._automatic) if parent else set()

    def drop(self, buffer: Buffer) -> None:
        if buffer in self.buffers:
            self.buffers.remove(buffer)

    def place(
        self, name: str, space: Space, dtype: DType, shape: tuple[int, ...], address: int | None, line: int, span: Span
    ) -> Buffer:
        spec = MEMORIES[self._product].get(space)
        if spec is None and space is not Space.GM:
            products = listed(tuple(product for product, memories in MEMORIES.items() if space in memories))
            raise Fault("unsupported-product", f"{space} exists only on {products}", span=span)
        buffer = Buffer(name, space, dtype, shape, address or 0, line)
        neighbours = [other for other in self.buffers if other.space is space]
        if address is None:
            buffer.address = self._next_free(buffer.size, neighbours, spec.placement if spec else GM_PLACEMENT)
        if buffer.address < 0 or buffer.end > (spec.size if spec else 1 << 62):
            found = f"it would take bytes {buffer.address} to {buffer.end}" + (f" of {spec.size}" if spec else "")
            way_out = "make it smaller, or let buffers share bytes by placing them with `@`"
            raise Fault("out-of-bounds", f"`{name}` does not fit in {space}", span=span, found=found, help=way_out)
        for other in neighbours if address is not None else ():
            if other in self._automatic and other.address < buffer.end and buffer.address < other.end:
                message = f"`{name}` lands on `{other.name}`, which line {other.line} placed automatically"
                found = f"`{other.name}` takes bytes {other.address} to {other.end}"
                raise Fault(
                    "overlap", message, span=span, found=found, help="to let them share bytes, place both with `@`"
                )
        self.buffers.append(buffer)
        if address is None:
            self._automatic.add(buffer)
        return buffer

    def _next_free(self, size: int, neighbours: list[Buffer], alignment: int) -> int:
        def aligned(address: int) -> int:
            return -(-address // alignment) * alignment

        address = aligned(max((other.end for other in neighbours if other in self._automatic), default=0))
        for other in sorted(neighbours, key=lambda buffer: buffer.address):
            if other.address < address + size and address < other.end:
                address = aligned(other.end)
        return address
