"""The fixpipe's copies out of L0C."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from asc_isa.aliases import standing_for
from asc_isa.dtypes import BF16, BOOL, E4M3, E5M2, F16, F32, HIF8, I4, I8, I16, I32, U8, U16, U32, U64, VOID, DType
from asc_isa.enums import DUAL_TARGET_MODE, QUANT_MODE, RELU_MODE, STORE_CACHE_MODE, UNIT_FLAG_MODE
from asc_isa.families.cube.forms import (
    CACHE_MODE,
    PAIRED_CORES,
    UNIT_FLAG_NOTE,
    numbers,
    unit_flag,
)
from asc_isa.families.move.bursts import TARGETS_OVERLAP
from asc_isa.faults import Code
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, Form, Instruction, with_sync
from asc_isa.params import Param, T, U, flag, pointer
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe, Product, Space
from asc_isa.rules import Breach, Rule, rule


class Conversion(NamedTuple):
    """What a quantisation mode does."""

    source: DType
    target: DType
    scaled: bool = True
    on_a2: bool = True


CONVERSIONS = {
    "F322F16": Conversion(F32, F16, scaled=False),
    "F322BF16": Conversion(F32, BF16, scaled=False),
    "DEQF16": Conversion(I32, F16),
    "DEQS16": Conversion(I32, I16),
    "SHIFTS322S16": Conversion(I32, I16),
    "REQ8": Conversion(I32, I8),
    "REQ4": Conversion(I32, I4),
    "QF322B8_PRE": Conversion(F32, I8),
    "QF322S4_PRE": Conversion(F32, I4),
    "QS322BF16_PRE": Conversion(I32, BF16, on_a2=False),
    "QF322HIF8_PRE_HYBRID": Conversion(F32, HIF8, on_a2=False),
    **{
        f"QF322{name}_PRE": Conversion(F32, target, on_a2=False)
        for name, target in (("FP8", E4M3), ("HIF8", HIF8), ("F16", F16), ("BF16", BF16), ("F32", F32))
    },
}

_SHIFTS = {QUANT_MODE.values[mode]: mode for mode in ("SHIFTS322S16", "VSHIFTS322S16")}

# The forms spell the same operands in several ways.
_SPELLINGS = {
    "dst": ("dst", "dst_addr"),
    "src": ("src", "src_addr"),
    "dst_stride": ("dst_stride", "dst_stride_dst_d", "loop_dst_stride"),
    "src_stride": ("src_stride", "loop_src_stride"),
    "unit_flag": ("unit_flag_mode", "unit_flag_ctl"),
    "split": ("channel_split", "enable_channel_split", "split_en"),
    "nz2nd": ("nz2nd_en", "enable_nz2nd"),
}


def spelt_among(names: Container[str], operand: str) -> str:
    """Returns the name that a form with these parameters has for an operand."""
    return next(name for name in _SPELLINGS.get(operand, [operand]) if name in names)


def spelt(call: Call, operand: str) -> str:
    """This form's name for an operand."""
    return spelt_among(call.operands, operand)


def mode_of(call: Call) -> str:
    mode = QUANT_MODE.member_of_value(call["quant_pre"]) or ""
    if call.product is not Product.A950 and call.overload.types[1] is I32:
        return _SHIFTS.get(call["quant_pre"], mode)
    return mode


def conversion_of(call: Call) -> Conversion:
    source = call.overload.types[1]
    return CONVERSIONS.get(mode_of(call).removeprefix("V"), Conversion(source, source, scaled=False))


def layout_of(call: Call) -> str:
    return "ND" if call[spelt(call, "nz2nd")] else "DN" if call.get("nz2dn_en") else "NZ"


@rule(Code.RANGE, "`quant_pre` must be a member of `QuantMode_t`")
def _is_a_mode(call: Call) -> Breach | None:
    way_out = "name the mode, as in `DEQF16`; its scale goes to `asc_set_l0c_copy_prequant`"
    return None if mode_of(call) else Breach("quant_pre", f"found {call['quant_pre']}", way_out)


