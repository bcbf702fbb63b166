"""Arithmetic, lane by lane."""

from asc_isa.dtypes import BF16, BOOL, E4M3, E5M2, E8M0, F16, F32, I8, I16, I32, U8, U16, U32, Rounding
from asc_isa.families.reg.forms import (
    FLOATS,
    NUMBERS,
    ONE_SOURCE,
    TWO_SOURCES,
    WITH_SCALAR,
    always_merging,
    and_returning,
    distinct,
    dst,
    dst_mask,
    lanewise,
    register_instruction,
    returning,
    with_merging,
    without,
    zeroing,
)
from asc_isa.instruction import Form, Instruction, Types
from asc_isa.params import Param, T, mask, option, vector

_SIGNED = (I8, I16, I32, F16, F32)
_FROM_16_BITS = without(NUMBERS, I8, U8)
_FUSED = "The result is rounded once."
FUSED_BUT_HALF = "The result is rounded once, but a product of halves is rounded before the sum."


def _flushing(name: str, summary: str, form: Form, types: Types = FLOATS, also: str = "") -> Instruction:
    """`subnormals` stands for the several instructions by which the C++ API's precise modes keep those values."""
    note = "Subnormal operands and results count as 0, unless `subnormals` is set. The chip may be 1 ulp off."
    form = form._replace(params=(*form.params, option("subnormals", BOOL, False)))
    aliases = and_returning(with_merging(form)._replace(stem=also)) if also else []
    return lanewise(name, summary, form, types, note, aliases=aliases)


ADD = lanewise("asc_add", "Add.", TWO_SOURCES, NUMBERS)
ADD_SCALAR = lanewise("asc_add_scalar", "Add `value`.", WITH_SCALAR, NUMBERS)
SUB = lanewise("asc_sub", "Subtract `src1` from `src0`.", TWO_SOURCES, NUMBERS)
MUL = lanewise("asc_mul", "Multiply.", TWO_SOURCES, _FROM_16_BITS)
MUL_SCALAR = lanewise("asc_mul_scalar", "Multiply by `value`.", WITH_SCALAR, without(_FROM_16_BITS, BF16))
DIV = _flushing("asc_div", "Divide; integers truncate.", TWO_SOURCES, without(_FROM_16_BITS, BF16))
MAX = lanewise("asc_max", "Take the greater; NaN wins, and +0 is above -0.", TWO_SOURCES, NUMBERS)
MAX_SCALAR = lanewise("asc_max_scalar", "Take the greater of each lane and `value`.", WITH_SCALAR, NUMBERS)
MIN = lanewise("asc_min", "Take the lesser; NaN wins, and -0 is below +0.", TWO_SOURCES, NUMBERS)
MIN_SCALAR = lanewise(
    "asc_min_scalar", "Take the lesser of each lane and `value`.", WITH_SCALAR, without(NUMBERS, BF16)
)
ABS = lanewise("asc_abs", "Take the absolute value; an integer type's least value stays.", ONE_SOURCE, _SIGNED)
NEG = lanewise("asc_neg", "Negate.", ONE_SOURCE, _SIGNED)
ABS_SUB = lanewise("asc_abs_sub", "Take the absolute value of the difference.", TWO_SOURCES, FLOATS)
RELU = lanewise("asc_relu", "Replace negative values by 0.", ONE_SOURCE, (F16, I32, F32))
LEAKY_RELU = lanewise("asc_leakyrelu", "Multiply negative values by `value`.", WITH_SCALAR, FLOATS)
PRELU = lanewise("asc_prelu", "Multiply the negative values of `src0` by `src1`.", TWO_SOURCES, FLOATS)
EXP = _flushing("asc_exp", "Raise e to each lane.", ONE_SOURCE)
LN = _flushing("asc_ln", "Take the natural logarithm.", ONE_SOURCE, also="asc_log")
SQRT = _flushing("asc_sqrt", "Take the square root.", ONE_SOURCE)
AXPY = lanewise("asc_axpy", "Compute `src * value + dst`.", WITH_SCALAR, FLOATS, _FUSED, also_returns=False)
_THREE_SOURCES = Form((dst(), vector("src0"), vector("src1"), vector("src2"), mask()))
MADD = lanewise(
    "asc_madd",
    "Compute `dst * src0 + src1`, or for `asc_fma` `src0 * src1 + src2`.",
    TWO_SOURCES,
    FLOATS,
    FUSED_BUT_HALF,
    also_returns=False,
    aliases=[returning(_THREE_SOURCES, stem="asc_fma", types=(F16, BF16, F32))],
)
ACCUMULATE = lanewise(
    "vmula",
    "Compute `src0 * src1 + dst`; integers wrap.",
    TWO_SOURCES,
    _FROM_16_BITS,
    FUSED_BUT_HALF,
    aliases=[with_merging(TWO_SOURCES)._replace(stem="asc_mula")],
)

