from __future__ import annotations

from collections.abc import Callable

import numpy as np

from asc_isa.dtypes import BF16, E4M3, E5M2, F16, F32, HIF8, I4, I8, I16, I32, U8, U32, Rounding
from asc_isa.families.system.control import ControlBit
from asc_isa.families.tile.conversion import TCVT, WRAPS_BY_DEFAULT
from asc_isa.families.vector.dequantise import HALF_SCALE
from asc_isa.faults import Fault, disputed
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, convert, decode, encode_scalar, round_to_integral
from asc_isa.products import BLOCK, VL
from asc_isa.values import Scalar
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import Function, conversion
from interpreter.meanings.shared.shuffles import padded
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import MaskUse
from interpreter.meanings.tile.inside.register_loops import surplus_store, warn_of_loads_past_ub
from interpreter.meanings.tile.lanes import issued, outside, require_apart, require_in_order
from interpreter.meanings.vector.dequantise import DEQ_SCALE, Scale
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan, from_nibbles, into_nibbles
from interpreter.plans.regions import Region
from interpreter.plans.settings import control_bit, saturates_floats

_ROUNDINGS = {
    "CAST_RINT": Rounding.NEAREST_EVEN,
    "CAST_ROUND": Rounding.NEAREST_AWAY,
    "CAST_FLOOR": Rounding.DOWN,
    "CAST_CEIL": Rounding.UP,
    "CAST_TRUNC": Rounding.ZERO,
}
_FIXED_ROUNDINGS = {E4M3: Rounding.NEAREST_EVEN, E5M2: Rounding.NEAREST_EVEN, HIF8: Rounding.NEAREST_AWAY}
UNIT_SCALE = Scale(HALF_SCALE, Scalar(F16, encode_scalar(1, F16)))  # what converting int32_t to half leaves
_THROUGH_INT32 = ((F32, I16), (F16, I16), (F16, I8))  # when they wrap: with `tmp`, or in the 950's joined rows


def _rounding(call: Call) -> Rounding:
    (source, target), mode = call.overload.types, call["mode"]
    if target in _FIXED_ROUNDINGS or (source, target) == (I32, F16):
        return _FIXED_ROUNDINGS.get(target, Rounding.NEAREST_EVEN)
    if mode == "CAST_ODD" and (source, target) == (F32, F16):
        return Rounding.ODD
    return _ROUNDINGS.get(mode, Rounding.NEAREST_EVEN if target.is_float or target is I4 else Rounding.ZERO)


def _asks_to_saturate(call: Call) -> bool:
    wraps = call.overload.types in WRAPS_BY_DEFAULT
    if "satMode" in call and (wraps or is_950(call) or "tmp" in call):
        return call["satMode"] == "ON"
    return not wraps


def _saturates(call: Call, context: CallContext) -> bool:
    """PTO sets some bits of the control register around the conversion, and the others stay in force."""
    (source, target), sets_bits = call.overload.types, call["NeedSetCtrl"]
    if (source, target) == (I16, U32):
        return True
    if target is F32:
        return False
    if sets_bits and not target.is_float:
        return _asks_to_saturate(call)
    if not (control_bit(context, ControlBit.GLOBAL_SATURATION) or (sets_bits and source is F32 and target.size == 2)):
        return False
    if not target.is_float:
        return not control_bit(context, ControlBit.WRAP_INTEGER_CASTS)
    return _asks_to_saturate(call) if sets_bits and (source, target) == (BF16, F16) else saturates_floats(context)


def _converter(call: Call, context: CallContext, saturate: bool) -> Function:
    (source, target), rounding = call.overload.types, _rounding(call)
    if source is target:
        zero = np.float32(-0.0 if is_950(call) else 0.0)  # as in `asc_float2float`, A2 and A3 turn -0 into +0
        return lambda src: round_to_integral(src + zero, rounding)
    if _goes_through_int32(call, saturate):
        return lambda src: convert(convert(src, source, I32, rounding, not is_950(call)), I32, target)
    keeps_nan = saturate and target in (E4M3, E5M2) and control_bit(context, ControlBit.KEEP_FP8_NAN)
    return conversion(source, target, rounding, saturate, keeps_nan)


def _goes_through_int32(call: Call, saturate: bool) -> bool:
    is_off = "tmp" in call
    if is_950(call):  # its loop over rows converts directly
        is_off = not _asks_to_saturate(call) and paths.are_always_joined(call["dst"], call["src"])
    return is_off and not saturate and call.overload.types in _THROUGH_INT32


