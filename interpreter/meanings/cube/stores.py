from __future__ import annotations

from typing import NamedTuple, TypeVar

import numpy as np

from asc_isa.dtypes import F32, I4, I16, I32, VOID, DType
from asc_isa.families.cube.stores import (
    CONFIGURED,
    DN_UNIT_FLAG,
    FINITE_SCALES,
    GET_TABLES,
    GET_TABLES_WORD,
    SET_BATCH,
    SET_QUANT,
    SET_QUANT_POST,
    SET_ROW_STRIDE,
    SET_SLOPE,
    SET_SLOPE_WORD,
    SET_TABLES,
    TABLES_WORD,
    TO_GM,
    TO_L1,
    TO_UB,
    conversion_of,
    layout_of,
    mode_of,
    spelt,
)
from asc_isa.faults import Fault, disputed, not_simulated
from asc_isa.instruction import Call
from asc_isa.numerics import Array, encode_scalar
from asc_isa.products import BLOCK, Pipe, Product, Space
from asc_isa.values import Pointer
from interpreter.checks.unit_flags import CLEAR_UNIT_FLAGS, under_unit_flag
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning, no_effect
from interpreter.meanings.cube.targets import check_peer, check_size, distinct
from interpreter.meanings.shared.atomics import atomically
from interpreter.meanings.shared.fixpipe import QUANT_WORD, TABLES, Fixpipe, current_words, saturates, scale_of
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Plan, all_bits
from interpreter.plans.regions import Region
from interpreter.plans.settings import ATOMIC_MODE, EXPECTS_UNDEFINED, saturates_floats

_V = TypeVar("_V")
_WIDTH = 16  # columns of a fractal of L0C
_ROW = _WIDTH * 4  # bytes
_UNDESCRIBED = {
    "clip_relu_pre": "clipping, whose limit no call of the C API sets",
    **dict.fromkeys(("quant_post", "relu_post", "clip_relu_post"), "the fixpipe's second stage"),
    **dict.fromkeys(("eltwise_op", "eltwise_antq_en"), "the fixpipe's element-wise operations"),
    "c0_pad_en": "the fixpipe's padding of channels",
    "broadcast_en": "the fixpipe's broadcast",
}


class MatrixBatch(NamedTuple):
    matrices: int = 1
    src_bytes: int = 0
    dst_elements: int = 0


BATCH: Setting[MatrixBatch | None] = Setting("fixpipe batch", None)
ROW_STRIDE: Setting[int | None] = Setting("fixpipe row stride", None)
SLOPE: Setting[int | None] = Setting("leaky ReLU slope", None)

meaning(SET_ROW_STRIDE)(lambda call, context: context.set(ROW_STRIDE, call["config"] >> 48 or None))
meaning(SET_QUANT)(lambda call, context: context.set(QUANT_WORD, call["config"]))
meaning(SET_SLOPE)(lambda call, context: context.set(SLOPE, encode_scalar(float(call["config"]), F32)))
meaning(SET_SLOPE_WORD)(lambda call, context: context.set(SLOPE, call["config"]))
meaning(GET_TABLES)(lambda call, context: context.result(context.get(TABLES)[call.variant]))
no_effect(SET_QUANT_POST)


@meaning(*SET_BATCH)
def set_batch(call: Call, context: CallContext) -> None:
    unit = _ROW if call.product is Product.A950 else _WIDTH * _ROW
    if call.product is Product.A950 and call["nd_num"] > 1:
        message = "`src_nd_stride` counts 64 bytes, as for the same register in the C++ API; this call's page says 32"
        context.report(disputed(message, operand="src_nd_stride"))
    context.set(BATCH, MatrixBatch(call["nd_num"], call["src_nd_stride"] * unit, call["dst_nd_stride"]))


