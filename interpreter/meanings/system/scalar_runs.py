import numpy as np

from asc_isa.families.system.scalar_runs import LOAD_RUN, STORE_RUN
from asc_isa.instruction import Call
from asc_isa.values import Pointer
from interpreter.meanings import meaning
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Assumed, Plan
from interpreter.plans.regions import Region


def _region(call: Call, first: Pointer) -> Region:
    size = call.dtype.size
    if call["indices"] is not None:
        return regions.indexed(first, call["indices"].stored.astype(np.int64) * size)
    return regions.strided(first, call["values"].stored.shape, (call["stride"] * size,))


@meaning(LOAD_RUN)
def load(call: Call, context: CallContext) -> Plan:
    assumed = Assumed(call["values"].stored, bool(call["if_defined"]), bool(call["polled"]))
    return Plan([_region(call, call["src"])], [], assumed=assumed)


@meaning(STORE_RUN)
def store(call: Call, context: CallContext) -> Plan:
    values = call["values"].stored
    return Plan([], [_region(call, call["dst"])], lambda: values, cached=True)
