from asc_isa.families.system import atomic_modes as isa
from asc_isa.families.system.atomic_modes import AtomicMode
from asc_isa.instruction import Call
from interpreter.meanings import meaning
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.settings import ATOMIC_MODE

ATOMIC_OPERATION = Setting("atomic operation", "add")  # stays while the mode is off


@meaning(isa.SET_ATOMIC, isa.SET_ATOMIC_NONE)
def set_atomic_mode(call: Call, context: CallContext) -> None:
    context.set(ATOMIC_MODE, call.variant)
    if call.variant:
        context.set(ATOMIC_OPERATION, call.variant.operation)


@meaning(isa.SET_ATOMIC_OPERATION)
def set_operation(call: Call, context: CallContext) -> None:
    context.set(ATOMIC_OPERATION, call.variant)
    if mode := context.get(ATOMIC_MODE):
        context.set(ATOMIC_MODE, mode._replace(operation=call.variant))


@meaning(isa.SET_ATOMIC_TYPE)
def set_type(call: Call, context: CallContext) -> None:
    context.set(ATOMIC_MODE, AtomicMode(context.get(ATOMIC_OPERATION), call.variant))
