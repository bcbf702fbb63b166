"""The configuration registers of the fixpipe's copies out of L0C."""

from asc_isa.aliases import standing_for, with_fields
from asc_isa.dtypes import BOOL, F16, F32, U16, U32, U64
from asc_isa.enums import ConfigType
from asc_isa.families.cube.forms import WORD, numbers, setter
from asc_isa.families.move.bursts import BUILTIN_NOTE
from asc_isa.faults import Code
from asc_isa.instruction import Call, Computed, Form, Instruction
from asc_isa.params import Param, T, flag
from asc_isa.products import A2_A3, ONLY_950, Unit
from asc_isa.rules import Breach, Rule, rule

SCALE_BITS = 0xFFFFE000  # the hardware keeps a float's sign, its exponent and 10 bits of its fraction
OFFSET_AT, SIGNED_AT = 37, 46


def quantisation_word(scale_bits: int, offset: int, signed: int) -> int:
    return scale_bits | (offset & 0x1FF) << OFFSET_AT | signed << SIGNED_AT


_QUANT_FIELDS = (Param("scale", F32), Param("offset", U16), flag("is_signed"))
_QUANT_WORD = Computed(
    lambda scale, offset, signed: quantisation_word(scale.bits & SCALE_BITS, offset, signed),
    *(param.name for param in _QUANT_FIELDS),
)
_SLOPE_WORD = Computed(lambda slope: slope.bits & SCALE_BITS, "alpha")


def _batch_stride(name: str, high: int) -> Rule:
    @rule(Code.RANGE, f"with several matrices, `{name}` must be 1 to {high}")
    def check(call: Call) -> Breach | None:
        return Breach(name, f"found {call[name]}") if call["nd_num"] > 1 and not 1 <= call[name] <= high else None

    return check


_BATCH = "Make NZ to ND{} copy `nd_num` matrices: {} apart in L0C, and `dst_nd_stride` elements apart in the target."
SET_BATCH = (
    setter(
        "asc_set_l0c_copy_params",
        _BATCH.format("", "`src_nd_stride` fractals"),
        *numbers(U16, "nd_num src_nd_stride dst_nd_stride"),
        products=A2_A3,
        rules=[_batch_stride("src_nd_stride", 512), _batch_stride("dst_nd_stride", U16.high)],
    ),
    setter(
        "asc_set_l0c2gm_nz2nd",
        _BATCH.format(" or DN", "`src_nd_stride` rows of 64 bytes"),
        *numbers(U64, "nd_num src_nd_stride", high=U16.high),
        Param("dst_nd_stride", U64, high=U32.high),
        also="asc_set_l0c_copy_nz_para",
        products=ONLY_950,
        rules=[_batch_stride("dst_nd_stride", U32.high)],
    ),
)
SET_ROW_STRIDE = setter(
    "asc_set_l0c2gm_channel_para",
    "Give NZ to DN, in bits 48-63, the distance in rows between the rows of L0C that it takes: usually 1.",
    *WORD.params,
    aliases=[
        with_fields(WORD, (Param("src_nz_fractal_stride", U16), 48))._replace(stem="asc_set_l0c_copy_channel_para")
    ],
    products=ONLY_950,
)
SET_QUANT = setter(
    "asc_set_l0c_copy_prequant",
    "Set the word for scalar quantisation, as `quant(scale, offset=, signed=)` builds it.",
    *WORD.params,
    aliases=[standing_for(WORD, _QUANT_FIELDS, config=_QUANT_WORD)._replace(products=ONLY_950)],
    notes=["Bits 13-31 are the top of a float scale, 37-45 an offset, and bit 46 asks for int8, not uint8."],
)
SET_QUANT_POST = setter(
    "asc_set_l0c2gm_quant_post",
    "Set the word of the fixpipe's second stage. A copy that uses that stage is `not-simulated`.",
    Param("config", U64),
    products=ONLY_950,
)
SET_SLOPE = setter(
    "asc_set_l0c2gm_lrelu_alpha",
    "Set the slope of the fixpipe's leaky ReLU. With quantisation it replaces the scale of negative values.",
    Param("config", T),
    also="asc_set_l0c_copy_lrelu_alpha",
    types=(F16, F32),
)
SET_SLOPE_WORD = setter(
    "asc_set_l0c2gm_relu_alpha",
    "Set the slope of the fixpipe's leaky ReLU, as the top of a float in bits 13-31.",
    *WORD.params,
    aliases=[
        standing_for(WORD, (Param("alpha", F32),), config=_SLOPE_WORD)._replace(stem="asc_set_l0c_copy_relu_alpha")
    ],
    products=ONLY_950,
)
SET_TABLES = setter(
    "asc_set_l0c2gm_config",
    "Say where the words for each column start: `quant_pre` counts 128 bytes of FB, and `relu_pre` 64 of its slopes.",
    *numbers(U64, "relu_pre quant_pre", high=255),
    Param("enable_unit_flag", BOOL),
    also="asc_set_l0c_copy_config",
    notes=["Despite its name, `enable_unit_flag` clears all unit flags of L0C."],
)
GET_TABLES = Instruction(
    "asc_get_l0c2gm",
    "Read back one operand of `asc_set_l0c2gm_config`.",
    [Form(returns=U64)],
    products=A2_A3,
    variants={"_relu": 0, "_prequant": 1, "_unitflag": 2},
    unit=Unit.CUBE,
)
TABLES_WORD = ConfigType("fpc", "relu_pre:8 quant_pre:8 reserved:47 enable_unit_flag:1")
GET_TABLES_WORD = Instruction(
    "get_fpc",
    "Read back the operands of `asc_set_l0c2gm_config` as one word: in bits 0-7, 8-15 and 63.",
    [Form(returns=U64)],
    products=A2_A3,
    unit=Unit.CUBE,
    notes=[BUILTIN_NOTE],
)
