"""Loads and stores at any element's address."""

from typing import Any

from asc_isa.dtypes import I32, I64, U8, U16, U32
from asc_isa.families.reg.addressing import BY_ELEMENT, OFFSET, PLAIN, POST_UPDATE, REGISTER, Alignment, aligned_pointer
from asc_isa.families.reg.forms import (
    EVERY_WIDTH,
    dst,
    register_instruction,
)
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import ADDRESS_REGISTER, UNALIGNED_REGISTER, Param, mask, ub, vector
from asc_isa.products import VL
from asc_isa.rules import Breach, Rule

ANY_TYPE = (*EVERY_WIDTH, I64)


def anywhere(name: str, *, updated: bool = False) -> Param:
    return ub(name, multiple=1, updated=updated)


def _in_register(name: str, *, updated: bool = False) -> Param:
    return Param(name, ADDRESS_REGISTER, updated=updated)


def _whole_elements(name: str) -> Rule:
    def check(call: Call) -> Breach | None:
        if call[name] % call.dtype.size:
            return Breach(name, f"found {call[name]} bytes", f"make it with `asc_update_addr_reg_b{call.dtype.bits}`")
        return None

    return Rule(Code.ALIGNMENT, f"`{name}` must come to a multiple of the element size", check)


def _count_fits(least: int) -> Rule:
    def check(call: Call) -> Breach | None:
        lanes = VL // call.dtype.size
        if least <= call["count"] <= lanes:
            return None
        return Breach("count", f"found {call['count']}, and a register holds {lanes}", f"use {least} to {lanes}")

    return Rule(Code.RANGE, f"`count` must be {least} to the number of lanes", check)


def unaligned_instruction(
    name: str, summary: str, pointer: str, forms: list[Form], *rules: Rule, **details: Any
) -> Instruction:
    details.setdefault("types", ANY_TYPE)
    return register_instruction(name, summary, forms, rules=[aligned_pointer(pointer, BY_ELEMENT), *rules], **details)


LOAD = unaligned_instruction(
    "asc_load", "Load 256 bytes from any element's address.", "src", [Form((dst(), anywhere("src")))], also_returns=True
)
STORE = unaligned_instruction(
    "asc_store",
    "Store the first `count` lanes, or all, at any element's address.",
    "dst",
    [
        Form((anywhere("dst"), vector("src"))),
        Form((anywhere("dst"), vector("src"), Param("count", U32)), rules=(_count_fits(1),)),
    ],
)

IS_PRIMED = Rule(Code.CONSTRAINT, "a load must be at the address that its unaligned register was prepared for")
_PRIME = (Param("dst", UNALIGNED_REGISTER, written=True), anywhere("src"))
_NEXT = (dst(), Param("src0", UNALIGNED_REGISTER, written=True))

PRIME = unaligned_instruction(
    "asc_loadunalign_pre",
    "Prepare an unaligned register for a load: it takes the bytes from the address to the end of its block.",
    "src",
    [Form(_PRIME), Form((*_PRIME, _in_register("offset")), rules=(_whole_elements("offset"),))],
)
LOAD_NEXT = unaligned_instruction(
    "asc_loadunalign",
    "Load 256 bytes: up to the first block boundary from the unaligned register, and the rest from UB.",
    "src1",
    [
        Form((*_NEXT, anywhere("src1")), PLAIN),
        Form((*_NEXT, anywhere("src1", updated=True), Param("count", U32)), POST_UPDATE, "_postupdate"),
        Form(
            (*_NEXT, anywhere("src1"), _in_register("offset", updated=True), Param("inc", U32)),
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

CONTINUES = Rule(
    Code.CONSTRAINT, "while an unaligned register holds a tail, its next store or flush must be at the end"
)
TAIL = Param("src0", UNALIGNED_REGISTER, written=True)
FLUSHED = Param("src", UNALIGNED_REGISTER)
HOLDS_TAIL = "The bytes behind the last block boundary wait in the unaligned register for the next store or a flush."

STORE_NEXT = unaligned_instruction(
    "asc_storeunalign",
    "Append `count` lanes to a stream of stores; with an address register, all lanes.",
    "dst",
    [
        Form((anywhere("dst"), TAIL, vector("src1"), Param("count", U32)), PLAIN, rules=(_count_fits(0),)),
        Form(
            (anywhere("dst", updated=True), TAIL, vector("src1"), Param("count", U32)),
            POST_UPDATE,
            "_postupdate",
            rules=(_count_fits(0),),
        ),
        Form(
            (anywhere("dst"), TAIL, vector("src1"), _in_register("count", updated=True)),
            REGISTER,
            "_postupdate",
            rules=(_whole_elements("count"),),
        ),
    ],
    CONTINUES,
    notes=[HOLDS_TAIL, "`_postupdate` moves the pointer, or the address register, past what it stored."],
)
STORE_MASK = register_instruction(
    "asc_storeunalign_postupdate",
    "Append one bit for each lane of a mask to a stream of stores, and move the pointer past them.",
    [
        Form(
            (anywhere("dst", updated=True), TAIL, mask("src1")),
            types=types,
            rules=(aligned_pointer("dst", Alignment(size)),),
        )
        for types, size in (((U16,), 16), ((U32, U8), 8))
    ],
    rules=[CONTINUES],
    notes=[HOLDS_TAIL, "Lanes have 16 bits for a `uint16_t` pointer, and 32 bits for the others."],
)
FLUSH = unaligned_instruction(
    "asc_storeunalign_post",
    "Store the tail that an unaligned register holds. The pointer plus the offset is the end of the stream.",
    "dst",
    [
        Form((anywhere("dst"), FLUSHED, Param("offset", I32)), OFFSET),
        Form((anywhere("dst"), FLUSHED, _in_register("offset")), REGISTER),
        Form((anywhere("dst", updated=True), FLUSHED, Param("offset", I32)), POST_UPDATE, "_postupdate"),
    ],
    CONTINUES,
    notes=["For `_postupdate` the pointer is the end, and `offset` elements are then added to it."],
)
