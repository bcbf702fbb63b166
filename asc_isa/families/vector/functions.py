"""Whole functions of the C++ API's maths library. No chip has them: each stands for many of the library's steps."""

import math

from asc_isa.dtypes import BF16, BOOL, F16, F32, I8, I16, I32, U8, U16, U32, U64
from asc_isa.families.vector.forms import FLOATS, vector_instruction
from asc_isa.instruction import Form
from asc_isa.params import Param, T, option, ub
from asc_isa.products import EVERY_PRODUCT

_NOT_ON_A_CHIP = "No chip has it: it stands for the steps of a call of the C++ API's maths library."
_COUNT = Param("count", U32)
_LIMIT = option("limit", F32, math.inf)

_OF_ONE = {
    "sin": "the sine",
    "cos": "the cosine",
    "tan": "the tangent",
    "asin": "the arc sine",
    "acos": "the arc cosine",
    "atan": "the arc tangent",
    "clipped_atan": "the arc tangent, after clipping to ±10000,",
    "tanh": "the hyperbolic tangent",
    "erf": "the error function",
    "erfc": "the complementary error function",
    "lgamma": "ln |gamma|",
    "digamma": "the digamma function",
    "sign": "the sign, which is 0 for NaN,",
}
MATH_OF_ONE = tuple(
    vector_instruction(
        f"math_{name}",
        f"Compute {what} of each element, in double.",
        [Form((ub("dst"), ub("src"), _COUNT, _LIMIT))],
        EVERY_PRODUCT,
        types=FLOATS,
        notes=[_NOT_ON_A_CHIP, "A finite element beyond ±`limit` gets a warning."],
    )
    for name, what in _OF_ONE.items()
)
MATH_OF_TWO = tuple(
    vector_instruction(
        f"math_{name}",
        f"Compute C's `{name}` of each pair of elements, in double.",
        [Form((ub("dst"), ub("src0"), ub("src1"), _COUNT, _LIMIT))],
        EVERY_PRODUCT,
        types=(F16, BF16, F32),
        notes=[_NOT_ON_A_CHIP, f"A finite {limited} beyond ±`limit` gets a warning."],
    )
    for name, limited in (("fmod", "quotient"), ("hypot", "result"))
)
MATH_POWER = vector_instruction(
    "math_power",
    "Raise `base` to `exponent`, with the special cases of IEEE 754.",
    [
        Form((ub("dst"), base, exponent, _COUNT, option("precise", BOOL, False)))
        for base, exponent in (
            (ub("base"), ub("exponent")),
            (ub("base"), Param("exponent", T)),
            (Param("base", T), ub("exponent")),
        )
    ],
    EVERY_PRODUCT,
    types=(I8, U8, I16, U16, I32, U32, F16, BF16, F32),
    notes=[
        _NOT_ON_A_CHIP,
        "Floats are exp(exponent * ln |base|) in float, or if `precise` the power in double. Integers wrap.",
    ],
)
MATH_CUMSUM = vector_instruction(
    "math_cumsum",
    "Write the running sums of a dense matrix of `rows` x `columns`, along its rows (`axis` 1) or its columns (0).",
    [
        Form(
            (
                ub("dst"),
                ub("src"),
                Param("rows", U32),
                Param("columns", U32),
                Param("axis", U8, high=1),
                option("sklansky", BOOL, False),
            )
        )
    ],
    EVERY_PRODUCT,
    types=FLOATS,
    notes=[_NOT_ON_A_CHIP, "It adds in float: one element after another, or in the order of Sklansky's adder."],
)
MATH_PHILOX = vector_instruction(
    "math_philox",
    "Fill a dense matrix of `rows` x `columns` from Philox4x32. Each row starts `stride` numbers after the last.",
    [
        Form(
            (
                ub("dst"),
                *(Param(name, U64) for name in ("key", "counter_low", "counter_high")),
                *(Param(name, U32) for name in ("rows", "columns", "stride")),
                Param("rounds", U8),
            )
        )
    ],
    EVERY_PRODUCT,
    types=(I32, U32, F32),
    notes=[_NOT_ON_A_CHIP, "A counter gives 4 numbers. A float is a number's low 23 bits, as a fraction of 1."],
)
