from asc_isa.families.system.core import BLOCK_IDX, BLOCK_NUM, INIT, SUB_BLOCK_IDX, SUB_BLOCK_NUM
from asc_isa.instruction import Call
from asc_isa.products import Unit
from interpreter.issue import Issue
from interpreter.meanings import meaning
from interpreter.settings import ATOMIC_MODE, reset_mask


@meaning(INIT)
def init(call: Call, issue: Issue) -> None:
    if issue.position.unit is Unit.CUBE:
        return
    reset_mask(issue)
    issue.set(ATOMIC_MODE, None)


meaning(BLOCK_IDX)(lambda call, issue: issue.result(issue.position.block_idx))
meaning(BLOCK_NUM)(lambda call, issue: issue.result(issue.position.block_num))
meaning(SUB_BLOCK_IDX)(lambda call, issue: issue.result(issue.position.sub_block_idx))
meaning(SUB_BLOCK_NUM)(lambda call, issue: issue.result(issue.position.sub_block_num))
