from asc_isa.families.system.control import CONTROL_AT_LAUNCH, ControlBit
from asc_isa.families.system.core import (
    BLOCK_IDX,
    BLOCK_NUM,
    INIT,
    INIT_SOC_STATE,
    NO_TRAP,
    SUB_BLOCK_IDX,
    SUB_BLOCK_NUM,
    TRAP,
)
from asc_isa.instruction import Call
from asc_isa.products import Product, Unit
from interpreter.meanings import meaning
from interpreter.meanings.move.loops import end_loop_modes
from interpreter.meanings.shared.img2col import BOUNDARY, PADDING
from interpreter.plans.call_context import CallContext
from interpreter.plans.settings import ATOMIC_MODE, CTRL, reset_mask


@meaning(INIT)
def init(call: Call, context: CallContext) -> None:
    if context.position.unit is Unit.CUBE:
        return
    reset_mask(context)
    context.set(ATOMIC_MODE, None)


@meaning(INIT_SOC_STATE)
def init_soc_state(call: Call, context: CallContext) -> None:
    reset_mask(context)
    context.set(ATOMIC_MODE, None)
    context.set(PADDING[0], 0)
    if call.product is Product.A950:
        kept = 1 << ControlBit.KEEP_INFINITY
        context.set(CTRL, CONTROL_AT_LAUNCH & ~kept | context.get(CTRL) & kept)
        end_loop_modes(context)
    else:
        context.set(BOUNDARY, 0)


@meaning(TRAP)
def trap(call: Call, context: CallContext) -> None:
    found = f"its code is {call['code']:#x}" if "code" in call else ""
    raise NO_TRAP.broken(None, found, "look at the check that the kernel makes before it")


meaning(BLOCK_IDX)(lambda call, context: context.result(context.position.block_idx))
meaning(BLOCK_NUM)(lambda call, context: context.result(context.position.block_num))
meaning(SUB_BLOCK_IDX)(lambda call, context: context.result(context.position.sub_block_idx))
meaning(SUB_BLOCK_NUM)(lambda call, context: context.result(context.position.sub_block_num))
