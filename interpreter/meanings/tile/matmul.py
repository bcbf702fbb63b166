from __future__ import annotations

from asc_isa.families.tile.matmul import GEMV, PRODUCTS, extents, result_name
from asc_isa.families.tile.placement import scale_address
from asc_isa.faults import disputed
from asc_isa.instruction import Call
from asc_isa.products import Pipe, Product
from asc_isa.tile_enums import ACC_PHASE
from asc_isa.values import Pointer
from interpreter.checks.unit_flags import under_unit_flag
from interpreter.chip.signals import Effect
from interpreter.meanings import meaning
from interpreter.meanings.shared.matmul import Matmul, current_mode
from interpreter.plans.call_context import CallContext


def _start(call: Call, result: Pointer, context: CallContext) -> Pointer | None:
    if "biasData" in call:
        return call["biasData"].pointer
    if "cInMatrix" in call and call["cInMatrix"].pointer.address != result.address:
        message = "PTO's page adds to `cInMatrix`, but its device code adds to what `cOutMatrix` holds, and so do we"
        context.report(disputed(message, operand="cInMatrix"))
    return result if "cInMatrix" in call or call.overload.name.endswith("_ACC") else None


def _scales(call: Call, side: str, context: CallContext) -> Pointer:
    pointer, address = call[f"{side}ScaleMatrix"].pointer, scale_address(call[f"{side}Matrix"])
    if pointer.address != address:
        message = "we read this tile, as PTO's page says, but the device reads at a sixteenth of its operand's address"
        found = f"found address {pointer.address}, and TGET_SCALE_ADDR gives {address}"
        context.report(disputed(message, operand=pointer.operand, found=found))
    return pointer


@meaning(*PRODUCTS)
def multiply(call: Call, context: CallContext) -> list[Effect]:
    result, left, right = call[result_name(call)].pointer, call["aMatrix"], call["bMatrix"]
    plan = Matmul(
        call.product,
        result,
        left.pointer,
        right.pointer,
        *extents(call),
        start=_start(call, result, context),
        mode=current_mode(context),
        gemv=call.variant == GEMV,
        k_aligned=call.product is not Product.A950 and (left.k_aligned or right.k_aligned),
        scales=(_scales(call, "a", context), _scales(call, "b", context)) if "aScaleMatrix" in call else None,
    ).plan()
    return under_unit_flag(ACC_PHASE.values[call["Phase"]], Pipe.M, plan.writes, [plan])