@meaning(SET_TABLES)
def set_tables(call: Call, context: CallContext) -> Effects:
    context.set(TABLES, (call["relu_pre"], call["quant_pre"], int(call["enable_unit_flag"])))
    return CLEAR_UNIT_FLAGS if call["enable_unit_flag"] else None


@meaning(GET_TABLES_WORD)
def get_tables_word(call: Call, context: CallContext) -> None:
    word = 0
    for param, value in zip(SET_TABLES.forms[0].params, context.get(TABLES)):
        word = TABLES_WORD.put(word, param.name, value)
    context.result(word)


def _needed(context: CallContext, setting: Setting[_V | None], operand: str, setter: str) -> _V:
    value = context.get(setting)
    if value is None:
        raise CONFIGURED.broken(operand, f"nothing has set the {setting.name}", f"call `{setter}` before this")
    return value


def _bad_scale(words: Array | int, operand: str) -> Fault | None:
    scales = np.atleast_1d(scale_of(words))
    exponents = scales.view(np.uint32) >> 23 & 0xFF
    bad = scales[(exponents == 0xFF) | ((exponents == 0) & (scales.view(np.uint32) << 1 != 0))]
    return FINITE_SCALES.broken(operand, f"found {bad[0]}", "build the word with `quant(scale)`") if len(bad) else None


def _inspect_table(values: Array, words: Array) -> Fault | None:
    return _bad_scale(words, "quant_pre")


def _word(context: CallContext, setting: Setting[int | None], operand: str, setter: str) -> int:
    word = _needed(context, setting, operand, setter)
    if fault := _bad_scale(word, operand):
        raise fault
    return word


