"""The scalar unit's operations on one value."""

from asc_isa.dtypes import CONVERSION_LETTERS, F16, F32, I32, I64, U64, DType, Rounding
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param
from asc_isa.products import ONLY_950


def _counting(name: str, summary: str, param: str = "value", dtype: DType = U64) -> Instruction:
    return Instruction(name, summary, [Form((Param(param, dtype, bit_mask=True),), returns=I64)])


COUNT_ONES = _counting("asc_popc", "Count the one bits.")
COUNT_ZEROS = _counting("asc_zero_bits_cnt", "Count the zero bits.")
LEADING_ZEROS = _counting("asc_clz", "Count the zero bits above the highest one: 64 for 0.", "value_in")
FIRST_ONE = _counting("asc_ffs", "The position of the lowest one bit, or -1.")
FIRST_ZERO = _counting("asc_ffz", "The position of the lowest zero bit, or -1.")
SIGN_BITS = _counting("asc_sflbits", "Count the bits after the sign that equal it: -1 for 0 and for -1.", dtype=I64)

CHANGE_BIT = Instruction(
    "asc_",
    "`bits` with bit `idx`, taken modulo 64, set or cleared.",
    [Form((Param("bits", U64, bit_mask=True), Param("idx", I64)), returns=U64)],
    variants={"set_nthbit": 1, "clear_nthbit": 0},
)
FLOAT_TO_INT = Instruction(
    "asc_float2int32_",
    "Round to an integer: ties to even (`rn`), ties away from zero (`rna`), down (`rd`) or up (`ru`).",
    [Form((Param("value", F32),), returns=I32)],
    variants={"rn": Rounding.NEAREST_EVEN, "rna": Rounding.NEAREST_AWAY, "rd": Rounding.DOWN, "ru": Rounding.UP},
    products=ONLY_950,
    notes=["Values out of range saturate, and NaN gives 0."],
)
CONVERT_TO_INT = Instruction(
    "conv_f322s32",
    "As the scalar `asc_float2int32_*`: ties to even (`r`), ties away from zero (`a`), down (`f`) or up (`c`).",
    [Form((Param("value", F32),), returns=I64)],
    variants={letter: CONVERSION_LETTERS[letter] for letter in "rafc"},
    notes=FLOAT_TO_INT.notes,
)
_TO_HALF = Form((Param("value", F32),), returns=F16)
CONVERT_TO_HALF = Instruction(
    "conv_f322f16o",
    "Round to half, to odd.",
    [_TO_HALF],
    aliases=[_TO_HALF._replace(stem="asc_float2half_ro", products=ONLY_950)],
)
