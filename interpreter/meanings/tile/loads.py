from __future__ import annotations

from functools import partial
from math import prod

import numpy as np

from asc_isa.dtypes import U8, UNSIGNED_OF_SIZE
from asc_isa.families.tile.checks import matrix_shape
from asc_isa.families.tile.loads import TLOAD, TPREFETCH, TPREFETCH_ASYNC, is_line_in_l1
from asc_isa.faults import disputed
from asc_isa.fractals import FRACTAL_ROWS, boxes
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.params import Location
from asc_isa.products import BLOCK, Pipe, Product
from asc_isa.tiles import Tile, byte_count
from asc_isa.values import View
from interpreter.meanings import meaning, no_effect
from interpreter.meanings.tile.bursts import TileBursts, bursts, by_gaps, check_contiguous
from interpreter.meanings.tile.inside.registers import around_load, pad_in_l1
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan

_PAIR = 2  # bytes of the two scales that move as one element


def _padded(shape: tuple[int, ...], fill: int, lines: Array) -> Array:
    whole = np.full((*shape[:-2], shape[-2] * shape[-1]), fill, lines.dtype)
    whole[..., : lines.shape[-1]] = lines
    return whole.reshape(shape)


def _into_blocks(
    tile: Tile, view: View, runs: TileBursts, *, size: int = 0, step: int = 0, apart: int = BLOCK, fill: int | None = 0
) -> Plan:
    """Copies runs whose elements are `step` bytes apart into 32-byte blocks that are `apart`.

    The rest of a run's last block gets `fill`; with None, it becomes undefined.
    """
    dtype = UNSIGNED_OF_SIZE[size or tile.dtype.size]
    size, width, (counts, in_view, in_tile, length) = dtype.size, BLOCK // dtype.size, runs
    step, shape = step or size, (*counts, boxes(length, width), width)
    target = regions.strided(tile.pointer, shape, (*in_tile, apart, size), dtype)
    if not length % width:
        return Plan([regions.strided(view.pointer, shape, (*in_view, width * step, step), dtype)], [target])
    source = regions.strided(view.pointer, (*counts, length), (*in_view, step), dtype)
    if fill is not None:
        return Plan([source], [target], partial(_padded, shape, fill), partial(_padded, shape, 0))
    target = regions.strided(tile.pointer, source.shape, (*in_tile, size), dtype)
    if in_tile[-1:] == (length * size,):  # rows of a 4-bit type can meet inside a block, and are then one run
        length, counts = prod(counts) * length, (1,) * len(counts)
    rest = regions.strided(
        tile.pointer.plus_bytes(length * size), (*counts, -length % width), target.strides or (), dtype
    )
    return Plan([source], [target], scratch=[rest] if length % width else [])


def _alike(product: Product, tile: Tile, view: View, context: CallContext) -> Plan:
    if product is not Product.A950 and is_line_in_l1(tile):
        tile = tile._replace(valid=(view.shape[3], view.shape[4]))
    if product is Product.A950 and tile.valid != matrix_shape(view, tile.layout):
        message = (
            "the view's shape is not the valid region: as the device does, we take its lines, at the tile's length"
        )
        context.report(disputed(message, operand=view.pointer.operand, found=f"found valid={list(tile.valid)}"))
    fill: int | None = tile.pad_bits
    if tile.location is Location.VEC and tile.pad == "Null":
        fill = None
    elif tile.location is Location.MAT and product is not Product.A950:
        fill = 0
    elif tile.location is Location.MAT and tile.layout in ("ND", "DN"):
        fill = pad_in_l1(tile, context)
    runs = bursts(tile, view, context)
    if product is not Product.A950:
        runs = by_gaps(runs, tile, view, storing=False)
    return _into_blocks(tile, view, runs, fill=fill)


def _cut_up(product: Product, tile: Tile, view: View, context: CallContext) -> Plan:
    """Returns the load of a plain matrix into NZ or ZN, whose blocks run along axis `along` of the tile."""
    along = int(tile.layout == "NZ")
    dense_axis = 4 if view.layout == "ND" else 3
    check_contiguous(view, (dense_axis,), context)
    strides = [byte_count(tile.dtype, 1 if axis == dense_axis else view.strides[axis]) for axis in (3, 4)]
    length = tile.stored_valid[along] if product is Product.A950 else view.shape[3 + along]
    runs = TileBursts((view.shape[4 - along],), (strides[1 - along],), (BLOCK,), length)
    return _into_blocks(tile, view, runs, step=strides[along], apart=(tile.rows if along else tile.cols) * BLOCK)


