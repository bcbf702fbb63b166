"""Spells the operands that the program sends as a trace has them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from asc_isa.dtypes import BOOL, F64, I32, SPELLINGS, U8, UNSIGNED_OF_SIZE, VOID, DType
from asc_isa.enums import ConfigType, EnumType
from asc_isa.numerics import decode_scalar, encode_scalar
from asc_isa.params import ArrayType, PointerType
from asc_isa.products import QUALIFIERS, Product, Space
from ascsim.recording.building.declarations import is_register
from ascsim.recording.lines.templates import ATOM, HEX, OFFSET, PLAIN, Local, Piece, joined
from ascsim.recording.live.memory import Allocation, ChipLayout, Names, Window

_NOWHERE = 0xDEAD_0000_0000  # an address that no memory has
_LARGEST_RAW_ADDRESS = 1 << 24


class Register(NamedTuple):
    type: str
    name: str
    in_vector_function: bool


class _Target(NamedTuple):
    """Where a pointer points: so many bytes from a buffer's start, or without a buffer, at that address."""

    space: Space
    offset: int
    buffer: Piece | None = None
    dtype: DType = VOID


def decimal(bits: int, dtype: DType) -> str:
    """The shortest text that gives these bits back, as an element of this type."""
    if not dtype.is_float:
        return str(bits if dtype.packed else dtype.wrap(bits))
    value = math.nan if dtype.packed else decode_scalar(bits, dtype)
    for digits in range(1, 18) if math.isfinite(value) else ():
        text = repr(float(f"{value:.{digits}g}"))
        if math.isfinite(float(text)) and encode_scalar(Fraction(text), dtype) == bits:
            return text
    return f"bits({bits:#x})"


def scalar(bits: int, dtype: DType, with_type: bool) -> Piece:
    if dtype.is_float or dtype.packed:
        text = decimal(bits, dtype) if dtype.is_float else f"bits({bits:#x})"
        return Piece(f"({dtype}){text}" if with_type and (dtype is not F64 or "bits" in text) else text)
    value = dtype.wrap(bits)
    if with_type and dtype is not I32:
        return Piece(f"({dtype}){ATOM}", (value,))
    return Piece(HEX if value >> 32 > 0 else PLAIN, (value,))


def _config(word: int, type_: ConfigType, with_type: bool) -> Piece:
    fields = [name for name in type_.fields if name != "config" and type_.get(word ^ type_.default, name)]
    rebuilt = type_.default
    for name in fields:
        rebuilt = type_.put(rebuilt, name, type_.get(word, name))
    if with_type or rebuilt != word or not fields:
        return Piece(f"({type_}){HEX}", (word,))
    values = tuple(type_.get(word, name) for name in fields)
    return Piece("{" + ", ".join(f"{name}={PLAIN}" for name in fields) + "}", values)


