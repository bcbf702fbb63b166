"""Several steps of arithmetic in one call. T is the type of `dst`, and U that of the sources."""

from asc_isa.dtypes import F16, F32, I8, I16, U8
from asc_isa.families.vector.forms import ACCUMULATES, FLOATS, binary, lane_forms, vector_instruction
from asc_isa.params import Param, U, ub

_RELU_TYPES = ((I16, I16), (F16, F16), (F32, F32), (I8, I16), (I8, F16), (F16, F32))
_NARROWS = "A narrower `dst` gets the result rounded to even; int8_t saturates."
_ONCE = "It rounds once, but a product that is too large for `dst` overflows before it is added."
_HALF_TWICE = "half rounds the product and then the sum, as in the vendor's worked numbers; float rounds once."
_WIDENING = ((F16, F16), (F32, F16), (F32, F32))

ADD_RELU = binary("asc_add_relu", "dst = max(src0 + src1, 0).", _RELU_TYPES, U, notes=[_NARROWS, ACCUMULATES])
SUB_RELU = binary("asc_sub_relu", "dst = max(src0 - src1, 0).", _RELU_TYPES, U, notes=[_NARROWS, ACCUMULATES])
MUL_CAST = tuple(
    binary(f"asc_mul_cast_half2{name}", "Multiply as half, then round to even and saturate.", [(dtype, F16)], U)
    for name, dtype in (("int8", I8), ("uint8", U8))
)

AXPY = vector_instruction(
    "asc_axpy",
    "dst = src * value + dst.",
    lane_forms(ub("dst"), ub("src", U), Param("value", U)),
    types=_WIDENING,
    notes=[_ONCE],
)
FMA = binary("asc_fma", "dst = src0 * src1 + dst.", _WIDENING, U, notes=[_ONCE])
MUL_ADD = binary("asc_mul_add", "dst = src0 * dst + src1.", FLOATS, notes=[_HALF_TWICE])
MUL_ADD_RELU = binary("asc_mul_add_relu", "dst = max(src0 * dst + src1, 0).", FLOATS, notes=[_HALF_TWICE])
