"""Conversions between element types, and rounding to whole numbers."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued
from asc_isa.builtins.reg import tags
from asc_isa.builtins.reg.twins import MODE, choice, merges, register_builtin, twin
from asc_isa.dtypes import BF16, F16, I4, I16, Rounding
from asc_isa.families.reg import arithmetic, conversions
from asc_isa.families.reg.conversions import Conversion
from asc_isa.families.reg.forms import dst
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, mask, vector

_ROUNDINGS = {
    "ROUND_R": Rounding.NEAREST_EVEN,
    "ROUND_A": Rounding.NEAREST_AWAY,
    "ROUND_F": Rounding.DOWN,
    "ROUND_C": Rounding.UP,
    "ROUND_Z": Rounding.ZERO,
    "ROUND_O": Rounding.ODD,
    "ROUND_H": Rounding.HYBRID,
}
_ROUNDING = Param("rounding", tags.ROUNDING)
_SATURATION = Param("saturation", tags.SATURATION)
_PARTS = {2: tags.ONE_OF_TWO, 4: tags.ONE_OF_FOUR}
_OWN_NAMES = {
    (F16, I4): "vcvt_f162s4",
    (I16, I4): "vcvt_s162s4",
    (I4, F16): "vcvt_s42f16",
    (I4, BF16): "vcvt_s42bf16",
    (I4, I16): "vcvt_s42s16",
}


def _conversion(instruction: Instruction) -> Builtin:
    """A pair of types has a tag for each way in which its instruction's names differ."""
    overload = next(instruction.overloads())
    source, target = overload.types
    names = {variant: instruction.name + infix for infix, variant in instruction.variants.items()}
    chosen = []
    if "" not in instruction.variants:
        chosen.append(_ROUNDING)
    if any(variant.saturates for variant in names):
        chosen.append(_SATURATION)
    if (source, target) == (BF16, F16):
        chosen.reverse()  # the only pair with its tags the other way round
        names |= {each.variant: each.name for each in conversions.BFLOAT16_TO_NEAREST_HALF[0].overloads()}
    parts = _PARTS.get(1 + max(variant.part for variant in names))
    if parts:
        chosen.append(Param("part", parts))
    roundings = [tag for tag, rounding in _ROUNDINGS.items() if any(each.rounding is rounding for each in names)]

    def lower(call: BuiltinCall) -> Issued:
        merges(call, is_modelled=False)
        variant = Conversion(
            _ROUNDINGS[call.require("rounding", *roundings) if "rounding" in call else "ROUND_R"],
            "saturation" in call and call.value("saturation") == "RS_ENABLE",
            parts.values[call.value("part")] if parts else 0,
        )
        return issued(names[variant], call["dst"], call["src"], call["mask"])

    forms = [Form((*overload.form.params, *chosen, MODE))]
    name = _OWN_NAMES.get((source, target), "vcvt")
    return register_builtin(name, instruction.summary, forms, lower, types=instruction.types)


CONVERSIONS = tuple(map(_conversion, conversions.CONVERSIONS))

_PART = choice("part", tags.ONE_OF_TWO, "", "_v2")
MULTIPLY_TO_HALF = twin("vmulscvt", conversions.MULTIPLY_TO_HALF, _PART)
EXP_SUB = tuple(twin("vexpdif", conversions.EXP_SUB, _PART, form=form) for form in conversions.EXP_SUB.forms)

_TO_INTEGRAL = {
    tag: instruction.name
    for tag, rounding in _ROUNDINGS.items()
    for instruction in arithmetic.TO_INTEGRAL
    if instruction.variants[""] is rounding
}


def _to_integral(call: BuiltinCall) -> Issued:
    name, operands = _TO_INTEGRAL[call.require("rounding", *_TO_INTEGRAL)], call.passed("rounding", "mode")
    return issued(name, *operands, merging=True) if merges(call, is_modelled=True) else issued(name, *operands)


TO_INTEGRAL = register_builtin(
    "vtrc",
    "Round to a whole number.",
    [Form((dst(), vector("src"), _ROUNDING, mask(), MODE))],
    _to_integral,
    types=arithmetic.TO_INTEGRAL[0].types,
)
