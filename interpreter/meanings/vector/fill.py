from asc_isa.families.vector.fill import DUPLICATE
from asc_isa.instruction import Call
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.vector.lanes import run_lanewise
from interpreter.plans.call_context import CallContext
from interpreter.plans.operands import scalar_operand


@meaning(DUPLICATE)
def duplicate(call: Call, context: CallContext) -> Effects:
    value = scalar_operand(call, "src")
    return run_lanewise(call, context, lambda: value)
