from collections.abc import Sequence

import numpy as np

from asc_isa.dtypes import U16
from asc_isa.families.vector import sort as isa
from asc_isa.families.vector.sort import LISTS, RECORD
from asc_isa.faults import Fault, disputed
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.values import Pointer
from interpreter import regions, sorting
from interpreter.effects import Control, Effects, Plan, Staged
from interpreter.issue import Issue, Setting, special_register
from interpreter.meanings import meaning
from interpreter.meanings.vector.lanes import to_variable
from interpreter.meanings.vector.overlap import require_apart, require_no_chain
from interpreter.regions import Region

_RUN = 32  # scores that one repeat sorts
_TAKEN = special_register("the counts of merged records", U16, LISTS)
_SUSPENDED = Setting("whether the last merge could be suspended", False)


def _has_nan(scores: Array, *_: Array) -> Fault | None:
    if not np.isnan(scores).any():
        return None
    return disputed("no page says where a sort puts NaN; ascsim puts it first", operand="src0")


@meaning(isa.BITSORT)
def sort(call: Call, issue: Issue) -> Plan:
    shape = (call["repeat"], _RUN)
    reads = [regions.dense(call["src0"], shape), regions.dense(call["src1"], shape)]
    dst = regions.dense(call["dst"], (*shape, RECORD // call.dtype.size))
    for src in reads:
        require_no_chain(dst, src, isa.SORTS_FRESH_DATA, in_any_order=True)
    return Plan(reads, [dst], sorting.sort_records, inspect=_has_nan)


def _unsorted(*lists: Array) -> Fault | None:
    for position, records in enumerate(lists):
        if not sorting.is_sorted(records[..., 0]):
            return isa.LISTS_ARE_SORTED.broken("src", f"list {position} is not", "check its address and its length")
    return None


def _merge(call: Call, lengths: Sequence[int]) -> Plan:
    size, total = call.dtype.size, sum(lengths)

    def records(pointer: Pointer, length: int) -> Region:
        return regions.strided(pointer, (call["repeat"], length, RECORD // size), (total * RECORD, RECORD, size))

    dst, reads = records(call["dst"], total), [records(*each) for each in zip(call["src"], lengths)]
    for src in reads:
        require_apart(dst, src)
    return Plan(reads, [dst], sorting.merge_records, inspect=_unsorted)


@meaning(isa.MRGSORT4)
def merge(call: Call, issue: Issue) -> Effects:
    lengths, suspends = isa.list_lengths(call), bool(call["if_exhausted_suspension"] and call["repeat"])
    if call["repeat"]:
        issue.set(_SUSPENDED, suspends)
    if not suspends:
        return _merge(call, lengths)

    def then(*lists: Control) -> list[Plan]:
        taken = sorting.taken_until_exhausted([scores.values for scores in lists])
        for scores, count in zip(lists, taken):
            scores.require(np.arange(len(scores.values)) <= count)  # the next head was compared too
        counts = np.array(taken + [0] * (LISTS - len(taken)), np.uint16)
        return [_merge(call, taken), Plan([], [regions.register(_TAKEN)], lambda: counts)]

    return Staged([regions.strided(src, (length,), (RECORD,)) for src, length in zip(call["src"], lengths)], then)


@meaning(isa.GET_VMS4_SR)
def get_taken_counts(call: Call, issue: Issue) -> Effects:
    if not issue.get(_SUSPENDED):
        raise isa.FOLLOWS_SUSPENSION.broken(None, "", "pass true for it; without it, a merge takes every record")
    return [to_variable(regions.dense(_TAKEN.plus(i), 1), f"sorted_num[{i}]") for i in range(LISTS)]