class Speller:
    """For one launch."""

    def __init__(
        self,
        product: Product,
        window: Window,
        names: Names,
        registers: list[Register],
        declare: Callable[[Allocation, DType], None],
    ) -> None:
        self.layout = ChipLayout(product, window, names)
        self.product = product
        self.remark = ""  # about the latest operands, for the end of their line
        self._window = window
        self.names = names
        self._registers = registers
        self._declare = declare
        self._locals: dict[Any, Local] = {}

    def operand(self, type_: Any, with_type: bool, fields: Iterator[str]) -> Piece:
        """Takes as many fields as `include/ascsim/calls.h` sends for the type."""
        if isinstance(type_, PointerType):
            if type_.dtype is VOID:
                type_ = type_._replace(dtype=SPELLINGS[next(fields)])
            return self.pointer(int(next(fields)), type_, with_type)
        if is_register(type_):
            return self.register(int(next(fields)), str(type_))
        if isinstance(type_, ArrayType):
            items = [self.operand(type_.element, with_type, fields) for _ in range(type_.length or type_.used)]
            return joined("[", joined(*items, between=", "), "]")
        dtype, bits = SPELLINGS[next(fields)], int(next(fields)) % 2**64
        if isinstance(type_, ConfigType):
            return _config(bits, type_, with_type)
        if isinstance(type_, EnumType) and not dtype.is_float:
            member = type_.member_of_value(dtype.wrap(bits))
            return Piece(member) if member else Piece(f"({type_}){ATOM}", (dtype.wrap(bits),))
        if dtype is BOOL or (type_ is BOOL and not with_type and not dtype.is_float):
            return Piece("true" if bits else "false")
        return scalar(bits, dtype, with_type or (dtype.is_float and dtype is not type_))

    def register(self, number: int, type_: str) -> Piece:
        declared, name, in_vector_function = self._registers[number]
        if number not in self._locals:
            self._locals[number] = Local(self.names.new(name), f".reg {declared}", "", in_vector_function)
        local = self._locals[number]
        return Piece(local.name if type_ == declared else f"({type_}){local.name}", (), (local,))

    def local(self, key: Any, name: str, directive: str, rest: str, site: int | None = None) -> Piece:
        """Declared once for each key."""
        if (key := (name, directive, key)) not in self._locals:
            self._locals[key] = Local(self.names.new(name), directive, rest, site=site)
        return Piece(self._locals[key].name, (), (self._locals[key],))

    def variable(self, name: str, type_: Any) -> Piece:
        element, rest = (type_.element, f"[{type_.length}]") if isinstance(type_, ArrayType) else (type_, "")
        rest += " = {}" if rest else " = 0" * isinstance(type_, DType)  # a call reads even what it only sets
        return self.local(str(type_), name, f".var {element}", rest)

    def array_at(self, offset: int) -> Local:
        found = self._window.slot_at(offset)
        assert found is not None
        return self.layout.placed(found[0]).local

    def address(self, offset: int) -> int:
        """What an on-chip pointer is as an integer."""
        if (found := self._window.slot_at(offset)) is None:
            return offset + self._window.base
        number, distance = found
        return distance + (self.layout.placed(number).address if self._window.slots[number].name else 0)

    def origin(self, offset: int) -> int:
        """What to add to the device address of a pointer that has moved on from this one, for the program's own."""
        return offset + self._window.base - self.address(offset)

    def _target(self, offset: int, space: Space, dtype: DType) -> _Target:
        if found := self._window.slot_at(offset):
            slot = self._window.slots[found[0]]
            if not slot.name:
                return _Target(slot.space, found[1])
            local, declared, _, _ = self.layout.placed(found[0])
            return _Target(slot.space, found[1], Piece(local.name, (), (local,)), declared)
        allocation = self._window.allocation_at(offset)
        if allocation and not allocation.is_freed:
            self._declare(allocation, dtype)
            return _Target(Space.GM, offset - allocation.start, Piece(allocation.name), allocation.dtype)
        address = offset + self._window.base
        if space is not Space.GM and 0 <= address < _LARGEST_RAW_ADDRESS:  # cast through a name for the pointer's type
            return _Target(space, address)
        what = "a freed pointer" if allocation else "no device pointer" if address else "a null pointer"
        self.remark = f"  # the program passed {what}"
        return _Target(space, _NOWHERE)

    def pointer(self, offset: int, type_: PointerType, with_type: bool = False) -> Piece:
        target = self._target(offset, type_.space, type_.dtype)
        if target.buffer is None:
            return Piece(f"({QUALIFIERS[target.space]} {type_.dtype}*){HEX}", (target.offset,))
        if type_.dtype is not VOID:
            return _moved(target, type_.dtype)
        piece = _moved(target, U8 if target.offset % target.dtype.size else target.dtype)
        return joined("(void*)(", piece, ")") if with_type else piece

    def element(self, offset: int, size: int, as_integer: bool) -> tuple[Piece, DType]:
        """What the scalar unit loads or stores. Only its size is known, so it has the buffer's type if that fits."""
        dtype = UNSIGNED_OF_SIZE[size]
        target = self._target(offset, Space.GM, dtype if size < 8 else VOID)  # 8 bytes are often part of a struct
        if target.dtype.size == size and target.dtype is not VOID and not target.dtype.packed:
            dtype = dtype if as_integer and target.dtype.is_float else target.dtype
        if target.buffer is None:
            return Piece(f"*({QUALIFIERS[target.space]} {dtype}*){HEX}", (target.offset,)), dtype
        base = target.buffer if dtype is target.dtype else joined(f"(({dtype}*)", target.buffer, ")")
        return joined(base, Piece(f"[{PLAIN}]", (target.offset // size,))), dtype


def _moved(target: _Target, dtype: DType) -> Piece:
    assert target.buffer is not None
    name, _, uses = target.buffer
    if target.offset % dtype.size:
        return Piece(f"({dtype}*)((uint8_t*){name}{OFFSET})", (target.offset,), uses)
    cast = "" if dtype is target.dtype else f"({dtype}*)"
    return Piece(f"{cast}{name}{OFFSET}", (target.offset // dtype.size,), uses)
