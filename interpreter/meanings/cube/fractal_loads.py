from __future__ import annotations

from collections.abc import Callable

import numpy as np

from asc_isa.dtypes import I32, U8, UNSIGNED_OF_SIZE, DType
from asc_isa.enums import FILL_CONFIG
from asc_isa.families.cube.fractal_loads import (
    FILLS,
    GRID_FROM_GM,
    GRIDS,
    RUNS,
    SCALES,
    SET_SOURCE_STRIDE,
    SPARSE,
    SQUARES,
    SQUARES_OF_INT4,
)
from asc_isa.faults import not_simulated
from asc_isa.fractals import FRACTAL, FRACTAL_ROWS
from asc_isa.instruction import Call
from asc_isa.numerics import Array, pack_nibbles, stored_scalar, unpack_nibbles
from asc_isa.products import BLOCK, Product, Space
from asc_isa.values import Pointer
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.cube.targets import distinct
from interpreter.meanings.shared.matmul import indices_of
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Plan, filled, moving
from interpreter.plans.regions import Region

_SOURCE_STRIDE: Setting[int | None] = Setting("stride of the 2D load's source", None)

meaning(SET_SOURCE_STRIDE)(lambda call, context: context.set(_SOURCE_STRIDE, call["config"]))


def _fractals(pointer: Pointer, first: int, *axes: tuple[int, int]) -> Region:
    """Fractals, each 16 rows of raw elements. An axis is a count and a stride; those and `first` count fractals."""
    dtype = UNSIGNED_OF_SIZE[pointer.dtype.size]
    shape = (*(count for count, _ in axes), FRACTAL_ROWS, BLOCK // dtype.size)
    strides = (*(stride * FRACTAL for _, stride in axes), BLOCK, dtype.size)
    return regions.strided(pointer.plus_bytes(first * FRACTAL), shape, strides, dtype)


def _transposer(dtype: DType, down: int, across: int) -> Callable[[Array], Array]:
    """Transposes matrices of this many fractals. Each is on four axes: column and row of fractals, row, column."""

    def transpose(fractals: Array) -> Array:
        values = unpack_nibbles(fractals) if dtype.packed else fractals
        width = values.shape[-1]
        rows = values.reshape(-1, across, down * FRACTAL_ROWS, width).swapaxes(2, 3)
        columns = rows.reshape(len(rows), across * width, -1, width).swapaxes(1, 2)
        return np.asarray(pack_nibbles(columns) if dtype.packed else columns)

    return transpose


def _transposing(source: Region, target: Region, transpose: Callable[[Array], Array]) -> Plan:
    def move(fractals: Array) -> Array:
        return transpose(fractals).reshape(target.shape)

    return moving([source], [target], move)


@meaning(*RUNS)
def load_run(call: Call, context: CallContext) -> Effects:
    dst, src, first, count, stride, gap = (call[param.name] for param in call.overload.positional)
    if not count:
        return None
    source = _fractals(src, first, (count, -stride if call["enable_addr_decrement"] else stride))
    target = _fractals(dst, 0, (count, gap + 1))
    if call.get("transpose"):
        return _transposing(source, target, _transposer(call.dtype, 1, 1))
    return Plan([source], [target])


@meaning(*GRIDS)
def load_grid(call: Call, context: CallContext) -> Effects:
    down, across, stride = call["m_step"], call["k_step"], call["src_stride"]
    if not (down and across):
        return None
    first = call["k_start_position"] * abs(stride) + call["m_start_position"]
    source = _fractals(call["src"], first, (across, stride), (down, 1))
    if not call.variant:
        return Plan([source], [distinct(context, _fractals(call["dst"], 0, (across, call["dst_stride"]), (down, 1)))])
    bits = call.dtype.bits
    target = _fractals(call["dst"], 0, (down * bits // 16, call["dst_stride"]), (across * 16 // bits, 1))
    return _transposing(source, distinct(context, target), _transposer(call.dtype, down, across))


def _source_stride(call: Call, context: CallContext) -> int:
    """Returns the distance between the columns of fractals in global memory, or 0 if only the first is copied."""
    if not call["k_start_position"] and call["k_step"] == 1:
        return 0
    stride, operand = context.get(_SOURCE_STRIDE), "k_step" if call["k_step"] > 1 else "k_start_position"
    if stride is None:
        what = "the stride between the source's columns, which no call of the C API sets"
        way_out = "call `set_mte2_src_para` first, or copy one column at a time and move `src` to it"
        raise not_simulated(what, operand=operand, help=way_out)
    if stride > I32.high:
        raise not_simulated(
            "a negative stride between the source's columns, which no source describes", operand=operand
        )
    return stride


@meaning(GRID_FROM_GM)
def load_grid_from_gm(call: Call, context: CallContext) -> Effects:
    if call["decomp_mode"]:
        raise not_simulated("decompression, which no source describes", operand="decomp_mode", help="use 0")
    if not (call["m_step"] and call["k_step"]):
        return None
    down, across, stride = call["m_step"], call["k_step"], _source_stride(call, context)
    first = call["k_start_position"] * stride + call["m_start_position"]
    source = _fractals(call["src"], first, (across, stride), (down, 1))
    return Plan([source], [distinct(context, _fractals(call["dst"], 0, (across, call["dst_stride"]), (down, 1)))])


@meaning(*SQUARES, SQUARES_OF_INT4)
def load_squares(call: Call, context: CallContext) -> Effects:
    bits, count = call.dtype.bits, call["repeat"]
    if call.product is Product.A950 and bits == 32:
        what = "this load of 32-bit types, for which the 950's page gives both 2 and 4 fractals to a square"
        raise not_simulated(what, help="use `asc_copy_l12l0b_transpose`")
    if not count:
        return None
    down, across = (1, 2) if bits == 32 else (16 // bits, 1)
    parts = down * across
    unit = 1 if call.product is Product.A950 else parts
    stride = call["src_stride"] * (-unit if call.get("enable_addr_decrement") else unit)
    source = _fractals(call["src"], call["index_id"] * unit, (count, stride), (parts, call.get("src_frac_gap", 0) + 1))
    target = _fractals(call["dst"], 0, (count, call["dst_gap"] + 1), (parts, call["dst_frac_gap"] + 1))
    return _transposing(source, distinct(context, target), _transposer(call.dtype, down, across))


@meaning(*SCALES)
def load_scales(call: Call, context: CallContext) -> Effects:
    shape = (call["x_step"], call["y_step"] * BLOCK)
    if not all(shape):
        return None
    src = call["src"].plus_bytes((call["x_start_pos"] * call["src_stride"] + call["y_start_pos"]) * BLOCK)
    dst = Pointer(call.variant, U8, call["dst"], operand="dst")
    source = regions.strided(src, shape, (call["src_stride"] * BLOCK, 1), U8)
    return Plan([source], [distinct(context, regions.strided(dst, shape, (call["dst_stride"] * BLOCK, 1)))])


@meaning(SPARSE)
def load_sparse(call: Call, context: CallContext) -> Effects:
    first, size = call["start_index"] * FRACTAL, call["repeat"] * FRACTAL
    if not size:
        return None
    values = regions.dense(call["src"].plus_bytes(first), size)
    indices = regions.dense(call["index"].plus_bytes(first // 4), size // 4, U8)
    return Plan(
        [values, indices], [regions.dense(call["dst"], size), regions.dense(indices_of(call["dst"]), size // 4)]
    )


@meaning(*FILLS)
def fill(call: Call, context: CallContext) -> Effects:
    dst, value = call["dst"], call["value"]
    count, blocks, gap = (FILL_CONFIG.get(call["config"], field) for field in ("repeat", "blk_num", "dst_gap"))
    if not (count and blocks):
        return None
    unit, dtype = BLOCK if dst.space is Space.L1 else FRACTAL, UNSIGNED_OF_SIZE[call.overload.types[1].size]
    bits = stored_scalar(value, dtype)
    target = regions.strided(dst, (count, blocks * unit // dtype.size), ((blocks + gap) * unit, dtype.size), dtype)
    return filled(target, bits)
