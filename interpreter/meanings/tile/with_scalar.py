from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from asc_isa.dtypes import F32
from asc_isa.families.tile import with_scalar as declared
from asc_isa.faults import disputed
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, convert, decode, encode, stored_scalar
from asc_isa.params import Location
from asc_isa.products import Pipe
from asc_isa.tiles import Tile
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function
from interpreter.meanings.shared.operations import operation
from interpreter.meanings.tile.elementwise import plain, shifted
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import OWN_MASK
from interpreter.meanings.tile.inside.pipes import handshakes
from interpreter.meanings.tile.lanes import (
    bitwise,
    by_zero,
    division,
    in_pairs,
    in_scalar_loop,
    issued,
    lanewise,
    lanewise_plan,
    note_joined_fill,
    row_starts,
)
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import filled
from interpreter.plans.operands import scalar_operand

plain(declared.TADDS, np.add)
plain(declared.TMULS, np.multiply)
plain(declared.TMAXS, arithmetic.maximum)
plain(declared.TMINS, arithmetic.minimum)
plain(declared.TLRELU, arithmetic.leaky_relu)
meaning(declared.TANDS)(partial(bitwise, function=np.bitwise_and))
meaning(declared.TORS)(partial(bitwise, function=np.bitwise_or))
meaning(declared.TXORS)(partial(bitwise, function=np.bitwise_xor))
meaning(declared.TSHLS)(partial(shifted, shift=arithmetic.shift_left))
meaning(declared.TSHRS)(partial(shifted, shift=arithmetic.shift_right))


def _scalar(call: Call) -> Array:
    return stored_scalar(call["scalar"], call.dtype)


@meaning(declared.TEXPANDS)
def fill(call: Call, context: CallContext) -> Effects:
    target, value = call["dst"], scalar_operand(call, "scalar")
    if target.location is Location.MAT:
        return filled(regions.dense(target.pointer, target.rows * target.cols), value)
    if target.is_row_major:  # fractals make no difference to PTO's code
        lines = target._replace(layout="ND")
    else:
        lines = target._replace(layout="ND", rows=target.cols, cols=target.rows, valid=target.valid[::-1])
    note_joined_fill(call, context, target, "dst")
    return issued(call, context, OWN_MASK, filled(row_starts(lines, in_pairs(call, lines.valid)), value))


@meaning(declared.TSUBS)
def subtract(call: Call, context: CallContext) -> Effects:
    """The chip adds the negated scalar, which A2 and A3 pass through a float."""
    dtype, add = call.dtype, operation(call, context, np.add)
    value = decode(_scalar(call), dtype) if is_950(call) else convert(_scalar(call), dtype, F32)
    if not dtype.is_float and int(value) != call["scalar"]:
        message = "PTO's code passes `scalar` through a float, and so does ascsim; the page subtracts it exactly"
        context.report(disputed(message, operand="scalar", found=f"{call['scalar']} becomes {int(value)}"))
    negated = encode(np.negative(value), dtype)
    return lanewise(call, context, lambda src, scalar: add(src, negated))


@meaning(declared.TNEG)
def negate(call: Call, context: CallContext) -> Effects:
    multiply, minus_one = operation(call, context, np.multiply), encode(np.array(-1), call.dtype)
    return lanewise(
        call, context, lambda src: multiply(src, minus_one), paths.of_tile_and_scalar(call["dst"], call["src"])
    )


def _divided(call: Call, context: CallContext, src: Tile, compute: Function, inspect: Any) -> Effects:
    """The scalar unit divides integers, apart from those of 64 bits. On the 950 it sends no event when it is done."""
    if call.dtype.is_float or call.dtype.size == 8:
        return lanewise(call, context, compute, paths.of_tile_and_scalar(call["dst"], src), inspect=inspect)
    if not is_950(call):
        return in_scalar_loop(call, compute, inspect=inspect)
    return [*handshakes((Pipe.V, Pipe.S)), lanewise_plan(call, compute, inspect=inspect)._replace(pipe=Pipe.S)]


@meaning(declared.TDIVS)
def divide(call: Call, context: CallContext) -> Effects:
    dtype = call.dtype
    if dtype.is_float and not is_950(call) and call["dst"].pointer.address == call["src0"].pointer.address:
        with np.errstate(all="ignore"):
            inverse = encode(np.float32(1) / decode(_scalar(call), dtype), dtype)
        multiply = operation(call, context, np.multiply)
        return lanewise(call, context, lambda src, scalar: multiply(src, inverse))
    return _divided(call, context, call["src0"], division(call, context), by_zero(call))


@meaning(declared.TRECIP)
def reciprocal(call: Call, context: CallContext) -> Effects:
    one, inspect = encode(np.array(1), call.dtype), by_zero(call)
    compute = partial(division(call, context), one)
    return _divided(call, context, call["src"], compute, inspect and partial(inspect, one))
