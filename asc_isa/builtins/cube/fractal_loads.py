"""The 2D loads, which move whole fractals into L1, L0A and L0B, and the fills."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, Lowering, Typed, issued
from asc_isa.builtins.move.deriving import (
    SID,
    as_elements,
    builtin_for,
    form_of,
    inserted,
    operands_of,
    packed,
    refused_packed,
    unpacked,
    untyped,
    word_setter,
)
from asc_isa.dtypes import BF16, BOOL, E8M0, F16, I4, I8, I16, I64, U8, U32, VOID, DType
from asc_isa.enums import FILL_CONFIG, ConfigType, EnumType
from asc_isa.families.cube.fractal_loads import (
    FILLS,
    GRID_FROM_GM,
    GRIDS,
    RUNS,
    SCALES,
    SET_SOURCE_STRIDE,
    SPARSE,
    SQUARES,
    SQUARES_OF_INT4,
)
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, PointerType, U, flag, pointer
from asc_isa.products import A2_A3, Product, Space, Unit

DIRECTION = EnumType("addr_cal_mode_t", "inc dec")

_BUFFERS = {Space.GM: "gm", Space.L1: "cbuf", Space.L0A: "ca", Space.L0B: "cb"}
_GRID_PLACE = ConfigType("place of a grid", "m_start_position:16 k_start_position:16 m_step:8 k_step:8")
_GRID_STRIDES = ConfigType("strides of a grid", "src_stride:16 dst_stride:16")
_FALLING = "enable_addr_decrement"
_TRANSPOSE = flag("transpose")
_DIRECTION = Param("direction", DIRECTION)


def _space(instruction: Instruction, index: int) -> Space:
    return Space(instruction.forms[0].params[index].type.space)


def _name(instruction: Instruction) -> str:
    return f"load_{_BUFFERS[_space(instruction, 1)]}_to_{_BUFFERS[_space(instruction, 0)]}"


def _and_four_bits(instruction: Instruction, name: str, forms: list[Form], lower: Lowering) -> Iterator[Builtin]:
    """Yields the builtin for the forms' types of 8 bits or more, and its `_s4` twin for the narrower ones."""
    types = [dtype for dtype in forms[0].types or () if isinstance(dtype, DType)]
    wide = [dtype for dtype in types if not dtype.packed]
    typed = [form if form.refused else form._replace(types=wide) for form in forms]
    if wide:
        yield builtin_for(instruction, name, typed, lower)
    if wide != types:
        yield builtin_for(instruction, name, map(untyped, forms), lower, variants={"_s4": I4})


def _runs(instruction: Instruction) -> Iterator[Builtin]:
    def lower(call: BuiltinCall) -> Issued:
        if "hw_wait" in call:
            call.require("hw_wait", 0)
        operands = operands_of(call, "hw_wait", "transpose", "direction", dtype=call.variant)
        gap = [] if "dst_gap" in call else [0]
        options: dict[str, Any] = {}
        if "transpose" in call and call.value("transpose"):
            options["transpose"] = True
        if "direction" in call and call.value("direction") == "dec":
            options[_FALLING] = True
        return issued(instruction.name, *operands, *gap, **options)

    form = form_of(instruction, Product.A2)
    transpose = [_TRANSPOSE] if _space(instruction, 1) is Space.L1 else []
    word = refused_packed(form, "config")
    forms = [
        inserted(form, SID, *transpose, _DIRECTION),
        inserted(form, SID, flag("hw_wait"), *transpose, _DIRECTION),
        inserted(form._replace(params=form.params[:-1]), SID, *transpose),
        inserted(word, *transpose),
        inserted(word, *transpose, _DIRECTION),
    ]
    return _and_four_bits(instruction, _name(instruction), forms, lower)


def _grids(instruction: Instruction) -> Iterator[Builtin]:
    def lower(call: BuiltinCall) -> Issued:
        name = instruction.name + ("_transpose" if call.value("transpose") else "")
        operands = operands_of(call, "transpose", "config0", "config1", dtype=call.variant)
        if call.tag != "packed":
            return issued(name, *operands)
        place, strides = unpacked(call, "config0", _GRID_PLACE), unpacked(call, "config1", _GRID_STRIDES)
        return issued(name, *operands, *place.values(), I16.wrap(strides["src_stride"]), strides["dst_stride"])

    form = form_of(instruction, Product.A950)
    forms = [inserted(each, _TRANSPOSE) for each in (form, packed(form, "config0", "config1"))]
    return _and_four_bits(instruction, _name(instruction), forms, lower)


