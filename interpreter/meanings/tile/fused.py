from collections.abc import Callable

from asc_isa.dtypes import F16, DType
from asc_isa.families.tile.fused import TAXPY, TFUSEDMULADD, TFUSEDMULADDRELU, TMULADDDST
from asc_isa.faults import Fault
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
    is_axpy, saturate = call.overload.instruction is TAXPY, saturates_half(call.dtype, context)
    if not is_950(call):
        return multiply_add(source, call.dtype, saturate, is_axpy)
    return arithmetic.fused(source, call.dtype, saturate) if is_axpy else arithmetic.multiply_add_950(source, saturate)


def _doubt(call: Call, context: CallContext, addend: int) -> Callable[..., Fault | None] | None:
    """Returns the `inspect` that notes halves for which one rounding would give another result.

    `addend` says which of the plan's three reads is added to the product of the others.
    """
    if not is_950(call) or call.dtype is not F16 or call.overload.instruction is TAXPY:
        return None
    differ = arithmetic.roundings_differ(saturates_half(F16, context))

    def inspect(*reads: Array) -> Fault | None:
        factors = (*reads[:addend], *reads[addend + 1 :])
        return arithmetic.rounded_twice() if differ(*factors, reads[addend]).any() else None

    return inspect


@meaning(TMULADDDST, TAXPY)
def add_product(call: Call, context: CallContext) -> Effects:
    dst, src = call["dst"], call["src0"]
    use = None if dst.dtype is src.dtype else paths.rows_as_repeats(dst, src)
    return lanewise(
        call, context, _multiply_add(call, context, src.dtype), use, inspect=_doubt(call, context, 2), reads_dst=True
    )


@meaning(TFUSEDMULADD, TFUSEDMULADDRELU)
def multiply_dst(call: Call, context: CallContext) -> Effects:
    fused, relu = _multiply_add(call, context, call.dtype), on_values(arithmetic.relu, call.dtype)
    has_relu = call.overload.instruction is TFUSEDMULADDRELU

    def compute(src0: Array, src1: Array, dst: Array) -> Array:
        result = fused(src0, dst, src1)
        return relu(result) if has_relu else result

    return lanewise(call, context, compute, inspect=_doubt(call, context, 1), reads_dst=True)
