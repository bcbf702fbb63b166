from asc_isa.families.system.core import BLOCK_IDX, BLOCK_NUM, INIT, NO_TRAP, SUB_BLOCK_IDX, SUB_BLOCK_NUM, TRAP
from asc_isa.instruction import Call
from asc_isa.products import Unit
from interpreter.meanings import meaning
from interpreter.plans.call_context import CallContext
from interpreter.plans.settings import ATOMIC_MODE, reset_mask


@meaning(INIT)
def init(call: Call, context: CallContext) -> None:
    if context.position.unit is Unit.CUBE:
        return
    reset_mask(context)
    context.set(ATOMIC_MODE, None)


@meaning(TRAP)
def trap(call: Call, context: CallContext) -> None:
    found = f"its code is {call['code']:#x}" if "code" in call else ""
    raise NO_TRAP.broken(None, found, "look at the check that the kernel makes before it")


meaning(BLOCK_IDX)(lambda call, context: context.result(context.position.block_idx))
meaning(BLOCK_NUM)(lambda call, context: context.result(context.position.block_num))
meaning(SUB_BLOCK_IDX)(lambda call, context: context.result(context.position.sub_block_idx))
meaning(SUB_BLOCK_NUM)(lambda call, context: context.result(context.position.sub_block_num))
