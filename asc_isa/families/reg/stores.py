"""Aligned stores of vector and mask registers."""

from asc_isa.dtypes import F32, I8, I64, U8, U16, U32, U64
from asc_isa.families.reg.addressing import (
    BLOCK_OFFSETS,
    BY_ELEMENT,
    MASK_OFFSETS,
    OFFSET,
    OFFSETS,
    PLAIN,
    POST_UPDATE,
    REGISTER,
    Addressing,
    Alignment,
)
from asc_isa.families.reg.forms import B16, B32, EVERY_WIDTH, FP8, NUMBERS, register_instruction, without
from asc_isa.instruction import Form
from asc_isa.params import mask, vector

_POINTER_STAYS = (PLAIN, OFFSET, REGISTER)
_MASKED = Addressing((), "dst_align32b", (vector("src"),), (mask(),))
_FROM_MASK = Addressing((), "dst", (mask("src"),))
_KEEPS = "A lane that `mask` disables keeps its place, and the bytes there stay as they are."


def _plain_forms(addressing: Addressing) -> list[Form]:
    return [*addressing.forms(_POINTER_STAYS, types=EVERY_WIDTH), *addressing.forms([POST_UPDATE], types=NUMBERS)]


STORE = register_instruction("asc_storealign", "Store the enabled lanes.", _plain_forms(_MASKED), notes=[OFFSETS])
FIRST = register_instruction(
    "asc_storealign_1st",
    "Store lane 0.",
    _plain_forms(_MASKED._replace(after=(), alignment=BY_ELEMENT)),
    notes=[OFFSETS, "Despite its name, the pointer needs only the alignment of an element."],
)
INTERLEAVE = register_instruction(
    "asc_storealign_intlv",
    "Store 512 bytes: `src0` as the even elements, and `src1` as the odd ones.",
    Addressing((), "dst_align32b", (vector("src0"), vector("src1"))).forms(_POINTER_STAYS),
    types=without(EVERY_WIDTH, F32),
    notes=[OFFSETS],
)
PACK = register_instruction(
    "asc_storealign_pack",
    "Store the low half of each lane, in 128 bytes.",
    _MASKED.forms(),
    types=(*B16, *B32, I64, U64),
    notes=[_KEEPS, OFFSETS],
)
PACK_QUARTER = tuple(
    register_instruction(
        name, "Store the low byte of each lane, in 64 bytes.", forms, types=B32, notes=[_KEEPS, OFFSETS]
    )
    for name, forms in (
        ("asc_storealign_pack_quarter", _MASKED.forms()),
        ("asc_storealign_pack", _MASKED.older_forms("_v2", "asc_storealign_pack_quarter")),
    )
)
BLOCKS = register_instruction(
    "asc_storealign",
    "Store the enabled lanes of eight blocks, `block_stride` blocks apart.",
    _MASKED.block_forms(),
    types=(I8, U8, *FP8, *B16, *B32),
    notes=[BLOCK_OFFSETS],
)
MASK = register_instruction(
    "asc_storealign", "Store a mask in 32 bytes.", _FROM_MASK.forms(), types=(U8, U16, U32), notes=[MASK_OFFSETS]
)
MASK_PACK = register_instruction(
    "asc_storealign_pack",
    "Store the even bits of a mask in 16 bytes.",
    _FROM_MASK._replace(alignment=Alignment(16)).forms(),
    types=(U8, U16, U32),
    notes=[MASK_OFFSETS],
)
