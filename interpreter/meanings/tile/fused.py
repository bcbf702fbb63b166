from asc_isa.dtypes import F16, DType
from asc_isa.families.tile.fused import TAXPY, TFUSEDMULADD, TFUSEDMULADDRELU, TMULADDDST
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function, multiply_add, on_values
from interpreter.meanings.shared.operations import saturates_half
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.lanes import lanewise
from interpreter.plans.call_context import CallContext


def _multiply_add(call: Call, context: CallContext, source: DType) -> Function:
    is_axpy = call.overload.instruction is TAXPY
    rounds_product = call.dtype is F16 and not is_axpy  # as in the 950's device tests
    if is_950(call) and not rounds_product:
        return arithmetic.fused(source, call.dtype, saturates_half(call.dtype, context))
    return multiply_add(source, call.dtype, saturates_half(call.dtype, context), is_axpy)


@meaning(TMULADDDST, TAXPY)
def add_product(call: Call, context: CallContext) -> Effects:
    dst, src = call["dst"], call["src0"]
    use = None if dst.dtype is src.dtype else paths.rows_as_repeats(dst, src)
    return lanewise(call, context, _multiply_add(call, context, src.dtype), use, reads_dst=True)


@meaning(TFUSEDMULADD, TFUSEDMULADDRELU)
def multiply_dst(call: Call, context: CallContext) -> Effects:
    fused, relu = _multiply_add(call, context, call.dtype), on_values(arithmetic.relu, call.dtype)
    has_relu = call.overload.instruction is TFUSEDMULADDRELU

    def compute(src0: Array, src1: Array, dst: Array) -> Array:
        result = fused(src0, dst, src1)
        return relu(result) if has_relu else result

    return lanewise(call, context, compute, reads_dst=True)
