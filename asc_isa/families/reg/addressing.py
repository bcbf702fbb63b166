"""How an aligned load or store names its address: one form for each way, with its rules."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from asc_isa.dtypes import I32, U16
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form
from asc_isa.params import ADDRESS_REGISTER, MASK_REGISTER, Element, Param, T, mask, ub
from asc_isa.products import BLOCK
from asc_isa.rules import Breach, Rule

# The tags of the forms. After `_postupdate`, the offset or `repeat_stride` is added to the pointer instead.
PLAIN, OFFSET, REGISTER, POST_UPDATE = "no offset", "offset", "address register", "post-update"
EVERY_WAY = (PLAIN, OFFSET, REGISTER, POST_UPDATE)


class Alignment(NamedTuple):
    """In bytes, or in elements of T."""

    amount: int = BLOCK
    in_elements: bool = False

    def of(self, call: Call) -> int:
        return self.amount * call.dtype.size if self.in_elements else self.amount

    def __str__(self) -> str:
        if self.in_elements:
            return "the element size" if self.amount == 1 else f"{self.amount} elements"
        return f"{self.amount} bytes"


BY_BLOCK, BY_ELEMENT = Alignment(), Alignment(1, in_elements=True)


def offset_unit(call: Call) -> int:
    """Bytes in one step of `offset`. An address register holds bytes, and a mask's offset counts them."""
    moves_mask = "mask" not in call and any(param.type is MASK_REGISTER for param in call.overload.params)
    return 1 if call.tag == REGISTER or moves_mask else call.dtype.size


def byte_offset(call: Call) -> int:
    if "repeat_stride" in call:
        return call["repeat_stride"] * BLOCK
    return call["offset"] * offset_unit(call) if "offset" in call else 0


def aligned_pointer(name: str, alignment: Alignment) -> Rule:
    def check(call: Call) -> Breach | None:
        address, multiple = call[name].address, alignment.of(call)
        if address % multiple:
            found = f"found address {address:#x}, {address % multiple} bytes past one"
            return Breach(name, found, f"keep addresses to multiples of {multiple} bytes")
        return None

    return Rule(Code.ALIGNMENT, f"`{name}` must start at a multiple of {alignment}", check)


def _aligned_offset(alignment: Alignment) -> Rule:
    def check(call: Call) -> Breach | None:
        multiple = alignment.of(call)
        if byte_offset(call) % multiple == 0:
            return None
        unit = offset_unit(call)
        way_out = f"use a multiple of {multiple // unit} {'elements' if unit > 1 else 'bytes'}"
        return Breach("offset", f"found {byte_offset(call)} bytes", way_out)

    return Rule(Code.ALIGNMENT, f"`offset` must come to a multiple of {alignment}", check)


class Addressing(NamedTuple):
    """The parameters around the pointer and the offset."""

    before: tuple[Param, ...]
    pointer: str
    between: tuple[Param, ...] = ()
    after: tuple[Param, ...] = ()
    alignment: Alignment = BY_BLOCK
    element: Element = T

    def forms(self, ways: Iterable[str] = EVERY_WAY, **details: Any) -> list[Form]:
        return [self._form(way, "", details) for way in ways]

    def block_forms(self) -> list[Form]:
        """Eight blocks, `block_stride` blocks apart."""
        strides = (Param("block_stride", U16), Param("repeat_stride", U16), mask())
        return [
            Form((*self.before, self._pointer(way), *self.between, *strides), way, _suffix(way))
            for way in (OFFSET, POST_UPDATE)
        ]

    def _pointer(self, way: str) -> Param:
        multiple = None if self.alignment == BY_BLOCK else 1  # any other is a rule's to check
        return ub(self.pointer, self.element, updated=way == POST_UPDATE, multiple=multiple)

    def _form(self, way: str, suffix: str, details: dict[str, Any]) -> Form:
        offset = () if way == PLAIN else (Param("offset", ADDRESS_REGISTER if way == REGISTER else I32),)
        rules: tuple[Rule, ...] = (_aligned_offset(self.alignment),) if offset else ()
        if self.alignment != BY_BLOCK:
            rules += (aligned_pointer(self.pointer, self.alignment),)
        params = (*self.before, self._pointer(way), *self.between, *offset, *self.after)
        return Form(params, way, _suffix(way) + suffix, rules=rules, **details)

    def older_forms(self, suffix: str, successor: str) -> list[Form]:
        return [self._form(way, suffix, {"deprecated": f"`{successor}{_suffix(way)}`"}) for way in EVERY_WAY]


def _suffix(way: str) -> str:
    return "_postupdate" if way == POST_UPDATE else ""


OFFSETS = (
    "An `int32_t` offset counts elements, and an address register holds bytes. "
    "`_postupdate` works at the pointer, and then adds the offset to it."
)
MASK_OFFSETS = "Offsets count bytes. `_postupdate` works at the pointer, and then adds the offset to it."
BLOCK_OFFSETS = (
    "The first block is `repeat_stride` blocks past the pointer. "
    "`_postupdate` starts at the pointer, and then adds `repeat_stride` blocks to it."
)
