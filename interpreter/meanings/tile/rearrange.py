from __future__ import annotations

import numpy as np

from asc_isa.dtypes import U8
from asc_isa.families.tile import rearrange as isa
from asc_isa.fractals import FRACTAL_ROWS, rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, VL, Pipe
from asc_isa.tiles import Tile, byte_count
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.shuffles import deinterleave
from interpreter.meanings.tile.concatenation import join
from interpreter.meanings.tile.inside.pipes import VECTOR_BARRIER, handshakes
from interpreter.meanings.tile.steps import as_bits, in_blocks, require_apart, require_empty_step_inside, rows_of
from interpreter.meanings.tile.transposing import transpose
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, filled, moving
from interpreter.plans.settings import reset_mask

meaning(isa.TTRANS)(transpose)
meaning(isa.TCONCAT)(join)


def _cleared_in_l1(dst: Tile) -> Effects:
    rows, columns = dst.valid[0], -(-byte_count(dst.dtype, dst.valid[1]) // BLOCK)
    only_to_fractal = dst.compact == "RowAlignedPadding"
    height, column = rounded_up(rows, FRACTAL_ROWS) if only_to_fractal else dst.rows, dst.rows * BLOCK
    parts = [regions.strided(dst.pointer.plus_bytes(rows * BLOCK), (columns, (height - rows) * BLOCK), (column, 1), U8)]
    if not only_to_fractal:
        parts.append(regions.dense(dst.pointer.plus_bytes(columns * column), dst.size - columns * column, U8))
    return [filled(part) for part in parts if part.footprint]


@meaning(isa.TFILLPAD, isa.TFILLPAD_INPLACE, isa.TFILLPAD_EXPAND)
def fill_padding(call: Call, context: CallContext) -> Effects:
    if call.tag == "l1":
        return _cleared_in_l1(call["dst"])
    bits = call["dst"].pad_bits
    dst, src = (as_bits(call[name])._replace(layout="ND") for name in ("dst", "src"))
    (rows, cols), is_padded_alike = src.valid, (dst.pad, dst.custom_pad) == (src.pad, src.custom_pad)
    effects: list[Effect] = []
    if not is_950(call):
        if 0 in dst.valid:
            return None
        reset_mask(context)
        cols = in_blocks(src, cols) if is_padded_alike else cols
    if isa.fill_mode(call) != "InPlace":
        source, target = rows_of(src, (rows, cols)), rows_of(dst, (rows, cols))
        if (src.pointer.address, src.cols) != (dst.pointer.address, dst.cols):
            require_apart([rows_of(dst, (rows, dst.cols))], [source])
        effects.append(Plan([source], [target]))
    right = rows_of(dst, (rows, dst.cols - cols), (0, cols))
    below = rows_of(dst, (max(dst.valid[0] - rows, 0), dst.cols), (rows, 0))
    if not is_950(call):
        by_scalar_unit = call.dtype.size == 1 and not is_padded_alike
        effects += [*(handshakes((Pipe.V, Pipe.S)) if by_scalar_unit else ()), VECTOR_BARRIER]
        # It fills the first row's last blocks, and copies them to the next row and on, even if there are none.
        for row in range(2 if rows > 1 else 1):
            require_empty_step_inside(call, dst, (row, in_blocks(dst, cols)))
    return [*effects, *(filled(part, bits) for part in (right, below) if part.footprint)]


@meaning(isa.TINTERLEAVE)
def alternate(call: Call, context: CallContext) -> Effects:
    rows, cols = call["dst0"].valid
    half = cols // 2
    width = min(cols, 2 * rounded_up(half, VL // call.dtype.size))  # no register is spent on an odd one alone
    sources = [rows_of(call["src0"], (rows, width)), rows_of(call["src1"], (rows, 2 * half))]
    results = [rows_of(call[name], (rows, width)) for name in ("dst0", "dst1")]
    require_apart(results, sources)
    require_apart(results[:1], results[1:])

    def move(even: Array, odd: Array) -> list[Array]:
        both = np.empty((2, *even.shape[:-1], width), even.dtype)
        for result, start in zip(both, (0, half)):
            result[..., ::2], result[..., 1::2] = (
                even[..., start : start + width - half],
                odd[..., start : start + half],
            )
        return list(both)

    return moving(sources, results, move) if rows * width else None


@meaning(isa.TDEINTERLEAVE)
def separate(call: Call, context: CallContext) -> Effects:
    held = [call[name] for name in ("src", "src0", "src1") if name in call]
    rows, cols = held[0].valid[0], held[0].valid[1] // 2 * 2
    sources = [rows_of(source, (rows, cols)) for source in held]
    results = [rows_of(call[name], (rows, cols * len(held) // 2)) for name in ("dst0", "dst1")]
    require_apart(results, sources, in_order=len(held) == 1)
    require_apart(results[:1], results[1:])
    return moving(sources, results, deinterleave) if rows * cols else None