@rule(Code.UNSUPPORTED_PRODUCT, "quantising to fp8, hifloat8 or bfloat16, or float to a float type, needs the 950")
def _mode_exists(call: Call) -> Breach | None:
    return None if conversion_of(call).on_a2 else Breach("quant_pre", f"found {mode_of(call)}")


@rule(Code.CONSTRAINT, "`quant_pre` must convert the source's type to the target's")
def _mode_fits(call: Call) -> Breach | None:
    target, source = call.overload.types
    wanted, conversion = (source, I8 if target is U8 else target), conversion_of(call)
    if conversion[:2] == wanted or (target is VOID and conversion.source is source):
        return None
    fitting = (
        ["NoQuant"]
        if source is target
        else [mode for mode, each in CONVERSIONS.items() if each[:2] == wanted and mode != "DEQS16"]
    )
    way_out = f"use {' or '.join(fitting)}" if fitting else f"no mode converts {source} to {target}"
    return Breach("quant_pre", f"{mode_of(call)} converts {conversion.source} to {conversion.target}", way_out)


@rule(Code.CONSTRAINT, "a copy has one layout: NZ to ND and NZ to DN exclude each other")
def _one_layout(call: Call) -> Breach | None:
    return Breach("nz2dn_en", "found both") if call.get("nz2dn_en") and call["nz2nd_en"] else None


@rule(Code.CONSTRAINT, "splitting channels needs float to float, an NZ target, and no unit flag")
def _splittable(call: Call) -> Breach | None:
    if not call[spelt(call, "split")]:
        return None
    target, layout, flagged = conversion_of(call).target, layout_of(call), call[spelt(call, "unit_flag")]
    if target is F32 and layout == "NZ" and not flagged:
        return None
    return Breach(spelt(call, "split"), f"found {target}, {layout} and a unit flag of {flagged}")


@rule(Code.ALIGNMENT, "for an NZ target, `n_size` must be a multiple of 16, or of 8 when channels are split")
def _whole_columns(call: Call) -> Breach | None:
    n, step = call["n_size"], 8 if call[spelt(call, "split")] else 16
    return (
        Breach("n_size", f"found {n}", f"use {rounded_up(n, step)}") if layout_of(call) == "NZ" and n % step else None
    )


@rule(Code.RANGE, "on A2 and A3, NZ to ND takes at most 8192 rows")
def _few_rows(call: Call) -> Breach | None:
    return Breach("m_size", f"found {call['m_size']}") if layout_of(call) == "ND" and call["m_size"] > 8192 else None


@rule(Code.ALIGNMENT, "in UB, the target's stride and its ND rows or DN columns must be multiples of 32 bytes")
def _whole_blocks(call: Call) -> Breach | None:
    bits = conversion_of(call).target.bits
    for name in ("loop_dst_stride", *{"ND": ["n_size"], "DN": ["m_size"], "NZ": []}[layout_of(call)]):
        if call[name] * bits % (8 * BLOCK):
            return Breach(name, f"found {call[name] * bits / 8:g} bytes", f"use a multiple of {8 * BLOCK // bits}")
    return None


@rule(Code.ALIGNMENT, "for 4-bit results, the target's stride and its ND rows or DN columns must be whole bytes")
def _whole_bytes(call: Call) -> Breach | None:
    if conversion_of(call).target is I4:
        for name in (spelt(call, "dst_stride"), "m_size" if layout_of(call) == "DN" else "n_size"):
            if call[name] % 2:
                return Breach(name, f"found {call[name]}", "use an even number")
    return None


