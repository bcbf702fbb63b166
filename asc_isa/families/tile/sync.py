"""PTO's own barriers. Its events are `set_flag` and `wait_flag`."""

from asc_isa.dtypes import I32
from asc_isa.enums import PIPE
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Default, Param, option, view
from asc_isa.products import A2_A3, ONLY_950
from asc_isa.rules import Rule, one_of
from asc_isa.tile_enums import SYNC_ALL_MODE, SYNC_CORE_TYPE

USED_CORES = Rule(Code.RANGE, "`usedCores` must be 0 for all cores, or count the first ones, this one among them")

_OPERATION = (option("OpCode", PIPE, Default.REQUIRED),)
_CORES = option("CoreType", SYNC_CORE_TYPE, "AIVOnly")

TSYNC = Instruction(
    "TSYNC",
    "A barrier on one pipe. `OpCode` is the pipe of the operation that C++ names; without it, nothing happens.",
    [
        Form(),
        Form(_OPERATION, products=A2_A3),
        Form(
            _OPERATION,
            products=ONLY_950,
            rules=(one_of("OpCode", "PIPE_MTE2", "PIPE_MTE3", "PIPE_ALL", code=Code.CONSTRAINT),),
        ),
    ],
)
SYNCALL = Instruction(
    "SYNCALL",
    "Finish every pipe, and wait until all the cores of `CoreType` have done so.",
    [
        Form((_CORES,)),
        Form(
            (
                view("gmWorkspace", I32),
                Param("usedCores", I32, low=0, default=0),
                option("Mode", SYNC_ALL_MODE, Default.REQUIRED),
                _CORES,
            )
        ),
    ],
    rules=[USED_CORES],
    notes=["In Soft mode the first `usedCores` cores meet, and each adds 1 to the workspace's first element."],
)
