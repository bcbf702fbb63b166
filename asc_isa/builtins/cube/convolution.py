"""The 3D (img2col) loads, and their configuration registers."""

from __future__ import annotations

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Lowering, Typed, issued
from asc_isa.builtins.move.deriving import (
    as_elements,
    builtin_for,
    form_of,
    operands_of,
    packed,
    refused_packed,
    unpacked,
    untyped,
    word_setter,
)
from asc_isa.dtypes import I4, VOID
from asc_isa.enums import FMATRIX_CONFIG, LOAD3D_CONFIG, ConfigType
from asc_isa.families.cube.convolution import (
    IMG2COL_TO_L0A,
    IMG2COL_TO_L0B,
    SET_BOUNDARY,
    SET_FMATRIX,
    SET_PADDING_B,
    SET_PADDING_WORD,
    SET_REPEAT,
    SET_REPEAT_B,
)
from asc_isa.instruction import Instruction
from asc_isa.params import ub
from asc_isa.products import A2_A3, Product

_PART = ConfigType("part of the matrix", "k_extension:16 m_extension:16 k_start_pt:16 m_start_pt:16")
_FILTER = ConfigType(
    "filter",
    "stride_w:6 stride_h:6 filter_w:8 filter_h:8 dilation_filter_w:8 dilation_filter_h:8 "
    "filter_size_w:1 filter_size_h:1 transpose:1 f_matrix_ctrl:1 channel_size:16",
)
_WORDS = ("config0", "config1")


def _load(name: str, instruction: Instruction) -> Builtin:
    def lower(call: BuiltinCall) -> Issued:
        fields = {}
        if call.tag == "packed":
            fields = unpacked(call, "config0", _PART) | unpacked(call, "config1", _FILTER)
        return issued(instruction.name, *operands_of(call, *_WORDS), *fields.values())

    on_a2, on_950 = form_of(instruction, Product.A2), form_of(instruction, Product.A950)
    on_a2 = on_a2._replace(types=[dtype for dtype in on_a2.types or () if dtype is not I4])
    return builtin_for(
        instruction, name, [on_a2, refused_packed(on_a2, *_WORDS), on_950, packed(on_950, *_WORDS)], lower
    )


_UNTYPED = untyped(form_of(IMG2COL_TO_L0A, Product.A2))
_TO_UB = _UNTYPED._replace(params=(ub("dst", VOID), *_UNTYPED.params[1:]))

LOADS = (
    _load("img2colv2_cbuf_to_ca", IMG2COL_TO_L0A),
    _load("img2colv2_cbuf_to_cb", IMG2COL_TO_L0B),
    builtin_for(IMG2COL_TO_L0A, "img2colv2_cbuf_to_ca_s4", [_UNTYPED], as_elements(IMG2COL_TO_L0A.name, I4)),
    Builtin(
        "img2colv2_cbuf_to_ub",
        "Unroll a feature map in L1 into UB.",
        [_TO_UB, packed(_TO_UB, *_WORDS)],
        products=A2_A3,
        refused="a 3D load into UB, to which the L1 of these chips has no path",
    ),
)


def _as_config(name: str, config: ConfigType) -> Lowering:
    return lambda call: issued(name, Typed(config, call.value("config")))


SETTERS = (
    word_setter(SET_FMATRIX, "set_fmatrix", _as_config(SET_FMATRIX.name, FMATRIX_CONFIG)),
    word_setter(SET_FMATRIX, "set_fmatrix_b", _as_config(f"{SET_FMATRIX.name}_b", FMATRIX_CONFIG)),
    word_setter(SET_REPEAT, "set_l3d_rpt", _as_config(SET_REPEAT.name, LOAD3D_CONFIG)),
    word_setter(SET_REPEAT_B, "set_l3d_rpt_b"),
    word_setter(SET_PADDING_WORD, "set_padding"),
    word_setter(SET_PADDING_B, "set_padding_b"),
    word_setter(SET_BOUNDARY, "set_l1_3d_size"),
)
