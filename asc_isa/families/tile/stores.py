"""From tiles to global memory."""

from __future__ import annotations

from math import prod

from asc_isa.dtypes import F16, F32, I8, I32, U8, DType
from asc_isa.families.system.atomic_modes import ATOMIC_TYPES
from asc_isa.families.tile import checks
from asc_isa.families.tile.checks import QUANT_WORD, QUANT_WORDS, has_layout, only_if, pairs, within
from asc_isa.faults import WARNING, Code
from asc_isa.instruction import Call, Form, Instruction, Types
from asc_isa.params import Location, Param, U, option, tile, view
from asc_isa.products import A2_A3, BLOCK, ONLY_950, Pipe, Product
from asc_isa.rules import Breach, Rule, rule
from asc_isa.tile_enums import ATOMIC_TYPE, RELU_MODE, STORE_PHASE
from asc_isa.values import View
from asc_isa.views import implied_channels

_ATOMIC = option("atomicType", ATOMIC_TYPE, "AtomicNone")
_PHASE = option("Phase", STORE_PHASE, "Unspecified")
_RELU = option("reluPreMode", RELU_MODE, "NoRelu")


@rule(Code.NO_OVERLOAD, f"AtomicAdd needs a destination of {', '.join(map(str, ATOMIC_TYPES))}")
def adds_atomically(call: Call) -> Breach | None:
    dtype = call["dst"].dtype
    return Breach("dst", f"found {dtype}") if call["atomicType"] == "AtomicAdd" and dtype not in ATOMIC_TYPES else None


@rule(Code.CONSTRAINT, "the view must have the tile's layout, unless the tile has one row or one column")
def same_layout(call: Call) -> Breach | None:
    target, source = call["dst"], call["src"]
    if target.layout == source.layout or 1 in (source.rows, source.cols):
        return None
    return Breach("dst", f"found {target.layout} for a tile in {source.layout}", "a store does not change the layout")


@rule(Code.CONSTRAINT, "64-bit elements go only from ND to ND, or from DN to DN")
def wide_is_plain(call: Call) -> Breach | None:
    target, source = call["dst"].layout, call["src"].layout
    is_plain = target == source != "NZ"
    return Breach("src", f"found {source} to {target}") if call.dtype.size == 8 and not is_plain else None


def _is_nz(call: Call) -> bool:
    return call["src"].layout == "NZ"


_COPY_RULES = (checks.same_element_size, has_layout("src", "ND", "DN", "NZ"), same_layout)
_A2_RULES = (
    *_COPY_RULES,
    wide_is_plain,
    *only_if(_is_nz, "in NZ", checks.ends_in_fractals("dst")),
    checks.few_bursts("dst", "src"),
    checks.not_empty("dst", "src", WARNING),
    checks.fills_view("dst", "src"),
)
_950_RULES = (
    *_COPY_RULES,
    has_layout("dst", "ND", "DN", "NZ"),
    *only_if(_is_nz, "in NZ", checks.ends_in_fractals("dst", (I32, F32))),
    checks.fills_view("dst", "src"),
)


def channel_block(target: View) -> int:
    """C0: how many columns of an accumulator lie side by side in NZ, NC1HWC0 or NDC1HWC0."""
    return implied_channels(target.dtype) if target.layout == "NDC1HWC0" else target.shape[4]


