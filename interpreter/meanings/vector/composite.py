from collections.abc import Sequence
from typing import Any

import numpy as np

from asc_isa.dtypes import F16, F32, UNSIGNED_OF_SIZE, DType
from asc_isa.families.vector import composite as isa
from asc_isa.instruction import Call
from asc_isa.numerics import Array, as_signed, convert, encode, stored_scalar
from asc_isa.values import Pointer
from interpreter.meanings import meaning
from interpreter.meanings.shared import sorting
from interpreter.meanings.shared.arithmetic import Function, maximum, minimum, on_values, pairwise
from interpreter.meanings.shared.operations import saturates_half
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, all_bits, filled
from interpreter.plans.regions import Region

_COMBINING: dict[str, Function] = {
    "TO_SUM": np.add,
    "TO_MEAN": np.add,
    "TO_PRODUCT": np.multiply,
    "TO_MAXIMUM": maximum,
    "TO_MINIMUM": minimum,
    "TO_BIT_OR": np.bitwise_or,
    "TO_BIT_AND": np.bitwise_and,
}


def _array(pointer: Pointer, shape: Sequence[int], strides: Sequence[int], dtype: DType | None = None) -> Region:
    """Returns the region for strides that count elements."""
    size = (dtype or pointer.dtype).size
    return regions.strided(pointer, tuple(shape), tuple(stride * size for stride in strides), dtype)


@meaning(isa.COPY_STRIDED)
def copy_strided(call: Call, context: CallContext) -> Plan:
    shape, strides = call["shape"], call["src_strides"]
    distinct = [extent if stride else min(extent, 1) for extent, stride in zip(shape, strides)]
    reads, writes = [_array(call["src"], distinct, strides)], [_array(call["dst"], shape, call["dst_strides"])]
    return Plan(reads, writes, np.copy, np.copy)  # a copy, since the regions may overlap


@meaning(isa.FILL_STRIDED)
def fill_strided(call: Call, context: CallContext) -> Plan:
    return filled(_array(call["dst"], call["shape"], call["dst_strides"]), stored_scalar(call["value"], call.dtype))


def _power_of_two_below(number: int) -> int:
    return 1 << (number - 1).bit_length() >> 1


def _folded(combine: Function, rows: Array, most: int) -> Array:
    """Combines the end of each row with its start, until at most so many elements are left."""
    while 0 < most < rows.shape[-1]:
        kept = _power_of_two_below(rows.shape[-1])
        rest = rows.shape[-1] - kept
        rows = np.concatenate([combine(rows[:, :rest], rows[:, kept:]), rows[:, rest:kept]], -1)
    return rows


@meaning(isa.REDUCE_ROWS)
def reduce_rows(call: Call, context: CallContext) -> Plan:
    dtype, (count, length), fold_to = call.dtype, call["shape"], call["fold_to"]
    work, is_mean = F32 if call["in_float"] else dtype, call["reduction"] == "TO_MEAN"
    saturate = saturates_half(dtype, context) and call["reduction"] in ("TO_SUM", "TO_MEAN", "TO_PRODUCT")
    combine, multiply = (on_values(each, work, saturate) for each in (_COMBINING[call["reduction"]], np.multiply))

    def compute(src: Array) -> Array:
        results = pairwise(combine, _folded(combine, src if work is dtype else convert(src, dtype, work), fold_to))
        if is_mean:
            results = multiply(results, encode(np.reciprocal(np.full(1, length, np.float32)), work))
        return results if work is dtype else convert(results, work, dtype, saturate=saturate)

    def flow(undefined: Array) -> Array:
        return all_bits(undefined.any(-1))

    src = _array(call["src"], (count, length), call["src_strides"])
    scratch = [_array(call["src"], (count, _power_of_two_below(length)), call["src_strides"])]
    return Plan(
        [src], [regions.dense(call["dst"], count)], compute, flow, scratch=scratch if call["overwrites"] else ()
    )


def _radix_order(values: Array, dtype: DType, descending: bool) -> Array:
    keys = values
    if dtype.is_float:
        bits = as_signed(values)
        keys = np.where(bits < 0, bits ^ np.iinfo(bits.dtype).max, bits)
    return np.argsort(~keys if descending else keys, axis=-1, kind="stable")


@meaning(isa.SORT_ROWS)
def sort_rows(call: Call, context: CallContext) -> Plan:
    dtype, shape, kept = call.dtype, call["shape"], call["kept"]
    by_radix = call["radix"] or dtype not in (F16, F32)
    descending, index_type = call["descending"], UNSIGNED_OF_SIZE[call["index_size"]]
    reads = [_array(call["src"], shape, (call["src_stride"], 1))]
    writes = [_array(call["dst"], (shape[0], kept), (call["dst_stride"], 1))]
    if call["dst_indices"] is not None:
        writes.append(_array(call["dst_indices"], (shape[0], kept), (call["dst_index_stride"], 1), index_type))
    if call["src_indices"] is not None:
        reads.append(_array(call["src_indices"], shape, (call["src_index_stride"], 1), index_type))

    def compute(src: Array, indices: Array | None = None) -> Any:
        if by_radix:
            order = _radix_order(src, dtype, descending)[:, :kept]
        else:
            order = sorting.descending_order(src if descending else -src)[:, :kept]
        values = np.take_along_axis(src, order, -1)
        if len(writes) == 1:
            return values
        return values, order.astype(index_type.storage) if indices is None else np.take_along_axis(indices, order, -1)

    return Plan(reads, writes, compute)
