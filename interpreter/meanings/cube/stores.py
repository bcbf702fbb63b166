from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from asc_isa.dtypes import I4, I16, I32, U8, VOID, DType
from asc_isa.families.cube.stores import (
    CONFIGURED,
    DN_UNIT_FLAG,
    FINITE_SCALES,
    TO_GM,
    TO_L1,
    TO_UB,
    conversion_of,
    layout_of,
    mode_of,
    spelt,
)
from asc_isa.faults import C_PAGE, Fault, disputed, not_simulated
from asc_isa.instruction import Call
from asc_isa.numerics import Array, pack_nibbles
from asc_isa.products import BLOCK, Pipe, Product, Space
from asc_isa.values import Pointer
from interpreter.checks.unit_flags import under_unit_flag
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.cube.store_registers import BATCH, ROW, ROW_STRIDE, SLOPE, WIDTH
from interpreter.meanings.cube.targets import check_peer, check_size, distinct
from interpreter.meanings.shared.atomics import atomically
from interpreter.meanings.shared.fixpipe import (
    QUANT_WORD,
    Fixpipe,
    current_slopes,
    current_words,
    saturates,
    scale_of,
)
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Plan, all_bits
from interpreter.plans.regions import Region
from interpreter.plans.settings import ATOMIC_MODE, EXPECTS_UNDEFINED, saturates_floats

