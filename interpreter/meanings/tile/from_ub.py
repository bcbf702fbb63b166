"""From a tile in UB to another in UB or in L1."""

from __future__ import annotations

import numpy as np

from asc_isa.dtypes import U8
from asc_isa.families.tile.expansions import PTO_SCRATCH
from asc_isa.families.tile.paths import block_width, corner_of, is_one_element
from asc_isa.faults import Code, Fault, disputed
from asc_isa.fractals import FRACTAL_ROWS, boxes, laid_out, rounded_up
from asc_isa.instruction import Call
from asc_isa.products import BLOCK, KIB, Product, Space
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from interpreter.chip.signals import Effect
from interpreter.meanings.tile.inside.pipes import by_scalar_unit
from interpreter.meanings.tile.inside.register_loops import require_a_last_pass
from interpreter.meanings.tile.matrices import Matrix, column_blocks, copied, of_tile, plain
from interpreter.meanings.tile.steps import as_bits
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan
from interpreter.plans.settings import reset_mask


def _runs(target: Pointer, source: Pointer, count: int, length: int, pitches: tuple[int, int] = (0, 0)) -> Plan:
    """Returns a copy of `count` runs. Sizes are in blocks; the pitches are the target's and the source's."""
    written, read = (
        regions.strided(pointer, (count, length * BLOCK), (pitch * BLOCK, 1), U8)
        for pointer, pitch in zip((target, source), pitches)
    )
    return Plan([read], [written])


def _packed_nz(tile: Tile) -> Matrix:
    """How the 950's vector unit writes NZ: the valid rows decide the distance between columns of fractals."""
    rows = rounded_up(tile.valid[0], FRACTAL_ROWS) + (tile.compact == "RowPlusOne")
    return column_blocks(tile.pointer, block_width(tile), rows)


def moved(call: Call, context: CallContext) -> Plan:
    target, source = as_bits(call["dst"]), as_bits(call["src"])
    rows, cols = map(min, target.valid, source.valid)
    layouts, size = (source.layout, target.layout), source.dtype.size
    if call.product is not Product.A950:
        if cols == target.cols:
            return _runs(target.pointer, source.pointer, 1, boxes(rows * cols * size, BLOCK))
        cols = rounded_up(cols, block_width(source)) if layouts == ("ND", "ND") else cols
    elif layouts == ("ND", "NZ"):
        require_a_last_pass(call, "src", target.valid[1], source.valid[0])
        return copied((source.valid[0], target.valid[1]), of_tile(source), _packed_nz(target))
    elif layouts == ("ND", "ZN"):
        rows, cols = (extent - extent % unit for extent, unit in zip(target.valid, target.box))
        packed = Matrix(target.pointer, laid_out("ZN", rows, cols, size))
        return copied((rows, cols), plain(source.pointer, target.valid[1], 1), packed)
    if source.layout != target.layout:
        found = f"found {source.layout} to {target.layout}"
        raise Fault(Code.CONSTRAINT, "this move cannot change the layout", operand="dst", found=found)
    if source.layout != "ND":
        message = (
            f"the device code moves rows as if they were ND; we move the {source.layout} elements, as PTO's page says"
        )
        context.report(disputed(message, operand="src"))
    return copied((rows, cols), of_tile(source), of_tile(target))


