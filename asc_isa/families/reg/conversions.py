"""Conversions between element types."""

from typing import Any, NamedTuple

from asc_isa.dtypes import (
    BF16,
    E1M2,
    E2M1,
    E4M3,
    E5M2,
    F16,
    F32,
    HIF8,
    I4,
    I8,
    I16,
    I32,
    I64,
    ROUNDING_SUFFIXES,
    U8,
    U16,
    U32,
    DType,
    Rounding,
)
from asc_isa.enums import HALF_POSITION, QUARTER_POSITION
from asc_isa.families.reg.forms import ZEROING, and_returning, distinct, dst, register_instruction, returning, zeroing
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Param, U, mask, vector


class Conversion(NamedTuple):
    rounding: Rounding
    saturates: bool
    part: int  # which of the narrow elements that share the bytes of a wide one


_SPELLINGS = {BF16: "bfloat16", HIF8: "hif8", E4M3: "e4m3", E5M2: "e5m2", E2M1: "e2m1x2", E1M2: "e1m2x2", I4: "int4x2"}
_PARTS = ("", "_v2", "_v3", "_v4")
_EXACT = {"": Rounding.NEAREST_EVEN}
_NEAREST = {"_rn": Rounding.NEAREST_EVEN}
_HIF8 = {"_rna": Rounding.NEAREST_AWAY, "_rh": Rounding.HYBRID}

_MASKED_BY_SOURCE = "`mask` has the width of `src`."


def _positioned(form: Form, parts: int, **changes: Any) -> list[Form]:
    """Returns the aliases that take the part as a last operand, and not from the end of their name."""
    position = Param("position", HALF_POSITION if parts == 2 else QUARTER_POSITION)
    return and_returning(form._replace(params=(*form.params, position), **changes))


def chosen_part(call: Call, by_name: int) -> int:
    """Returns the part that a call's `position` names, or else the one that its name does."""
    return call.overload.types_by_name["position"].values[call["position"]] if "position" in call else by_name


def _placement(source: DType, target: DType, parts: int) -> str:
    narrow = source if source.bits < target.bits else target
    unit = "byte" if narrow.packed else "lane"
    which = f"{unit} 0 of every {parts}, or {'1 for `_v2`' if parts == 2 else '1 to 3 for `_v2` to `_v4`'}"
    which += ", or that of `position`"
    where = f"It reads {which}." if narrow is source else f"It fills {which}; the others become 0."
    return f"{where} A byte goes with two wide lanes, under one mask bit." if narrow.packed else where


def _conversions(
    source: DType,
    targets: tuple[DType, ...],
    roundings: dict[str, Rounding] = _EXACT,
    *,
    sat: bool = False,
    name: str = "",
) -> tuple[Instruction, ...]:
    made = []
    saturations = {"": False, "_sat": True} if sat else {"": False}
    for target in targets:
        parts = max(source.bits, target.bits) // min(source.bits, target.bits)
        variants = {
            infix + saturation + _PARTS[part]: Conversion(rounding, saturates, part)
            for infix, rounding in roundings.items()
            for saturation, saturates in saturations.items()
            for part in range(parts)
        }
        notes = [_MASKED_BY_SOURCE, _placement(source, target, parts)] if parts > 1 else []
        if sat:
            notes.append("`_sat` clamps to the type's finite values and turns NaN into 0. See also `asc_set_ctrl`.")
        pair = "2".join(_SPELLINGS.get(dtype, dtype.name.removesuffix("_t")) for dtype in (source, target))
        form = Form((dst(U), vector("src"), mask()))
        summary = f"Convert {source} to {target}."
        first = {infix: variant for infix, variant in variants.items() if not variant.part}
        aliases = [] if name else _positioned(form, parts, variants=first) if parts > 1 else [returning(form)]
        types = [(source, target)]
        made.append(zeroing(name or f"asc_{pair}", summary, form, types, *notes, variants=variants, aliases=aliases))
    return tuple(made)


