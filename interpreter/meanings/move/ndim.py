from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from asc_isa.dtypes import UNSIGNED_OF_SIZE
from asc_isa.enums import NDIM_PAD_CONFIG
from asc_isa.families.move.bursts import TARGETS_OVERLAP
from asc_isa.families.move.ndim import (
    DIMENSIONS,
    INVALIDATE_NDIM_CACHE,
    NDIM_COPY,
    NESTED_TARGETS,
    SET_NDIM_PAD_COUNTS,
    SET_NDIM_PAD_VALUE,
    SET_NDIM_STRIDES,
)
from asc_isa.instruction import Call
from interpreter.chip.signals import Effect
from interpreter.meanings import meaning, no_effect
from interpreter.meanings.move.bursts import bits_of, check_target, fits_on_chip
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Flow, Plan

_STRIDES = [Setting(f"strides of dimension {n}", (0, 0)) for n in DIMENSIONS]
_PAD_COUNTS = Setting("pad counts of the dimensions", 0)
_PAD_VALUE: Setting[int | None] = Setting("pad value of the dimensions", None)

meaning(SET_NDIM_STRIDES)(
    lambda call, context: context.set(_STRIDES[call.variant], (call["src_stride"], call["dst_stride"]))
)
meaning(SET_NDIM_PAD_COUNTS)(lambda call, context: context.set(_PAD_COUNTS, call["config"]))
meaning(SET_NDIM_PAD_VALUE)(lambda call, context: context.set(_PAD_VALUE, bits_of(call["pad_value"], call.dtype)))
no_effect(INVALIDATE_NDIM_CACHE)


def _pads(call: Call, context: CallContext, n: int) -> tuple[int, int]:
    names = f"loop{n}_lp_count", f"loop{n}_rp_count"
    left, right = (NDIM_PAD_CONFIG.get(context.get(_PAD_COUNTS), name) if n else call[name] for name in names)
    return left, right


def _check_nesting(extents: Sequence[int], strides: Sequence[int]) -> None:
    """Checks that the target's dimensions, given innermost first, nest inside each other."""
    used = [n for n in DIMENSIONS if extents[n] > 1]
    if any(strides[inner] > strides[outer] for inner, outer in zip(used, used[1:])):
        return
    span = 1
    for n in used:
        if strides[n] < span:
            found = f"dimension {n} has a target stride of {strides[n]}"
            raise NESTED_TARGETS.broken("dst", found, f"give `asc_set_ndim_loop{n}_stride` at least {span}")
        span += (extents[n] - 1) * strides[n]


@meaning(NDIM_COPY)
def copy(call: Call, context: CallContext) -> list[Effect]:
    dtype, outermost_first = UNSIGNED_OF_SIZE[call.dtype.size], DIMENSIONS[::-1]
    shape = tuple(call[f"loop{n}_size"] for n in outermost_first)
    pads = [_pads(call, context, n) for n in outermost_first]
    padded = tuple(extent + sum(pad) for extent, pad in zip(shape, pads))
    src_strides, dst_strides = zip(*(context.get(_STRIDES[n]) for n in outermost_first))
    _check_nesting(padded[::-1], dst_strides[::-1])
    src_steps, dst_steps = (tuple(stride * dtype.size for stride in each) for each in (src_strides, dst_strides))
    source = regions.strided(call["src"], shape, src_steps, dtype)
    target = regions.strided(call["dst"], padded, dst_steps, dtype)
    if fits_on_chip(call, target):
        check_target(context, target, TARGETS_OVERLAP)
    if padded == shape:
        return [Plan([source], [target])]
    if not call["padding_mode"]:
        return [Plan([source], [target], lambda values: np.pad(values, pads, "edge"), Flow.BITS)]
    if (bits := context.get(_PAD_VALUE)) is not None:
        constant = bits % (1 << dtype.bits)
        return [Plan([source], [target], lambda values: np.pad(values, pads, constant_values=constant), Flow.BITS)]
    corner = call["dst"].plus_bytes(sum(left * step for (left, _), step in zip(pads, dst_steps)))
    return [Plan([], [], scratch=[target]), Plan([source], [regions.strided(corner, shape, dst_steps, dtype)])]
