"""Spells values, pointers and registers as a trace has them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from asc_isa.dtypes import VOID, DType
from asc_isa.params import ArrayType
from asc_isa.products import Product, Space
from ascsim.recording.lines.templates import Local, Piece
from ascsim.recording.spelling.memory import Allocation, ChipLayout
from ascsim.recording.spelling.names import Names


class Register(NamedTuple):
    type: str
    name: str
    in_vector_function: bool


class Target(NamedTuple):
    """What a pointer's offset counts from: a buffer's start, or without a buffer, address 0 of a memory."""

    space: Space | None  # None if it is in no memory of the device
    buffer: Piece | None = None
    dtype: DType = VOID
    address: int = 0  # of an on-chip buffer
    is_freed: bool = False


class Speller:
    """Knows the buffers, registers and variables of one launch, and declares each when it is first used."""

    def __init__(
        self,
        product: Product,
        names: Names,
        layout: ChipLayout,
        registers: list[Register],
        allocations: dict[str, Allocation],
        declare: Callable[[Allocation, DType], None],
    ) -> None:
        self.product = product
        self.names = names
        self.layout = layout
        self.registers = registers
        self.allocations = allocations
        self._declare = declare
        self._locals: dict[Any, Local] = {}

    def register(self, number: int, type_: str) -> Piece:
        declared, name, in_vector_function = self.registers[number]
        if number not in self._locals:
            self._locals[number] = Local(self.names.new(name), f".reg {declared}", "", in_vector_function)
        local = self._locals[number]
        return Piece(local.name if type_ == declared else f"({type_}){local.name}", (), (local,))

    def local(self, key: Any, name: str, directive: str, rest: str, site: int | None = None) -> Piece:
        """Returns the name of a declaration, which is made once for each key."""
        if (key := (name, directive, key)) not in self._locals:
            self._locals[key] = Local(self.names.new(name), directive, rest, site=site)
        return Piece(self._locals[key].name, (), (self._locals[key],))

    def variable(self, name: str, type_: Any) -> Piece:
        """A call reads even a variable that it only sets, so numbers start as 0."""
        if isinstance(type_, ArrayType):
            return self.local(str(type_), name, f".var {type_.element}", f"[{type_.length}] = {{}}")
        return self.local(str(type_), name, f".var {type_}", " = 0" if isinstance(type_, DType) else "")

    def target(self, tag: str, used_as: DType) -> Target:
        if allocation := self.allocations.get(tag):
            if allocation.is_freed:
                return Target(None, is_freed=True)
            self._declare(allocation, used_as)
            return Target(Space.GM, Piece(allocation.name), allocation.dtype)
        slot = self.layout.slots.get(tag)
        if slot is None or not slot.name:
            return Target(slot.space if slot else None)
        local, dtype = self.layout.declared(tag, used_as)
        return Target(slot.space, Piece(local.name, (), (local,)), dtype, slot.address)