def _channel_blocks(dtype: DType) -> tuple[int, ...]:
    return {F32: (8, 16), I32: (16, 8)}.get(dtype, (BLOCK // dtype.size,))


@rule(Code.CONSTRAINT, "in NZ and NC1HWC0, the view's last dimension must span 32 bytes, or be 16 for a 32-bit type")
def whole_channel_blocks(call: Call) -> Breach | None:
    target = call["dst"]
    allowed = _channel_blocks(target.dtype)
    if target.layout in ("NZ", "NC1HWC0") and target.shape[4] not in allowed:
        return Breach("dst", f"found {target.shape[4]}", f"use {allowed[0]}")
    if target.layout == "NZ" and target.shape[3] != 16:
        return Breach("dst", f"found fractals of {target.shape[3]} rows", "end the shape in 16 and the channel block")
    return None


def _as_matrix(target: View) -> tuple[int, int]:
    """Returns the rows or pixels, and the columns or channels, that a view holds."""
    s0, s1, s2, s3, s4 = target.shape
    images = {
        "NC1HWC0": (s0 * s2 * s3, s1 * s4),
        "NDC1HWC0": (s0 * s3 * s4, s1 * s2 * channel_block(target)),
        "NHWC": (s1 * s2 * s3, s4),
        "NCHW": (s1 * s3 * s4, s2),
        "NCDHW": (s0 * s3 * s4, s1),
    }
    return images.get(target.layout) or checks.matrix_shape(target, target.layout)


@rule(
    Code.CONSTRAINT,
    "in ND, the valid columns must be the view's columns: their quotient is the number of matrices that are stored",
)
def stores_one_matrix(call: Call) -> Breach | None:
    target, source = call["dst"], call["src"]
    if target.layout != "ND" or target.shape[4] <= source.valid[1] < 2 * target.shape[4]:
        return None
    return checks.valid_breach("dst", source, _as_matrix(target))


@rule(
    Code.CONSTRAINT,
    "the valid rows must be the view's rows or pixels (N*H*W), and the valid columns its columns or channels",
    WARNING,
)
def acc_fills_view(call: Call) -> Breach | None:
    """The valid region is stored whatever the view holds. Only debug builds assert this, and not for the 950's ND."""
    target, source = call["dst"], call["src"]
    rows, cols = _as_matrix(target)
    if call.product is Product.A950 and target.layout == "ND" and source.valid[0] <= rows and source.valid[1] == cols:
        return None
    return checks.valid_breach("dst", source, (rows, cols))


@rule(Code.CONSTRAINT, "an ND view must have two dimensions")
def is_one_matrix(call: Call) -> Breach | None:
    target = call["dst"]
    return (
        Breach("dst", f"found {list(target.shape)}") if target.layout == "ND" and prod(target.shape[:3]) > 1 else None
    )


_ACC_RULES = (
    has_layout("src", "NZ"),
    within("src", "the tile's columns", lambda call: call["src"].cols, 4095),
    whole_channel_blocks,
)
_ACC_RULES_OF: dict[tuple[Product, ...], tuple[Rule, ...]] = {
    A2_A3: (
        has_layout("dst", "ND", "NZ", "NC1HWC0", "NDC1HWC0"),
        *_ACC_RULES,
        checks.not_empty("dst", "src"),
        stores_one_matrix,
        is_one_matrix,
        acc_fills_view,
        *only_if(
            lambda call: call["dst"].layout == "NZ",
            "in NZ",
            checks.multiple_of("src", "the valid columns", lambda call: call["src"].valid[1], 16),
        ),
    ),
    ONLY_950: (has_layout("dst", "ND", "NZ", "NHWC", "NCHW", "NCDHW"), *_ACC_RULES, stores_one_matrix, acc_fills_view),
}
_QUANTISED: dict[tuple[Product, ...], Types] = {
    A2_A3: (*pairs(F32, I8, U8), *pairs(I32, I8, U8, F16)),
    ONLY_950: checks.ACC_QUANTISED_950,
}


def _copy(location: Location, products: tuple[Product, ...], types: Types, rules: tuple[Rule, ...]) -> Form:
    params = (view("dst", window_of="src"), tile("src", location), _PHASE, _ATOMIC)
    return Form(params, products=products, types=types, pipe=Pipe.MTE3, rules=rules)


def _from_acc(*more: Param) -> list[Form]:
    params = (view("dst", U, window_of="src"), tile("src", Location.ACC), *more, _ATOMIC, _RELU)
    is_quantised = QUANT_WORD in more or QUANT_WORDS in more
    return [
        Form(params, products=products, types=_QUANTISED[products] if is_quantised else checks.ACC_CASTS, rules=rules)
        for products, rules in _ACC_RULES_OF.items()
    ]


_NOTES = (
    "AtomicAdd switches atomics off afterwards; without it, the store runs under the core's atomic mode.",
    "NDC1HWC0 views have the dimensions N, D, C1, H and W; NHWC and NCHW ones have four.",
)

TSTORE = Instruction(
    "TSTORE",
    "Copy a tile's valid region to global memory; an accumulator is converted or quantised on the way.",
    [
        _copy(Location.VEC, A2_A3, checks.CLASSIC_TYPES, _A2_RULES),
        _copy(Location.VEC, ONLY_950, checks.EVERY_TYPE, _950_RULES),
        _copy(Location.MAT, A2_A3, checks.CLASSIC_TYPES, (*_A2_RULES, checks.whole_blocks("dst", "src"))),
        *_from_acc(_PHASE),
        *_from_acc(QUANT_WORD, _PHASE),
    ],
    pipe=Pipe.FIX,
    rules=[adds_atomically],
    notes=_NOTES,
)
TSTORE_FP = Instruction(
    "TSTORE_FP",
    "Store an accumulator, quantising each column by its own word of `fp`.",
    _from_acc(QUANT_WORDS),
    pipe=Pipe.FIX,
    rules=[adds_atomically],
    notes=_NOTES,
)
