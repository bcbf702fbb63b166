import numpy as np

from asc_isa.families.system.scalar_runs import LOAD_RUN, STORE_RUN
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.values import Pointer
from interpreter.meanings import meaning
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Assumed, Plan
from interpreter.plans.operands import scalar_operand, table_operand
from interpreter.plans.regions import Region


def _elements(call: Call, first: Pointer) -> tuple[Region, Array]:
    """Returns where the elements lie, and their values."""
    if "value" in call:
        return regions.dense(first, 1), scalar_operand(call, "value")[None]
    size, count = call.dtype.size, call["count"]
    if call["indices"] is not None:
        region = regions.indexed(first, call["indices"].stored.astype(np.int64) * size)
    else:
        region = regions.strided(first, (count,), (call["stride"] * size,))
    return region, table_operand(call, "values", count)


@meaning(LOAD_RUN)
def load(call: Call, context: CallContext) -> Plan:
    region, values = _elements(call, call["src"])
    assumed = Assumed(values, bool(call["if_defined"]), bool(call["polled"]))
    return Plan([region], [], assumed=assumed, cached=not call["uncached"])


@meaning(STORE_RUN)
def store(call: Call, context: CallContext) -> Plan:
    region, values = _elements(call, call["dst"])
    return Plan([], [region], lambda: values, cached=True)