# The C API has no call for these, so they go by the names of the compiler's builtins.
MIN_SCALAR_BFLOAT16 = lanewise("vmins", "Take the lesser of each lane and `value`.", WITH_SCALAR, (BF16,))
MADD_BFLOAT16 = lanewise("vmadd", "Compute `dst * src0 + src1`.", TWO_SOURCES, (BF16,), _FUSED)
REMAINDER = lanewise("vmod", "Take the remainder, which has the sign of `src1`.", TWO_SOURCES, (I16, U16, I32, U32))

TO_INTEGRAL = tuple(
    lanewise(name, f"Round to a whole number, {mode.value}.", ONE_SOURCE, (F16, BF16, F32), variants={"": mode})
    for name, mode in (
        ("asc_rint", Rounding.NEAREST_EVEN),
        ("asc_round", Rounding.NEAREST_AWAY),
        ("asc_floor", Rounding.DOWN),
        ("asc_ceil", Rounding.UP),
        ("asc_trunc", Rounding.ZERO),
    )
)

MULL = zeroing(
    "asc_mull",
    "Multiply to 64 bits: the low half into `dst0`, and the high half into `dst1`.",
    Form((dst(name="dst0"), dst(name="dst1"), vector("src0"), vector("src1"), mask())),
    (I32, U32),
    rules=[distinct("dst0", "dst1")],
)

_CARRIED = (dst_mask("carry"), dst(), vector("src0"), vector("src1"))
WITH_CARRY = tuple(
    register_instruction(
        name,
        summary,
        [Form((*_CARRIED, mask())), Form((*_CARRIED, mask("carry_src"), mask()), suffix="c")],
        types=(U32, I32),
        variants={"": subtracts},
        notes=["Lanes count as unsigned, and never saturate. Lanes that `mask` disables become 0, with no carry."],
    )
    for name, subtracts, summary in (
        ("asc_add", False, "Add, with `carry_src` if given, and set `carry` where the sum overflows."),
        ("asc_sub", True, "Compute `src0 + ~src1 + carry_src`, which is 1 if not given: `carry` means no borrow."),
    )
)

_FROM_LAST = {"_highest": True}
_FILL = Form((dst(), Param("value", T), mask()))
_BROADCAST = (*NUMBERS, E5M2, E4M3, E8M0)
DUPLICATE = lanewise(
    "asc_duplicate",
    "Fill the lanes with lane 0 of `src`, or for `_highest` with its last. `_merge` is `merging`.",
    ONE_SOURCE,
    _BROADCAST,
    aliases=[
        *and_returning(with_merging(ONE_SOURCE)._replace(variants=_FROM_LAST)),
        always_merging(ONE_SOURCE)._replace(variants={"": False, **_FROM_LAST}),
    ],
)
DUPLICATE_SCALAR = register_instruction(
    "asc_duplicate_scalar",
    "Fill the lanes with `value`; those that a `mask` disables become 0, or with `merging` or `_merge` stay.",
    [with_merging(_FILL), Form((dst(), Param("value", T)))],
    types=_BROADCAST,
    also_returns=True,
    aliases=[always_merging(_FILL)],
)
ARANGE = register_instruction(
    "asc_arange",
    "Count up from `value`, starting at lane 0 or, for `_descend`, at the last lane. Integers wrap.",
    [Form((dst(), Param("value", T)))],
    types=_SIGNED,
    also_returns=True,
    variants={"": 1, "_descend": -1},
)