@rule(
    Code.CONSTRAINT, "a copy to both vector cores takes no conversion and no DN, and an even M or an N of 32s to halve"
)
def _halves(call: Call) -> Breach | None:
    if not call["dual_dst_ctl"]:
        return None
    if call["quant_pre"] or call["nz2dn_en"]:
        return Breach("dual_dst_ctl", f"found {mode_of(call)} to {layout_of(call)}", "copy to one core at a time")
    name, step = ("m_size", 2) if call["dual_dst_ctl"] == 1 else ("n_size", 32)
    return Breach(name, f"found {call[name]}", f"use a multiple of {step}") if call[name] % step else None


CONFIGURED = Rule(Code.CONSTRAINT, "the registers that its layout, quantisation and ReLU use must be set first")
FINITE_SCALES = Rule(Code.RANGE, "a scale or a slope must be zero or a normal float")
DN_UNIT_FLAG = Rule(Code.CONSTRAINT, "NZ to DN takes a unit flag only with a row stride of 1")

_BYTE_PARAMS = "l2_cache_ctl clip_relu_pre unit_flag_mode unit_flag_ctl relu_post eltwise_op"
_PARAMS = {
    param.name: param
    for param in (
        *numbers(U8, _BYTE_PARAMS),
        *numbers(U16, "m_size src_stride loop_src_stride"),
        *numbers(U32, "dst_stride dst_stride_dst_d loop_dst_stride"),
        *numbers(U64, "quant_pre quant_post"),
        Param("n_size", U16, high=4095),
        Param("relu_pre", U8, high=3),
        Param("dual_dst_ctl", U8, high=2),
    )
}


def _form(
    product: Product, target: Space, names: str, floats: tuple[DType, ...], integers: tuple[DType, ...], *rules: Rule
) -> Form:
    dst, src, *rest = names.split()
    params = (pointer(dst, target, T), pointer(src, Space.L0C, U), *(_PARAMS.get(name) or flag(name) for name in rest))
    by_product = (_one_layout, _whole_bytes) if product is Product.A950 else (_mode_exists, _few_rows)
    flagged = unit_flag(next(name for name in _SPELLINGS["unit_flag"] if name in rest))
    cached = [CACHE_MODE] if "l2_cache_ctl" in rest else []
    return Form(
        params,
        products=ONLY_950 if product is Product.A950 else A2_A3,
        types=(*((dtype, F32) for dtype in floats), *((dtype, I32) for dtype in integers)),
        rules=(flagged, *cached, _is_a_mode, *by_product, _mode_fits, _splittable, _whole_columns, *rules),
    )


_ENUMS = {
    "l2_cache_ctl": STORE_CACHE_MODE,
    "dual_dst_ctl": DUAL_TARGET_MODE,
    "unit_flag": UNIT_FLAG_MODE,
    "quant_pre": QUANT_MODE,
    "relu_pre": RELU_MODE,
}


def _short_form(form: Form, *own: str) -> Form:
    """Returns the alias of a form of the 950 that has enumerations, and none of the reserved operands."""
    names = [param.name for param in form.params]
    operands = (*own, "unit_flag", "quant_pre", "relu_pre", "split", "nz2nd", "nz2dn_en", "clip_relu_pre")
    params = (*form.params[:6], *(Param(spelt_among(names, each), _ENUMS.get(each, BOOL)) for each in operands))
    reserved = set(names) - {param.name for param in params}
    types = [(target, source) for source in (F32, I32) for target in (*_NARROW, I4, source) if target is not VOID]
    return standing_for(form, params, **dict.fromkeys(reserved, 0))._replace(types=types)


