from __future__ import annotations

from functools import partial

import numpy as np

from asc_isa.dtypes import U8
from asc_isa.families.tile import elementwise as declared
from asc_isa.faults import Fault, disputed
from asc_isa.instruction import Call, Instruction, is_950
from asc_isa.numerics import Array, encode
from asc_isa.products import BLOCK
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function
from interpreter.meanings.shared.operations import operation
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import OWN_MASK
from interpreter.meanings.tile.inside.registers import clobbering_comparison
from interpreter.meanings.tile.lanes import (
    approximation,
    bitwise,
    by_zero,
    division,
    in_scalar_loop,
    issued,
    lanewise,
    lanewise_plan,
    row_starts,
)
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext


def plain(instruction: Instruction, function: Function) -> None:
    meaning(instruction)(lambda call, context: lanewise(call, context, operation(call, context, function)))


def _approximate(instruction: Instruction, function: Function) -> None:
    meaning(instruction)(lambda call, context: lanewise(call, context, approximation(call, context, function)))


plain(declared.TADD, np.add)
plain(declared.TSUB, np.subtract)
plain(declared.TMUL, np.multiply)
plain(declared.TMAX, arithmetic.maximum)
plain(declared.TMIN, arithmetic.minimum)
plain(declared.TSUBRELU, lambda a, b: arithmetic.relu(a - b))
plain(declared.TABS, arithmetic.absolute)
plain(declared.TRELU, arithmetic.relu)
_approximate(declared.TEXP, arithmetic.exp)
_approximate(declared.TLOG, arithmetic.log)
_approximate(declared.TSQRT, arithmetic.sqrt)
meaning(declared.TDIV)(lambda call, context: lanewise(call, context, division(call, context), inspect=by_zero(call)))
meaning(declared.TAND)(partial(bitwise, function=np.bitwise_and))
meaning(declared.TOR)(partial(bitwise, function=np.bitwise_or))
meaning(declared.TXOR)(partial(bitwise, function=np.bitwise_xor))
meaning(declared.TNOT)(partial(bitwise, function=np.invert))


@meaning(declared.TRSQRT)
def reciprocal_root(call: Call, context: CallContext) -> Effects:
    if not (is_950(call) or "tmp" in call):
        return lanewise(call, context, operation(call, context, arithmetic.rsqrt))
    root, divide = approximation(call, context, arithmetic.sqrt), division(call, context)
    one = encode(np.array(1.0), call.dtype)
    scratch = [] if is_950(call) else [regions.dense(call["tmp"].pointer, BLOCK, U8)]
    return lanewise(call, context, lambda src: divide(one, root(src)), OWN_MASK, scratch=scratch)


def shifted(call: Call, context: CallContext, shift: Function, on_scalar_unit: bool = False) -> Effects:
    most = 31 if on_scalar_unit else call.dtype.bits

    def too_far(values: Array, distances: Array) -> Fault | None:
        if distances.min(initial=0) >= 0 and distances.max(initial=0) <= most:
            return None
        return disputed(f"no source gives a shift by less than 0 or more than {most}: ascsim shifts every bit out")

    def modulo_64(values: Array, distances: Array) -> Array:
        return shift(values, distances & 63)

    if call.dtype.bits == 64:
        return lanewise(call, context, modulo_64)
    if on_scalar_unit:
        return in_scalar_loop(call, shift, inspect=too_far)
    return lanewise(call, context, shift, inspect=too_far)


meaning(declared.TSHL)(lambda call, context: shifted(call, context, arithmetic.shift_left, not is_950(call)))
meaning(declared.TSHR)(lambda call, context: shifted(call, context, arithmetic.shift_right, not is_950(call)))


@meaning(declared.TPRELU)
def parametric_relu(call: Call, context: CallContext) -> Effects:
    if is_950(call):
        return lanewise(call, context, operation(call, context, arithmetic.leaky_relu))
    (rows, cols), tmp = call["dst"].valid, call["tmp"]
    signs = row_starts(tmp, (rows, -(-cols // 8)))
    address = regions.dense(tmp.pointer.plus(rows * tmp.cols), BLOCK)
    compute = operation(call, context, lambda values, slopes: np.where(values > 0, values, values * slopes))
    product = paths.of_two_tiles(call["dst"], call["src0"], call["src1"])._replace(is_lanewise=False, resets=True)
    plan = lanewise_plan(call, compute, scratch=[signs, address])
    return issued(call, context, product, clobbering_comparison(plan))
