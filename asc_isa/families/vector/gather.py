"""Collecting elements by their offsets, or by a pattern of bits."""

from asc_isa.dtypes import BF16, F16, F32, I16, I32, I64, U8, U16, U32
from asc_isa.families.vector.forms import APART, COUNT, REPEAT, register_reader, stride_params, vector_instruction
from asc_isa.faults import Code
from asc_isa.instruction import Form, with_sync
from asc_isa.params import Param, ub
from asc_isa.rules import Rule

ELEMENT_OFFSETS = Rule(Code.ALIGNMENT, "each offset must be a multiple of the element's size")
BLOCK_OFFSETS = Rule(Code.ALIGNMENT, "each offset must be a multiple of 32 bytes")
READ_BEFORE_WRITTEN = Rule(
    Code.OVERLAP, "`dst` must not overlap `src1`, nor elements of `src0` that are still to be read"
)

_BY_OFFSET = (ub("dst"), ub("src"), ub("src_offset", U32))
_BY_PATTERN = (ub("dst"), ub("src0"), ub("src1"))
_COUNT, _REPEAT, _DST_STRIDE = Param("count", U32), Param("repeat", U8), Param("dst_repeat_stride", U16)
_PATTERNS = "0 takes the bits of `src1`; 1 and 2 the even and the odd lanes; 3 to 6 one of every four; 7 all."

GATHER = vector_instruction(
    "asc_gather",
    "Take each element from `src` at its offset, in bytes.",
    (*with_sync(Form((*_BY_OFFSET, _COUNT), COUNT)), Form((*_BY_OFFSET, _DST_STRIDE, _REPEAT), REPEAT)),
    types=(I16, U16, F16, BF16, I32, U32, F32),
    rules=[ELEMENT_OFFSETS, APART],
)
GATHER_FROM_ANY_ELEMENT = vector_instruction(
    "vgather",
    "As `asc_gather`, but `src` may start at any element.",
    [
        Form(
            (ub("dst"), ub("src_offset", U32), ub("src", multiple=dtype.size), _DST_STRIDE, _REPEAT),
            REPEAT,
            types=[dtype],
        )
        for dtype in (U16, U32)
    ],
    rules=GATHER.rules,
)
GATHER_DATABLOCK = vector_instruction(
    "asc_gather_datablock",
    "Take each block from `src` at its offset, in bytes: 8 blocks in a repeat.",
    with_sync(Form((*_BY_OFFSET, _DST_STRIDE, Param("dst_block_stride", U8), _REPEAT))),
    types=(U16, U32),
    rules=[BLOCK_OFFSETS, APART],
    notes=["The mask is ignored, and a `dst_block_stride` of 0 counts as 1."],
)

_PATTERN_STRIDES = (
    Param("src0_block_stride", U8),
    Param("pattern_mode", U8, high=7),
    Param("src0_repeat_stride", U16),
    Param("src1_repeat_stride", U8),
)
REDUCE = vector_instruction(
    "asc_reduce",
    "Pack the elements of `src0` that a pattern of bits selects.",
    (
        *with_sync(Form((*_BY_PATTERN, _COUNT), COUNT)),
        Form((*_BY_PATTERN, Param("repeat", U16), *_PATTERN_STRIDES), REPEAT),
    ),
    types=(U16, U32),
    rules=[READ_BEFORE_WRITTEN],
    notes=[
        f"`pattern_mode` {_PATTERNS}",
        "In normal mode the mask is ignored. In counter mode it is the number of elements in each repeat.",
    ],
)
_SQUEEZE_STRIDES = tuple(
    param._replace(high=7) if param.name == "src1_block_stride" else param
    for param in stride_params(("dst", "src0", "src1"), U8)
)
SQUEEZE = vector_instruction(
    "asc_squeeze",
    "Pack the elements of `src0` that a pattern of bits selects: the older form of `asc_reduce`.",
    [Form((*_BY_PATTERN, _REPEAT, *_SQUEEZE_STRIDES), REPEAT)],
    types=(U16, U32),
    rules=[READ_BEFORE_WRITTEN],
    notes=[
        f"The built-in takes `src1_block_stride` as the pattern: {_PATTERNS}",
        "The mask and the strides of `dst` are ignored.",
    ],
)
GET_RSVD_COUNT = register_reader(
    "asc_get_rsvd_count", "How many elements the last `asc_reduce` kept.", Form(returns=I64)
)
