from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from asc_isa.dtypes import U16
from asc_isa.families.tile.sort import THISTOGRAM, TMRGSORT, TSORT32, filter_count, merge_count
from asc_isa.families.vector.sort import LISTS, LISTS_ARE_SORTED, RECORD
from asc_isa.faults import Fault
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array
from asc_isa.products import Pipe
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import sorting
from interpreter.meanings.shared.sorting import records_at
from interpreter.meanings.tile.inside.pipes import VECTOR_BARRIER, handshakes
from interpreter.meanings.tile.steps import in_blocks, require_apart, rows_of, scratch
from interpreter.meanings.vector.sort import SUSPENDED, TAKEN
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, ValueDependentFlow, all_bits, to_variable
from interpreter.plans.regions import Region
from interpreter.plans.settings import reset_mask

_RUN = 32
_BINS = 256
_MOST_STAGED = 32 * 255  # a longer row has only its last run copied to `tmp`: in bytes on the 950, else in elements


@meaning(TSORT32)
def sort(call: Call, context: CallContext) -> Effects:
    dst, src, idx, size = call["dst"], call["src"], call["idx"], call.dtype.size
    rows, cols = dst.valid[0], src.valid[1] if "tmp" in call else src.valid[1] // _RUN * _RUN
    width = rounded_up(cols, _RUN)
    reads = [rows_of(src, (rows, cols)), rows_of(idx, (1 if idx.valid[0] == 1 else rows, width))]
    target = rows_of(dst, (rows, width * RECORD // size))
    used = []
    if width > cols:
        is_short = cols * (size if is_950(call) else 1) <= _MOST_STAGED
        used = [regions.dense(call["tmp"].pointer, width if is_short else _RUN, call.dtype)]
        if not is_950(call):
            reset_mask(context)
    require_apart([target, *used], reads)
    require_apart([target], used)

    def compute(scores: Array, indices: Array) -> Array:
        if width > cols:
            scores = np.pad(scores, ((0, 0), (0, width - cols)), constant_values=-np.inf)
        runs = (array.reshape(len(array), width // _RUN, _RUN) for array in (scores, indices))
        return sorting.sort_records(*runs).reshape(target.shape)

    plan = Plan(reads, [target], compute, inspect=sorting.nan_watch("src"), scratch=used)
    return plan if is_950(call) else [plan, VECTOR_BARRIER]


def _merged(target: Region, lists: Sequence[Region]) -> Plan:
    def unsorted(*held: Array) -> Fault | None:
        for region, records in zip(lists, held):
            if not sorting.is_sorted(records[..., 0]):
                return LISTS_ARE_SORTED.broken(region.pointer.operand, "this one is not", "check its length")
        return None

    require_apart([target], lists)
    return Plan(lists, [target], sorting.merge_records, inspect=unsorted)


def _merge_neighbours(call: Call) -> Plan:
    length, groups = call["blockLen"] * call.dtype.size // RECORD, merge_count(call)
    starts = (call["src"].pointer.plus(i * call["blockLen"]) for i in range(LISTS))
    lists = [records_at(start, length, groups, LISTS * length) for start in starts]
    return _merged(records_at(call["dst"].pointer, LISTS * length, groups, LISTS * length), lists)


@meaning(TMRGSORT)
def merge(call: Call, context: CallContext) -> Effects:
    context.set(SUSPENDED, call.tag == "lists" and bool(call["exhausted"]))
    if call.tag != "lists":
        return _merge_neighbours(call)
    dst, tmp = call["dst"], call["tmp"].pointer
    lists = [call[f"src{i}"] for i in range(LISTS) if f"src{i}" in call]
    lengths = [held.valid[1] * call.dtype.size // RECORD for held in lists]

    def taking(counts: Sequence[int]) -> Plan:
        return _merged(records_at(tmp, sum(counts)), [records_at(held.pointer, n) for held, n in zip(lists, counts)])

    effects: list[Effect] = [taking(lengths)]
    if call["exhausted"]:
        merged = sorting.until_exhausted([held.pointer for held in lists], lengths, taking, TAKEN)
        results = [to_variable(regions.dense(TAKEN.plus(i), 1), f"executedNumList[{i}]") for i in range(LISTS)]
        effects = [merged, *handshakes((Pipe.V, Pipe.S))]
        effects += [result._replace(pipe=Pipe.S) for result in results]
    source, target = (regions.dense(start, in_blocks(dst, dst.valid[1])) for start in (tmp, dst.pointer))
    copy = Plan([source], [target], scratch=scratch([records_at(tmp, sum(lengths))], [target]))
    return [*effects, copy] if is_950(call) else [*effects, VECTOR_BARRIER, copy]


@meaning(THISTOGRAM)
def histogram(call: Call, context: CallContext) -> Plan:
    src, idx, filters = call["src"], call["idx"], filter_count(call)
    rows, shift = src.valid[0], 8 * (call.dtype.size - 1 - filters)
    strides = (1, 0) if call.dtype is U16 else (0, idx.cols)
    reads = [rows_of(src), regions.strided(idx.pointer, (rows, filters), strides)]
    target = regions.dense(call["dst"].pointer, (rows, _BINS))
    require_apart([target], reads)
    weights, first_bins = _BINS ** np.arange(filters)[::-1], np.arange(rows)[:, None] * _BINS

    def compute(values: Array, wanted: Array) -> Array:
        higher, byte = np.divmod(values.astype(np.int64) >> shift, _BINS)
        counted = (first_bins + byte)[higher == (wanted @ weights)[:, None]]
        return np.bincount(counted, minlength=rows * _BINS).reshape(rows, _BINS).cumsum(-1).astype(np.uint32)

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        return all_bits(np.asarray((missing[0] >> shift).any(-1) | missing[1].any(-1)))[:, None]

    return Plan(reads, [target], compute, ValueDependentFlow(flow))