def _store(target: Space, forms: list[Form], own: tuple[str, ...], *notes: str) -> Instruction:
    """`own` are the operands that only this target's short form has."""
    on_950 = next(form for form in forms if form.products == ONLY_950)
    return Instruction(
        f"asc_copy_l0c2{target}".lower(),
        f"Copy an `m_size` by `n_size` result from L0C to {target}, converting it on the way.",
        forms,
        aliases=[_short_form(on_950, *own)],
        pipe=Pipe.FIX,
        rules=[CONFIGURED, FINITE_SCALES, DN_UNIT_FLAG, TARGETS_OVERLAP],
        notes=[
            "The source's stride counts rows, from one column of fractals to the next.",
            "The target's stride counts elements, from row to row (ND), from column to column (DN), or between columns "
            "of fractals (NZ). On A2 and A3 that of NZ counts blocks of 32 bytes.",
            "An NZ target's fractals are 16 wide, 8 with split channels, 32 for 8-bit types (a last one, 16), and 64 "
            "for 4-bit ones (a last one is filled up with zeros).",
            "`quant_pre` is a `QuantMode_t`. Its word comes from `asc_set_l0c_copy_prequant`, or for a `V` mode from "
            "FB, one for each column: see `asc_set_l0c2gm_config`.",
            "`relu_pre` is 0 for none, 1 for ReLU, 2 for a leaky one, and on the 950 3 for a slope for each column.",
            UNIT_FLAG_NOTE,
            "Clipping, DEQS16, the second stage (`_post`), element-wise operations, `c0_pad_en`, `broadcast_en`, and "
            "on A2 and A3 4-bit results, are `not-simulated`.",
            *notes,
        ],
    )


_NARROW = (BF16, F16, E4M3, E5M2, HIF8, I8, U8, VOID)
_POST = "quant_post relu_post clip_relu_post eltwise_op eltwise_antq_en c0_pad_en"
_HEAD_950 = "dst_addr src_addr n_size m_size loop_dst_stride loop_src_stride"
_TAIL_950 = f"clip_relu_pre unit_flag_ctl quant_pre relu_pre split_en nz2nd_en {_POST} broadcast_en nz2dn_en"
_HEAD_L1 = "dst src n_size m_size dst_stride src_stride"
_TAIL_L1 = f"clip_relu_pre unit_flag_mode quant_pre relu_pre channel_split nz2nd_en {_POST}"

_TYPED_TO_L1 = _form(Product.A950, Space.L1, f"{_HEAD_L1} {_TAIL_L1}", (F16, I8, U8, F32), (F16, I8, U8, I32))

TO_GM = _store(
    Space.GM,
    with_sync(
        _form(
            Product.A2,
            Space.GM,
            "dst src n_size m_size dst_stride_dst_d src_stride "
            "unit_flag_mode quant_pre relu_pre channel_split nz2nd_en",
            (F16, BF16, I8, U8, F32),
            (F16, I16, I8, I32),
        ),
        _form(Product.A950, Space.GM, f"{_HEAD_950} l2_cache_ctl {_TAIL_950}", (*_NARROW, F32), (*_NARROW, I32)),
    ),
    ("l2_cache_ctl",),
    "It obeys the atomic mode.",
)
TO_L1 = _store(
    Space.L1,
    [
        *with_sync(
            _form(
                Product.A2,
                Space.L1,
                f"{_HEAD_L1} unit_flag_mode quant_pre relu_pre enable_channel_split enable_nz2nd",
                (F16, BF16, I8, VOID),
                (F16, I16, I8, U8, VOID),
            ),
            _form(
                Product.A950,
                Space.L1,
                f"{_HEAD_L1} l2_cache_ctl {_TAIL_L1} broadcast_en nz2dn_en",
                (VOID,),
                (VOID,),
            ),
        ),
        _TYPED_TO_L1._replace(
            params=tuple(p._replace(type=U8) if p.name == "eltwise_antq_en" else p for p in _TYPED_TO_L1.params)
        ),
    ],
    (),
)
TO_UB = _store(
    Space.UB,
    with_sync(
        _form(
            Product.A950,
            Space.UB,
            f"{_HEAD_950} dual_dst_ctl sub_blockid {_TAIL_950}",
            (*_NARROW, F32),
            (*_NARROW, I32),
            _whole_blocks,
            _halves,
            PAIRED_CORES,
        )
    ),
    ("sub_blockid", "dual_dst_ctl"),
    "`dual_dst_ctl` is 0 for the vector core `sub_blockid`; 1 gives each core half the rows, and 2 half the columns.",
)
