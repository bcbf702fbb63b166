"""The copies from global memory to L1 that work on bursts or on plain matrices, and their registers."""

from asc_isa.aliases import with_enums, with_fields
from asc_isa.dtypes import BOOL, F16, FLOAT8, HIF8, I8, I16, U8, U16, U32, U64, VOID
from asc_isa.enums import CHANNEL_PAD_MODE
from asc_isa.families.cube.forms import EVERYWHERE, INT16, LOAD_CACHE_RULE, WORD, numbers, setter, with_cache_enum
from asc_isa.families.move.bursts import (
    GAPS,
    MOST_BURSTS,
    PASSES_OVERLAP,
    STRIDES,
    TARGETS_OVERLAP,
    WHOLE,
    aligned_stride,
)
from asc_isa.families.move.padded import MOST_IN_GM, MOST_IN_UB, compact_has_no_pads, short_pads, whole_elements
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, with_sync
from asc_isa.params import Param, flag, gm, pointer
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe, Space
from asc_isa.rules import Breach, Rule, rule

_TYPED = (pointer("dst", Space.L1), gm("src"))
_BYTES = (pointer("dst", Space.L1, VOID), gm("src", VOID))
_MOST_950 = (1 << 17) - 1

_WHOLE = Form((*_BYTES, Param("size", U32, high=U16.high * BLOCK, multiple=BLOCK)), WHOLE, products=A2_A3)
_GAPS = Form(
    (*_BYTES, Param("n_burst", U16, high=MOST_BURSTS), *numbers(U16, "len_burst src_gap dst_gap")), GAPS, products=A2_A3
)
_PAD_MODES = (
    "Modes 1 to 5 read 1, 2, 4, 8 or 16 bytes for each burst, one after the other, and fill them up to a block with "
    "the value of `asc_set_l13d_padding`. Modes 6 to 8 pack the first 4, 8 or 16 bytes of each block."
)


@rule(Code.CONSTRAINT, "with `pad_func_mode` 1 to 5, `len_burst` must be 1")
def _one_block(call: Call) -> Breach | None:
    is_wrong = 1 <= call["pad_func_mode"] <= 5 and call["len_burst"] != 1
    return Breach("len_burst", f"found {call['len_burst']}", "count the blocks in `n_burst`") if is_wrong else None


_STRIDES = Form(
    (
        *_BYTES,
        *numbers(U32, "n_burst len_burst", high=_MOST_950),
        Param("pad_func_mode", U8, high=8),
        Param("src_stride", U64, high=(1 << 36) - 1),
        Param("dst_stride", U32, high=_MOST_950),
    ),
    STRIDES,
    products=ONLY_950,
    rules=(_one_block, TARGETS_OVERLAP),
)

BURSTS = Instruction(
    "asc_copy_gm2l1",
    "Copy `size` bytes, or `n_burst` bursts, from global memory to L1.",
    [*with_sync(_WHOLE, _STRIDES), _GAPS],
    aliases=[with_enums(_STRIDES, pad_func_mode=CHANNEL_PAD_MODE)],
    pipe=Pipe.MTE2,
    notes=["Lengths, gaps (end to start) and strides (start to start) count blocks of 32 bytes.", _PAD_MODES],
)
CHANNEL_PADS = Instruction(
    "asc_copy_gm2l1_pad",
    "Copy from global memory to L1, adding or dropping padding channels in the mode that ends the name.",
    [*with_sync(_WHOLE), _GAPS],
    pipe=Pipe.MTE2,
    variants={str(mode): mode for mode in range(1, 9)},
    notes=[_PAD_MODES, "A longer burst in modes 1 to 5, or a gap on the narrow side, is `not-simulated`."],
)

PADS = ("left_padding_count", "right_padding_count")
PADS_IN_LOOPS = Rule(Code.CONSTRAINT, "padding on the left or the right excludes the loop mode")
_PADDED = Form(
    (
        *_TYPED,
        *numbers(U32, "n_burst len_burst", high=MOST_IN_UB),
        *numbers(U8, " ".join(PADS)),
        flag("data_select_bit"),
        Param("l2_cache_ctl", U8),
        Param("burst_src_stride", U64, high=MOST_IN_GM),
        Param("burst_dst_stride", U32, high=MOST_IN_UB),
    )
)
PADDED = Instruction(
    "asc_copy_gm2l1_align",
    "Copy bursts of any length from global memory to L1, and fill each up to whole blocks.",
    with_sync(_PADDED),
    aliases=[with_cache_enum(_PADDED)],
    pipe=Pipe.MTE2,
    products=ONLY_950,
    types=(*EVERYWHERE, *INT16, HIF8),
    rules=[
        LOAD_CACHE_RULE,
        short_pads(*PADS),
        whole_elements,
        aligned_stride("burst_dst_stride"),
        compact_has_no_pads("burst_dst_stride", *PADS),
        PADS_IN_LOOPS,
        TARGETS_OVERLAP,
        PASSES_OVERLAP,
    ],
    notes=[
        "The length and the strides count bytes, and the loop mode of `asc_set_gm2l1_loop_size` applies.",
        "With padding on either side, or `data_select_bit`, the fill is the value of `asc_set_gm2l1_pad`. Otherwise it "
        "is the burst's first element.",
    ],
)
SET_PAD_BITS = setter(
    "asc_set_gm2l1_pad", "Set the bits that `asc_copy_gm2l1_align` pads with.", Param("pad_val", U32), products=ONLY_950
)

