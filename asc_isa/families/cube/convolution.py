"""The 3D (img2col) loads from L1 to L0A and L0B, and their configuration registers."""

from typing import Any

from asc_isa.aliases import standing_for, with_fields
from asc_isa.dtypes import BF16, BOOL, F16, F32, FLOAT8, I4, I8, I16, I32, U8, U16, U32, U64, DType
from asc_isa.enums import FMATRIX_CONFIG, LOAD3D_CONFIG, REPEAT_DIRECTION
from asc_isa.families.cube.forms import EVERYWHERE, INT16, WORD, numbers, setter
from asc_isa.faults import Code
from asc_isa.instruction import Call, Computed, Form, Instruction, Types, with_sync
from asc_isa.params import Param, T, pointer
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe, Space
from asc_isa.rules import Breach, Rule, rule

MAP_SIZE = Rule(Code.RANGE, "the height and the width of the feature map must be 1 to 32767")
FILTER_FITS = Rule(Code.CONSTRAINT, "the dilated filter must fit in the padded feature map")
WHOLE_FRACTALS = Rule(
    Code.ALIGNMENT,
    "unless it reaches the matrix's last fractal, `k_extension` must be a multiple of 32 bytes, "
    "and `m_extension` of 16 (any number for 32-bit types)",
)
RESULT_STRIDE = Rule(
    Code.CONSTRAINT, "on the 950, bits 32-47 of the repeat word must keep the result's columns of fractals apart"
)
BOUNDARY_HOLDS_SOURCE = Rule(Code.CONSTRAINT, "`src` must lie below the boundary that `asc_set_l13d_size` set")


@rule(Code.ALIGNMENT, "`k_start_pt` must be a multiple of 32 bytes")
def _starts_on_a_fractal(call: Call) -> Breach | None:
    start, unit = call["k_start_pt"], BLOCK * 8 // call.dtype.bits
    return Breach("k_start_pt", f"found {start}", f"use a multiple of {unit}") if start % unit else None


