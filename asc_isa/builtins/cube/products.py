"""The matrix products."""

from __future__ import annotations

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Passed, Typed, issued
from asc_isa.builtins.move.deriving import builtin_for, form_of, inserted, packed, refused_packed, unpacked
from asc_isa.dtypes import I4, I32, U8, U64, VOID
from asc_isa.enums import ConfigType
from asc_isa.families.cube.forms import numbers
from asc_isa.families.cube.products import MMAD, MMAD_INT4, MMAD_MX, MMAD_SPARSE
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, flag
from asc_isa.products import Product

_CONFIG = ConfigType(
    "product",
    "m:12 k:12 n:12 reserved1:19 unit_flag:2 reserved2:4 disable_gemv:1 c_matrix_source:1 c_matrix_init_val:1",
)


def _product(name: str, instruction: Instruction, *forms: Form) -> Builtin:
    def lower(call: BuiltinCall) -> Issued:
        c, a, b, *rest = call.passed("bias", "config")
        if instruction is MMAD_INT4:
            a, b = a.cast(I4), b.cast(I4)
        fields = unpacked(call, "config", _CONFIG).values() if call.tag == "packed" else ()
        # Where no operand has the address of the biases, the high half of the result's address does.
        bias, address = divmod(call.value(c.name), 1 << 32)
        result: Passed | Typed = Typed(call.overload.types_by_name[c.name], address) if bias else c
        if "bias" in call:
            bias = call.value("bias")
        return issued(instruction.name, result, a, b, *rest, *fields, **({"bias": bias} if bias else {}))

    return builtin_for(instruction, name, forms, lower)


def _with_bias(form: Form) -> Form:
    return inserted(form, Param("bias", U64), before="left_height")


def _with_offsets(form: Form) -> Form:
    form = inserted(form, *numbers(U8, "feat_offset smask_offset"), before="unit_flag")
    return inserted(form, flag("is_weight_offset"), before="c_matrix_source")


def _on_950(instruction: Instruction) -> list[Form]:
    form = form_of(instruction, Product.A950)
    return [form, _with_bias(form), packed(form, "config", pointers=3)]


_ON_A2 = form_of(MMAD, Product.A2)
_INT4 = _ON_A2._replace(types=[(VOID, VOID, I32)])

PRODUCTS = (
    _product(
        "mad",
        MMAD,
        _ON_A2,
        _with_bias(_ON_A2),
        _with_offsets(_ON_A2),
        refused_packed(_ON_A2, "config", pointers=3),
        *_on_950(MMAD),
    ),
    _product("mad_s4", MMAD_INT4, _INT4, _with_offsets(_INT4)),
    _product("mad_mx", MMAD_MX, *_on_950(MMAD_MX)),
    _product("mad_sp", MMAD_SPARSE, form_of(MMAD_SPARSE, Product.A2)),
)
