import numpy as np

from asc_isa.families.vector.logic import AND, NOT, OR, SHIFTLEFT, SHIFTRIGHT, SHIFTRIGHT_ROUND
from asc_isa.faults import Fault, disputed
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.vector.lanes import run_lanewise
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow


@meaning(SHIFTLEFT)
def shift_left(call: Call, context: CallContext) -> Effects:
    distance = call["distance"]

    def shifted(src: Array) -> Array:
        return arithmetic.shift_left(src, distance)

    def sign_changes(src: Array) -> Fault | None:
        changed = (shifted(src) < 0) != (src < 0)
        if not changed.any():
            return None
        return disputed(
            "a signed shift changes the sign bit: ascsim wraps, as PTO's device test expects, "
            "but the vendor's page for ShiftLeft keeps the sign",
            operand="src",
            found=f"{src[changed][0]} << {distance}",
        )

    return run_lanewise(call, context, shifted, inspect=sign_changes if call.dtype.signed else None)


@meaning(SHIFTRIGHT, SHIFTRIGHT_ROUND)
def shift_right(call: Call, context: CallContext) -> Effects:
    shift = arithmetic.shift_right if call.overload.instruction is SHIFTRIGHT else arithmetic.shift_right_rounding
    distance = call["value"]
    return run_lanewise(call, context, lambda src: shift(src, distance))


_BITWISE = {AND: np.bitwise_and, OR: np.bitwise_or, NOT: np.invert}


@meaning(*_BITWISE)
def bitwise(call: Call, context: CallContext) -> Effects:
    """Bit by bit, since these combine the results of comparisons, where each bit is a lane of its own."""
    return run_lanewise(call, context, _BITWISE[call.overload.instruction], flow=Flow.BITS)
