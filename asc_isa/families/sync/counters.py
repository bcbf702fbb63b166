"""Synchronisation through a workspace in global memory, as the C++ API's `IBSet`, soft `SyncAll` and the like do it."""

from asc_isa.dtypes import I32, U32
from asc_isa.faults import WARNING, Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Param, gm
from asc_isa.rules import Breach, Rule, rule

_COUNTER = gm("counter", I32, pinned=True)
_NOTES = [
    "The name is ascsim's own: a chip does this with copies and a loop that polls.",
    "The address only names the counter, which is 0 when a launch starts. Memory is left as it is.",
]

ZEROED_COUNTER = Rule(Code.CONSTRAINT, "a workspace for synchronisation must start as zeros", severity=WARNING)


@rule(Code.RANGE, "`turn` must be below `turns`")
def turn_comes(call: Call) -> Breach | None:
    if call["turn"] < call["turns"]:
        return None
    return Breach("turn", f"found {call['turn']} of {call['turns']}", "count the turns from 0")


COUNT_UP = Instruction(
    "counter_arrive",
    "Add 1 to a counter that all cores share, once PIPE_MTE3 has finished its earlier calls.",
    [Form((_COUNTER,))],
    notes=_NOTES,
)
WAIT_FOR_COUNT = Instruction(
    "counter_wait",
    "Hold back every later call until the counter has reached `count`.",
    [Form((_COUNTER, Param("count", U32)))],
    rules=[ZEROED_COUNTER],
    notes=_NOTES,
)
WAIT_FOR_TURN = Instruction(
    "counter_wait_turn",
    "Hold back every later call until the counter, modulo `turns`, is `turn`.",
    [Form((_COUNTER, Param("turn", U32), Param("turns", U32, low=1)))],
    rules=[turn_comes, ZEROED_COUNTER],
    notes=_NOTES,
)
