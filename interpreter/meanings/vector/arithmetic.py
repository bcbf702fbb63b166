import numpy as np

from asc_isa.dtypes import F32
from asc_isa.families.vector import arithmetic as isa
from asc_isa.faults import disputed
from asc_isa.instruction import Call, Instruction
from asc_isa.numerics import Array, convert, encode, stored_scalar
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function, on_values
from interpreter.meanings.vector.lanes import elementwise, note_missing_barrier, run_lanewise, saturates
from interpreter.plans.call_context import CallContext
from interpreter.plans.operands import scalar_operand

elementwise(isa.ADD, np.add, accumulates=True)
elementwise(isa.SUB, np.subtract, accumulates=True)
elementwise(isa.MUL, np.multiply, accumulates=True)
elementwise(isa.DIV, np.divide)
elementwise(isa.MAX, arithmetic.maximum, accumulates=True)
elementwise(isa.MIN, arithmetic.minimum, accumulates=True)
elementwise(isa.ABS, arithmetic.absolute)
elementwise(isa.RELU, arithmetic.relu)
elementwise(isa.SQRT, arithmetic.sqrt)
elementwise(isa.RCP, arithmetic.reciprocal)
elementwise(isa.EXP, arithmetic.exp)
elementwise(isa.LOG, arithmetic.log)


@meaning(isa.RSQRT)
def rsqrt(call: Call, context: CallContext) -> Effects:
    note_missing_barrier(call, context)
    return run_lanewise(call, context, on_values(arithmetic.rsqrt, call.dtype, saturates(context, call.dtype)))


def _run_with(call: Call, context: CallContext, function: Function, stored: Array) -> Effects:
    compute = on_values(function, call.dtype, saturates(context, call.dtype))
    return run_lanewise(call, context, lambda src: compute(src, stored))


_WITH_SCALAR: dict[Instruction, Function] = {
    isa.ADD_SCALAR: np.add,
    isa.MUL_SCALAR: np.multiply,
    isa.MAX_SCALAR: arithmetic.maximum,
    isa.MIN_SCALAR: arithmetic.minimum,
    isa.LEAKYRELU: arithmetic.leaky_relu,
}


@meaning(*_WITH_SCALAR)
def with_scalar(call: Call, context: CallContext) -> Effects:
    return _run_with(call, context, _WITH_SCALAR[call.overload.instruction], scalar_operand(call, "value"))


@meaning(isa.SUB_SCALAR)
def sub_scalar(call: Call, context: CallContext) -> Effects:
    """The chip has no such instruction: the vendor's code negates `value` as a float, and adds."""
    dtype, value = call.dtype, call["value"]
    as_float = convert(stored_scalar(value, dtype), dtype, F32)
    if not dtype.is_float and int(as_float) != value:
        message = "the vendor's code passes `value` through a float, and so does ascsim; the page subtracts it exactly"
        context.report(disputed(message, operand="value", found=f"{value} becomes {int(as_float)}"))
    return _run_with(call, context, np.add, encode(np.float32(0) - as_float, dtype))
