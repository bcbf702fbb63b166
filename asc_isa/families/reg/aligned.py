"""Aligned loads and stores."""

from asc_isa.dtypes import I32, I64, U64
from asc_isa.families.reg.forms import B8, B16, B32, register_instruction
from asc_isa.instruction import Call, Form
from asc_isa.params import ADDRESS_REGISTER, Param, mask, ub, vector
from asc_isa.products import BLOCK
from asc_isa.rules import Breach, rule

IN_ELEMENTS, IN_BYTES = "elements", "bytes"


def byte_offset(call: Call) -> int:
    return call.get("offset", 0) * (call.dtype.size if call.tag == IN_ELEMENTS else 1)


@rule("alignment", "`offset` must come to a multiple of 32 bytes")
def aligned_offset(call: Call) -> Breach | None:
    if byte_offset(call) % BLOCK:
        way_out = f"use a multiple of {BLOCK // call.dtype.size} elements"
        return Breach("offset", f"found {byte_offset(call)} bytes", way_out)
    return None


_LOAD = (vector("dst", written=True), ub("src"))
_LOAD_FORMS = (
    Form(_LOAD),
    Form((*_LOAD, Param("offset", I32)), IN_ELEMENTS, rules=(aligned_offset,)),
    Form((*_LOAD, Param("offset", ADDRESS_REGISTER)), IN_BYTES, rules=(aligned_offset,)),
)

LOAD = register_instruction("asc_loadalign", "Load 256 bytes.", _LOAD_FORMS, types=(*B8, *B16, *B32, I64, U64))
LOAD_DOWNSAMPLE = register_instruction(
    "asc_loadalign_downsample",
    "Load 512 bytes and keep the even elements; a pair of 4-bit values is one element.",
    _LOAD_FORMS,
    types=(*B8, *B16),
)
STORE = register_instruction(
    "asc_storealign",
    "Store the enabled lanes.",
    [Form((ub("dst_align32b"), vector("src"), mask()))],
    types=(*B8, *B16, *B32),
)