_V = TypeVar("_V")
_FOUR_BIT_WIDTH = 4 * WIDTH  # columns of an NZ fractal
_UNDESCRIBED = {
    "clip_relu_pre": "clipping, whose limit no call of the C API sets",
    **dict.fromkeys(("quant_post", "relu_post", "clip_relu_post"), "the fixpipe's second stage"),
    **dict.fromkeys(("eltwise_op", "eltwise_antq_en"), "the fixpipe's element-wise operations"),
    "c0_pad_en": "the fixpipe's padding of channels",
    "broadcast_en": "the fixpipe's broadcast",
}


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
    width: int = WIDTH

    def region(self, pointer: Pointer, dtype: DType, shape: tuple[int, int, int]) -> Region:
        count, m, n = shape
        if self.group == self.width * self.column:
            return regions.strided(pointer, shape, (self.matrix, self.row, self.column), dtype)
        if n % self.width == 0:
            return regions.strided(pointer, (count, m, n // self.width, self.width), self[:4], dtype)
        group, column = np.divmod(np.arange(n), self.width)
        # Where 8-bit fractals merge in pairs, an odd last one keeps its own width.
        row = np.where((group == n // self.width) & (self.width > WIDTH), WIDTH, self.row)
        offsets = np.arange(m)[:, None] * row + (group * self.group + column * self.column)
        return regions.indexed(pointer, np.arange(count)[:, None, None] * self.matrix + offsets, dtype)


def _placements(call: Call, context: CallContext, size: int) -> tuple[int, Placement, Placement]:
    """Returns how many matrices there are, and where they lie in L0C and in the target."""
    layout, stride, on_950 = layout_of(call), call[spelt(call, "dst_stride")], call.product is Product.A950
    source = Placement(0, ROW, call[spelt(call, "src_stride")] * ROW, 4)
    if layout == "NZ":
        width = 8 if call[spelt(call, "split")] else 32 if size == 1 else WIDTH
        if not on_950 and call["n_size"] > width:
            message = f"on A2 and A3 this counts 32 bytes, as PTO's device tests do; {C_PAGE} says elements"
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
        source, row, column = source._replace(row=step * ROW), column, row
    return batch.matrices, source, Placement(batch.dst_elements * size, row, WIDTH * column, column)


def _refuse_undescribed(call: Call) -> None:
    for name, what in _UNDESCRIBED.items():
        if call.get(name):
            raise not_simulated(what, operand=name, help="no source says what it computes: use 0")
    target = conversion_of(call).target
    mode, on_950 = mode_of(call), call.product is Product.A950
    if mode.endswith("DEQS16"):
        way_out = "on A2 and A3, SHIFTS322S16 gives int16"
        raise not_simulated(f"{mode}, whose arithmetic no source gives", operand="quant_pre", help=way_out)
    if target is I4 and not on_950:
        raise not_simulated(f"{mode} on A2 and A3, where no source gives its offset's field", operand="quant_pre")
    if call["relu_pre"] > 1 and target in (I16, I32):
        raise not_simulated("a leaky ReLU on unscaled integers, which no source describes", operand="relu_pre")


class Target(NamedTuple):
    """Where the results go. `arrange` turns them, as rows of N, into the region's elements."""

    region: Region
    arrange: Callable[[Array], Array]


def _target(dst: Pointer, dtype: DType, placement: Placement, shape: tuple[int, int, int]) -> Target:
    region = placement.region(dst, dtype, shape)
    return Target(region, lambda results: results.reshape(region.shape))


def _four_bit_target(dst: Pointer, layout: str, placement: Placement, shape: tuple[int, int, int]) -> Target:
    """`placement` counts 4-bit values here, and so its strides are twice the bytes."""
    count, m, n = shape
    if layout == "NZ":
        groups = -(-n // _FOUR_BIT_WIDTH)
        strides = (_FOUR_BIT_WIDTH // 2, placement.group // 2, 1)
        region = regions.strided(dst, (m, groups, _FOUR_BIT_WIDTH // 2), strides, U8)
        padding = ((0, 0), (0, groups * _FOUR_BIT_WIDTH - n))
        return Target(region, lambda results: pack_nibbles(np.pad(results, padding)).reshape(region.shape))
    if placement.matrix % 2 and count > 1:
        raise not_simulated("4-bit matrices that start in the middle of a byte", help="use an even `dst_nd_stride`")
    if layout == "ND":
        region = regions.strided(dst, (count, m, n // 2), (placement.matrix // 2, placement.row // 2, 1), U8)
        return Target(region, lambda results: pack_nibbles(results).reshape(region.shape))
    region = regions.strided(dst, (count, n, m // 2), (placement.matrix // 2, placement.column // 2, 1), U8)
    return Target(region, lambda results: pack_nibbles(results.reshape(shape).swapaxes(1, 2)))


def _converting(call: Call, context: CallContext, source: Region, target: Target, dtype: DType, n: int) -> Plan:
    mode, relu = mode_of(call), call["relu_pre"]
    if mode == "NoQuant" and not relu and source.shape == target.region.shape:
        return Plan([source], [target.region])
    convert = Fixpipe(call.product, dtype, relu == 1, mode.endswith("HYBRID"), saturates(context, dtype))
    # Each of the two factors is one word for the matrix, or a table with a word for each column.
    words: dict[str, int] = {}
    tables: dict[str, Pointer] = {}
    if relu == 2:
        words["relu_pre"] = _word(context, SLOPE, "relu_pre", "asc_set_l0c2gm_lrelu_alpha")
    elif relu == 3:
        tables["relu_pre"] = current_slopes(context, "relu_pre")
    if mode.startswith("V"):
        tables["quant_pre"] = current_words(context, "quant_pre")
    elif conversion_of(call).scaled:
        words["quant_pre"] = _word(context, QUANT_WORD, "quant_pre", "asc_set_l0c_copy_prequant")

    def compute(values: Array, *rows: Array) -> Array:
        factors: dict[str, Array | int] = {**words, **dict(zip(tables, rows))}
        return target.arrange(convert(values.reshape(-1, n), factors.get("quant_pre"), factors.get("relu_pre")))

    def flow(values: Array, *rows: Array) -> Array:
        undefined = values.reshape(-1, n) != 0
        for row in rows:
            undefined = undefined | (row != 0)
        return target.arrange(all_bits(undefined, f"<u{dtype.size}"))

    def inspect(values: Array, *rows: Array) -> Fault | None:
        return next(filter(None, map(_bad_scale, rows, tables)), None)

    reads = [source, *(regions.dense(table, n) for table in tables.values())]
    return Plan(reads, [target.region], compute, flow, inspect if tables else None)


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
        starts = {0: 0, 1: n // WIDTH * in_l0c.group}
    plans = []
    for peer, start in starts.items():
        source = in_l0c.region(src.plus_bytes(start), src.dtype, (count, m, n))
        if dtype is I4:
            target = _four_bit_target(dst, layout_of(call), in_target, (count, m, n))
        else:
            target = _target(dst, dtype, in_target, (count, m, n))
        target = target._replace(region=distinct(context, target.region.of_peer(peer)))
        plans.append(_converting(call, context, source, target, dtype, n))
    if dst.space is Space.GM:
        mode = context.get(ATOMIC_MODE)
        plan = plans[0]._replace(expects_undefined=context.get(EXPECTS_UNDEFINED))
        plans = [atomically(plan, mode, saturate=bool(mode) and saturates_floats(context))]
    return under_unit_flag(call[spelt(call, "unit_flag")], Pipe.FIX, [plan.reads[0] for plan in plans], plans)
