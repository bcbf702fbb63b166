from asc_isa.dtypes import U8
from asc_isa.families.move.plain import GAPS, GM_TO_UB, UB_TO_GM, WHOLE
from asc_isa.instruction import Call
from asc_isa.products import BLOCK
from interpreter import regions
from interpreter.atomics import atomically
from interpreter.effects import Plan
from interpreter.issue import Issue
from interpreter.meanings import meaning
from interpreter.regions import Region
from interpreter.settings import ATOMIC_MODE


def _bursts(call: Call, side: str) -> Region:
    if call.tag == WHOLE:
        return regions.dense(call[side], call["size"], U8)
    if call.tag == GAPS:
        length = call["len_burst"] * BLOCK
        stride = length + call[f"{side}_gap"] * BLOCK
    else:
        length, stride = call["len_burst"], call[f"{side}_stride"]
    return regions.strided(call[side], (call["n_burst"], length), (stride, 1), U8)


@meaning(GM_TO_UB)
def copy_in(call: Call, issue: Issue) -> Plan:
    return Plan([_bursts(call, "src")], [_bursts(call, "dst")])


@meaning(UB_TO_GM)
def copy_out(call: Call, issue: Issue) -> Plan:
    return atomically(Plan([_bursts(call, "src")], [_bursts(call, "dst")]), issue.get(ATOMIC_MODE))
