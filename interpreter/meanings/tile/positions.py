"""The finders take values, reduce along the last axis, and give the extremes and their positions."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from asc_isa.dtypes import F16, F32, Rounding
from asc_isa.families.tile.positions import TCOLARGMAX, TCOLARGMIN, TROWARGMAX, TROWARGMIN
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, encode
from asc_isa.products import BLOCK, VL
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import at_lane
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import OWN_MASK, MaskUse
from interpreter.meanings.tile.inside.pipes import finished_by_scalar_unit
from interpreter.meanings.tile.inside.registers import clobbering_comparison, clobbering_kept_count
from interpreter.meanings.tile.lanes import WHOLE_ROW, issued, outside, require_apart, require_in_order
from interpreter.meanings.tile.reductions import partial_results
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, all_bits
from interpreter.plans.regions import Region

Finder = Callable[[Array, bool], tuple[Array, Array]]
_RESULTS = ("dstVal", "dstIdx", "dst")


def _neutral(values: Array, greatest: bool) -> Array:
    if values.dtype.kind == "f":
        return np.array(-np.inf if greatest else np.inf, values.dtype)
    limits = np.iinfo(values.dtype)
    return np.array(limits.min if greatest else limits.max, values.dtype)


def _as_a_repeat(values: Array, greatest: bool) -> tuple[Array, Array]:
    index = (arithmetic.arg_max if greatest else arithmetic.arg_min)(values)
    return at_lane(values, index), index


def _past_nan(values: Array, greatest: bool) -> tuple[Array, Array]:
    numbers = np.where(values == values, values, _neutral(values, greatest))
    index = numbers.argmax(-1) if greatest else numbers.argmin(-1)
    return at_lane(numbers, index), index


def _repeat_by_repeat(values: Array, greatest: bool) -> tuple[Array, Array]:
    lanes, neutral = VL // values.itemsize, _neutral(values, greatest)
    padded = np.pad(values, ((0, 0), (0, -values.shape[1] % lanes)), constant_values=neutral)
    extremes, within = _as_a_repeat(padded.reshape(len(values), -1, lanes), greatest)
    best, repeat = _past_nan(extremes, greatest)
    return best, np.where(best == neutral, 0, repeat * lanes + at_lane(within, repeat))


def _while_better(values: Array, greatest: bool) -> tuple[Array, Array]:
    index = np.where(values[:, 0] == values[:, 0], _past_nan(values, greatest)[1], 0)
    return at_lane(values, index), index


def _unless_as_good(values: Array, greatest: bool) -> tuple[Array, Array]:
    floats = values.view((F16 if values.itemsize == 2 else F32).storage)
    best = _as_a_repeat(floats, greatest)[0]
    return best.view(values.dtype), np.where(np.isnan(best), values.shape[1] - 1, _past_nan(floats, greatest)[1])


def _plan(call: Call, find: Finder, axis: int, scratch: list[Region]) -> Plan:
    greatest, source = call.overload.instruction in (TROWARGMAX, TCOLARGMAX), regions.of_tile(call["src"])
    shape = (source.shape[0], 1) if axis else (1, source.shape[1])
    writes = [regions.of_tile(call[name], shape) for name in _RESULTS if name in call]
    for written in writes:
        if axis:
            require_in_order(written, source, (WHOLE_ROW, 1))
        elif not is_950(call):
            require_apart(written, source)
    for region in scratch:
        require_apart(region, source)

    def compute(src: Array) -> list[Array]:
        found = find(src if axis else src.T, greatest)[-len(writes) :]
        return [part.reshape(shape).astype(written.dtype.storage) for part, written in zip(found, writes)]

    def flow(undefined: Array) -> list[Array]:
        return [all_bits(undefined.any(axis, keepdims=True))] * len(writes)

    return Plan(
        [source],
        writes,
        compute if len(writes) > 1 else lambda src: compute(src)[0],
        flow,
        scratch=[outside(region, writes) for region in scratch],
    )


def _row_scratch(call: Call) -> Region:
    (rows, cols), size, tmp = call["src"].valid, call.dtype.size, call["tmp"]
    repeats = -(-cols * size // VL)
    if repeats == 1:
        return regions.dense(tmp.pointer, 2 * rows if "dstVal" in call else 0, call.dtype)
    return partial_results(call, rows, rounded_up(2 * repeats, BLOCK // size) + repeats, tmp.cols * tmp.dtype.size)


@meaning(TROWARGMAX, TROWARGMIN)
def in_rows(call: Call, context: CallContext) -> Effects:
    if is_950(call):
        return _plan(call, _repeat_by_repeat, 1, [])
    plan, src = _plan(call, _as_a_repeat, 1, [_row_scratch(call)]), call["src"]
    use = paths.if_narrow(src, resets=True) if "dstVal" in call else OWN_MASK
    # The scalar unit writes the results of rows longer than a repeat, and with `dstVal` those that are no dense column.
    is_long = src.valid[1] * call.dtype.size > VL
    results = zip((call[name] for name in _RESULTS if name in call), plan.writes)
    by_scalars = [written for tile, written in results if is_long or ("dstVal" in call and tile.cols > 1)]
    if is_long or ("dstVal" in call and len(by_scalars) < 2):  # it parts values from indices
        plan = clobbering_kept_count(plan)
    return issued(call, context, use, plan, *(finished_by_scalar_unit(by_scalars) if by_scalars else ()), drains=True)


def _counted_in_half(values: Array, greatest: bool) -> tuple[Array, Array]:
    best, index = _unless_as_good(values, greatest)
    return best, encode(index, F16, Rounding.NEAREST_AWAY)


@meaning(TCOLARGMAX, TCOLARGMIN)
def in_columns(call: Call, context: CallContext) -> Effects:
    if is_950(call):
        return _plan(call, _while_better, 0, [])
    size = call.dtype.size
    widens = size == 2 and "dst" in call
    part = min(rounded_up(call["src"].valid[1], BLOCK // size), VL // size)
    scratch = regions.dense(call["tmp"].pointer, (2 + widens) * part)
    plan = clobbering_comparison(_plan(call, _counted_in_half if widens else _unless_as_good, 0, [scratch]))
    whole, rest = divmod(call["src"].valid[1], VL // size)
    return issued(call, context, MaskUse(whole * VL // size, VL // size, resets=rest > 0), plan, drains=True)
