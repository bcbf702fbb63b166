from __future__ import annotations

import numpy as np

from asc_isa.dtypes import F32, U32, DType
from asc_isa.families.tile.generate import TCI, TRANDOM, TTRI
from asc_isa.faults import disputed
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, decode, encode
from asc_isa.products import VL
from asc_isa.values import Scalar
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.philox import philox
from interpreter.meanings.tile.inside.pipes import VECTOR_BARRIER
from interpreter.meanings.tile.inside.register_loops import require_a_last_pass
from interpreter.meanings.tile.steps import require_apart, rows_of
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, filled
from interpreter.plans.settings import ALL_LANES, COUNTER_MODE, MASK, Mask, reset_mask


def _leave_mask(call: Call, context: CallContext) -> None:
    """Each of the routines of A2 and A3 ends with the mask of its last step."""
    count, lanes = call["dst"].valid[1], VL // call.dtype.size
    counts = count < lanes or bool(call["descending"] and call.dtype.size == 4)
    rest = 0 if call["descending"] else count % lanes
    context.set(COUNTER_MODE, counts)
    context.set(MASK, Mask(count if counts else (1 << rest) - 1 if rest else ALL_LANES))


def _counted(start: int | Scalar, offsets: Array, dtype: DType) -> Array:
    if isinstance(start, Scalar):  # as in C++, an offset is converted to the float type before it is added
        return encode(float(start) + decode(encode(offsets, dtype), dtype).astype(np.float64), dtype)
    return (start + offsets).astype(dtype.storage)


@meaning(TCI)
def sequence(call: Call, context: CallContext) -> Effects:
    dst, start, step = call["dst"], call["start"], -1 if call["descending"] else 1
    target, uses_tmp = regions.dense(dst.pointer, dst.valid[1]), "tmp" in call and not is_950(call)
    if "tmp" in call:
        require_a_last_pass(call, "dst", 1, dst.valid[1])
    if uses_tmp and step < 0 and start:
        message = "the page descends from `start`, but with `tmp` the device negates the rising sequence; so do we"
        context.report(disputed(message, operand="start"))
        start = -start
    plan = filled(target, _counted(start, step * np.arange(dst.valid[1]), call.dtype))
    if not uses_tmp:
        return plan
    used = regions.dense(call["tmp"].pointer, 192 if call.dtype.size == 4 else 448, F32)
    require_apart([target], [used])
    _leave_mask(call, context)
    return [Plan([], [], scratch=[used]), VECTOR_BARRIER, plan, *([VECTOR_BARRIER] if step > 0 else [])]


@meaning(TTRI)
def triangle(call: Call, context: CallContext) -> Effects:
    dst, is_upper, size = call["dst"], call["isUpperOrLower"], call.dtype.size
    rows, cols = dst.valid
    width = rounded_up(cols, VL // size) if is_950(call) and size < 8 else cols
    is_left = np.arange(width) < np.arange(rows)[:, None] + call["diagonal"] + (not is_upper)
    right, left = encode(np.array([is_upper, 1 - is_upper]), call.dtype)
    plan = filled(rows_of(dst), np.where(is_left[:, :cols], left, right))
    if not is_950(call):
        reset_mask(context)
        return [plan, VECTOR_BARRIER]
    beyond = regions.strided(
        dst.pointer.plus(cols), (rows, width - cols), (dst.cols * size, size), None, is_left[:, cols:]
    )
    return [plan, filled(beyond, left)] if beyond.footprint else plan


@meaning(TRANDOM)
def random_bits(call: Call, context: CallContext) -> Plan:
    dst, lanes = call["dst"].cast(U32), VL // 4
    rows, cols = dst.valid
    per_row = (cols - 1) // VL * lanes + (cols - 1) % lanes + 1  # not always as many counters as a row uses
    offsets = np.arange(rows)[:, None] * per_row + np.arange(-(-cols // 4))
    words = philox(call["counter"], offsets, call["key"], call["Rounds"])
    return filled(rows_of(dst), words.reshape(rows, rounded_up(cols, 4))[:, :cols])
