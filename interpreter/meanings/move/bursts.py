"""The one driver of the plain and the padded copies between global memory and UB."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import UNSIGNED_OF_SIZE, DType
from asc_isa.families.move.bursts import PASSES_OVERLAP, TARGETS_OVERLAP
from asc_isa.families.move.loops import INWARD, OUTWARD
from asc_isa.faults import ERROR, Code, Fault, not_simulated
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call
from asc_isa.named import Named
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, MEMORIES
from asc_isa.rules import Rule
from asc_isa.values import Scalar
from interpreter.chip.signals import Effect
from interpreter.meanings.move.loops import LoopAxis, loop_axes
from interpreter.meanings.shared.atomics import atomically
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan
from interpreter.plans.regions import Region
from interpreter.plans.settings import ATOMIC_MODE, EXPECTS_UNDEFINED, saturates_floats

# Only a copy that names the same bytes over and over can pass these.
_MOST_RUNS, _MOST_BYTES = 1 << 22, 1 << 26


class Bursts(NamedTuple):
    """The runs of bytes that a copy moves. Lengths and strides are in bytes, and strides are from start to start."""

    number: int
    length: int
    src_stride: int = 0
    dst_stride: int = 0


class BurstFill(Named):
    """What fills a burst up, if not the bits of a constant."""

    FIRST_ELEMENT = "the burst's first element"
    UNDEFINED = "undefined"


class Padding(NamedTuple):
    size: int = 1  # of an element
    left: int = 0  # elements
    right: int = 0
    fill: BurstFill | int = BurstFill.FIRST_ELEMENT


def whole_blocks(length: int) -> int:
    return rounded_up(length, BLOCK)


def bits_of(value: int | Scalar, dtype: DType) -> int:
    return value.bits if isinstance(value, Scalar) else value % (1 << dtype.bits)


def region(call: Call, side: str, axes: Sequence[LoopAxis], length: int, size: int = 1, skip: int = 0) -> Region:
    """Returns runs of `length` bytes, from `skip` bytes on, as unsigned elements of this size."""
    axes = [axis for axis in axes if axis.extent != 1]
    shape, strides = (axis.extent for axis in axes), (getattr(axis, side) for axis in axes)
    pointer, dtype = call[side].plus_bytes(skip), UNSIGNED_OF_SIZE[size]
    return regions.strided(pointer, (*shape, length // size), (*strides, size), dtype)


def fits_on_chip(call: Call, on_chip: Region) -> bool:
    """If not, the run stops at the bounds check, and nothing should be worked out for so large a copy."""
    size = MEMORIES[call.product][on_chip.pointer.space].size
    return on_chip.footprint is not None and on_chip.footprint.high <= size


def check_target(context: CallContext, target: Region, rule: Rule) -> bool:
    """Reports a target that names a byte twice, and returns whether it does."""
    assert target.footprint is not None
    size = prod(target.shape) * target.dtype.size
    if size > _MOST_BYTES or size // target.footprint.length > _MOST_RUNS:
        message = f"one copy may move {_MOST_BYTES >> 20} MiB, in {_MOST_RUNS:,} pieces"
        raise Fault(Code.LIMIT, message, found=f"found {size:,} bytes", help="check the counts and the loop sizes")
    if not target.footprint.repeats_bytes:
        return False
    fault = rule.broken(target.pointer.operand, "the chip does not say which write stays", "check the target's strides")
    if fault.severity == ERROR:
        raise fault
    context.report(fault)
    return True


def copy_in(call: Call, context: CallContext, bursts: Bursts, padding: Padding, way: str = INWARD) -> list[Effect]:
    loops, size, fill = loop_axes(call, context, way), padding.size, padding.fill
    axes = [*loops, LoopAxis(bursts.number, bursts.src_stride, bursts.dst_stride)]
    is_compact = bursts.number > 1 and bursts.dst_stride == bursts.length
    length = bursts.length * bursts.number if is_compact else bursts.length
    width = whole_blocks(length + (padding.left + padding.right) * size) if length and bursts.number else 0
    source = region(call, "src", axes, bursts.length, size)
    data = region(call, "dst", axes, bursts.length, size, padding.left * size)
    rows = region(call, "dst", loops if is_compact else axes, width, size)
    if not fits_on_chip(call, rows):
        return [Plan([], [], scratch=[rows])]
    check_target(context, rows, PASSES_OVERLAP if loops else TARGETS_OVERLAP)
    if width == length:
        return [Plan([source], [data])]
    if fill is BurstFill.UNDEFINED or (is_compact and fill is BurstFill.FIRST_ELEMENT):
        return [Plan([], [], scratch=[rows]), Plan([source], [data])]
    inside = slice(padding.left, padding.left + length // size)
    constant = None if isinstance(fill, BurstFill) else fill % (1 << 8 * size)

    def pad(values: Array) -> Array:
        values = values.reshape(*values.shape[: -2 if is_compact else -1], -1)
        padded = np.empty((*values.shape[:-1], width // size), values.dtype)
        padded[...] = values[..., :1] if constant is None else constant
        padded[..., inside] = values
        return padded

    return [Plan([source], [rows], pad, Flow.BITS)]


def copy_out(call: Call, context: CallContext, bursts: Bursts) -> Plan:
    loops, mode = loop_axes(call, context, OUTWARD), context.get(ATOMIC_MODE)
    axes = [*loops, LoopAxis(bursts.number, bursts.src_stride, bursts.dst_stride)]
    # In the atomic mode's elements, so that one undefined byte spoils all of its sum.
    size = mode.dtype.size if mode and bursts.length % mode.dtype.size == 0 else 1
    source, target = (region(call, side, axes, bursts.length, size) for side in ("src", "dst"))
    if (
        fits_on_chip(call, source)
        and check_target(context, target, PASSES_OVERLAP if loops else TARGETS_OVERLAP)
        and mode
    ):
        raise not_simulated("an atomic copy whose bursts overlap", operand="dst", help="make one copy for each burst")
    plan = Plan([source], [target], expects_undefined=context.get(EXPECTS_UNDEFINED))
    return atomically(plan, mode, saturate=bool(mode) and saturates_floats(context))
