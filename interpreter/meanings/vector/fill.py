from asc_isa.families.vector.fill import DUPLICATE
from asc_isa.instruction import Call
from asc_isa.numerics import stored_scalar
from interpreter.effects import Effects
from interpreter.issue import Issue
from interpreter.meanings import meaning
from interpreter.meanings.vector.lanes import run_lanewise


@meaning(DUPLICATE)
def duplicate(call: Call, issue: Issue) -> Effects:
    value = stored_scalar(call["src"], call.dtype)
    return run_lanewise(call, issue, lambda: value)