def _overflow_watch(call: Call, saturate: bool, compute: Function) -> Callable[[Array], Fault | None] | None:
    """From float to a narrower float, PTO asks for saturation with a bit that only integer results heed."""
    source, target = call.overload.types
    if source is not F32 or target not in (F16, BF16) or saturate or not _asks_to_saturate(call):
        return None
    note = disputed(
        f"a value does not fit {target}: ascsim gives infinity, as bit 48 of the control register says, "
        "though PTO means to saturate here",
        operand="src",
    )

    def watch(src: Array) -> Fault | None:
        is_large = not np.abs(src).max(initial=0) <= 65504  # or NaN
        return note if is_large and (np.isinf(decode(compute(src), target)) & np.isfinite(src)).any() else None

    return watch


def _int32_scratch(call: Call) -> list[Region]:
    (rows, cols), pointer, lanes = call["dst"].valid, call["tmp"].pointer, VL // I32.size
    if call.dtype is F16:
        count = min(cols, lanes)
        size = count * I32.size
        if call["dst"].dtype is I8:
            size = max(size, VL // 2 + count * I16.size)
        return [regions.dense(pointer, rounded_up(size, BLOCK), U8)]
    rests = regions.strided(pointer, (min(rows, 255), cols % lanes), (call["src"].cols * I32.size, I32.size), I32)
    return [regions.dense(pointer, min(cols // lanes, 255) * lanes, I32), rests]


def _surplus_of_fp4(call: Call, context: CallContext) -> Region:
    """The 950 widens 256 values in a pass, but counts 128 as done. So its last pass can store too many."""
    dst = call["dst"]
    rows, cols = (1, dst.valid[0] * dst.valid[1]) if paths.are_always_joined(dst, call["src"]) else dst.valid
    done = max(cols - 1, 0) // VL * VL
    end = done + min(VL, cols - done // 2)
    return surplus_store(call, context, "dst", cols, (rows, end - cols))


def _first(count: int, function: Function) -> Function:
    return lambda src: function(src)[:, :count]


def _zero_filled(width: int, function: Function) -> Function:
    return lambda src: padded(function(src), width)


@meaning(TCVT)
def convert_tile(call: Call, context: CallContext) -> Effects:
    (source, target), (rows, cols) = call.overload.types, call["dst"].valid
    saturate = _saturates(call, context)
    compute: Function = _converter(call, context, saturate)
    inspect, lanes = _overflow_watch(call, saturate, compute), VL // max(source.size, target.size)
    flow: Flow | Function = Flow.LANES
    read_cols, written_cols = cols, cols
    if source.packed:
        read_cols, compute, flow = (cols + 1) // 2, _first(cols, compute), _first(cols, from_nibbles)
    elif target.packed:  # the 950 clears whole rows first, and drops an odd value at the end
        read_cols, written_cols = cols // 2 * 2, (call["dst"].cols if is_950(call) else cols) // 2
        compute, flow = _zero_filled(written_cols, compute), _zero_filled(written_cols, into_nibbles)
    read, written = regions.of_tile(call["src"], (rows, read_cols)), regions.of_tile(call["dst"], (rows, written_cols))
    if target.packed and is_950(call):
        require_apart(written, read)
    require_in_order(written, read, (lanes >> source.packed, lanes >> target.packed))
    scratch = _int32_scratch(call) if _goes_through_int32(call, saturate) and not is_950(call) else []
    for region in scratch:
        require_apart(region, read, written)
    if (source, target) == (I32, F16):
        context.set(DEQ_SCALE, UNIT_SCALE)
    use = paths.row_by_row(call["dst"], lanes)._replace(is_lanewise=flow is Flow.LANES)
    if scratch and source is F16:  # it sets the lanes of every step
        use = MaskUse(min(cols, lanes // 2), lanes)
    if source.packed and is_950(call) and (surplus := _surplus_of_fp4(call, context)).footprint:
        scratch = [outside(surplus, [written])]
    if source.size >= target.size:  # a narrower source is loaded in smaller parts
        warn_of_loads_past_ub(call, context, ["src"], (rows, cols))
    plan = Plan([read], [written], compute, flow, inspect, scratch=scratch)
    return issued(
        call, context, use, plan, waits=(source, target) == (I32, F16), drains=bool(scratch) and source is F16
    )
