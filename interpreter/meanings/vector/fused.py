import numpy as np

from asc_isa.families.vector.fused import ADD_RELU, AXPY, FMA, MUL_ADD, MUL_ADD_RELU, MUL_CAST, SUB_RELU
from asc_isa.instruction import Call
from asc_isa.numerics import Array, convert
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import Function, multiply_add, on_values, relu
from interpreter.meanings.vector.lanes import note_missing_barrier, run_lanewise, saturates
from interpreter.plans.call_context import CallContext
from interpreter.plans.operands import scalar_operand


def _narrowed(call: Call, context: CallContext, function: Function) -> Function:
    """Computes in the type of the sources, and converts to that of `dst`."""
    target, source = call.overload.types
    saturate = not target.is_float or saturates(context, target)
    compute = on_values(function, source, not source.is_float)
    return lambda src0, src1: convert(compute(src0, src1), source, target, saturate=saturate)


@meaning(ADD_RELU, SUB_RELU)
def then_relu(call: Call, context: CallContext) -> Effects:
    combine = np.add if call.overload.instruction is ADD_RELU else np.subtract

    def function(src0: Array, src1: Array) -> Array:
        return relu(combine(src0, src1))

    if call.dtype is call["src0"].dtype:
        return run_lanewise(
            call, context, on_values(function, call.dtype, saturates(context, call.dtype)), accumulates=True
        )
    if combine is np.subtract:
        note_missing_barrier(call, context)
    return run_lanewise(call, context, _narrowed(call, context, function))


@meaning(*MUL_CAST)
def multiply_and_cast(call: Call, context: CallContext) -> Effects:
    return run_lanewise(call, context, _narrowed(call, context, np.multiply))


@meaning(AXPY, FMA)
def add_product(call: Call, context: CallContext) -> Effects:
    target, source = call.overload.types
    compute = multiply_add(source, target, saturates(context, target), call.overload.instruction is AXPY)
    if "value" not in call:
        return run_lanewise(call, context, compute, reads_dst=True)
    value = scalar_operand(call, "value", source)
    return run_lanewise(call, context, lambda src, dst: compute(src, value, dst), reads_dst=True)


@meaning(MUL_ADD, MUL_ADD_RELU)
def multiply_dst(call: Call, context: CallContext) -> Effects:
    dtype = call.dtype
    compute = multiply_add(dtype, dtype, saturates(context, dtype))
    finish = on_values(relu, dtype) if call.overload.instruction is MUL_ADD_RELU else np.asarray
    return run_lanewise(call, context, lambda src0, src1, dst: finish(compute(src0, dst, src1)), reads_dst=True)
