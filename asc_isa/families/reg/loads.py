"""Aligned loads of vector and mask registers."""

from collections.abc import Iterable

from asc_isa.dtypes import I64, U32, U64, DType
from asc_isa.families.reg.addressing import (
    BLOCK_OFFSETS,
    BY_BLOCK,
    BY_ELEMENT,
    MASK_OFFSETS,
    OFFSETS,
    PLAIN,
    Addressing,
    Alignment,
)
from asc_isa.families.reg.forms import (
    B8,
    B16,
    B32,
    EVERY_WIDTH,
    distinct,
    dst,
    dst_mask,
    register_instruction,
    returning,
)
from asc_isa.instruction import Form, Instruction
from asc_isa.params import ub

_INTO_VECTOR = Addressing((dst(),), "src")


def _load(
    name: str,
    summary: str,
    types: Iterable[DType],
    alignment: Alignment = BY_BLOCK,
    older: tuple[str, str] | None = None,
) -> tuple[Instruction, ...]:
    """The instruction, and its older spelling: a stem, and what follows any `_postupdate`."""
    addressing, types = _INTO_VECTOR._replace(alignment=alignment), tuple(types)
    spellings = [(name, addressing.forms(), [returning(*addressing.forms([PLAIN]))])]
    if older:
        spellings.append((older[0], addressing.older_forms(older[1], name), []))
    return tuple(
        register_instruction(stem, summary, forms, aliases=aliases, types=types, notes=[OFFSETS])
        for stem, forms, aliases in spellings
    )


LOAD = _load("asc_loadalign", "Load 256 bytes.", (*EVERY_WIDTH, I64, U64))
DOWNSAMPLE = _load(
    "asc_loadalign_downsample",
    "Load 512 bytes and keep the even elements; a pair of 4-bit values is one element.",
    (*B8, *B16),
)
UPSAMPLE = _load("asc_loadalign_upsample", "Load 128 bytes and give each element two lanes.", (*B8, *B16))
UNPACK = _load("asc_loadalign_unpack", "Load 128 bytes into the even lanes; the odd ones become 0.", EVERY_WIDTH)
UNPACK4 = _load(
    "asc_loadalign_unpack4",
    "Load 64 bytes into every fourth lane; the others become 0.",
    B8,
    older=("asc_loadalign_unpack", "_v2"),
)
BROADCAST_ELEMENT = _load(
    "asc_loadalign_brc_elem", "Load one element into every lane.", EVERY_WIDTH, BY_ELEMENT, ("asc_loadalign_brc", "")
)
BROADCAST_BLOCK = _load(
    "asc_loadalign_brc_datablock", "Load one block into all eight.", EVERY_WIDTH, older=("asc_loadalign_brc", "_v2")
)
ELEMENTS_TO_BLOCKS = _load(
    "asc_loadalign_brc_elem2datablock",
    "Load eight elements, and fill a block with each.",
    (*B16, *B32),
    Alignment(8, in_elements=True),
    ("asc_loadalign_brc", "_v3"),
)
DEINTERLEAVE = register_instruction(
    "asc_loadalign_deintlv",
    "Load 512 bytes: the even elements into `dst0`, and the odd ones into `dst1`.",
    Addressing((dst(name="dst0"), dst(name="dst1")), "src").forms(),
    types=EVERY_WIDTH,
    rules=[distinct("dst0", "dst1")],
    notes=[OFFSETS],
)
BLOCKS = register_instruction(
    "asc_loadalign",
    "Load eight blocks, `block_stride` blocks apart. One without an enabled lane is not read, and becomes 0.",
    _INTO_VECTOR.block_forms(),
    aliases=[returning(_INTO_VECTOR.block_forms()[0], suffix="_datablock_strided")],
    types=(*EVERY_WIDTH, I64),
    notes=[BLOCK_OFFSETS],
)


def _mask_load(name: str, summary: str, alignment: Alignment = BY_BLOCK, *more: Form) -> Instruction:
    forms = Addressing((dst_mask(),), "src", alignment=alignment, element=U32).forms()
    alias = returning(forms[0], stem=name.replace("loadalign", "loadalign_mask"))
    return register_instruction(name, summary, [*forms, *more], aliases=[alias], notes=[MASK_OFFSETS])


MASK = _mask_load(
    "asc_loadalign",
    "Load a mask from 32 bytes.",
    BY_BLOCK,
    Form(
        (dst_mask(), ub("src", U32, updated=True)),
        suffix="_postupdate",
        refused="the vendor declares this form without `offset`, but does not implement it",
    ),
)
MASK_UPSAMPLE = _mask_load("asc_loadalign_upsample", "Load a mask from 16 bytes, each bit twice.", Alignment(16))
MASK_DOWNSAMPLE = _mask_load("asc_loadalign_downsample", "Load a mask from the even bits of 64 bytes.")
