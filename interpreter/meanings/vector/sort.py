from collections.abc import Sequence

from asc_isa.dtypes import I64, U16
from asc_isa.families.vector import sort as isa
from asc_isa.families.vector.sort import LISTS, RECORD
from asc_isa.faults import Fault
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import sorting
from interpreter.meanings.vector.overlap import require_apart, require_no_chain
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting, special_register
from interpreter.plans.effects import Plan, to_variable

_RUN = 32  # scores that one repeat sorts
TAKEN = special_register("the counts of merged records", U16, LISTS)
SUSPENDED = Setting("whether the last merge could be suspended", False)


@meaning(isa.BITSORT)
def sort(call: Call, context: CallContext) -> Plan:
    shape = (call["repeat"], _RUN)
    reads = [regions.dense(call["src0"], shape), regions.dense(call["src1"], shape)]
    dst = regions.dense(call["dst"], (*shape, RECORD // call.dtype.size))
    for src in reads:
        require_no_chain(dst, src, isa.SORTS_FRESH_DATA, in_any_order=True)
    return Plan(reads, [dst], sorting.sort_records, inspect=sorting.nan_watch("src0"))


def _unsorted(*lists: Array) -> Fault | None:
    for position, records in enumerate(lists):
        if not sorting.is_sorted(records[..., 0]):
            return isa.LISTS_ARE_SORTED.broken("src", f"list {position} is not", "check its address and its length")
    return None


def _merge(call: Call, lengths: Sequence[int]) -> Plan:
    repeats, total = call["repeat"], sum(lengths)
    dst = sorting.records_at(call["dst"], total, repeats, total)
    reads = [sorting.records_at(src, length, repeats, total) for src, length in zip(call["src"], lengths)]
    for src in reads:
        require_apart(dst, src)
    return Plan(reads, [dst], sorting.merge_records, inspect=_unsorted)


@meaning(isa.MRGSORT4)
def merge(call: Call, context: CallContext) -> Effects:
    lengths, suspends = isa.list_lengths(call), bool(call["if_exhausted_suspension"] and call["repeat"])
    if call["repeat"]:
        context.set(SUSPENDED, suspends)
    if not suspends:
        return _merge(call, lengths)
    return sorting.until_exhausted(call["src"], lengths, lambda taken: _merge(call, taken), TAKEN)


@meaning(isa.GET_VMS4_SR, isa.GET_VMS4_WORD)
def get_taken_counts(call: Call, context: CallContext) -> Effects:
    if not context.get(SUSPENDED):
        raise isa.FOLLOWS_SUSPENSION.broken(None, "", "pass true for it; without it, a merge takes every record")
    if "sorted_num" not in call:
        return to_variable(regions.register(TAKEN, I64))
    return [to_variable(regions.dense(TAKEN.plus(i), 1), f"sorted_num[{i}]") for i in range(LISTS)]
