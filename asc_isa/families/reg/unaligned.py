"""Loads and stores at any element's address, and the squeeze that feeds such a store."""

from typing import Any

from asc_isa.dtypes import HIF8, I32, I64, U8, U16, U32
from asc_isa.families.reg.addressing import BY_ELEMENT, OFFSET, PLAIN, POST_UPDATE, REGISTER, Alignment, aligned_pointer
from asc_isa.families.reg.forms import (
    EVERY_WIDTH,
    FP8,
    NUMBERS,
    ONE_SOURCE,
    dst,
    register_instruction,
    without,
)
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import ADDRESS_REGISTER, LOAD_UNALIGN, STORE_UNALIGN, Param, mask, ub, vector
from asc_isa.products import ONLY_950, VL, Unit
from asc_isa.rules import Breach, Rule

_ANY = (*EVERY_WIDTH, I64)


def _anywhere(name: str, *, updated: bool = False) -> Param:
    return ub(name, multiple=1, updated=updated)


def _in_register(name: str, *, updated: bool = False) -> Param:
    return Param(name, ADDRESS_REGISTER, updated=updated)


def _whole_elements(name: str) -> Rule:
    def check(call: Call) -> Breach | None:
        if call[name] % call.dtype.size:
            return Breach(name, f"found {call[name]} bytes", f"make it with `asc_update_addr_reg_b{call.dtype.bits}`")
        return None

    return Rule("alignment", f"`{name}` must come to a multiple of the element size", check)


def _count_fits(least: int) -> Rule:
    def check(call: Call) -> Breach | None:
        lanes = VL // call.dtype.size
        if least <= call["count"] <= lanes:
            return None
        return Breach("count", f"found {call['count']}, and a register holds {lanes}", f"use {least} to {lanes}")

    return Rule("range", f"`count` must be {least} to the number of lanes", check)


def _unaligned(name: str, summary: str, pointer: str, forms: list[Form], *rules: Rule, **details: Any) -> Instruction:
    details.setdefault("types", _ANY)
    return register_instruction(name, summary, forms, rules=[aligned_pointer(pointer, BY_ELEMENT), *rules], **details)


LOAD = _unaligned("asc_load", "Load 256 bytes from any element's address.", "src", [Form((dst(), _anywhere("src")))])
STORE = _unaligned(
    "asc_store",
    "Store the first `count` lanes, or all, at any element's address.",
    "dst",
    [
        Form((_anywhere("dst"), vector("src"))),
        Form((_anywhere("dst"), vector("src"), Param("count", U32)), rules=(_count_fits(1),)),
    ],
)

IS_PRIMED = Rule("constraint", "a load must be at the address that its unaligned register was prepared for")
_PRIME = (Param("dst", LOAD_UNALIGN, written=True), _anywhere("src"))
_NEXT = (dst(), Param("src0", LOAD_UNALIGN, written=True))

PRIME = _unaligned(
    "asc_loadunalign_pre",
    "Prepare an unaligned register for a load: it takes the bytes from the address to the end of its block.",
    "src",
    [Form(_PRIME), Form((*_PRIME, _in_register("offset")), rules=(_whole_elements("offset"),))],
)
LOAD_NEXT = _unaligned(
    "asc_loadunalign",
    "Load 256 bytes: up to the first block boundary from the unaligned register, and the rest from UB.",
    "src1",
    [
        Form((*_NEXT, _anywhere("src1")), PLAIN),
        Form((*_NEXT, _anywhere("src1", updated=True), Param("count", U32)), POST_UPDATE, "_postupdate"),
        Form(
            (*_NEXT, _anywhere("src1"), _in_register("offset", updated=True), Param("inc", U32)),
            REGISTER,
            "_postupdate",
            rules=(_whole_elements("offset"),),
        ),
    ],
    IS_PRIMED,
    notes=[
        "`count` elements are then added to the pointer, or `inc` elements to the address register.",
        "The unaligned register is left prepared for the updated address, or else for the end of this load.",
    ],
)

CONTINUES = Rule("constraint", "while an unaligned register holds a tail, its next store or flush must be at the end")
_TAIL = Param("src0", STORE_UNALIGN, written=True)
_FLUSHED = Param("src", STORE_UNALIGN)
_HOLDS_TAIL = "The bytes behind the last block boundary wait in the unaligned register for the next store or a flush."

