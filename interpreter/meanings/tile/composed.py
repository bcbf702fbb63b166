"""Each follows the steps of PTO's device code, and rounds where they do."""

from __future__ import annotations

from functools import partial

import numpy as np

from asc_isa.dtypes import F32, I32, Rounding
from asc_isa.families.tile.composed import TFMOD, TFMODS, TPOW, TPOWS, TREM, TREMS, quotient_room
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, decode, encode
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function
from interpreter.meanings.shared.operations import operation, saturates_half
from interpreter.meanings.shared.powers import exp_of_product, integer_power, power_on_950, precise_power
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import OWN_MASK, UNMASKED
from interpreter.meanings.tile.inside.pipes import finished_by_scalar_unit
from interpreter.meanings.tile.inside.registers import clobbering_comparison
from interpreter.meanings.tile.lanes import (
    by_zero,
    in_scalar_loop,
    is_precise,
    issued,
    lanewise,
    lanewise_plan,
    row_starts,
)
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan


def _float_remainder(call: Call, context: CallContext, floors: bool) -> Function:
    dtype, saturate = call.dtype, saturates_half(call.dtype, context)
    if dtype is F32 and is_950(call) and is_precise(call):
        return np.remainder if floors else np.fmod
    divide = arithmetic.without_subnormals(np.divide, F32) if is_950(call) else np.divide
    add, multiply = (operation(call, context, function) for function in (np.add, np.multiply))
    mends_sign = floors and not (is_950(call) and "scalar" in call)

    def compute(dividends: Array, divisors: Array) -> Array:
        a, b = decode(dividends, dtype), decode(divisors, dtype)
        rest = encode(a - (np.floor if floors else np.trunc)(divide(a, b)) * b, dtype, Rounding.ZERO, saturate)
        return np.where(multiply(rest, divisors) < 0, add(rest, divisors), rest) if mends_sign else rest

    return compute


def _integer_remainder(floors: bool, a: Array, b: Array) -> Array:
    if a.itemsize == 8:
        return np.fmod(a, b)
    return np.where(b == 0, a, np.remainder(a, b) if floors else np.fmod(a, b))


def _through_float(values: Array) -> Array:
    return encode(values.astype(np.float32), I32, saturate=True)


def _float_bits(values: Array) -> Array:
    return values.astype(np.float32).view(np.int32)


def _remainder_through_floats(call: Call, context: CallContext) -> Function:
    subtract, multiply = (operation(call, context, function) for function in (np.subtract, np.multiply))

    def compute(a: Array, b: Array) -> Array:
        divisors = b.astype(np.float32)
        quotients = encode(a.astype(np.float32) / divisors, I32, Rounding.DOWN, saturate=True)
        product = multiply(quotients, b if "scalar" in call else _through_float(b))
        rest = subtract(_through_float(a), product).astype(np.float32)
        return encode(np.where(rest * divisors < 0, rest + divisors, rest), I32, Rounding.ZERO, saturate=True)

    return compute


@meaning(TFMOD, TFMODS, TREM, TREMS)
def remainder(call: Call, context: CallContext) -> Effects:
    floors, spoiled = "tmp" in call, []
    if call.dtype.is_float:
        compute = _float_remainder(call, context, floors)
    elif is_950(call):
        compute = partial(_integer_remainder, floors)
    else:
        compute = _remainder_through_floats(call, context)
        sources = (regions.of_tile(call[name]) for name in call.overload.data_tiles[1:])
        spoiled = [Plan([r], [r], change, Flow.LANES) for r, change in zip(sources, (_through_float, _float_bits))]
    scratch = [regions.dense(call["tmp"].pointer, quotient_room(call), F32)] if floors and not is_950(call) else []
    plan = lanewise_plan(call, compute, inspect=by_zero(call), scratch=scratch)
    return issued(call, context, OWN_MASK, clobbering_comparison(plan) if scratch else plan, *spoiled, drains=True)


def _is_odd(values: Array) -> Array:
    return np.abs(np.fmod(values, 2)) == 1


def _power_on_a2(base: Array, exponent: Array) -> Array:
    is_whole = np.isfinite(exponent) & (exponent == np.floor(exponent))
    result = exp_of_product(np.where(is_whole, np.abs(base), base), exponent)
    result = np.where((base < 0) & _is_odd(exponent), -result, result)
    result = np.where(base == 0, np.where(exponent > 0, np.float32(0), np.float32(np.inf)), result)
    return np.where((exponent == 0) | ((base == -1) & np.isinf(exponent)), np.float32(1), result)


@meaning(TPOW, TPOWS)
def power(call: Call, context: CallContext) -> Effects:
    def as_int(base: Array, exponent: Array) -> Array:
        return integer_power(base.astype(np.int32), exponent.astype(np.int32)).astype(base.dtype)

    if not call.dtype.is_float:
        return lanewise(call, context, integer_power, UNMASKED) if is_950(call) else in_scalar_loop(call, as_int)
    if is_950(call):
        compute = operation(call, context, precise_power if is_precise(call) else power_on_950)
        return lanewise(call, context, compute, UNMASKED)
    plan = lanewise_plan(call, _power_on_a2, scratch=[row_starts(call["tmp"], call["dst"].valid, F32)])
    dst, base, *exponents = (call[name] for name in call.overload.data_tiles)
    use = paths.row_by_row(dst) if exponents else paths.of_tile_and_scalar(dst, base)
    return issued(call, context, use, plan, *finished_by_scalar_unit(plan.writes))
