"""The chip's sort and merge, for the vector unit and for PTO's tiles.

A record has 8 bytes: a half or float score at the start, and a uint32_t index in the last four. An array of records
has the score's stored type, and one record along its last axis.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from asc_isa.families.vector.sort import LISTS, RECORD
from asc_isa.faults import Fault, disputed
from asc_isa.numerics import Array, as_signed, as_unsigned
from asc_isa.values import Pointer
from interpreter.plans import regions
from interpreter.plans.effects import Control, DataDependent, Plan, filled
from interpreter.plans.regions import Region


def _ranks(scores: Array) -> Array:
    """Returns integers that rise as scores fall. The two zeros are equal, and NaN comes first."""
    bits = as_signed(scores)
    most = np.iinfo(bits.dtype).max
    return np.where(np.isnan(scores), -most, np.where(bits < 0, bits & most, -bits))


def descending_order(scores: Array) -> Array:
    """Returns the positions of the scores along the last axis, from the greatest down. Equal ones keep their order."""
    return np.argsort(_ranks(scores), axis=-1, kind="stable")


def sort_records(scores: Array, indices: Array) -> Array:
    """Sorts along the last axis, downwards, into records. Equal scores keep their order; a half is padded with 0."""
    order = descending_order(scores)
    words = np.empty((*scores.shape, 2), "<u4")
    words[..., 0] = np.take_along_axis(as_unsigned(scores), order, -1)
    words[..., 1] = np.take_along_axis(np.broadcast_to(indices, scores.shape), order, -1)
    return words.view(scores.dtype)


def is_sorted(scores: Array) -> bool:
    ranks = _ranks(scores)
    return bool((ranks[..., :-1] <= ranks[..., 1:]).all())


def merge_order(lists: Sequence[Array]) -> Array:
    """The order in which a merge takes the scores of these lists, as positions in their concatenation.

    It always takes the greatest head, from the earliest list that has it, even if a list is not sorted.
    """
    ranks = np.concatenate([np.maximum.accumulate(_ranks(scores), axis=-1) for scores in lists], -1)
    return np.argsort(ranks, axis=-1, kind="stable")


def merge_records(*lists: Array) -> Array:
    """Merges arrays of shape (..., records, elements of a record)."""
    order = merge_order([records[..., 0] for records in lists])
    return np.take_along_axis(np.concatenate(lists, -2), order[..., None], -2)


def _taken_until_exhausted(lists: Sequence[Array]) -> list[int]:
    """Returns how many scores a merge has taken from each list when it takes the last of any."""
    lengths = [len(scores) for scores in lists]
    if 0 in lengths:
        return [0] * len(lists)
    ends, order = np.cumsum(lengths), merge_order(lists)
    taken = order[: np.isin(order, ends - 1).argmax() + 1]
    return [int(count) for count in np.bincount(ends.searchsorted(taken, "right"), minlength=len(lists))]


def nan_watch(operand: str) -> Callable[..., Fault | None]:
    """Returns the `inspect` of a sort, whose first read is the scores."""
    message = "no page says where a sort puts NaN; ascsim puts it first"
    return lambda scores, *_: disputed(message, operand=operand) if np.isnan(scores).any() else None


def records_at(pointer: Pointer, count: int, groups: int = 1, group_length: int = 0) -> Region:
    size = pointer.dtype.size
    return regions.strided(pointer, (groups, count, RECORD // size), (group_length * RECORD, RECORD, size))


def until_exhausted(
    lists: Sequence[Pointer], lengths: Sequence[int], merge: Callable[[Sequence[int]], Plan], counts: Pointer
) -> DataDependent:
    """A merge that stops when a list runs out. `merge` and the register `counts` get how many each list gave."""

    def then(*controls: Control) -> list[Plan]:
        taken = _taken_until_exhausted([scores.values for scores in controls])
        for scores, count in zip(controls, taken):
            scores.require(np.arange(len(scores.values)) <= count)  # the next head was compared too
        return [merge(taken), filled(regions.register(counts), np.array(taken + [0] * (LISTS - len(taken))))]

    return DataDependent([regions.strided(start, (length,), (RECORD,)) for start, length in zip(lists, lengths)], then)
