from typing import Any

import numpy as np

from asc_isa.dtypes import BF16, E8M0, F16, F32, U8, DType, Rounding
from asc_isa.families.vector.rescale import RESCALE
from asc_isa.instruction import Call
from asc_isa.numerics import Array, convert, stored_scalar
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import on_values
from interpreter.meanings.shared.operations import saturates_half
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, all_bits, from_nibbles, into_nibbles
from interpreter.plans.regions import Region
from interpreter.plans.settings import forced_cast_saturation, saturates_floats

_WORK_TYPES = {"IN_HALF": F16, "IN_BFLOAT16": BF16, "IN_FLOAT": F32}
# The type of a table's entries, and how many bytes lie between them.
_TABLES = {
    "OF_HALF": (F16, 2),
    "OF_BFLOAT16": (BF16, 2),
    "OF_FLOAT": (F32, 4),
    "OF_E8M0": (E8M0, 1),
    "OF_UINT64": (F32, 8),
}


def _matrix(call: Call, name: str) -> Region:
    dtype: DType = call[name].dtype
    rows, columns = call["shape"]
    per_unit = 2 if dtype.packed else 1
    strides = (call[f"{name}_stride"] // per_unit * dtype.size, dtype.size)
    return regions.strided(call[name], (rows, columns // per_unit), strides, U8 if dtype.packed else None)


def _saturates_floats(call: Call, context: CallContext) -> bool:
    """Whether conversions to a narrow float type saturate: as the call asks, unless the control register decides."""
    if not call["saturate"]:
        return saturates_floats(context)
    return forced_cast_saturation(context, to_integer=False) is not False


@meaning(RESCALE)
def rescale(call: Call, context: CallContext) -> Plan:
    (target, source), work, shape = call.overload.types, _WORK_TYPES[call["work"]], call["shape"]
    entry, entry_size = _TABLES[call["table"]]
    saturate, rounding = _saturates_floats(call, context), Rounding[call["rounding"].removeprefix("ROUNDED_")]
    source_rounding = Rounding.NEAREST_AWAY if call["ties_away"] else Rounding.NEAREST_EVEN

    groups = [min(size or extent, extent) or 1 for size, extent in zip(call["group"] or shape, shape)]
    entries = tuple(-(-extent // size) for extent, size in zip(shape, groups))
    steps = [("scale", np.multiply), ("offset", np.add)][:: -1 if call["offset_first"] else 1]
    tables = [name for name, _ in steps if call[f"{name}s"] is not None]
    reads = [
        regions.strided(call[f"{name}s"], entries, (entries[1] * entry_size, entry_size), entry) for name in tables
    ]

    def to_work(stored: Array, dtype: DType, mode: Rounding = Rounding.NEAREST_EVEN) -> Array:
        return stored if dtype is work else convert(stored, dtype, work, mode, saturate and work is F16)

    def for_each_element(table: Array) -> Array:
        for axis, size in enumerate(groups):
            if 1 < size < shape[axis]:
                table = table.take(np.arange(shape[axis]) // size, axis)
        return table

    scalars = {name: to_work(stored_scalar(call[name], F32), F32) for name, _ in steps if call[name] is not None}
    operations = [(name, on_values(function, work, saturates_half(work, context))) for name, function in steps]

    def compute(src: Array, *given: Array) -> Array:
        operands = scalars | {name: for_each_element(to_work(table, entry)) for name, table in zip(tables, given)}
        values, held = to_work(src, source, source_rounding), work
        for name, operation in operations:
            if name in operands:
                values = operation(values, operands[name])
        if target.packed and work is not BF16:
            values, held = convert(values, work, BF16, saturate=saturate), BF16
        return values if target is held else convert(values, held, target, rounding, saturate or not target.is_float)

    def flow(src: Array, *given: Array) -> Any:
        undefined = (from_nibbles(src) if source.packed else src) != 0
        for table in given:
            undefined = undefined | for_each_element(table != 0)
        return into_nibbles(undefined) if target.packed else all_bits(undefined)

    return Plan([_matrix(call, "src"), *reads], [_matrix(call, "dst")], compute, flow)
