"""The operands of a call, as include/ascsim/operands.h sends them: their types, their values and their spelling.

An operand mostly leaves a hole for its number, so that what was made of one call serves the next.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from asc_isa.dtypes import BOOL, F64, I32, U8, U64, VOID, DType
from asc_isa.enums import ConfigType, EnumType
from asc_isa.numerics import decode_scalar, encode_scalar
from asc_isa.params import PointerType, register_type_named
from asc_isa.products import QUALIFIERS, Space
from asc_isa.values import Pointer
from ascsim.recording.lines.numbers import ATOM, HEX, INT32, OFFSET, PLAIN, WORD
from ascsim.recording.lines.templates import Piece, joined
from ascsim.recording.spelling.holes import Number, element
from ascsim.recording.spelling.speller import Speller, Target
from assembler.values.c_operators import Untyped
from assembler.values.expr import Expr, constant
from assembler.values.typecheck import array_of

NOWHERE = 0xDEAD_0000_0000  # an address that no memory has
_LARGEST_RAW_ADDRESS = 1 << 24


@dataclass(kw_only=True)
class Operand:
    option: str | None = None  # its parameter, if it is given by name; empty for a template argument
    answer: int | None = None  # if the program waits for its new value: which of the answers that is
    is_result: bool = False

    def expr(self) -> Expr:
        """Returns what the assembler's overload matcher needs of it."""
        raise NotImplementedError

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        """`wanted` is its parameter's type, if it has one. `with_type` asks for a cast, to get the same overload."""
        raise NotImplementedError

    def value(self) -> Any:
        """Returns what `BuiltinCall.value` promises."""
        raise TypeError(f"{self} has no value that a mapping could use")


@dataclass
class Scalar(Operand):
    type: DType
    bits: Number
    is_narrowed: bool = False  # its number may not fit its type

    def expr(self) -> Expr:
        return constant(self.type, None)

    def value(self) -> int:
        bits = self.bits.needed()
        return bits % (1 << 8 * self.type.size) if self.type.is_float else self.type.wrap(bits)

    def converted(self, wanted: DType) -> Scalar:
        """Returns it as C++ would convert it."""
        if wanted is self.type or wanted.packed or self.type.packed:
            return self
        if not (wanted.is_float or self.type.is_float or wanted is BOOL):
            return replace(self, type=wanted, is_narrowed=True)
        value = decode_scalar(self.value(), self.type) if self.type.is_float else self.value()
        if wanted.is_float:
            bits = encode_scalar(value, wanted)
        elif wanted is BOOL:
            bits = int(value != 0)
        else:
            bits = wanted.wrap(int(value)) if math.isfinite(value) else 0
        return replace(self, type=wanted, bits=Number(bits))

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        dtype = self.type
        if isinstance(wanted, EnumType) and not dtype.is_float:
            return Piece(member_text(wanted, self.value()))
        if dtype is BOOL or (wanted is BOOL and not with_type and not dtype.is_float):
            return Piece("true" if self.value() else "false")
        if dtype.is_float:
            needs_cast = dtype is not F64 and (with_type or dtype is not wanted)
            return joined(f"({dtype})" if needs_cast else "", element(self.bits, dtype))
        if dtype.packed:
            text = f"bits({self.bits.needed() % (1 << 8 * dtype.size):#x})"
            return Piece(f"({dtype}){text}" if with_type else text)
        hole = self.bits.hole(wrapped_to=dtype if self.is_narrowed else None)
        if dtype is U64:
            return Piece(f"({dtype}){WORD}" if with_type else WORD, (hole,))
        if with_type:
            return Piece(INT32 if dtype is I32 else f"({dtype}){ATOM}", (hole,))
        return Piece(PLAIN, (hole,))


def member_text(enum: EnumType, value: int) -> str:
    return enum.member_of_value(value) or f"({enum}){value}"


@dataclass
class Enumerator(Operand):
    type: EnumType
    number: Number

    def expr(self) -> Expr:
        return constant(self.type, None)

    def value(self) -> str | int:
        return self.type.member_of_value(self.number.needed()) or self.number.needed()

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        member = self.type.member_of_value(self.number.needed())
        return Piece(f"{self.type}::{member}" if member and with_type else member_text(self.type, self.number.needed()))


