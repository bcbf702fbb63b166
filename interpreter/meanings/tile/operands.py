"""From L1 to the cube unit's own memories."""

from __future__ import annotations

from functools import partial

import numpy as np

from asc_isa.dtypes import U8
from asc_isa.families.tile.paths import block_width, corner_of, is_vector, matrix_extent, transposes
from asc_isa.fractals import FRACTAL, FRACTAL_ROWS, laid_out, rounded_up
from asc_isa.instruction import Call
from asc_isa.numerics import Array, convert, pack_nibbles, unpack_nibbles
from asc_isa.params import Location
from asc_isa.products import BLOCK, Product
from asc_isa.tiles import Tile, byte_count
from interpreter.meanings.shared.img2col import FMATRIX
from interpreter.meanings.tile.matrices import Matrix, copied, of_tile
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan, moving


def _operand_shape(call: Call) -> tuple[int, int]:
    """The whole tile, or where the device packs the operand, the fractals of its valid region."""
    target, source = call["dst"], call["src"]
    is_left, is_950 = target.location is Location.LEFT, call.product is Product.A950
    packs_bytes = transposes(call) and source.dtype.size == 1 and (is_950 or not is_left or "indexRow" not in call)
    if not (target.compact == "Normal" or source.conv or packs_bytes):
        return target.rows, target.cols
    is_square = transposes(call) or (target.k_aligned and is_left and not is_950)
    depth = max(block_width(target), FRACTAL_ROWS) if is_square else block_width(target)
    units = (FRACTAL_ROWS, depth) if is_left else (depth, FRACTAL_ROWS)
    return rounded_up(target.valid[0], units[0]), rounded_up(target.valid[1], units[1])


def _packed_as(tile: Tile, shape: tuple[int, int]) -> Matrix:
    return of_tile(tile._replace(rows=shape[0], cols=shape[1], compact="Null"))


def _repacked(along_rows: bool, stored: Array) -> Array:
    """Returns 4-bit values that were paired along one axis, paired along the other."""
    values = unpack_nibbles(np.ascontiguousarray(stored if along_rows else stored.T))
    packed = pack_nibbles(np.ascontiguousarray(values.T))
    return packed.T if along_rows else packed


def _clobber_fmatrix(call: Call, context: CallContext) -> None:
    """Overwrites the feature map register: A2 and A3 do most of these loads as 3D loads of a map one pixel high."""
    source, is_right = call["src"], call["dst"].location is Location.RIGHT
    if source.dtype.size > 1 if transposes(call) else not is_right:
        context.set(FMATRIX[is_right], 1 << 16 | (source.rows if source.layout == "NZ" else source.cols))


def operand(call: Call, context: CallContext) -> Plan:
    target, source, corner = call["dst"], call["src"], corner_of(call)
    if is_vector(source) and target.location is Location.LEFT:
        size = rounded_up(byte_count(source.dtype, target.valid[1]), FRACTAL)
        start = source.pointer.plus_bytes(byte_count(source.dtype, corner[1]))
        return Plan([regions.dense(start, size, U8)], [regions.dense(target.pointer, size, U8)])
    shape = _operand_shape(call)
    if source.conv:
        whole = Matrix(source.pointer, laid_out("ZN", *matrix_extent(source), source.dtype.size), corner)
        return copied(shape, whole, _packed_as(target, shape))
    if call.product is not Product.A950:
        _clobber_fmatrix(call, context)
    if source.dtype.packed and transposes(call):
        read = regions.of_tile(source, source.stored(*shape), source.stored(*corner))
        written = regions.of_tile(target._replace(rows=shape[0], cols=shape[1], compact="Null"), target.stored(*shape))
        repack = partial(_repacked, source.runs_along_rows)
        return moving([read], [written], repack)
    return copied(source.stored(*shape), of_tile(source, source.stored(*corner)), _packed_as(target, shape))


def scales(call: Call, context: CallContext) -> Plan:
    target, source, corner = call["dst"], call["src"], corner_of(call)
    if target.rows == 1:
        start = source.pointer.plus_bytes(corner[1] // 2 * BLOCK)
        return Plan([regions.dense(start, target.valid[1])], [regions.dense(target.pointer, target.valid[1])])
    shape = target.valid if target.compact == "Normal" else (target.rows, target.cols)
    round_off = rounded_up if target.compact == "Normal" else lambda extent, unit: extent - extent % unit
    rows, cols = (round_off(extent, unit) for extent, unit in zip(shape, target.box))
    return copied((rows, cols), of_tile(source, corner), of_tile(target))


def one_row(call: Call, context: CallContext) -> Plan:
    """Returns the copy of a tile with one row: a bias, or quantisation words."""
    target, source = call["dst"], call["src"]
    reads, writes = [regions.dense(source.pointer, source.cols)], [regions.dense(target.pointer, source.cols)]
    if source.dtype is target.dtype:
        return Plan(reads, writes)
    return Plan(reads, writes, lambda stored: convert(stored, source.dtype, target.dtype), Flow.LANES)
