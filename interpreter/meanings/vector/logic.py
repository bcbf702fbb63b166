from asc_isa.families.vector.logic import SHIFTLEFT
from asc_isa.faults import Fault, disputed
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from interpreter.effects import Effects
from interpreter.issue import Issue
from interpreter.meanings import meaning
from interpreter.meanings.vector.lanes import run_lanewise


@meaning(SHIFTLEFT)
def shift_left(call: Call, issue: Issue) -> Effects:
    distance = call["distance"]

    def shifted(src: Array) -> Array:
        return src << src.dtype.type(distance)  # NumPy gives 0 for a shift by the full width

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

    return run_lanewise(call, issue, shifted, inspect=sign_changes if call.dtype.signed else None)