CONVERSIONS = (
    *_conversions(F32, (F16,), {**ROUNDING_SUFFIXES, "_ro": Rounding.ODD}, sat=True),
    *_conversions(F32, (BF16, I16, I32, I64), ROUNDING_SUFFIXES, sat=True),
    *_conversions(F32, (E4M3, E5M2), _NEAREST, sat=True),
    *_conversions(F32, (HIF8,), _HIF8, sat=True),
    *_conversions(F16, (F32,)),
    *_conversions(F16, (BF16, I32), ROUNDING_SUFFIXES),
    *_conversions(F16, (I4, I8, U8, I16), ROUNDING_SUFFIXES, sat=True),
    *_conversions(F16, (HIF8,), _HIF8, sat=True),
    *_conversions(BF16, (F32,)),
    *_conversions(BF16, (F16, I32), ROUNDING_SUFFIXES, sat=True),
    *_conversions(BF16, (E2M1, E1M2), ROUNDING_SUFFIXES),
    *_conversions(HIF8, (F16, F32)),
    *_conversions(E4M3, (F32,)),
    *_conversions(E5M2, (F32,)),
    *_conversions(E2M1, (BF16,)),
    *_conversions(E1M2, (BF16,)),
    *_conversions(I4, (I16, F16, BF16)),
    *_conversions(I8, (I16, I32, F16)),
    *_conversions(U8, (U16, U32, F16)),
    *_conversions(I16, (I32, U32, F32)),
    *_conversions(I16, (U8,), sat=True),
    *_conversions(I16, (F16,), ROUNDING_SUFFIXES),
    *_conversions(U16, (U32,)),
    *_conversions(U16, (U8,), sat=True),
    *_conversions(I32, (I64,)),
    *_conversions(I32, (U8, I16, U16), sat=True),
    *_conversions(I32, (F32,), ROUNDING_SUFFIXES),
    *_conversions(U32, (U8, I16, U16), sat=True),
    *_conversions(I64, (I32,), sat=True),
    *_conversions(I64, (F32,), ROUNDING_SUFFIXES),
    *_conversions(I16, (I4,), sat=True, name="vcvt_s162s4"),
)
# The compiler's builtin rounds as it is told, which is in doubt for `asc_bfloat162half_rn`.
BFLOAT16_TO_NEAREST_HALF = _conversions(BF16, (F16,), _NEAREST, sat=True, name="vcvt_bf162f16")

_MULTIPLY = Form((dst(U), vector("src"), Param("value", F32), mask()))
_TIES_AWAY = Conversion(Rounding.NEAREST_AWAY, False, 0)
MULTIPLY_TO_HALF = zeroing(
    "asc_muls",
    "Multiply by `value`, and convert to half, with ties away from zero: even under the name with `_rn`.",
    _MULTIPLY,
    [(F32, F16)],
    _MASKED_BY_SOURCE,
    _placement(F32, F16, 2),
    variants={suffix: _TIES_AWAY._replace(part=part) for part, suffix in enumerate(_PARTS[:2])},
    aliases=_positioned(
        _MULTIPLY, 2, stem="asc_mul_scalar_float2half", variants={"_rn": _TIES_AWAY, "_rna": _TIES_AWAY}
    ),
    rules=[distinct("dst", "src")],
)

_OF_FLOATS = Form((dst(F32), vector("src0"), vector("src1"), mask()), types=(F32,))
_OF_HALVES = _OF_FLOATS._replace(types=(F16,), rules=(distinct("dst", "src0"), distinct("dst", "src1")))
EXP_SUB = register_instruction(
    "asc_exp_sub",
    "Raise e to `src0 - src1`, in float. Of half, it reads the even lanes, or the odd ones for `_v2` or `position`.",
    [_OF_FLOATS, _OF_HALVES],
    aliases=[returning(_OF_FLOATS, variants={"": 0}), *_positioned(_OF_HALVES, 2, variants={"_half2float": 0})],
    variants={"": 0, "_v2": 1},
    notes=[ZEROING, "`mask` has the width of the sources."],
)
