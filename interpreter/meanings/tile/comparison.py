from __future__ import annotations

import operator

import numpy as np

from asc_isa.dtypes import F16, I32, U8
from asc_isa.families.tile.comparison import TCMP, TCMPS, TSEL, TSELS
from asc_isa.faults import disputed
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, decode, pack_bits, stored_scalar, unpack_bits
from asc_isa.products import VL, Pipe
from asc_isa.tiles import Tile
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import Function
from interpreter.meanings.shared.shuffles import padded
from interpreter.meanings.tile.inside.masks import OWN_MASK
from interpreter.meanings.tile.inside.pipes import VECTOR_BARRIER, handshakes, started_by_scalar_unit
from interpreter.meanings.tile.inside.registers import clobbering_comparison
from interpreter.meanings.tile.lanes import issued, require_apart, require_in_order, row_starts
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan
from interpreter.plans.operands import scalar_operand


def _relation(call: Call, context: CallContext, mode: str) -> Function:
    dtype = call.dtype
    if not is_950(call) and dtype is I32 and mode not in ("EQ", "NE"):
        context.report(disputed(f"A2 and A3 cannot order int32_t: for {mode}, PTO's code tests for equality, as we do"))
        mode = "EQ"
    elif not is_950(call) and dtype.size == 2 and not dtype.is_float:
        context.report(disputed(f"A2 and A3 cannot compare {dtype}: PTO's code takes its bits for half, as we do"))
        dtype = F16
    relation = getattr(operator, mode.lower())
    return lambda a, b: relation(decode(a.view(dtype.storage), dtype), decode(b.view(dtype.storage), dtype))


@meaning(TCMP, TCMPS)
def compare(call: Call, context: CallContext) -> Effects:
    (rows, cols), size, other = call["src0"].valid, call.dtype.size, call["src1"]
    mode = call.get("mode") or call["cmpMode"]
    relation = _relation(call, context, mode)
    if is_950(call):
        width = rounded_up(cols, 128 if size in (2, 4) else 256) // 8
        scratch = []
    else:
        cols = rounded_up(cols, 8)
        width, touched = cols // 8, call["dst"].cols if mode == "NE" else rounded_up(cols, VL // size) // 8
        scratch = [regions.of_tile(call["dst"], (rows, touched - width), (0, width))]
    target, reads = row_starts(call["dst"], (rows, width), U8), [regions.of_tile(call["src0"], (rows, cols))]
    if call.overload.instruction is TCMP:
        reads.append(regions.of_tile(other, (rows, cols)))
    for read in reads:
        require_in_order(target, read, (VL // size, VL // size // 8))
    takes_element = call.overload.instruction is TCMPS and isinstance(other, Tile)
    if takes_element:
        reads.append(regions.dense(other.pointer, (1, 1)))
    constants = [] if isinstance(other, Tile) else [stored_scalar(other, call.dtype)]

    def packed(lanes: Array) -> Array:
        return padded(pack_bits(lanes), width)

    plan = Plan(
        reads,
        [target],
        lambda *sources: packed(relation(*sources, *constants)),
        lambda *undefined: packed((undefined[0] | undefined[-1]) != 0),
        scratch=scratch,
    )
    if is_950(call) or not takes_element:
        return issued(call, context, OWN_MASK, plan)
    loaded = handshakes((Pipe.MTE1, Pipe.S), (Pipe.MTE2, Pipe.S))
    return issued(call, context, OWN_MASK, *loaded, *started_by_scalar_unit(plan, reads[:1]))


@meaning(TSEL, TSELS)
def select(call: Call, context: CallContext) -> Effects:
    (rows, cols), size = call["dst"].valid, call.dtype.size
    target, mask = (
        regions.of_tile(call["dst"]),
        row_starts(call.get("mask") or call["selMask"], (rows, -(-cols // 8)), U8),
    )
    sources = [regions.of_tile(call[name], (rows, cols)) for name in ("src", "src0", "src1") if name in call]
    constants = [scalar_operand(call, "scalar")] if "scalar" in call else []
    require_in_order(target, mask, (VL // size // 8, VL // size))
    for source in sources:
        require_in_order(target, source)
    scratch = [] if is_950(call) else [regions.dense(call["tmp"].pointer, size if constants else 32 // size, U8)]
    for region in scratch:
        require_apart(region, target, mask, *sources)

    def compute(bits: Array, *choices: Array) -> Array:
        return np.where(unpack_bits(bits)[:, :cols], *choices, *constants)

    plan = Plan([mask, *sources], [target], compute, Flow.ELEMENTS)
    if is_950(call):
        return plan
    if not constants:
        return issued(call, context, OWN_MASK, clobbering_comparison(plan._replace(scratch=scratch)), waits=True)
    # The scalar unit stores the scalar in `tmp` without waiting for the vector unit, which then loads it from there.
    passed = [Plan([], [], scratch=scratch, pipe=Pipe.S), *handshakes((Pipe.S, Pipe.V)), Plan(scratch, [])]
    return issued(call, context, OWN_MASK, *passed, VECTOR_BARRIER, clobbering_comparison(plan))