class Placement(NamedTuple):
    """Where the elements of a batch of matrices lie, as byte strides. Columns go in groups."""

    matrix: int
    row: int
    group: int
    column: int
    width: int = _WIDTH

    def region(self, pointer: Pointer, dtype: DType, shape: tuple[int, int, int]) -> Region:
        count, m, n = shape
        if self.group == self.width * self.column:
            return regions.strided(pointer, shape, (self.matrix, self.row, self.column), dtype)
        if n % self.width == 0:
            return regions.strided(pointer, (count, m, n // self.width, self.width), self[:4], dtype)
        group, column = np.divmod(np.arange(n), self.width)
        # Where 8-bit fractals merge in pairs, an odd last one keeps its own width.
        row = np.where((group == n // self.width) & (self.width > _WIDTH), _WIDTH, self.row)
        offsets = np.arange(m)[:, None] * row + (group * self.group + column * self.column)
        return regions.indexed(pointer, np.arange(count)[:, None, None] * self.matrix + offsets, dtype)


def _placements(call: Call, context: CallContext, size: int) -> tuple[int, Placement, Placement]:
    """Returns how many matrices there are, and where they lie in L0C and in the target."""
    layout, stride, on_950 = layout_of(call), call[spelt(call, "dst_stride")], call.product is Product.A950
    source = Placement(0, _ROW, call[spelt(call, "src_stride")] * _ROW, 4)
    if layout == "NZ":
        width = 8 if call[spelt(call, "split")] else 32 if size == 1 else _WIDTH
        if not on_950 and call["n_size"] > width:
            message = "on A2 and A3 this counts blocks of 32 bytes, as PTO's device tests do; the page says elements"
            context.report(disputed(message, operand=spelt(call, "dst_stride")))
        return 1, source, Placement(0, width * size, stride * (size if on_950 else BLOCK), size, width)
    setter = "asc_set_l0c2gm_nz2nd" if on_950 else "asc_set_l0c_copy_params"
    batch = _needed(context, BATCH, "nz2dn_en" if layout == "DN" else spelt(call, "nz2nd"), f"{setter} 1, 0, 0")
    source = source._replace(matrix=batch.src_bytes)
    row, column = stride * size, size
    if layout == "DN":
        step = _needed(context, ROW_STRIDE, "nz2dn_en", "asc_set_l0c2gm_channel_para 1 << 48")
        if step != 1 and call[spelt(call, "unit_flag")]:
            raise DN_UNIT_FLAG.broken(spelt(call, "unit_flag"), f"the row stride is {step}", "use 0, and an event")
        source, row, column = source._replace(row=step * _ROW), column, row
    return batch.matrices, source, Placement(batch.dst_elements * size, row, _WIDTH * column, column)


def _refuse_undescribed(call: Call) -> None:
    for name, what in _UNDESCRIBED.items():
        if call.get(name):
            raise not_simulated(what, operand=name, help="no source says what it computes: use 0")
    target = conversion_of(call).target
    if target in (I4, I16):
        raise not_simulated(f"{mode_of(call)}, whose arithmetic no source gives", operand="quant_pre")
    if call["relu_pre"] == 3:
        raise not_simulated("a ReLU slope for each column, whose table no source describes", operand="relu_pre")
    if call["relu_pre"] == 2 and target is I32:
        raise not_simulated("a leaky ReLU on unconverted integers, which no source describes", operand="relu_pre")


def _converting(call: Call, context: CallContext, source: Region, target: Region, n: int) -> Plan:
    mode, relu = mode_of(call), call["relu_pre"]
    if mode == "NoQuant" and not relu and source.shape == target.shape:
        return Plan([source], [target])
    convert = Fixpipe(call.product, target.dtype, relu == 1, mode.endswith("HYBRID"), saturates(context, target.dtype))
    slope = _word(context, SLOPE, "relu_pre", "asc_set_l0c2gm_lrelu_alpha") if relu == 2 else None
    reads, word, inspect = [source], None, None
    if mode.startswith("V"):
        reads.append(regions.dense(current_words(context, "quant_pre"), n))
        inspect = _inspect_table
    elif conversion_of(call).scaled:
        word = _word(context, QUANT_WORD, "quant_pre", "asc_set_l0c_copy_prequant")

    def compute(values: Array, words: Array | int | None = word) -> Array:
        return convert(values.reshape(-1, n), words, slope).reshape(target.shape)

    def flow(values: Array, words: Array | int = 0) -> Array:
        return all_bits((values.reshape(-1, n) != 0) | (words != 0), f"<u{target.dtype.size}").reshape(target.shape)

    return Plan(reads, [target], compute, flow, inspect)


@meaning(TO_GM, TO_L1, TO_UB)
def store(call: Call, context: CallContext) -> Effects:
    _refuse_undescribed(call)
    check_peer(call, context)
    dst, src, m, n = call[spelt(call, "dst")], call[spelt(call, "src")], call["m_size"], call["n_size"]
    if not (m and n):
        return None
    dtype = conversion_of(call).target if call.dtype is VOID else call.dtype
    count, in_l0c, in_target = _placements(call, context, dtype.size)
    if not count:
        return None
    check_size(count, m, n)
    starts = {int(call.get("sub_blockid", 0)): 0}  # in L0C, of each vector core's part
    if call.get("dual_dst_ctl") == 1:
        m //= 2
        starts = {0: 0, 1: m * in_l0c.row}
    elif call.get("dual_dst_ctl") == 2:
        n //= 2
        starts = {0: 0, 1: n // _WIDTH * in_l0c.group}
    plans = []
    for peer, start in starts.items():
        source = in_l0c.region(src.plus_bytes(start), src.dtype, (count, m, n))
        target = distinct(context, in_target.region(dst, dtype, (count, m, n)).of_peer(peer))
        plans.append(_converting(call, context, source, target, n))
    if dst.space is Space.GM:
        mode = context.get(ATOMIC_MODE)
        plan = plans[0]._replace(expects_undefined=context.get(EXPECTS_UNDEFINED))
        plans = [atomically(plan, mode, saturate=bool(mode) and saturates_floats(context))]
    return under_unit_flag(call[spelt(call, "unit_flag")], Pipe.FIX, [plan.reads[0] for plan in plans], plans)
