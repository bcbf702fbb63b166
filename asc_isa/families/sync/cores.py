"""Synchronisation between cores: flags that count arrivals."""

from asc_isa.dtypes import I64, U64
from asc_isa.enums import PIPE
from asc_isa.families.sync.pipes import single_pipe
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.named import Named
from asc_isa.params import Param
from asc_isa.products import ONLY_950
from asc_isa.rules import Rule


class FlagScope(Named):
    """Who must arrive before a flag counts one up."""

    INTER = "every core of the same kind"
    SUBBLOCK = "both vector cores of the block"
    BLOCK = "the cores of the other kind in the block"


COUNTER_LIMIT = 15
NO_OVERFLOW = Rule(Code.UNMATCHED_EVENT, f"a flag counts at most {COUNTER_LIMIT} arrivals that nothing has waited for")
VECTOR_SYNC_IDS = Rule(Code.RANGE, "a vector core has sync ids 0 to 15; the cube core's 16 to 31 are the second one's")

_SCOPES = {"inter": FlagScope.INTER, "subblock": FlagScope.SUBBLOCK, "block": FlagScope.BLOCK}

# The vendor documents two types for some ids, but these are macros that take any integer: one form serves.
ARRIVE = Instruction(
    "asc_sync_",
    "Signal a flag to other cores, once `pipe` has finished its earlier calls.",
    [Form((Param("pipe", PIPE), Param("flag_id", I64, low=0, high=15)), suffix="_arrive")],
    variants=_SCOPES,
    rules=(single_pipe("pipe"), NO_OVERFLOW),
    notes=[f"`{name}`: the flag counts up when {scope} arrived." for name, scope in _SCOPES.items()],
)
WAIT_FOR_CORES = Instruction(
    "asc_sync_",
    "Wait until the flag is above 0, and count it down.",
    [Form((Param("pipe", PIPE), Param("flag_id", I64, low=0, high=15)), suffix="_wait")],
    variants=_SCOPES,
    notes=[
        "The three waits are one instruction: the arrival decides the scope.",
        "A2 and A3 ignore `pipe` and hold back every later call; the 950 holds that pipe.",
    ],
)

_INTRA = Form((Param("pipe", PIPE), Param("sync_id", U64, high=31)))

INTRA_ARRIVE = Instruction(
    "asc_sync_intra_arrive",
    "Signal from a vector core to its cube core, or from the cube core to one vector core.",
    [_INTRA],
    products=ONLY_950,
    rules=(single_pipe("pipe"), VECTOR_SYNC_IDS, NO_OVERFLOW),
)
INTRA_WAIT = Instruction(
    "asc_sync_intra_wait",
    "Hold `pipe` until the other side has signalled this id, and count it down.",
    [_INTRA],
    products=ONLY_950,
    rules=(single_pipe("pipe"), VECTOR_SYNC_IDS),
)
