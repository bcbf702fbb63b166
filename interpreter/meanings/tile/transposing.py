"""TTRANS: of a matrix, and between the layouts of a convolution."""

from __future__ import annotations

from math import prod

import numpy as np

from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, Pipe
from asc_isa.tiles import Tile
from interpreter.chip.signals import Effects
from interpreter.meanings.tile.inside.pipes import across_barrier, by_scalar_unit, handshakes
from interpreter.meanings.tile.inside.register_loops import require_a_last_pass
from interpreter.meanings.tile.steps import as_bits, in_blocks, pitch, require_apart, rows_of, scratch
from interpreter.meanings.vector.layout import overwrite_addresses
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, filled, moving
from interpreter.plans.regions import Region


def _swapped(values: Array) -> Array:
    return values.swapaxes(-1, -2)


def _rows_at_once(tile: Tile) -> int:
    """Returns how many rows the transposing instruction of A2 and A3 takes."""
    return 32 if tile.dtype.size == 1 else 16


def _staging(call: Call, rows: int, cols: int) -> Region:
    src = call["src"]
    return regions.dense(call["tmp"].pointer, (in_blocks(src, cols), rounded_up(rows, _rows_at_once(src))), src.dtype)


def _address_registers(call: Call, context: CallContext) -> list[Region]:
    """Overwrites those that A2 and A3 transpose with, and returns them."""
    return overwrite_addresses(context, 8 if call["src"].dtype.size == 1 else 4)


def _through_tmp(plan: Plan, staging: Region, *surplus: Region) -> Effects:
    require_apart([staging], plan.reads)
    return across_barrier(plan._replace(scratch=[*scratch([staging], plan.writes), *surplus]))


def _matrix(call: Call, context: CallContext, dst: Tile, src: Tile) -> Effects:
    rows, cols = src.valid
    if src.rows < src.cols:  # the 950 scatters the rows of a wide tile, and gathers the columns of a tall one
        require_a_last_pass(call, "src", rows, cols)
    else:
        require_a_last_pass(call, "src", cols, rows)
    plan = moving([rows_of(src)], [rows_of(dst, (cols, rows))], _swapped)
    if is_950(call) or pitch(dst) % _rows_at_once(src):
        require_apart(plan.writes, plan.reads)
        return plan if is_950(call) else by_scalar_unit(plan)
    rest_of_blocks = rows_of(dst, (cols, in_blocks(dst, rows) - rows), (0, rows))
    return _through_tmp(plan, _staging(call, rows, cols), rest_of_blocks, *_address_registers(call, context))


def _channels(call: Call, context: CallContext, dst: Tile, src: Tile, blocked: tuple[int, ...]) -> Effects:
    """Returns the effects that rearrange a tile into blocks of C0 channels, or out of them."""
    *outer, h, w, c0 = blocked
    rows, cols = (c0, h * w) if "C0" in dst.layout else (h * w, c0)
    source, target = regions.dense(src.pointer, (*outer, rows, cols)), regions.dense(dst.pointer, (*outer, cols, rows))
    plan, size = moving([source], [target], _swapped), src.dtype.size
    is_aligned = rows * size % BLOCK == cols * size % BLOCK == 0
    if is_aligned and not is_950(call) and cols * size // BLOCK <= 255:
        return _through_tmp(plan, _staging(call, rows, cols), *_address_registers(call, context))
    require_apart([target], [source])
    if is_950(call):
        return plan if is_aligned else plan._replace(pipe=Pipe.S)
    return by_scalar_unit(plan)


def _to_fractals(call: Call, dst: Tile, src: Tile, source: tuple[int, ...], padded: int) -> Effects:
    """The images move inwards, next to C0. Only with groups does it clear those that pad them."""
    *groups, images, c1, h, w, c0 = source
    count, pixels, size = prod(groups), c1 * h * w, src.dtype.size
    group, run = padded * pixels * c0 * size, c0 * size
    read = regions.strided(src.pointer, (count, images, pixels, c0), (group, pixels * run, run, size))
    written, rest = (
        regions.strided(dst.pointer.plus(first * c0), (count, n, pixels, c0), (group, run, padded * run, size))
        for first, n in ((0, images), (images, padded - images))
    )
    require_apart([written], [read])
    plan = Plan([read], [written], pipe=Pipe.S if run % BLOCK else None)
    if groups:
        return [plan, filled(rest)._replace(pipe=Pipe.S)] if rest.footprint else plan
    return by_scalar_unit(plan) if run % BLOCK and not is_950(call) else plan


def _volume_to_fractals(
    call: Call, context: CallContext, dst: Tile, src: Tile, source: tuple[int, ...], target: tuple[int, ...]
) -> Effects:
    (n, c, d, h, w), (_, n1, n0, c0) = source, target[:4]
    channels, size = rounded_up(c, c0), src.dtype.size

    def move(values: Array) -> Array:
        padded = np.pad(values, ((0, n1 * n0 - n), (0, channels - c), (0, 0), (0, 0)))
        return padded.reshape(n1 * n0, channels // c0, c0, d, h * w).transpose(3, 1, 4, 0, 2).ravel()

    plane = n * channels * h * w
    is_aligned = c0 * size % BLOCK == h * w * size % BLOCK == 0 and h * w * size // BLOCK <= 255
    used = regions.dense(call["tmp"].pointer, plane + (prod(_staging(call, c0, h * w).shape) if is_aligned else plane))
    read, written = regions.dense(src.pointer, (n, c, d, h * w)), regions.dense(dst.pointer, prod(target))
    require_apart([written, used], [read])
    require_apart([written], [used])
    registers = _address_registers(call, context) if is_aligned else []
    plan = moving([read], [written], move)._replace(scratch=[used, *registers])
    return [*handshakes((Pipe.MTE3, Pipe.S), (Pipe.S, Pipe.V)), plan, *handshakes((Pipe.V, Pipe.MTE3))]


def transpose(call: Call, context: CallContext) -> Effects:
    dst, src = as_bits(call["dst"]), as_bits(call["src"])
    if not (src.conv and dst.conv):
        return _matrix(call, context, dst, src)
    source, target = src.conv.shape, dst.conv.shape
    if dst.layout == "FRACTAL_Z":
        return _to_fractals(call, dst, src, source, target[-3] * target[-2])
    if dst.layout == "FRACTAL_Z_3D":
        return _volume_to_fractals(call, context, dst, src, source, target)
    return _channels(call, context, dst, src, max(source, target, key=len))
