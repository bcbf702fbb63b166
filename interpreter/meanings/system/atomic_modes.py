from asc_isa.families.system.atomic_modes import SET_ATOMIC, SET_ATOMIC_NONE
from asc_isa.instruction import Call
from interpreter.meanings import meaning
from interpreter.plans.call_context import CallContext
from interpreter.plans.settings import ATOMIC_MODE


@meaning(SET_ATOMIC, SET_ATOMIC_NONE)
def set_atomic_mode(call: Call, context: CallContext) -> None:
    context.set(ATOMIC_MODE, call.variant)
