"""Gathers and scatters."""

from asc_isa.dtypes import I8, I16, I32, I64, U8, U16, U32, U64
from asc_isa.families.reg.forms import B16, B32, EVERY_WIDTH, FP8, ZEROING, dst, register_instruction
from asc_isa.faults import Code
from asc_isa.instruction import Form
from asc_isa.params import U, V, mask, ub, vector
from asc_isa.rules import Rule

GATHER = register_instruction(
    "asc_gather",
    "Load `src[index]` for each lane of `index`.",
    [Form((dst(V), ub("src"), vector("index", U), mask()))],
    types=[
        *((dtype, U16, dtype) for dtype in (*FP8, *B16)),
        *((dtype, U32, dtype) for dtype in (*B16, *B32)),
        (I8, U16, I16),
        (U8, U16, U16),
    ],
    also_returns=True,
    notes=[
        "Lanes and mask have the width of `index`. A narrower element gets zeros above it, even if it is signed.",
        f"{ZEROING} Their indices may point anywhere.",
    ],
)
GATHER_LANES = register_instruction(
    "asc_gather",
    "Give each lane the lane of `src` that `index` names, modulo the number of lanes.",
    [Form((dst(), vector("src"), vector("index", U)))],
    types=[*((dtype, U8) for dtype in (I8, U8, *FP8)), *((dtype, U16) for dtype in B16), (I32, U32), (U32, U32)],
    also_returns=True,
)

BLOCK_INDEX = Rule(Code.ALIGNMENT, "the byte offsets in `index` must be multiples of 32")
_BLOCKS = (dst(), ub("src"), vector("index", U32))
GATHER_BLOCKS = register_instruction(
    "asc_gather_datablock",
    "Load eight blocks, from the byte offsets in the first eight lanes of `index`.",
    [Form((*_BLOCKS, mask())), Form(_BLOCKS)],
    types=(*EVERY_WIDTH, I64, U64),
    also_returns=True,
    rules=[BLOCK_INDEX],
    notes=["Block i goes by 32-bit lane i of `mask`. A disabled one is not read, and becomes 0."],
)

UNIQUE_INDEX = Rule(Code.CONSTRAINT, "the enabled lanes of `index` must all differ")
_WHERE = (vector("index", U), mask())
SCATTER = register_instruction(
    "asc_scatter",
    "Store each enabled lane at `dst[index]`.",
    [
        Form((ub("dst"), vector("src"), *_WHERE)),
        Form((vector("src", written=True), ub("dst"), *_WHERE), deprecated="the form with `dst` first"),
    ],
    types=[*((dtype, U16) for dtype in (I8, U8, *B16)), *((dtype, U32) for dtype in B32)],
    rules=[UNIQUE_INDEX],
    notes=["Lanes and mask have the width of `index`, so of an 8-bit `src` only the even elements are stored."],
)
