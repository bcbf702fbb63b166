"""Reductions, and the registers that they leave their results in."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued, renamed
from asc_isa.builtins.vector.forms import like, repeat_forms, vector_builtin
from asc_isa.enums import EnumType
from asc_isa.families.vector import reduce
from asc_isa.instruction import Instruction
from asc_isa.params import Param, flag

_PAIR_SUM, _BLOCK_SUM, _REPEAT_SUM = reduce.SUMS
ORDER = EnumType("Order_t", "VALUE_INDEX INDEX_VALUE ONLY_VALUE ONLY_INDEX")


def _sum(call: BuiltinCall) -> Issued:
    if call.value("accumulate"):
        return issued("vcadd_accumulate", *call.passed("dst", "dst_repeat_stride", "accumulate"))
    return issued(_REPEAT_SUM.name, *call.passed("accumulate"))


def _extreme(name: str, instruction: Instruction) -> Builtin:
    def lower(call: BuiltinCall) -> Issued:
        return issued(f"{instruction.name}_{call.require('order', *ORDER.values).lower()}", *call.passed("order"))

    return vector_builtin(name, instruction.summary, repeat_forms(instruction, Param("order", ORDER)), lower)


REDUCTIONS = (
    like("vcpadd", _PAIR_SUM),
    like("vcgadd", _BLOCK_SUM),
    vector_builtin("vcadd", _REPEAT_SUM.summary, repeat_forms(_REPEAT_SUM, flag("accumulate")), _sum),
    *map(like, ("vcgmax", "vcgmin"), reduce.BLOCK_EXTREMES),
    *map(_extreme, ("vcmax", "vcmin"), reduce.REPEAT_EXTREMES),
)
RESULTS = (renamed("get_acc_val", reduce.GET_ACC_VAL), renamed("get_max_min_cnt", reduce.GET_EXTREME_WORD))