def scales_to_zz(call: Call, context: CallContext) -> list[Effect]:
    """The source is taken as dense: a line of scales for each row, or with grp_axis=0 for each group."""
    target, source, tmp = (as_bits(call[name]) for name in ("dst", "src", "tmp"))
    if not call["grp_axis"]:
        groups, rows = source.valid
        shape = (rows - rows % FRACTAL_ROWS, groups - groups % 2)
        return [copied(shape, plain(source.pointer, 1, rows), Matrix(target.pointer, laid_out("ZZ", *shape, 1, 2)))]
    rows, groups = target.valid[0], target.valid[1] // 2 * 2
    shape = (rounded_up(rows, FRACTAL_ROWS), groups)
    padding = regions.dense(source.pointer.plus(rows * groups), (shape[0] - rows) * groups)
    indices = regions.dense(tmp.pointer, min(tmp.size, 2 * BLOCK + shape[0] // FRACTAL_ROWS * groups))
    plan = copied(shape, plain(source.pointer, groups, 1), Matrix(target.pointer, laid_out("ZZ", *shape, 1, 2)))
    return [Plan([], [padding], lambda: np.zeros((), np.uint8), scratch=[indices]), plan]


def window(call: Call, context: CallContext, inserts: bool) -> list[Effect]:
    target, source, corner = call["dst"], call["src"], corner_of(call)
    small = source if inserts else target
    (rows, cols), is_950 = small.valid, call.product is Product.A950
    is_scalar = is_one_element(small) and not (is_950 and inserts and small.layout == "NZ")
    is_by_registers = small.layout == "ND" and small.dynamic_cols and not small.dtype.packed
    if is_by_registers and not (inserts and corner[1] % block_width(small)):
        require_a_last_pass(call, "src" if inserts else "dst", rows, cols)
    if is_950 and small.layout == "NZ" and not is_scalar:
        (rows, cols), corner = small.stored(rows, rounded_up(cols, block_width(small))), small.stored(*corner)
    elif not is_950 and not is_scalar and cols % block_width(small):
        reset_mask(context)
    read, written = of_tile(as_bits(source)), of_tile(as_bits(target))
    plan = copied((rows, cols), *((read, written.moved(*corner)) if inserts else (read.moved(*corner), written)))
    return by_scalar_unit(plan) if is_scalar else [plan]


def two_windows(call: Call, context: CallContext) -> list[Effect]:
    source, is_950 = call["src"], call.product is Product.A950
    effects: list[Effect] = []
    for which in "01":
        target, corner = call[f"dst{which}"], corner_of(call, which)
        require_a_last_pass(call, f"dst{which}", target.valid[1], target.valid[0])
        written = _packed_nz(as_bits(target)) if is_950 else of_tile(as_bits(target))
        plan = copied(target.stored_valid, of_tile(as_bits(source), source.stored(*corner)), written)
        if target.valid == (1, 1) or (not is_950 and corner[1] % block_width(source)):
            effects += by_scalar_unit(plan)
            continue
        if not is_950:
            reset_mask(context)
            if target.valid[1] * target.dtype.size % 2:  # an odd number of bytes goes by way of half
                used = regions.dense(Pointer(Space.UB, U8, PTO_SCRATCH), min(target.valid[0] * 2 * BLOCK, 8 * KIB))
                plan = plan._replace(scratch=[used])
        effects.append(plan)
    return effects


def extracted_to_l1(call: Call, context: CallContext) -> Plan:
    """Returns the copy of a part of a tile from UB to L1. The target is written densely, whatever its shape."""
    target, source, (row, col) = as_bits(call["dst"]), as_bits(call["src"]), corner_of(call)
    rows, cols = target.valid
    if source.layout == "ND":
        start = source.pointer.plus(row * source.valid[1] + col)
        return _runs(target.pointer, start, 1, rows * cols // block_width(source))
    rows, start = rounded_up(rows, FRACTAL_ROWS), source.pointer.plus_bytes(source.offset(row, col))
    if source.rows < target.rows:
        raise Fault(Code.CONSTRAINT, "`src` must have at least the rows of `dst`", operand="src")
    pitches = (rows, rows + source.rows - target.rows)
    return _runs(target.pointer, start, boxes(cols, block_width(source)), rows, pitches)


def inserted_in_l1(target: Tile, source: Tile, corner: tuple[int, int], whole_fractals: bool = False) -> Plan:
    (rows, cols), width = source.valid, block_width(source)
    if source.layout in ("ND", "ZZ"):  # the device code takes ZZ, as of MX scales, for rows
        width, start = block_width(as_bits(source)), target.pointer.plus(corner[0] * target.cols + corner[1])
        if cols < width:
            return _runs(start, source.pointer, 1, boxes(rows * cols, width))
        pitches = (cols // width + (target.cols - cols) // width, cols // width + (source.cols - cols) // width)
        return _runs(start, source.pointer, rows, cols // width, pitches)
    if source.layout == "ZN":
        packed = rounded_up(cols, FRACTAL_ROWS) + (source.compact == "RowPlusOne")
        start = target.pointer.plus_bytes((corner[0] // width * target.cols + corner[1]) * BLOCK)
        pitches = (target.cols, source.cols if source.compact == "Null" else packed)
        return _runs(start, source.pointer, boxes(rows, width), cols, pitches)
    pitch = target.rows if whole_fractals or target.layout in ("NZ", "DN", "NN") else target.cols
    start = target.pointer.plus_bytes((corner[1] // width * pitch + corner[0]) * BLOCK)
    rows = rounded_up(rows, FRACTAL_ROWS) if whole_fractals else rows
    return _runs(start, source.pointer, boxes(cols, width), rows, (pitch, source.rows))
