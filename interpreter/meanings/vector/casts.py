import numpy as np

from asc_isa.dtypes import F32, I4
from asc_isa.families.system.control import ControlBit
from asc_isa.families.vector.casts import CASTS, WHOLE_BYTES
from asc_isa.instruction import Call
from asc_isa.numerics import Array, convert, round_to_integral
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.vector.lanes import Lanes, run_lanewise, saturates
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import from_nibbles, into_nibbles
from interpreter.plans.settings import control_bit


def _whole_bytes(lanes: Lanes) -> None:
    if lanes.enabled is not None and (split := lanes.enabled[:, ::2] != lanes.enabled[:, 1::2]).any():
        lane = 2 * int(split.any(0).argmax())
        raise WHOLE_BYTES.broken(None, f"the mask parts lanes {lane} and {lane + 1}", "enable lanes in pairs")


@meaning(*CASTS)
def cast(call: Call, context: CallContext) -> Effects:
    (target, source), rounding = call.overload.types, call.variant
    if source is target:
        return run_lanewise(call, context, lambda src: round_to_integral(src + np.float32(0), rounding))  # -0 gives +0
    if target.is_float:
        saturate = source is F32 and saturates(context, target)
    else:
        saturate = not control_bit(context, ControlBit.WRAP_INTEGER_CASTS)

    def compute(src: Array) -> Array:
        return convert(src, source, target, rounding, saturate)

    if I4 in (source, target):
        flow = into_nibbles if target is I4 else from_nibbles
        return run_lanewise(call, context, compute, flow=flow, check=_whole_bytes)
    return run_lanewise(call, context, compute)
