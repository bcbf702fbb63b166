from asc_isa.families.system.assignments import REGISTER_COPY, SCALAR_LOAD, SCALAR_STORE
from asc_isa.instruction import Call
from interpreter.meanings import meaning
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan
from interpreter.plans.operands import scalar_operand


@meaning(SCALAR_LOAD)
def load(call: Call, context: CallContext) -> Plan:
    return Plan(
        [regions.dense(call["src"], 1)], [], lambda element: element, Flow.LANES, result=call.dtype, cached=True
    )


@meaning(SCALAR_STORE)
def store(call: Call, context: CallContext) -> Plan:
    value = scalar_operand(call, "value")
    return Plan([], [regions.dense(call["dst"], 1)], lambda: value, cached=True)


@meaning(REGISTER_COPY)
def copy_register(call: Call, context: CallContext) -> Plan:
    return Plan([regions.register(call["src"])], [regions.register(call["dst"])])
