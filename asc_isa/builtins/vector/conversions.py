"""Conversions between element types, whose names spell both types and the rounding: `vconv_f322s16r`."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued
from asc_isa.builtins.vector.forms import like, repeat_forms, vector_builtin
from asc_isa.dtypes import BF16, CONVERSION_LETTERS, F16, I4, I8, I16, U8, U64, VOID, DType
from asc_isa.families.vector import dequantise, fused
from asc_isa.families.vector.casts import CASTS
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, U, flag, ub

_LETTERS = {rounding: letter for letter, rounding in CONVERSION_LETTERS.items()}


def _spelled(dtype: DType) -> str:
    kind = "bf" if dtype is BF16 else "f" if dtype.is_float else "s" if dtype.signed else "u"
    return f"{kind}{dtype.bits}"


def _conversion(cast: Instruction) -> Builtin:
    (form,) = repeat_forms(cast)
    target, source = next(cast.overloads()).types
    # The compiler has no 4-bit type, so it takes such data through a pointer to void.
    pointers = (ub("dst", VOID) if target is I4 else ub("dst"), ub("src", VOID if source is I4 else U))
    form = form._replace(params=(*pointers, *form.params[2:]))

    def lower(call: BuiltinCall) -> Issued:
        return issued(call.variant, call["dst"].cast(target), call["src"].cast(source), *call.passed("dst", "src"))

    names = {_LETTERS[rounding] if suffix else "": cast.name + suffix for suffix, rounding in cast.variants.items()}
    return vector_builtin(f"vconv_{_spelled(source)}2{_spelled(target)}", cast.summary, [form], lower, variants=names)


CONVERSIONS = tuple(map(_conversion, CASTS))

DEQUANTISE = (
    like("vconv_deq", dequantise.DEQ_TO_HALF),
    *(like(f"vconv_deqs162b8{half}", dequantise.DEQ_TO_BYTES, f"_{half}") for half in "hl"),
    *(like(f"vconv_vdeqs162b8{half}", dequantise.VDEQ_TO_BYTES, f"_{half}") for half in "hl"),
)
SET_SCALE = vector_builtin(
    "set_deqscale",
    dequantise.SET_DEQ_WORD.summary,
    [Form((Param("config", F16),), "asc_set_deq_scale"), Form((Param("config", U64),), "set_deqscale")],
    lambda call: issued(call.tag, call["config"]),
)
ADD_AND_DEQUANTISE = vector_builtin(
    "vaddreluconv_vdeqs162b8",
    "Add, replace the negative sums by 0, and scale to bytes.",
    [form._replace(types=[(I8, I16), (U8, I16)]) for form in repeat_forms(fused.ADD_RELU, flag("high_half"))],
    None,
    refused="no page describes it",
)
