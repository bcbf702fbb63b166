from asc_isa.families.vector.fill import DUPLICATE
from asc_isa.instruction import Call
from asc_isa.numerics import stored_scalar
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.vector.lanes import run_lanewise
from interpreter.plans.call_context import CallContext


@meaning(DUPLICATE)
def duplicate(call: Call, context: CallContext) -> Effects:
    value = stored_scalar(call["src"], call.dtype)
    return run_lanewise(call, context, lambda: value)
