from asc_isa.dtypes import I8
from asc_isa.families.cube.products import MMAD, MMAD_INT4, MMAD_MX, MMAD_SPARSE, SET_HF32_ROUNDING, SET_MODE
from asc_isa.families.system.control import ControlBit
from asc_isa.faults import disputed, not_simulated
from asc_isa.instruction import Call
from asc_isa.products import BLOCK, Pipe, Space
from asc_isa.values import Pointer
from interpreter.checks.unit_flags import under_unit_flag
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.matmul import Matmul, current_mode, indices_of, scales_of
from interpreter.plans.call_context import CallContext
from interpreter.plans.settings import set_control_bit

meaning(*SET_MODE)(lambda call, context: set_control_bit(context, *call.variant))
meaning(SET_HF32_ROUNDING)(
    lambda call, context: set_control_bit(context, ControlBit.HF32_TIES_AWAY, bool(call["mode"]))
)


@meaning(MMAD, MMAD_INT4, MMAD_MX, MMAD_SPARSE)
def multiply(call: Call, context: CallContext) -> Effects:
    c, a, b, m, k, n = (call[param.name] for param in call.overload.params[:6])
    if call.get("is_weight_offset"):
        raise not_simulated("weight offsets, which no source describes", operand="is_weight_offset", help="use false")
    if not (m and k and n):
        return None
    instruction, mode = call.overload.instruction, current_mode(context)
    if mode.hif8 and a.dtype is I8:
        context.report(disputed("int8 operands stay integers, though the example of `asc_enable_hif8` converts them"))
    if a.dtype is I8 and 0 < k % BLOCK <= BLOCK // 2:
        message = "the padding of K takes no part, as the pages say; a user's report has int8 summed in groups of 32"
        context.report(disputed(message, found="zero the padding of one operand to be safe"))
    start = Pointer(Space.BT, c.dtype, call["bias"]) if call["c_matrix_source"] else c
    plan = Matmul(
        call.product,
        c,
        a,
        b,
        m,
        k,
        n,
        start=None if call["c_matrix_init_val"] else start,
        mode=mode,
        gemv=m == 1 and not call.get("disable_gemv") and instruction is not MMAD_SPARSE,
        k_aligned=bool(call.get("k_direction_align")),
        scales=(scales_of(a), scales_of(b)) if instruction is MMAD_MX else None,
        indices=indices_of(b) if instruction is MMAD_SPARSE else None,
    ).plan()
    return under_unit_flag(call["unit_flag"], Pipe.M, plan.writes, [plan])
