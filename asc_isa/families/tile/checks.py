"""Type tables and kinds of rule that the instructions which move and multiply tiles share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import prod

from asc_isa.dtypes import (
    BF16,
    E1M2,
    E2M1,
    E4M3,
    E5M2,
    E8M0,
    F16,
    F32,
    HIF8,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    DType,
)
from asc_isa.faults import ERROR, WARNING, Code
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call
from asc_isa.params import Location, Param, tile
from asc_isa.rules import Breach, Rule, rule
from asc_isa.tiles import Tile, byte_count
from asc_isa.values import View

UP_TO_32_BITS = (I8, U8, I16, U16, I32, U32, F16, BF16, F32)
CLASSIC_TYPES = (*UP_TO_32_BITS, I64, U64)
SMALL_FLOATS = (E4M3, E5M2, E8M0, HIF8, E1M2, E2M1)
EVERY_TYPE = (*CLASSIC_TYPES, *SMALL_FLOATS)


def pairs(source: DType, *targets: DType) -> tuple[tuple[DType, DType], ...]:
    """Rows of a type table in which T is the source's type and U the target's."""
    return tuple((source, target) for target in targets)


ACC_CASTS = (*pairs(F32, F32, F16, BF16), (I32, I32))
ACC_QUANTISED_950 = (*pairs(F32, I8, U8, F16, BF16, HIF8, E4M3, F32), *pairs(I32, I8, U8, F16, BF16))
QUANT_WORD = Param("preQuantScalar", U64)
QUANT_WORDS = tile("fp", Location.SCALING, None, multiple=128)


def has_layout(name: str, *layouts: str) -> Rule:
    """Of a tile or a view."""

    def check(call: Call) -> Breach | None:
        layout = call[name].layout
        return None if layout in layouts else Breach(name, f"found {layout}", f"declare it with layout={layouts[0]}")

    return Rule(Code.CONSTRAINT, f"`{name}` must have layout {' or '.join(layouts)}", check)


def layouts_pair(target: str, source: str, allowed: Iterable[str]) -> Rule:
    """`allowed` reads as in "ND to NZ"."""
    choices = tuple(allowed)

    def check(call: Call) -> Breach | None:
        found = f"{call[source].layout} to {call[target].layout}"
        return None if found in choices else Breach(target, f"found {found}", "change one of the two layouts")

    return Rule(Code.CONSTRAINT, f"the layouts must be {', '.join(choices)}", check)


def only_if(applies: Callable[[Call], object], when: str, *rules: Rule) -> tuple[Rule, ...]:
    def guarded(inner: Rule) -> Rule:
        check = inner.check
        assert check is not None
        return inner._replace(text=f"{when}, {inner.text}", check=lambda call: check(call) if applies(call) else None)

    return tuple(map(guarded, rules))


def within(name: str, what: str, measure: Callable[[Call], int], high: int) -> Rule:
    def check(call: Call) -> Breach | None:
        value = measure(call)
        return None if 1 <= value <= high else Breach(name, f"found {value}")

    return Rule(Code.RANGE, f"{what} must be 1 to {high}", check)


def multiple_of(name: str, what: str, measure: Callable[[Call], int], unit: int) -> Rule:
    def check(call: Call) -> Breach | None:
        value = measure(call)
        return Breach(name, f"found {value}", f"round it up to {rounded_up(value, unit)}") if value % unit else None

    return Rule(Code.ALIGNMENT, f"{what} must be a multiple of {unit}", check)


@rule(Code.NO_OVERLOAD, "`dst` and `src` must have elements of one size: bits are copied")
def same_element_size(call: Call) -> Breach | None:
    target, source = call["dst"].dtype, call["src"].dtype
    return None if target.size == source.size else Breach("dst", f"found {target} for {source}", "convert with TCVT")


def matrix_shape(view: View, layout: str) -> tuple[int, int]:
    """The rows and columns that the five dimensions of a view stand for, when taken in this layout."""
    s0, s1, s2, s3, s4 = view.shape
    return {"ND": (s0 * s1 * s2 * s3, s4), "DN": (s3, s0 * s1 * s2 * s4), "NZ": (s2 * s3, s0 * s1 * s4)}[layout]


def valid_breach(name: str, held: Tile, wanted: tuple[int, int]) -> Breach | None:
    found = f"the tile's valid region is {list(held.valid)}, and the view holds {list(wanted)}"
    way_out = "change the view's shape, set the tile's `valid`, or take a window: m[r0, c0]"
    return None if held.valid == wanted else Breach(name, found, way_out)


def fills_view(view: str, held: str) -> Rule:
    """A warning: only PTO's debug builds assert it, and its device tests break it with a known outcome."""
    text = (
        "for a view of shape s0..s4, the valid region must be [s0*s1*s2*s3, s4] in ND, [s3, s0*s1*s2*s4] in DN, "
        "and [s2*s3, s0*s1*s4] in NZ"
    )
    return Rule(
        Code.CONSTRAINT, text, lambda c: valid_breach(view, c[held], matrix_shape(c[view], c[held].layout)), WARNING
    )


def not_empty(view: str, held: str, severity: str = ERROR) -> Rule:
    def check(call: Call) -> Breach | None:
        if not prod(call[held].valid):
            return Breach(
                held, f"found valid={list(call[held].valid)}", "leave the call out when there is nothing to move"
            )
        return None if prod(call[view].shape) else Breach(view, f"found shape={list(call[view].shape)}")

    return Rule(Code.RANGE, "every extent of the view and of the valid region must be at least 1", check, severity)


def few_bursts(view: str, held: str) -> Rule:
    axis = {"ND": 3, "DN": 4, "NZ": 1}
    what = "the view's rows (ND), columns (DN) or columns of fractals (NZ)"
    return within(view, what, lambda call: call[view].shape[axis[call[held].layout]] or 1, 4095)  # 0: see `not_empty`


def ends_in_fractals(name: str, wide: tuple[DType, ...] = ()) -> Rule:
    """The types in `wide` may also have fractals of 16 by 16."""

    def check(call: Call) -> Breach | None:
        view = call[name]
        rows, cols = view.shape[3:]
        fits = rows == 16 and (byte_count(view.dtype, cols) == 32 or (view.dtype in wide and cols == 16))
        return None if fits else Breach(name, f"found [{rows}, {cols}]", f"use [16, {256 // view.dtype.bits}]")

    also = f" (or 16 of {' or '.join(map(str, wide))})" if wide else ""
    return Rule(Code.CONSTRAINT, f"the view's last dimensions must be 16 and 32 bytes{also}", check)


def whole_blocks(view: str, held: str) -> Rule:
    """The copies between global memory and L1 count in blocks on A2 and A3."""

    def check(call: Call) -> Breach | None:
        shape, strides, layout = call[view].shape, call[view].strides, call[held].layout
        along, across = {"ND": (4, 3), "DN": (3, 4), "NZ": (4, 1)}[layout]
        moved = 0 if layout == "NZ" else call[held].valid[along - 3]
        stride = strides[across] if shape[across] > 1 else 0
        for what, count in (("length", shape[along]), ("valid length", moved), ("stride", stride)):
            if (size := count * call[held].dtype.size) % 32:
                return Breach(view, f"found a {what} of {size} bytes")
        return None

    return Rule(
        Code.ALIGNMENT, "the length and the stride of a row (ND) or a column (DN) must be multiples of 32 bytes", check
    )
