"""Arithmetic and logic, lane by lane, and the mask that selects the lanes."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued, same_as
from asc_isa.builtins.vector.forms import like, repeat_forms, vector_builtin, with_stride_modes
from asc_isa.dtypes import F16, F32, I8, I16, U8, U16
from asc_isa.families.vector import arithmetic, fused, logic
from asc_isa.families.vector.fill import DUPLICATE
from asc_isa.families.vector.forms import stride_params
from asc_isa.families.vector.mask import SET_MASK_MODE_950, SET_VECTOR_MASK_950
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, T, flag, ub
from asc_isa.products import Product

_PLAIN = {
    "vadd": arithmetic.ADD,
    "vsub": arithmetic.SUB,
    "vmul": arithmetic.MUL,
    "vdiv": arithmetic.DIV,
    "vmax": arithmetic.MAX,
    "vmin": arithmetic.MIN,
    "vadds": arithmetic.ADD_SCALAR,
    "vmuls": arithmetic.MUL_SCALAR,
    "vlrelu": arithmetic.LEAKYRELU,
    "vabs": arithmetic.ABS,
    "vrelu": arithmetic.RELU,
    "vsqrt": arithmetic.SQRT,
    "vrsqrt": arithmetic.RSQRT,
    "vrec": arithmetic.RCP,
    "vexp": arithmetic.EXP,
    "vaxpy": fused.AXPY,
    "vmadd": fused.MUL_ADD,
    "vmaddrelu": fused.MUL_ADD_RELU,
    "vshl": logic.SHIFTLEFT,
    "vand": logic.AND,
    "vor": logic.OR,
    "vnot": logic.NOT,
}
_WITH_STRIDE_MODES = {
    "vmaxs": arithmetic.MAX_SCALAR,
    "vmins": arithmetic.MIN_SCALAR,
    "vln": arithmetic.LOG,
    "vmla": fused.FMA,
    "vmulconv_f162s8": fused.MUL_CAST[0],
    "vmulconv_f162u8": fused.MUL_CAST[1],
}
ARITHMETIC = (
    *(like(name, instruction) for name, instruction in _PLAIN.items()),
    *(with_stride_modes(name, instruction) for name, instruction in _WITH_STRIDE_MODES.items()),
)


def _then_relu(name: str, instruction: Instruction) -> tuple[Builtin, ...]:
    """Returns the builtin that keeps the type, and one for each narrower result."""
    (plain,), (narrowing,) = repeat_forms(instruction), repeat_forms(instruction, flag("high_half"))
    lower = same_as(instruction.name, high_half=0)
    forms = {
        name: plain._replace(types=[(dtype, dtype) for dtype in (I16, F16, F32)]),
        f"{name}conv_s162s8": narrowing._replace(types=[(I8, I16)]),
        f"{name}conv_f162s8": narrowing._replace(types=[(I8, F16)]),
        f"{name}conv_f322f16": narrowing._replace(types=[(F16, F32)]),
    }
    return tuple(vector_builtin(name, instruction.summary, [form], lower) for name, form in forms.items())


THEN_RELU = (*_then_relu("vaddrelu", fused.ADD_RELU), *_then_relu("vsubrelu", fused.SUB_RELU))


def _shift_right(call: BuiltinCall) -> Issued:
    rounds = call.value("round") if call.dtype.signed else call.require("round", 0)
    return issued("asc_shiftright_round" if rounds else "asc_shiftright", *call.passed("round"))


SHIFT_RIGHT = vector_builtin(
    "vshr", logic.SHIFTRIGHT.summary, repeat_forms(logic.SHIFTRIGHT, flag("round")), _shift_right
)

FILL = vector_builtin(
    "vector_dup",
    "Write the scalar `src` to every enabled lane. A scalar has no strides, so those of `src` are ignored.",
    [Form((ub("dst"), Param("src", T), Param("repeat", U8), *stride_params(("dst", "src"), U16)))],
    lambda call: issued("asc_duplicate", *call.passed("src_block_stride", "src_repeat_stride")),
    types=DUPLICATE.types,
)


def _set_mask(call: BuiltinCall) -> Issued:
    prefix = "" if call.product is Product.A950 else "asc_"
    return issued(prefix + call.overload.name, *call.passed())


# They have no `unit`, since cube kernels begin with them too.
MASKS = tuple(
    Builtin(instruction.name, instruction.summary, instruction.forms, _set_mask, variants=instruction.variants)
    for instruction in (SET_VECTOR_MASK_950, SET_MASK_MODE_950)
)