NZ_CONFIGURED = Rule(Code.CONSTRAINT, "`asc_set_gm2l1_nz_para` must come first")


@rule(Code.CONSTRAINT, "`smallc0_en` needs a `d_value` of at most 4")
def _few_channels(call: Call) -> Breach | None:
    return Breach("d_value", f"found {call['d_value']}") if call["smallc0_en"] and call["d_value"] > 4 else None


_TO_NZ_950 = Form(
    (
        *_TYPED,
        Param("loop1_src_stride", U64, high=MOST_IN_GM),
        Param("l2_cache_ctl", U8),
        Param("n_value", U16),
        Param("d_value", U32, high=MOST_IN_UB),
        Param("loop4_src_stride", U64, high=MOST_IN_GM),
        Param("smallc0_en", BOOL),
    ),
    products=ONLY_950,
    types=(*EVERYWHERE, *INT16, *FLOAT8),
    rules=(LOAD_CACHE_RULE, _few_channels, NZ_CONFIGURED),
)
_TO_NZ_A2 = Form(
    (
        *_TYPED,
        Param("nd_num", U16, high=4095),
        Param("n_value", U16, high=16384),
        *numbers(U16, "d_value src_nd_matrix_stride"),
        Param("src_d_value", U16, low=1),
        *numbers(U16, "dst_nz_c0_stride dst_nz_n_stride", low=1, high=16384),
        Param("dst_nz_matrix_stride", U16),
    ),
    products=A2_A3,
    types=(*EVERYWHERE, I16),
)
_NZ_NOTES = [
    "Each row is cut into blocks of 32 bytes, and its last block is filled up with zeros.",
    "On the 950 the source's strides count bytes: `loop1` between lines, and `loop4` between matrices.",
    "`smallc0_en` pads each row to 4 elements instead, and puts the rows one after the other.",
]

ND_TO_NZ = Instruction(
    "asc_copy_gm2l1_nd2nz",
    "Copy row-major matrices of `n_value` by `d_value` from global memory to L1, as NZ.",
    with_sync(_TO_NZ_A2, _TO_NZ_950),
    aliases=[with_cache_enum(_TO_NZ_950)],
    pipe=Pipe.MTE2,
    rules=[TARGETS_OVERLAP],
    notes=[
        *_NZ_NOTES,
        "On A2 and A3 `dst_nz_c0_stride` (between a row's blocks) and `dst_nz_n_stride` (between rows) count blocks, "
        "and the other strides elements.",
    ],
)
DN_TO_NZ = Instruction(
    "asc_copy_gm2l1_dn2nz",
    "Copy column-major matrices of `n_value` by `d_value` from global memory to L1, as NZ.",
    with_sync(_TO_NZ_950),
    aliases=[with_cache_enum(_TO_NZ_950)],
    pipe=Pipe.MTE2,
    rules=[TARGETS_OVERLAP],
    notes=_NZ_NOTES,
)
_NZ_FIELDS = numbers(U16, "matrix_num dst_nz_n_stride dst_nz_c0_stride dst_nz_matrix_stride")
SET_NZ = setter(
    "asc_set_gm2l1_nz_para",
    "Describe the target of the copies to NZ, in four fields of 16 bits.",
    *WORD.params,
    aliases=[with_fields(WORD, *zip(_NZ_FIELDS, (0, 16, 32, 48)))],
    products=ONLY_950,
    notes=[
        "Lowest first: the number of matrices, and then in blocks of 32 bytes the strides between rows, between a "
        "row's blocks, and between matrices."
    ],
)

_IMAGE = (
    pointer("dst", Space.L1),
    *numbers(U16, "hor_size ver_size", low=1, high=4094),
    *numbers(U16, "hor_start_pos ver_start_pos", high=4095),
    Param("src_hor_size", U16, low=1, high=4094),
    *numbers(U8, "top_pad_size bot_pad_size", high=32),
    *numbers(U16, "left_pad_size right_pad_size", high=32),
)
LOAD_IMAGE = Instruction(
    "asc_load_image_to_cbuf",
    "Load a part of an image into L1, through the image preprocessor.",
    with_sync(Form(_IMAGE)),
    pipe=Pipe.MTE2,
    products=A2_A3,
    types=(I8, F16),
    notes=["Running it is `not-simulated`: no call of the C API sets the image's address or format."],
)
