"""PTO's global tensors: what may be declared, and the strides that a layout implies."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod
from typing import Any

from asc_isa.dtypes import I32, I64, DType
from asc_isa.faults import Code, Fault
from asc_isa.params import ArrayType, option
from asc_isa.products import BLOCK
from asc_isa.tile_enums import GLOBAL_LAYOUT
from asc_isa.values import Pointer, View

VIEW_OPTIONS = (
    option("shape", ArrayType(I64), None),
    option("stride", ArrayType(I64), None),
    option("layout", GLOBAL_LAYOUT, "ND"),
)


def make_view(pointer: Pointer, options: Mapping[str, Any]) -> View:
    """Returns the global tensor that a `.view` line declares."""
    shape, strides, layout = options["shape"], options["stride"], options["layout"]
    if not shape or len(shape) > 5:
        raise Fault(Code.RANGE, "a view has one to five dimensions", operand="shape", help="write shape=[ROWS, COLS]")
    if strides is not None and len(strides) != len(shape):
        found = f"found {len(strides)} for {len(shape)} dimensions"
        raise Fault(Code.RANGE, "a view has one stride for each dimension", operand="stride", found=found)
    for name, numbers in (("shape", shape), ("stride", strides or ())):
        if any(number < 0 for number in numbers):
            raise Fault(Code.RANGE, f"a view's {name} cannot be negative", operand=name, found=f"found {list(numbers)}")
    padding = 5 - len(shape)
    shape = (1,) * padding + shape
    if max(prod(shape), *(extent * stride for extent, stride in zip(shape[padding:], strides or ())), 0) >> 59:
        message = "a view must have, and reach over, fewer than 2^59 elements"  # so that their bytes count in 64 bits
        raise Fault(Code.RANGE, message, operand="shape", help="check its shape and its strides")
    if strides is None:
        return View(pointer, shape, dense_strides(shape, layout, pointer.dtype), layout)
    span = max(extent * stride for extent, stride in zip(shape[padding:], strides))
    return View(pointer, shape, (span,) * padding + strides, layout)


def implied_channels(dtype: DType) -> int:
    """Returns C0 of an NDC1HWC0 view, whose five dimensions leave it out."""
    return 16 if dtype is I32 else BLOCK // dtype.size


def dense_strides(shape: tuple[int, ...], layout: str, dtype: DType) -> tuple[int, ...]:
    strides, step = [0] * 5, implied_channels(dtype) if layout == "NDC1HWC0" else 1
    for axis in (3, 4, 2, 1, 0) if layout == "DN" else (4, 3, 2, 1, 0):
        strides[axis] = step
        step *= shape[axis]
    return tuple(strides)