def _scales(tile: Tile, view: View) -> Plan:
    """Fractals of 16 lines by one pair of scales, where a line is a row on the left and a column on the right."""
    if tile.rows == 1:
        return Plan([regions.dense(view.pointer, tile.valid[1])], [regions.dense(tile.pointer, tile.valid[1])])
    (s0, s1, s2, _, _), strides, is_left = view.shape, view.strides, tile.layout == "ZZ"
    lines, depth = tile.valid if is_left else tile.valid[::-1]
    apart = FRACTAL_ROWS * (tile.cols if is_left else tile.rows)
    if view.layout in ("MX_A_ZZ", "MX_B_NN"):
        return _into_blocks(tile, view, TileBursts((s0, s1), strides[:2], (s1 * apart, apart), s2 * BLOCK))
    pair, line = (_PAIR, strides[2])
    if view.layout in ("MX_A_DN", "MX_B_ND"):
        pair, line = strides[2] // max(strides[3], 1) * _PAIR, _PAIR
    runs = TileBursts((depth // _PAIR,), (pair,), (BLOCK,), lines)
    return _into_blocks(tile, view, runs, size=_PAIR, step=line, apart=apart)


def _dense_blocks(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Returns the byte strides of a convolution tile's dimensions, but for its last."""
    return tuple(prod(shape[axis + 1 : -1]) * BLOCK for axis in range(len(shape) - 1))


def _image(tile: Tile, view: View) -> Plan:
    assert tile.conv is not None
    size, shape, held = tile.dtype.size, view.shape, tile.conv.shape
    given, inside = [stride * size for stride in view.strides], _dense_blocks(held)
    if view.layout == tile.layout:
        if len(held) == 4:  # C1*H*W, N1, 16 and C0, behind a leading 1
            return _into_blocks(tile, view, TileBursts(held[:1], (given[1],), inside[:1], prod(held[1:])))
        return _into_blocks(
            tile, view, TileBursts(held[:-2], tuple(given[: len(held) - 2]), inside[:-1], prod(held[-2:]))
        )
    channels = {"NHWC": 4, "NCHW": 2, "NCDHW": 1}[view.layout]
    if tile.layout.startswith("FRACTAL_Z"):
        taps, apart = prod(shape[channels + 1 :]), inside[0] * (held[0] // max(boxes(shape[channels], tile.cols), 1))
        runs = TileBursts((shape[channels - 1], taps), (given[channels - 1], size), (BLOCK, inside[0]), shape[channels])
    else:
        axes = [axis for axis in range(6 - len(held), 5) if axis != channels]
        apart, pixels = inside[-3], (*inside[:-3], *inside[-2:])
        runs = TileBursts(
            tuple(shape[axis] for axis in axes), tuple(given[axis] for axis in axes), pixels, shape[channels]
        )
    return _into_blocks(tile, view, runs, step=given[channels], apart=apart)


def loaded(product: Product, tile: Tile, view: View, context: CallContext) -> Plan:
    if tile.conv:
        plan = _image(tile, view)
    elif tile.layout in ("ZZ", "NN"):
        plan = _scales(tile, view)
    else:
        plan = (_alike if tile.layout == view.layout else _cut_up)(product, tile, view, context)
    return around_load(product, tile, view, context, plan._replace(pipe=Pipe.MTE2))


meaning(TLOAD)(lambda call, context: loaded(call.product, call["dst"], call["src"], context))


@meaning(TPREFETCH)
def prefetch(call: Call, context: CallContext) -> Plan:
    tile, view = call["dst"], call["src"]
    source = regions.strided(view.pointer, view.shape, tuple(byte_count(view.dtype, step) for step in view.strides))
    used = min(tile.size, view.shape[3] * boxes(byte_count(view.dtype, view.shape[4]), BLOCK) * BLOCK)
    return Plan([source], [], scratch=[regions.dense(tile.pointer, used, U8)])


no_effect(TPREFETCH_ASYNC)