@dataclass
class Member(Operand):
    """An enumerator by its name alone."""

    name: str

    def expr(self) -> Expr:
        expr = constant(Untyped.MEMBER, self.name)
        expr.member = self.name
        return expr

    def value(self) -> str:
        return self.name

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        return Piece(self.name)


@dataclass
class Config(Operand):
    type: ConfigType
    word: Number

    def expr(self) -> Expr:
        return constant(self.type, None)

    def value(self) -> int:
        return U64.wrap(self.word.needed())

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        type_, word = self.type, self.value()
        fields = [name for name in type_.fields if name != "config" and type_.get(word ^ type_.default, name)]
        rebuilt = type_.default
        for name in fields:
            rebuilt = type_.put(rebuilt, name, type_.get(word, name))
        if with_type or rebuilt != word or not fields:
            return Piece(f"({type_}){WORD if word >> 63 else HEX}", (word,))
        values = tuple(type_.get(word, name) for name in fields)
        return Piece("{" + ", ".join(f"{name}={PLAIN}" for name in fields) + "}", values)


@dataclass
class Address(Operand):
    """A pointer. One that is in no memory of the device is given the space of its parameter."""

    dtype: DType
    target: Target
    offset: Number
    assumed_space: Space = Space.GM

    @property
    def space(self) -> Space:
        return self.target.space or self.assumed_space

    def expr(self) -> Expr:
        return constant(PointerType(self.space, self.dtype), Pointer(self.space, self.dtype, 0))

    def value(self) -> int:
        if self.target.space is Space.GM:
            return NOWHERE  # only the assembler knows where a global buffer lies
        return 0 if self.target.is_freed else self.target.address + self.offset.needed()

    def remark(self) -> str:
        """Returns what the program passed, if that points nowhere."""
        if self.target.space or self.target.is_freed:
            return "a freed pointer" if self.target.is_freed else ""
        address = self.offset.needed()
        if self.space is not Space.GM and 0 <= address < _LARGEST_RAW_ADDRESS:
            return ""  # cast from an integer in a way that the rewriter did not see
        return "no device pointer" if address else "a null pointer"

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        target = self.target
        is_void = self.dtype is VOID or getattr(wanted, "dtype", None) is VOID
        if target.buffer is None:
            address = NOWHERE if self.remark() else self.offset.hole()
            return Piece(f"({QUALIFIERS[self.space]} {VOID if is_void else self.dtype}*){HEX}", (address,))
        if not is_void:
            return self._as(self.dtype)
        piece = self._as(target.dtype if self._is_aligned(target.dtype) else U8)
        return joined("(void*)(", piece, ")") if with_type else piece

    def _is_aligned(self, dtype: DType) -> bool:
        return self.offset.remainder(dtype.size) == 0

    def _as(self, dtype: DType) -> Piece:
        assert self.target.buffer is not None
        name, _, uses = self.target.buffer
        if not self._is_aligned(dtype):
            return Piece(f"({dtype}*)((uint8_t*){name}{OFFSET})", (self.offset.hole(),), uses)
        cast = "" if dtype is self.target.dtype else f"({dtype}*)"
        return Piece(f"{cast}{name}{OFFSET}", (self.offset.hole(dtype.size),), uses)


@dataclass
class InRegister(Operand):
    speller: Speller
    number: int
    type_name: str  # as the call sees it

    def expr(self) -> Expr:
        return constant(register_type_named(self.type_name), None)

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        return self.speller.register(self.number, self.type_name)


@dataclass
class Items(Operand):
    """An array. If the call updates it, it has the first of its items' answers."""

    items: list[Operand]

    def expr(self) -> Expr:
        return array_of([item.expr() for item in self.items])

    def value(self) -> tuple[Any, ...]:
        return tuple(item.value() for item in self.items)

    def spelt(self, wanted: Any, with_type: bool) -> Piece:
        element = getattr(wanted, "element", None)
        return joined("[", joined(*(item.spelt(element, with_type) for item in self.items), between=", "), "]")


@dataclass
class TypeName(Operand):
    """An element type among a call's template arguments."""

    dtype: DType


def addresses_in(operands: Sequence[Operand]) -> list[Address]:
    """Returns the pointers among the operands, those in arrays too."""
    flat = [item for operand in operands for item in (operand.items if isinstance(operand, Items) else [operand])]
    return [operand for operand in flat if isinstance(operand, Address)]