def _grids_from_gm() -> Iterator[Builtin]:
    def lower(call: BuiltinCall) -> Issued:
        return issued(GRID_FROM_GM.name, *operands_of(call, dtype=U8 if call.variant else None))

    form = inserted(form_of(GRID_FROM_GM, Product.A950), SID, before="decomp_mode")
    return _and_four_bits(GRID_FROM_GM, "load_gm_to_cbuf_2dv2", [form], lower)


def _squares(instruction: Instruction, product: Product, name: str) -> Iterator[Builtin]:
    def lower(call: BuiltinCall) -> Issued:
        is_falling = call.value(_FALLING) in (1, "dec")
        operands = operands_of(call, _FALLING, dtype=call.variant)
        if product is Product.A950:
            options: dict[str, Any] = {_FALLING: True} if is_falling else {}
            return issued(instruction.name, *operands, **options)
        return issued(instruction.name, *operands[:-1], is_falling, operands[-1])

    own = form_of(instruction, product)
    own = own._replace(params=tuple(param for param in own.params if param.name != _FALLING))
    # The vendor's code passes the direction both as a bool and as `inc`.
    forms = [inserted(own, Param(_FALLING, type_), before="dst_frac_gap") for type_ in (BOOL, DIRECTION)]
    if product is Product.A2:
        forms.append(refused_packed(own, "config", "gap"))
    return _and_four_bits(instruction, name, forms, lower)


def _scales(instruction: Instruction, name: str) -> Builtin:
    form = untyped(form_of(instruction, Product.A950))
    return builtin_for(instruction, name, [form], as_elements(instruction.name, E8M0))


def _sparse(call: BuiltinCall) -> Issued:
    """The high half of `src` is the address of the indices."""
    index, src = (Typed(PointerType(Space.L1, I8), address) for address in divmod(call.value("src"), 1 << 32))
    return issued(SPARSE.name, call["dst"], src, index, call["start_index"], call["repeat"])


_SPARSE = form_of(SPARSE, Product.A2)

LOADS = (
    *(builtin for instruction in RUNS for builtin in _runs(instruction)),
    *(builtin for instruction in GRIDS for builtin in _grids(instruction)),
    *_grids_from_gm(),
    word_setter(SET_SOURCE_STRIDE, SET_SOURCE_STRIDE.name),
    *_squares(SQUARES[0], Product.A2, "load_cbuf_to_ca_transpose"),
    *_squares(SQUARES[1], Product.A2, "load_cbuf_to_cb_transpose"),
    *_squares(SQUARES_OF_INT4, Product.A2, "load_cbuf_to_cb_transpose"),
    *_squares(SQUARES[1], Product.A950, "load_cbuf_to_cb_transpose"),
    *map(_scales, SCALES, ("load_cbuf_to_ca_mx", "load_cbuf_to_cb_mx")),
    builtin_for(
        SPARSE,
        "load_cbuf_to_cb_sp",
        [
            _SPARSE._replace(params=tuple(param for param in _SPARSE.params if param.name != "index")),
            refused_packed(_SPARSE, "config"),
        ],
        _sparse,
    ),
)


def _fill(instruction: Instruction) -> Builtin:
    def lower(call: BuiltinCall) -> Issued:
        word = call.value("config") % (1 << 64)
        return issued(instruction.name, call["dst"], call["value"], Typed(FILL_CONFIG, word))

    target = _space(instruction, 0)
    params = (pointer("dst", target), Param("config", I64), Param("value", U))
    # A target of bfloat16 has a name for each type of value.
    others = [pair for pair in instruction.types if isinstance(pair, tuple) and pair[0] is not BF16]
    forms = [
        Form(params, types=others),
        *(
            Form(params, suffix=end, types=[(BF16, value)])
            for end, value in (("_bf16", BF16), ("_h", F16), ("_ui", U32))
        ),
    ]
    return builtin_for(instruction, f"create_{_BUFFERS[target]}_matrix", forms, lower)


MATRIX_FILLS = tuple(map(_fill, FILLS))

_ONLY_ON_KIRIN = "a fill from a register, which the vendor's code shows only on other chips: use `create_*_matrix`"

REFUSED = (
    Builtin(
        "set_l0_set_value",
        "Set the value of the fills from a register.",
        [Form((Param("value", dtype),), suffix=end) for end, dtype in (("_h", F16), ("_bf16", BF16), ("_ui", U32))],
        products=A2_A3,
        unit=Unit.CUBE,
        refused=_ONLY_ON_KIRIN,
    ),
    *(
        Builtin(
            f"set_{str(target).lower()}_2d",
            f"Fill blocks of {target} with the value of `set_l0_set_value_*`.",
            [Form((pointer("dst", target, VOID), Param("config", I64)))],
            products=A2_A3,
            refused=_ONLY_ON_KIRIN,
        )
        for target in (Space.L1, Space.L0A, Space.L0B)
    ),
)
