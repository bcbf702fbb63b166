import numpy as np

from asc_isa.families.scalar import uncached
from asc_isa.instruction import Call
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import Function, maximum, minimum
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan, filled, to_variable
from interpreter.plans.operands import scalar_operand

# From what memory holds, and the operands in their order.
_UPDATES: dict[str, Function] = {
    "add": np.add,
    "sub": np.subtract,
    "max": maximum,
    "min": minimum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "inc": lambda held, last: np.where(held >= last, np.zeros_like(held), held + np.ones_like(held)),
    "dec": lambda held, last: np.where((held == 0) | (held > last), last, held - np.ones_like(held)),
    "exch": lambda held, new: new,
    "cas": lambda held, expected, new: new if held[0] == expected[0] else held,
}


@meaning(*uncached.ATOMICS)
def atomic(call: Call, context: CallContext) -> Plan:
    cell, update = regions.dense(call["address"], 1), _UPDATES[call.variant]
    operands = [scalar_operand(call, param.name)[None] for param in call.overload.params[1:]]
    flow = Flow.ELEMENTS if call.variant == "exch" else Flow.LANES
    return Plan([cell], [cell], lambda held: (update(held, *operands), held), flow, result=call.dtype, atomic=True)


@meaning(uncached.STORE_UNCACHED, uncached.STORE_UNCACHED_ON_A2)
def store(call: Call, context: CallContext) -> Plan:
    value = scalar_operand(call, "value")
    return filled(regions.dense(call["addr"], 1), value)


@meaning(uncached.LOAD_UNCACHED)
def load(call: Call, context: CallContext) -> Plan:
    return to_variable(regions.dense(call["addr"], 1))
