"""The fixpipe's copies out of L0C, and their configuration registers."""

from __future__ import annotations

from typing import Any

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Passed, issued
from asc_isa.builtins.move.deriving import (
    as_fields,
    builtin_for,
    form_of,
    inserted,
    operands_of,
    packed,
    unpacked,
    with_sid,
    word_setter,
)
from asc_isa.dtypes import F32, I8, I32, U8, U64, VOID, DType
from asc_isa.enums import ConfigType
from asc_isa.families.cube.store_registers import (
    GET_TABLES_WORD,
    SET_BATCH,
    SET_QUANT,
    SET_QUANT_POST,
    SET_ROW_STRIDE,
    SET_SLOPE,
    SET_SLOPE_WORD,
    SET_TABLES,
    TABLES_WORD,
)
from asc_isa.families.cube.stores import TO_GM, TO_L1, TO_UB, spelt_among
from asc_isa.instruction import Form, Instruction
from asc_isa.params import flag
from asc_isa.products import Product

_XM = ConfigType("xm", "reserved_sid:4 n_size:12 m_size:16 dst_stride:32")
_XT_FIELDS = "src_stride:16 reserved1:13 quant_high:1 reserved2:2 unit_flag:2 quant_pre:5 relu_pre:3 split:1 nz2nd:1"
_XT_ON_A2 = ConfigType("xt", _XT_FIELDS)
_XT_ON_950 = ConfigType("xt", f"{_XT_FIELDS} reserved3:18 nz2dn_en:1")
# The 950's switches that the C API and the C++ API always turn off, each with the operand that it comes before.
_ALWAYS_OFF = {"loop_enhance_en": "eltwise_op", "loop_enhance_merge_en": "c0_pad_en", "wino_post_en": "broadcast_en"}


def _unpacked_operands(call: BuiltinCall, names: list[str]) -> list[int]:
    """Returns the operands of these names from the two config words. What has no field there is 0."""
    xt = _XT_ON_950 if call.product is Product.A950 else _XT_ON_A2
    fields = unpacked(call, "xm", _XM) | unpacked(call, "xt", xt)
    fields["quant_pre"] |= fields.pop("quant_high") << 5
    by_name = {spelt_among(names, field): value for field, value in fields.items()}
    return [by_name.get(name, 0) for name in names]


def _long_form(form: Form, product: Product) -> Form:
    """Returns the builtin's form for one of the instruction."""
    if product is Product.A950:
        for name, following in _ALWAYS_OFF.items():
            form = inserted(form, flag(name), before=following)
    return with_sid(form)


def _operands(call: BuiltinCall) -> list[Passed]:
    for switch in _ALWAYS_OFF:
        if switch in call:
            call.require(switch, 0)
    return operands_of(call, *_ALWAYS_OFF)


def _store(name: str, instruction: Instruction, product: Product) -> Builtin:
    own = form_of(instruction, product)
    own_types = [pair for pair in own.types or () if isinstance(pair, tuple)]
    # The C API lacks pairs of types that the builtins have. The mode and its word decide the result all the same.
    stand_ins: dict[Any, DType] = {}
    if product is Product.A950 and instruction is TO_L1:
        stand_ins = dict.fromkeys(form_of(TO_GM, product).types or (), VOID)
    elif product is Product.A2:
        stand_ins = {(U8, source): I8 for target, source in own_types if target is I8 and (U8, source) not in own_types}

    def lower(call: BuiltinCall) -> Issued:
        dst, src, *rest = _operands(call)
        if stand_in := stand_ins.get(call.overload.types):
            dst = dst.cast(stand_in)
        if call.tag == "packed":
            return issued(instruction.name, dst, src, *_unpacked_operands(call, [p.name for p in own.params[2:]]))
        return issued(instruction.name, dst, src, *rest)

    typed = own._replace(types=[pair for pair in (*own_types, *stand_ins) if pair[0] is not VOID])
    # The sources give the fields of the 950's words only for the copy to global memory.
    words = [packed(typed, "xm", "xt")] if product is Product.A2 or instruction is TO_GM else []
    return builtin_for(instruction, name, [_long_form(typed, product), *words], lower)


def _to_four_bits(name: str, instruction: Instruction, product: Product) -> Builtin:
    def lower(call: BuiltinCall) -> Issued:
        dst, *rest = _operands(call)
        return issued(instruction.name, dst.cast(VOID), *rest)

    form = _long_form(form_of(instruction, product), product)._replace(types=[(VOID, F32), (VOID, I32)])
    return builtin_for(instruction, name, [form], lower)


STORES = (
    *(_store("copy_matrix_cc_to_gm", TO_GM, product) for product in (Product.A2, Product.A950)),
    *(_store("copy_matrix_cc_to_cbuf", TO_L1, product) for product in (Product.A2, Product.A950)),
    _store("copy_matrix_cc_to_ub", TO_UB, Product.A950),
    _to_four_bits("copy_matrix_cc_to_cbuf_b4", TO_L1, Product.A2),
    _to_four_bits("copy_matrix_cc_to_gm_s4", TO_GM, Product.A950),
    _to_four_bits("copy_matrix_cc_to_cbuf_s4", TO_L1, Product.A950),
    _to_four_bits("copy_matrix_cc_to_ub_s4", TO_UB, Product.A950),
)


def _batch(name: str, instruction: Instruction, width: int) -> Builtin:
    layout = ConfigType("batch", f"nd_num:16 src_nd_stride:16 dst_nd_stride:{width}")
    return word_setter(instruction, name, as_fields(instruction.name, layout))


SETTERS = (
    _batch("set_nd_para", SET_BATCH[0], 16),
    _batch("set_loop3_para", SET_BATCH[1], 32),
    word_setter(SET_ROW_STRIDE, "set_channel_para"),
    word_setter(SET_QUANT, "set_quant_pre"),
    word_setter(SET_QUANT_POST, "set_quant_post"),
    word_setter(SET_SLOPE_WORD, "set_relu_alpha"),
    builtin_for(SET_SLOPE, "set_lrelu_alpha", [form_of(SET_SLOPE, Product.A2)]),
    word_setter(SET_TABLES, "set_fpc", as_fields(SET_TABLES.name, TABLES_WORD)),
    builtin_for(GET_TABLES_WORD, "get_fpc", [Form(returns=U64)]),
)
