"""Remainders and powers, which PTO builds from several steps."""

from __future__ import annotations

from asc_isa import tile_enums
from asc_isa.dtypes import BF16, F32, I32
from asc_isa.families.tile.checks import only_if
from asc_isa.families.tile.lanes import (
    DIVISIBLE,
    DST,
    FLOATS,
    INTEGERS,
    LONGS,
    SCALAR,
    SRC,
    SRC0,
    SRC1,
    TMP,
    has_elements,
    lanewise,
    on_each,
    own_address,
    precision,
    same_extent,
)
from asc_isa.faults import Code
from asc_isa.instruction import Call, Instruction
from asc_isa.params import Param, T, tile
from asc_isa.rules import Breach, rule

_TILES, _SCALAR = (DST, SRC0, SRC1), (DST, SRC, SCALAR)
_TILES_APART, _SCALAR_RULES = own_address("dst", "src0", "src1"), (own_address("dst", "src"), has_elements("dst"))

TFMOD = lanewise(
    "TFMOD",
    "Take the remainder of src0 / src1 that has the sign of `src0`.",
    on_each((*_TILES, precision(tile_enums.FMOD_ALGORITHM)), [F32], DIVISIBLE, a2=[_TILES_APART]),
)
TFMODS = lanewise(
    "TFMODS",
    "Take the remainder of src / scalar that has the sign of `src`.",
    on_each((*_SCALAR, precision(tile_enums.FMODS_ALGORITHM)), [F32], DIVISIBLE, a2=_SCALAR_RULES),
)


def quotient_room(call: Call) -> int:
    """The elements of `tmp` that a remainder needs on A2 and A3."""
    target = call["dst"]
    return target.valid[1] if "scalar" in call else target.cols + 2 * -(-target.cols // 64)


@rule(Code.CONSTRAINT, "`tmp` needs the valid columns of `dst`; for two tiles, all its columns and 2 more for every 64")
def holds_quotients(call: Call) -> Breach | None:
    valid, needed = call["tmp"].valid, quotient_room(call)
    return None if valid[0] and valid[1] >= needed else Breach("tmp", f"found {list(valid)}", f"use [1, {needed}]")


_REMAINDER_TYPES = ((I32, F32), (*DIVISIBLE, *LONGS))
_REMAINDER_NOTES = (
    "64-bit remainders have the sign of the dividend, and are 0 for a divisor of 0.",
    "A2 and A3 convert int32_t sources in place: the dividends come back through float, and divisors stay floats.",
)
TREM = lanewise(
    "TREM",
    "Take the remainder of src0 / src1 that has the sign of `src1`.",
    on_each((*_TILES, TMP, precision(tile_enums.REM_ALGORITHM)), *_REMAINDER_TYPES, a2=(_TILES_APART, holds_quotients)),
    notes=_REMAINDER_NOTES,
)
TREMS = lanewise(
    "TREMS",
    "Take the remainder of src / scalar that has the sign of `scalar`.",
    on_each(
        (*_SCALAR, TMP, precision(tile_enums.REMS_ALGORITHM)), *_REMAINDER_TYPES, a2=(*_SCALAR_RULES, holds_quotients)
    ),
    notes=_REMAINDER_NOTES,
)


@rule(Code.NO_OVERLOAD, "HIGH_PRECISION is for floats, and bfloat16_t needs it")
def has_algorithm(call: Call) -> Breach | None:
    fits = call.dtype.is_float if call["PrecisionType"] == "HIGH_PRECISION" else call.dtype is not BF16
    return None if fits else Breach("base", f"found {call.dtype} with {call['PrecisionType']}")


def _power(name: str, summary: str, exponent: Param, *sources: str) -> Instruction:
    in_two_passes = (same_extent(slice(None), "dst", "tmp"), own_address("dst", *sources))
    forms = on_each(
        (DST, tile("base"), exponent, TMP, precision(tile_enums.POW_ALGORITHM)),
        (*INTEGERS, F32),
        (*INTEGERS, *FLOATS, BF16),
        a2=only_if(lambda call: call.dtype.is_float, "for floats", *in_two_passes),
        a950=[has_algorithm],
    )
    return lanewise(name, summary, forms, notes=["A negative power of an integer other than 1 and -1 is 0."])


TPOW = _power("TPOW", "Raise each element of `base` to that of `exp`.", tile("exp"), "base", "exp")
TPOWS = _power("TPOWS", "Raise each element to a scalar.", Param("exp", T), "base")
