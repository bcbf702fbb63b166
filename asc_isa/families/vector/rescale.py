"""The instruction that stands for the calls of the quantising libraries."""

from itertools import product

from asc_isa.dtypes import (
    BOOL,
    E1M2,
    E2M1,
    F32,
    FLOAT8,
    HIF8,
    I4,
    I8,
    I32,
    U32,
)
from asc_isa.families.vector.composite import DST, MATRIX, WIDE_FLOATS, composite, pointer_option
from asc_isa.faults import Code
from asc_isa.instruction import Call
from asc_isa.library_enums import RESULT_ROUNDING, TABLE_TYPE, WORK_TYPE
from asc_isa.params import ArrayType, Param, U, option, ub
from asc_isa.rules import Breach, rule

_QUANTISED = (I8, *FLOAT8, E2M1, E1M2)


@rule(Code.CONSTRAINT, "rows of a 4-bit type are whole bytes, and only hifloat8_t has `ROUNDED_HYBRID` rounding")
def rescale_fits(call: Call) -> Breach | None:
    for name, dtype in zip(("dst", "src"), call.overload.types):
        if dtype.packed and (call["shape"][1] % 2 or call[f"{name}_stride"] % 2):
            return Breach(name, "found an odd length or stride")
    is_hybrid = call["rounding"] == "ROUNDED_HYBRID"
    return Breach("rounding", f"found {call.dtype}") if is_hybrid and call.dtype is not HIF8 else None


RESCALE = composite(
    "rescale",
    "Convert a matrix to a work type, multiply it by scales, add offsets, and convert it to the type of `dst`.",
    (
        *(DST, ub("src", U, multiple=1), MATRIX, Param("dst_stride", U32), Param("src_stride", U32)),
        Param("work", WORK_TYPE),
        *(option("scale", F32, None), option("offset", F32, None), pointer_option("scales")),
        *(pointer_option("offsets"), option("table", TABLE_TYPE, "OF_FLOAT")),
        option("group", ArrayType(U32, 2), None),
        option("rounding", RESULT_ROUNDING, "ROUNDED_NEAREST_EVEN"),
        *(option(name, BOOL, False) for name in ("offset_first", "saturate", "ties_away")),
    ),
    (*product(_QUANTISED, WIDE_FLOATS), *product(WIDE_FLOATS, (*_QUANTISED, I4, I32, F32))),
    "The tables `scales` and `offsets` are dense matrices with an entry for each `group` of rows and columns. Of a "
    "uint64_t, the low word is a float. `scale` and `offset` are for all elements.",
    "`rounding` is that of the last conversion, which reaches a 4-bit float through bfloat16. All else rounds to "
    "nearest even, except that `ties_away` is for the conversion of `src`. Conversions to integers always saturate.",
    rules=[rescale_fits],
)