@rule(Code.RANGE, "the channels left over from whole blocks of 32 bytes must be 4 or more, and fill 4, 8 or 16 bytes")
def _channels(call: Call) -> Breach | None:
    bits = call.dtype.bits
    block = BLOCK * 8 // bits
    allowed = [0, *(size * 8 // bits for size in (4, 8, 16) if size * 8 // bits >= 4)]
    if call["channel_size"] % block in allowed:
        return None
    way_out = f"pad the channels so that dividing them by {block} leaves one of {', '.join(map(str, allowed))}"
    return Breach("channel_size", f"found {call['channel_size']}", way_out)


@rule(Code.CONSTRAINT, "on A2 and A3, `transpose` needs a type of 16 or 32 bits")
def _transposable(call: Call) -> Breach | None:
    if call["transpose"] and call.dtype.bits < 16:
        return Breach("transpose", f"found {call.dtype}", "transpose with `asc_copy_l12l0a_trans`")
    return None


def _load(target: Space, on_a2: Types, a2_rules: tuple[Rule, ...]) -> Instruction:
    def params(last_start: int | None) -> tuple[Param, ...]:
        return (
            pointer("dst", target),
            pointer("src", Space.L1),
            *numbers(U16, "k_extension m_extension k_start_pt"),
            Param("m_start_pt", U16, high=last_start),
            *numbers(U8, "stride_w stride_h", low=1, high=63),
            *numbers(U8, "filter_w filter_h"),
            *numbers(U8, "dilation_filter_w dilation_filter_h", low=1),
            *numbers(BOOL, "filter_size_w filter_size_h transpose f_matrix_ctrl"),
            Param("channel_size", U16),
        )

    forms = [
        Form(params(None), products=A2_A3, types=on_a2, rules=(*a2_rules, BOUNDARY_HOLDS_SOURCE)),
        Form(params(32767), products=ONLY_950, types=(*EVERYWHERE, *FLOAT8, *INT16), rules=(RESULT_STRIDE,)),
    ]
    return Instruction(
        f"asc_copy_l12{str(target).lower()}",
        f"Unroll an NC1HWC0 feature map in L1 into the matrix of a convolution, and copy a part of that to {target}.",
        with_sync(*forms),
        pipe=Pipe.MTE1,
        rules=[_starts_on_a_fractal, _channels, MAP_SIZE, FILTER_FITS, WHOLE_FRACTALS],
        notes=[
            "A row of the matrix is one position of the filter; columns run over C1, the filter's taps, and C0.",
            "`filter_size_w` and `filter_size_h` add 256 to the filter. A size or an extension of 0 copies nothing.",
            "`f_matrix_ctrl` picks the registers whose setters end in `_b`.",
            "The result is ZN, whatever `transpose` says."
            if target is Space.L0B
            else "The result is ZZ on A2 and A3, and NZ on the 950.",
            "What its fractals hold beyond the matrix is undefined, and so is padding whose value was never set.",
        ],
    )


IMG2COL_TO_L0A = _load(Space.L0A, (I4, *EVERYWHERE), (_transposable,))
IMG2COL_TO_L0B = _load(Space.L0B, (F16, BF16, I32, U32, F32), ())


def _padding_values(name: str) -> list[Form]:
    """Returns the aliases of a setter of padding bits that take a value of the map's type."""

    def form(dtype: DType) -> Form:
        def bits(value: Any) -> int:
            pattern: int = value.bits if dtype.is_float else value % (1 << dtype.bits)
            return pattern << 8 | pattern if dtype.size == 1 else pattern

        return standing_for(WORD, (Param("padding_value", dtype),), config=Computed(bits, "padding_value"))

    return [each._replace(stem=name) for each in (WORD, *map(form, (I8, U8, I16, U16, F16, BF16, I32, U32, F32)))]


_FMATRIX = Form((Param("config", FMATRIX_CONFIG),))
_FMATRIX_FIELDS = (*numbers(U16, "fmatrix_w fmatrix_h"), *numbers(U8, "pad_left pad_right pad_top pad_bottom"))
_REPEAT = Form((Param("config", LOAD3D_CONFIG),))
_REPEAT_FIELDS = (
    (Param("repeat_stride", U16), 0),
    (Param("repeat_times", U8), 16),
    (Param("repeat_direction", REPEAT_DIRECTION), 24),
    (Param("dst_stride_k", U16), 32),
    (Param("dst_start_pos_m", U16), 48),
)

SET_FMATRIX = setter(
    "asc_set_l13d_fmatrix",
    "Give the 3D loads the height, the width and the four paddings of their feature map.",
    *_FMATRIX.params,
    aliases=[with_fields(_FMATRIX, *zip(_FMATRIX_FIELDS, (0, 16, 32, 40, 48, 56)))._replace(products=ONLY_950)],
    variants={"": 0, "_b": 1},
    notes=[
        "`_b` sets a second register, which a load picks with `f_matrix_ctrl=true`.",
        "The width is in bits 0-15 and the height in bits 16-31. Both are checked at the load that uses them.",
    ],
)
SET_PADDING = setter(
    "asc_set_l13d_padding",
    "Set the value with which the 3D loads pad their feature map.",
    Param("config", T),
    types=(U64, F16, I16, U16),
    notes=["The `uint64_t` form is for 8-bit maps: it shifts `config` left by 8 bits and repeats its low byte."],
)
SET_PADDING_WORD = setter(
    "set_padding",
    "Set the bits with which the 3D loads pad their feature map, unshifted.",
    *WORD.params,
    aliases=[
        form._replace(products=ONLY_950)
        for name in ("asc_set_l12l0a_3d_padding", "asc_set_gm2l1_padding")
        for form in _padding_values(name)
    ],
    notes=[
        "A 32-bit map takes bits 0-31, and any other repeats bits 0-15. An 8-bit `padding_value` fills both bytes.",
        "The channel padding of `asc_copy_gm2l1` uses the same register.",
    ],
)
SET_REPEAT = setter(
    "asc_set_l13d_rpt",
    "Make each 3D load take `rpt_time` parts, `rpt_stride` fractals apart: downwards in mode 0, across in mode 1.",
    *_REPEAT.params,
    aliases=[with_fields(_REPEAT, *_REPEAT_FIELDS)._replace(products=ONLY_950)],
    notes=[
        "The parts form one matrix. With `rpt_time` 0 a load copies nothing.",
        "On the 950, bits 32-47 are the distance between the result's columns of fractals, and bits 48-63 its first "
        "row of fractals.",
    ],
)
SET_PADDING_B = setter(
    "asc_set_l12l0_padding_val",
    "Set the bits with which the 3D loads pad under `f_matrix_ctrl=true`.",
    *WORD.params,
    aliases=_padding_values("asc_set_l12l0b_3d_padding"),
    products=ONLY_950,
    notes=["A 16-bit map takes bits 0-15, and so does an 8-bit one: make the two bytes the same."],
)
SET_REPEAT_B = setter(
    "asc_set_l3d_rpt_b",
    "Set the repeat word, as `asc_set_l13d_rpt` does, for the 3D loads under `f_matrix_ctrl=true`.",
    *WORD.params,
    aliases=[with_fields(WORD, *_REPEAT_FIELDS)._replace(stem="asc_set_l13d_rpt_b")],
    products=ONLY_950,
)


@rule(Code.RANGE, "`value` must be 0, for no boundary, or at least 1024")
def _boundary(call: Call) -> Breach | None:
    return Breach("value", f"found {call['value']}") if 0 < call["value"] < 1024 else None


SET_BOUNDARY = setter(
    "asc_set_l13d_size",
    "Make the 3D loads go on at the start of L1 when they reach byte `value`.",
    Param("value", U64),
    products=A2_A3,
    rules=[_boundary],
)