STORE_NEXT = _unaligned(
    "asc_storeunalign",
    "Append `count` lanes to a stream of stores; with an address register, all lanes.",
    "dst",
    [
        Form((_anywhere("dst"), _TAIL, vector("src1"), Param("count", U32)), PLAIN, rules=(_count_fits(0),)),
        Form(
            (_anywhere("dst", updated=True), _TAIL, vector("src1"), Param("count", U32)),
            POST_UPDATE,
            "_postupdate",
            rules=(_count_fits(0),),
        ),
        Form(
            (_anywhere("dst"), _TAIL, vector("src1"), _in_register("count", updated=True)),
            REGISTER,
            "_postupdate",
            rules=(_whole_elements("count"),),
        ),
    ],
    CONTINUES,
    notes=[_HOLDS_TAIL, "`_postupdate` moves the pointer, or the address register, past what it stored."],
)
STORE_MASK = register_instruction(
    "asc_storeunalign_postupdate",
    "Append one bit for each lane of a mask to a stream of stores, and move the pointer past them.",
    [
        Form(
            (_anywhere("dst", updated=True), _TAIL, mask("src1")),
            types=types,
            rules=(aligned_pointer("dst", Alignment(size)),),
        )
        for types, size in (((U16,), 16), ((U32, U8), 8))
    ],
    rules=[CONTINUES],
    notes=[_HOLDS_TAIL, "Lanes have 16 bits for a `uint16_t` pointer, and 32 bits for the others."],
)
FLUSH = _unaligned(
    "asc_storeunalign_post",
    "Store the tail that an unaligned register holds. The pointer plus the offset is the end of the stream.",
    "dst",
    [
        Form((_anywhere("dst"), _FLUSHED, Param("offset", I32)), OFFSET),
        Form((_anywhere("dst"), _FLUSHED, _in_register("offset")), REGISTER),
        Form((_anywhere("dst", updated=True), _FLUSHED, Param("offset", I32)), POST_UPDATE, "_postupdate"),
    ],
    CONTINUES,
    notes=["For `_postupdate` the pointer is the end, and `offset` elements are then added to it."],
)

ALTERNATES = Rule("constraint", "`asc_squeeze_with_status` and the store of its lanes must take turns")
_SQUEEZED = (*NUMBERS, *FP8)
_SQUEEZES = "Move the enabled lanes to the front, in order; the rest become 0."

SQUEEZE = register_instruction("asc_squeeze", _SQUEEZES, [ONE_SOURCE], types=_SQUEEZED)
SQUEEZE_AND_COUNT = register_instruction(
    "asc_squeeze",
    f"{_SQUEEZES} Their size in bytes is added to the AR register.",
    [
        ONE_SOURCE._replace(suffix="_with_status"),
        ONE_SOURCE._replace(suffix="_v2", deprecated="`asc_squeeze_with_status`"),
    ],
    types=_SQUEEZED,
    rules=[ALTERNATES],
)
STORE_SQUEEZED = _unaligned(
    "asc_storeunalign_postupdate",
    "Append the lanes that the last `asc_squeeze_with_status` kept. The AR register counts the bytes from `dst` on.",
    "dst",
    [Form((_anywhere("dst"), _TAIL, vector("src1")))],
    ALTERNATES,
    CONTINUES,
    types=without(_ANY, HIF8),
    notes=[_HOLDS_TAIL],
)
FLUSH_SQUEEZED = _unaligned(
    "asc_storeunalign_post",
    "Store the tail of a stream of squeezed lanes that starts at `dst`.",
    "dst",
    [Form((_anywhere("dst"), _FLUSHED))],
    CONTINUES,
    types=without(_ANY, HIF8),
)
CLEAR_COUNT = register_instruction(
    "asc_clear_ar_spr", "Set the AR register, which counts squeezed bytes, to 0.", [Form()]
)
GET_COUNT = Instruction(
    "asc_get_",
    "Read the AR register: the bytes that `asc_squeeze_with_status` kept since `asc_clear_ar_spr`.",
    [
        Form(suffix="squeeze_status", returns=I64),
        Form(suffix="ar_spr", returns=I64, deprecated="`asc_get_squeeze_status`"),
    ],
    products=ONLY_950,
    unit=Unit.VECTOR,
    notes=["PIPE_V writes it, so this call needs an event from there."],
)
