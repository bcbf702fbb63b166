import numpy as np

from asc_isa.dtypes import F16, U32
from asc_isa.families.reg import arithmetic as declared
from asc_isa.faults import disputed, not_simulated
from asc_isa.instruction import Call, Instruction
from asc_isa.numerics import Array, decode, encode, round_to_integral, stored_scalar
from asc_isa.products import VL
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import Function, Watch, any_undefined, lanes_of, mask_of, sources, under_mask
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import without_subnormals
from interpreter.meanings.shared.operations import operation, saturates_half
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, filled
from interpreter.plans.operands import scalar_operand
from interpreter.plans.regions import Region
from interpreter.plans.settings import saturates_integers


def _lanewise(call: Call, context: CallContext, function: Function, *watches: Watch) -> Plan:
    """`dst = function(values)`, where the values are those of the sources and then of any scalar."""
    stored = operation(call, context, function)
    if "value" not in call:
        return under_mask(call, sources(call), stored, watches=watches)
    value = scalar_operand(call, "value")
    return under_mask(call, sources(call), lambda src: stored(src, value))


def _elementwise(function: Function, *instructions: Instruction) -> None:
    meaning(*instructions)(lambda call, context: _lanewise(call, context, function))


_elementwise(np.add, declared.ADD, declared.ADD_SCALAR)
_elementwise(np.subtract, declared.SUB)
_elementwise(np.multiply, declared.MUL, declared.MUL_SCALAR)
_elementwise(arithmetic.maximum, declared.MAX, declared.MAX_SCALAR)
_elementwise(arithmetic.minimum, declared.MIN, declared.MIN_SCALAR, declared.MIN_SCALAR_BFLOAT16)
_elementwise(arithmetic.absolute, declared.ABS)
_elementwise(np.negative, declared.NEG)
_elementwise(lambda a, b: np.abs(a - b), declared.ABS_SUB)
_elementwise(arithmetic.relu, declared.RELU)
_elementwise(arithmetic.leaky_relu, declared.LEAKY_RELU, declared.PRELU)


def _flushing(call: Call, context: CallContext, function: Function) -> Plan:
    return _lanewise(call, context, function if call["subnormals"] else without_subnormals(function, call.dtype))


@meaning(declared.EXP)
def exp(call: Call, context: CallContext) -> Plan:
    return _flushing(call, context, arithmetic.exp)


@meaning(declared.LN, declared.SQRT)
def log_or_root(call: Call, context: CallContext) -> Plan:
    function = arithmetic.log if call.overload.instruction is declared.LN else arithmetic.sqrt
    return _flushing(call, context, function)


_BY_ZERO = Watch(
    lambda a, b: b == 0,
    lambda a, b: disputed(
        "an integer is divided by 0: ascsim gives all ones, but the vendor's table of results has only floats",
        operand="src1",
    ),
)


@meaning(declared.DIV)
def divide(call: Call, context: CallContext) -> Plan:
    if not call.dtype.is_float:
        return _lanewise(call, context, arithmetic.divide, _BY_ZERO)
    return _flushing(call, context, np.divide)


_REMAINDER_BY_ZERO = Watch(
    lambda a, b: b == 0, lambda a, b: not_simulated("a remainder by 0", help="disable those lanes in `mask`")
)


@meaning(declared.REMAINDER)
def remainder(call: Call, context: CallContext) -> Plan:
    return _lanewise(call, context, np.remainder, _REMAINDER_BY_ZERO)


@meaning(*declared.TO_INTEGRAL)
def to_integral(call: Call, context: CallContext) -> Plan:
    rounding = call.variant
    return _lanewise(call, context, lambda values: round_to_integral(values, rounding))


@meaning(declared.AXPY)
def add_multiple(call: Call, context: CallContext) -> Plan:
    dtype, value = call.dtype, scalar_operand(call, "value")
    fused = arithmetic.fused(dtype, dtype, saturates_half(dtype, context))
    return under_mask(call, [regions.register(call["dst"]), *sources(call)], lambda dst, src: fused(src, value, dst))


def _multiply_add(call: Call, context: CallContext, reads: list[Region]) -> Plan:
    saturate = saturates_half(call.dtype, context)
    doubt = Watch(arithmetic.roundings_differ(saturate), lambda *lane: arithmetic.rounded_twice())
    watches = [doubt] if call.dtype is F16 else []
    return under_mask(call, reads, arithmetic.multiply_add_950(call.dtype, saturate), watches=watches)


@meaning(declared.MADD, declared.MADD_BFLOAT16)
def multiply_add(call: Call, context: CallContext) -> Plan:
    return _multiply_add(
        call, context, sources(call) if "src2" in call else [regions.register(call["dst"]), *sources(call)]
    )


@meaning(declared.ACCUMULATE)
def accumulate(call: Call, context: CallContext) -> Plan:
    reads = [*sources(call), regions.register(call["dst"])]
    if call.dtype.is_float:
        return _multiply_add(call, context, reads)
    if saturates_integers(context):
        raise not_simulated(
            f"`{call.overload.name}` of integers that saturate", help="clear bit 53 of the control register"
        )
    return under_mask(call, reads, lambda a, b, c: a * b + c)


@meaning(declared.MULL)
def multiply_long(call: Call, context: CallContext) -> Plan:
    return under_mask(
        call,
        sources(call),
        lambda a, b: a.astype(np.int64) * b,
        writes=[regions.register(call[name], U32) for name in ("dst0", "dst1")],
        place=lambda product: (product.astype(np.uint32), (product >> 32).astype(np.uint32)),
    )


@meaning(*declared.WITH_CARRY)
def add_with_carry(call: Call, context: CallContext) -> Plan:
    subtracts = call.variant

    def total(a: Array, b: Array, carry: Array | None = None) -> Array:
        return a.astype(np.int64) + (~b if subtracts else b) + (subtracts if carry is None else lanes_of(carry, 4))

    reads = [regions.register(call[name], U32) for name in ("src0", "src1")]
    return under_mask(
        call,
        reads + sources(call)[2:],
        total,
        writes=[regions.register(call["carry"]), regions.register(call["dst"], U32)],
        place=lambda total: (mask_of(total >> 32, 4), total.astype(np.uint32)),
        spread=lambda values, missing: any_undefined(values, [*missing[:2], *(lanes_of(m, 4) for m in missing[2:])]),
    )


@meaning(declared.DUPLICATE)
def duplicate(call: Call, context: CallContext) -> Plan:
    position = VL // call.dtype.size - 1 if call.variant else 0
    return under_mask(
        call,
        [regions.dense(call["src"].plus(position), 1)],
        lambda lane: lane,
        spread=lambda values, missing: missing[0],
    )


@meaning(declared.DUPLICATE_SCALAR)
def duplicate_scalar(call: Call, context: CallContext) -> Plan:
    value = scalar_operand(call, "value")
    if "mask" in call:
        return under_mask(call, [], lambda: value)
    return filled(regions.register(call["dst"]), value)


@meaning(declared.ARANGE)
def count_up(call: Call, context: CallContext) -> Plan:
    dtype = call.dtype
    start = decode(stored_scalar(call["value"], dtype), dtype)
    lanes = encode(start + np.arange(VL // dtype.size).astype(start.dtype)[:: call.variant], dtype)
    return filled(regions.register(call["dst"]), lanes)
