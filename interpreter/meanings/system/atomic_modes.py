from asc_isa.families.system.atomic_modes import SET_ATOMIC, SET_ATOMIC_NONE
from asc_isa.instruction import Call
from interpreter.issue import Issue
from interpreter.meanings import meaning
from interpreter.settings import ATOMIC_MODE


@meaning(SET_ATOMIC, SET_ATOMIC_NONE)
def set_atomic_mode(call: Call, issue: Issue) -> None:
    issue.set(ATOMIC_MODE, call.variant)
