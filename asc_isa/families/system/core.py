"""Start-up, a core's place in its launch, and its abnormal end."""

from asc_isa.dtypes import I64, U64
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param
from asc_isa.rules import Rule

INIT = Instruction(
    "asc_init",
    "Select normal mask mode and a full mask, and switch atomics off.",
    notes=["It does nothing on a cube core, and resets neither the other control bits nor the loop mode of copies."],
)
INIT_SOC_STATE = Instruction(
    "init_soc_state",
    "What the C++ API's `InitSocState` and `TPipe` do: as `asc_init`, but on a cube core too.",
    notes=[
        "The name is ascsim's own. On a cube core it also clears the 3D loads' padding and, on A2 and A3, boundary.",
        "On the 950 it also resets the control register, except bit 48, and the loop mode of copies.",
    ],
)

_NUMBER = [Form(returns=I64)]
BLOCK_IDX = Instruction("asc_get_block_idx", "The number of this core's block.", _NUMBER)
BLOCK_NUM = Instruction("asc_get_block_num", "The number of blocks in the launch.", _NUMBER)
SUB_BLOCK_IDX = Instruction("asc_get_sub_block_id", "Which of its block's vector cores this is.", _NUMBER)
SUB_BLOCK_NUM = Instruction("asc_get_sub_block_num", "How many cores of this kind a block has.", _NUMBER)

NO_TRAP = Rule(Code.CONSTRAINT, "a kernel that reaches `trap` fails")
TRAP = Instruction("trap", "Stop the kernel with an error.", [Form(), Form((Param("code", U64),))], rules=[NO_TRAP])
