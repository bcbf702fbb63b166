from asc_isa.families.vector.mask import SET_MASK_MODE, SET_MASK_MODE_950, SET_VECTOR_MASK, SET_VECTOR_MASK_950
from asc_isa.instruction import Call
from interpreter.meanings import meaning
from interpreter.plans.call_context import CallContext
from interpreter.plans.settings import COUNTER_MODE, MASK, Mask


@meaning(SET_VECTOR_MASK, SET_VECTOR_MASK_950)
def set_vector_mask(call: Call, context: CallContext) -> None:
    context.set(MASK, Mask(call["mask1"] << 64 | call["mask0"]))


@meaning(SET_MASK_MODE, SET_MASK_MODE_950)
def set_mask_mode(call: Call, context: CallContext) -> None:
    context.set(COUNTER_MODE, call.variant)
