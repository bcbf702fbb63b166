"""Arithmetic, lane by lane."""

from asc_isa.dtypes import F16, F32, I32
from asc_isa.families.vector.forms import ACCUMULATES, FLOATS, binary, unary, with_scalar

_EXTREME = "A NaN in either operand gives NaN, and -0 is less than +0."
_APPROXIMATE = "The chip approximates; ascsim rounds the true value, so compare with a tolerance."
_ROUGH = "The chip's result is good to about 3 digits only; ascsim rounds the true value."

ADD = binary("asc_add", "Add two vectors.", notes=[ACCUMULATES])
SUB = binary("asc_sub", "Subtract `src1` from `src0`.", notes=[ACCUMULATES])
MUL = binary("asc_mul", "Multiply two vectors.", notes=[ACCUMULATES])
DIV = binary("asc_div", "Divide `src0` by `src1`.", FLOATS)
MAX = binary("asc_max", "The greater of two vectors, lane by lane.", notes=[_EXTREME, ACCUMULATES])
MIN = binary("asc_min", "The lesser of two vectors, lane by lane.", notes=[_EXTREME, ACCUMULATES])

ADD_SCALAR = with_scalar("asc_add_scalar", "Add `value` to every element.")
SUB_SCALAR = with_scalar(
    "asc_sub_scalar",
    "Subtract `value` from every element.",
    notes=["As in the vendor's code, it adds `0 - (float)value`: an int32_t `value` keeps only 24 significant bits."],
)
MUL_SCALAR = with_scalar("asc_mul_scalar", "Multiply every element by `value`.")
MAX_SCALAR = with_scalar("asc_max_scalar", "The greater of each element and `value`.", notes=[_EXTREME])
MIN_SCALAR = with_scalar("asc_min_scalar", "The lesser of each element and `value`.", notes=[_EXTREME])
LEAKYRELU = with_scalar("asc_leakyrelu", "Multiply the negative elements by `value`, and keep the others.", FLOATS)

ABS = unary("asc_abs", "The absolute value of every element.")
RELU = unary("asc_relu", "Replace the negative elements by 0; NaN stays.", (F16, I32, F32))
SQRT = unary("asc_sqrt", "The square root of every element.")
RSQRT = unary("asc_rsqrt", "The reciprocal of the square root of every element.", notes=[_ROUGH])
RCP = unary("asc_rcp", "The reciprocal of every element.", notes=[_ROUGH])
EXP = unary("asc_exp", "e to the power of every element.", notes=[_APPROXIMATE])
LOG = unary("asc_log", "The natural logarithm of every element.", notes=[_APPROXIMATE])
