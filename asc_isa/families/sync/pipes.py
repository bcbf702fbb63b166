"""Synchronisation between the pipes of one core."""

from asc_isa.dtypes import I32, U8
from asc_isa.enums import DATA_BARRIER, EVENT, MEMORY_BARRIER, MUTEX_MODE, PIPE
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Param
from asc_isa.products import ONLY_950, Pipe
from asc_isa.rules import Breach, Rule, one_of, rule


def single_pipe(name: str) -> Rule:
    @rule(Code.CONSTRAINT, f"`{name}` must be one pipe, not PIPE_ALL")
    def check(call: Call) -> Breach | None:
        way_out = "name the pipe, or stop them all with `asc_sync`"
        return Breach(name, "found PIPE_ALL", way_out) if call[name] == "PIPE_ALL" else None

    return check


@rule(Code.CONSTRAINT, "an event goes from one pipe to another")
def two_pipes(call: Call) -> Breach | None:
    pipe = call["pipe"]
    if pipe == call["tpipe"]:
        return Breach("tpipe", f"both are {pipe}", f"order the calls of one pipe with `asc_sync_pipe {pipe}`")
    return None


@rule(Code.CONSTRAINT, "PIPE_S takes no barrier: the scalar unit keeps its own calls in order")
def not_scalar(call: Call) -> Breach | None:
    return Breach("pipe", "found PIPE_S", "delete this line") if call["pipe"] == "PIPE_S" else None


_EVENT_FORM = Form((Param("pipe", PIPE), Param("tpipe", PIPE), Param("id", EVENT)))
_EVENT_RULES = (single_pipe("pipe"), single_pipe("tpipe"), two_pipes)
PAIRED_EVENT = Rule(Code.UNMATCHED_EVENT, "each notify needs a wait of its own before the next notify of that event")

NOTIFY = Instruction(
    "",
    "Set event `id` for `tpipe`, once `pipe` has finished its earlier calls.",
    [_EVENT_FORM],
    variants=dict.fromkeys(["asc_sync_notify", "set_flag"]),
    rules=(*_EVENT_RULES, PAIRED_EVENT),
    notes=["The vendor reserves ids 6 and 7 for its C++ framework."],
)
WAIT = Instruction(
    "",
    "Hold `tpipe` until `pipe` has set event `id`, and clear the event.",
    [_EVENT_FORM],
    variants=dict.fromkeys(["asc_sync_wait", "wait_flag"]),
    rules=_EVENT_RULES,
    notes=["A wait on PIPE_S holds back every later call, since the scalar unit issues them."],
)
BARRIER = Instruction(
    "",
    "Finish the earlier calls of one pipe, or of all, before any later one starts.",
    [Form((Param("pipe", PIPE),))],
    variants=dict.fromkeys(["asc_sync_pipe", "pipe_barrier"]),
    rules=[not_scalar],
)
BARRIER_ALL = Instruction(
    "asc_sync",
    "Finish the earlier calls of every pipe before any later one starts.",
    variants=dict.fromkeys(["", "_vec"]),
    notes=["Despite its name, `asc_sync_vec` without an id stops all pipes."],
)
AFTER_COPIES = Instruction(
    "asc_sync",
    "Make PIPE_V and both copy pipes wait for the earlier calls of this one, through event `id`.",
    [Form((Param("id", I32, low=0, high=7),))],
    variants={"_mte2": Pipe.MTE2, "_mte3": Pipe.MTE3, "_vec": Pipe.V},
    notes=["`asc_sync_vec` makes both copy pipes and PIPE_S wait."],
)
SCALAR_BARRIER = Instruction(
    "asc_sync_data_barrier",
    "Finish the scalar unit's earlier loads and stores before any later call is issued.",
    [Form((Param("arg", DATA_BARRIER),))],
    rules=[one_of("arg", "DSB_ALL", "DSB_DDR", "DSB_UB")],
    notes=["It has no effect on values or on the order of pipes: ascsim runs the scalar unit in order."],
)
MEM_BAR = Instruction(
    "asc_mem_bar",
    "Inside a vector function, finish earlier accesses to UB of one kind before later ones of another.",
    [Form((Param("mem_type", MEMORY_BARRIER),))],
    pipe=Pipe.V,
    products=ONLY_950,
)

_MUTEX = (Param("pipe", PIPE), Param("mutex_id", U8, high=31))
_MUTEX_FORMS = (Form(_MUTEX), Form((*_MUTEX, Param("mode", MUTEX_MODE))))
PAIRED_LOCK = Rule(
    Code.CONSTRAINT, "each lock is followed by its unlock, with the same pipe and mode, and none is nested"
)

LOCK = Instruction(
    "asc_lock",
    "Hold `pipe` until every earlier unlock of this mutex has run; ASC_LOCK_NON_BLOCK does not hold it.",
    _MUTEX_FORMS,
    products=ONLY_950,
    rules=(single_pipe("pipe"), PAIRED_LOCK),
    notes=["Two sections in a row on the same pipe are not ordered by the mutex: that takes `asc_sync_pipe`."],
)
UNLOCK = Instruction(
    "asc_unlock",
    "Release the mutex, once `pipe` has finished its earlier calls.",
    _MUTEX_FORMS,
    products=ONLY_950,
    rules=(single_pipe("pipe"), PAIRED_LOCK),
)
