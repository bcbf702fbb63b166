from __future__ import annotations

from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import U8, UNSIGNED_OF_SIZE
from asc_isa.families.cube.into_l1 import (
    BURSTS,
    CHANNEL_PADS,
    DN_TO_NZ,
    LOAD_IMAGE,
    ND_TO_NZ,
    NZ_CONFIGURED,
    PADDED,
    PADS,
    PADS_IN_LOOPS,
    SET_NZ,
    SET_PAD_BITS,
)
from asc_isa.families.move.bursts import STRIDES, in_blocks
from asc_isa.families.move.loops import INTO_L1
from asc_isa.faults import not_simulated
from asc_isa.fractals import boxes
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, Product
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.cube.targets import distinct
from interpreter.meanings.move.bursts import BurstFill, Bursts, Padding, copy_in
from interpreter.meanings.move.loops import loop_axes
from interpreter.meanings.move.padded import L1_PAD_VALUE
from interpreter.meanings.shared.img2col import PADDING
from interpreter.meanings.shared.shuffles import padded
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Flow, Plan, moving

_WIDENED = {1: 1, 2: 2, 3: 4, 4: 8, 5: 16}  # by mode: the bytes of data in a block
_NARROWED = {6: 4, 7: 8, 8: 16}
_SMALL_C0 = 4

NZ_WORD: Setting[int | None] = Setting("NZ parameters", None)

meaning(SET_PAD_BITS)(lambda call, context: context.set(L1_PAD_VALUE, call["pad_val"]))
meaning(SET_NZ)(lambda call, context: context.set(NZ_WORD, call["config"]))


def _bursts(call: Call) -> Bursts:
    if call.tag == STRIDES:
        return Bursts(call["n_burst"], *(call[name] * BLOCK for name in ("len_burst", "src_stride", "dst_stride")))
    return Bursts(*in_blocks(call))


@meaning(BURSTS, CHANNEL_PADS)
def copy_bursts(call: Call, context: CallContext) -> Effects:
    bursts, mode = _bursts(call), call.variant or call.get("pad_func_mode", 0)
    count, length, src_stride, dst_stride = bursts
    if not (count and length):
        return None
    if mode in _NARROWED:
        if call.get("dst_gap") and count > 1:
            raise not_simulated("a gap between narrowed bursts, whose unit no source gives", operand="dst_gap")
        shape = (count, length // BLOCK, _NARROWED[mode])
        return Plan(
            [regions.strided(call["src"], shape, (src_stride, BLOCK, 1), U8)], [regions.dense(call["dst"], shape, U8)]
        )
    target = distinct(context, regions.strided(call["dst"], (count, length), (dst_stride, 1), U8))
    if not mode:
        return Plan([regions.strided(call["src"], (count, length), (src_stride, 1), U8)], [target])
    if length > BLOCK or (call.get("src_gap") and count > 1):
        what = "widening with a longer burst or a gap in the source, which no source describes"
        raise not_simulated(what, help="count the blocks in `n_burst`, with `len_burst` 1 and `src_gap` 0")
    width, word = _WIDENED[mode], context.get(PADDING[0])
    source = regions.dense(call["src"], (count, width), U8)
    if word is None:
        return [
            Plan([], [], scratch=[target]),
            Plan([source], [regions.strided(call["dst"], source.shape, (dst_stride, 1), U8)]),
        ]
    filler = np.full((count, BLOCK // 2), word & 0xFFFF, "<u2").view(np.uint8)[:, width:]
    return Plan([source], [target], lambda data: np.hstack((data, filler)), Flow.BITS)


@meaning(PADDED)
def copy_padded(call: Call, context: CallContext) -> Effects:
    left, right = (call[name] for name in PADS)
    if (left or right) and loop_axes(call, context, INTO_L1):
        operand = PADS[0] if left else PADS[1]
        raise PADS_IN_LOOPS.broken(operand, "the loop mode is on", "call `asc_set_gm2l1_loop_size 1, 1` first")
    fill = context.get(L1_PAD_VALUE) if left or right or call["data_select_bit"] else BurstFill.FIRST_ELEMENT
    bursts = Bursts(*(call[name] for name in ("n_burst", "len_burst", "burst_src_stride", "burst_dst_stride")))
    return copy_in(call, context, bursts, Padding(call.dtype.size, left, right, fill), INTO_L1)


class _ToNz(NamedTuple):
    """The shape of a copy into the NZ layout. Strides are in bytes."""

    matrices: int
    src_matrix: int
    src_line: int
    dst_matrix: int
    dst_row: int
    dst_block: int


def _to_nz(call: Call, context: CallContext) -> _ToNz:
    if call.product is not Product.A950:
        size = call.dtype.size
        return _ToNz(
            call["nd_num"],
            call["src_nd_matrix_stride"] * size,
            call["src_d_value"] * size,
            call["dst_nz_matrix_stride"] * size,
            call["dst_nz_n_stride"] * BLOCK,
            call["dst_nz_c0_stride"] * BLOCK,
        )
    word = context.get(NZ_WORD)
    if word is None:
        raise NZ_CONFIGURED.broken(None, "nothing has set it", "for one matrix, set 1 | (1 << 16) | (ROWS << 32)")
    count, row, block, matrix = (word >> at & 0xFFFF for at in (0, 16, 32, 48))
    return _ToNz(count, call["loop4_src_stride"], call["loop1_src_stride"], matrix * BLOCK, row * BLOCK, block * BLOCK)


@meaning(ND_TO_NZ, DN_TO_NZ)
def copy_to_nz(call: Call, context: CallContext) -> Effects:
    layout, n, d, size = _to_nz(call, context), call["n_value"], call["d_value"], call.dtype.size
    if not (layout.matrices and n and d):
        return None
    dtype, width = UNSIGNED_OF_SIZE[size], BLOCK // size
    if call.get("smallc0_en"):
        if layout.dst_row != BLOCK:
            raise not_simulated("`smallc0_en` with a row stride other than 1, which no source describes")
        width, layout = _SMALL_C0, layout._replace(dst_row=_SMALL_C0 * size)
    shape = (layout.matrices, n, boxes(d, width), width)
    strides = (layout.dst_matrix, layout.dst_row, layout.dst_block, size)
    target = distinct(context, regions.strided(call["dst"], shape, strides, dtype))
    row, column = (layout.src_line, size) if call.overload.instruction is ND_TO_NZ else (size, layout.src_line)
    if d % width == 0:
        return Plan(
            [regions.strided(call["src"], shape, (layout.src_matrix, row, width * column, column), dtype)], [target]
        )

    def pad(values: Array) -> Array:
        return padded(values, shape[2] * width).reshape(shape)

    source = regions.strided(call["src"], (*shape[:2], d), (layout.src_matrix, row, column), dtype)
    return moving([source], [target], pad)


@meaning(LOAD_IMAGE)
def load_image(call: Call, context: CallContext) -> None:
    raise not_simulated("the image preprocessor: no call of the C API sets the image's address or format")
