"""Sums and products are taken in the order of PTO's device code, rounding at every step."""

from __future__ import annotations

from functools import lru_cache, partial

import numpy as np

from asc_isa.dtypes import F32, I16, U8
from asc_isa.families.tile import reductions as declared
from asc_isa.faults import disputed
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, decode, encode
from asc_isa.products import BLOCK, VL
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function, in_turn, pairwise
from interpreter.meanings.shared.operations import operation
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import OWN_MASK, UNMASKED, MaskUse
from interpreter.meanings.tile.inside.pipes import finished_by_scalar_unit
from interpreter.meanings.tile.lanes import WHOLE_ROW, issued, outside, require_apart, require_in_order, row_starts
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, all_bits
from interpreter.plans.regions import Region
from interpreter.plans.settings import COUNTER_MODE

# Whole float tiles that A2 and A3 reduce block by block: how often they do so before they combine the blocks of a row.
_BY_BLOCKS = {(64, 128): 1, (32, 256): 1, (16, 512): 2, (8, 1024): 2}


def _halved(combine: Function, parts: Array, odd_one_to: int) -> Array:
    """Combines neighbours along the first axis; one that is left over joins the first or the last result."""
    paired = combine(parts[:-1:2], parts[1::2])
    if len(parts) % 2:
        paired[odd_one_to] = combine(paired[odd_one_to], parts[-1])
    return paired


def _as_tree(combine: Function, parts: Array, odd_one_to: int) -> Array:
    while len(parts) > 1:
        parts = _halved(combine, parts, odd_one_to)
    return parts[0]


def _cut(rows: Array, width: int) -> tuple[Array, Array]:
    """The whole pieces of each row, as (pieces, rows, width), and what is left of the rows."""
    whole = rows.shape[1] // width * width
    return rows[:, :whole].reshape(len(rows), -1, width).swapaxes(0, 1), rows[:, whole:]


def _gathered(combine: Function, rows: Array, width: int, neutral: Array) -> Array:
    """Returns `width` lanes for each row, into which its pieces are combined in turn."""
    padded = np.concatenate([rows, np.broadcast_to(neutral, (len(rows), -rows.shape[1] % width))], 1)
    return in_turn(combine, _cut(padded, width)[0])


@lru_cache(maxsize=64)
def _neighbours_apart(rows: int, repeats: int) -> Array:
    """An order of all repeats in which each level of the tree adds the second half to the first, as NumPy likes it."""
    return np.arange(rows * repeats).reshape(rows, *[2] * (repeats.bit_length() - 1)).T.ravel()


def _sum_by_repeats(add: Function, rows: Array) -> Array:
    width = VL // rows.itemsize
    if rows.shape[1] >= width and rows.shape[1].bit_count() == 1:  # the same tree, on one axis
        lanes = rows.reshape(-1, width).take(_neighbours_apart(len(rows), rows.shape[1] // width), 0).ravel()
        while len(lanes) > len(rows) * width:
            lanes = add(lanes[: len(lanes) // 2], lanes[len(lanes) // 2 :])
        return pairwise(add, lanes.reshape(-1, width))
    repeats, rest = _cut(rows, width)
    if not len(repeats):
        return pairwise(add, rest)
    partial_sums = _halved(add, repeats, 0) if len(repeats) > 1 else repeats.copy()
    if rest.size:
        joined = partial_sums[0, :, : rest.shape[1]]
        joined[...] = add(joined, rest)
    return pairwise(add, _as_tree(add, partial_sums, -1))


def _sum_by_blocks(rows: Array) -> Array:
    for _ in range(_BY_BLOCKS[len(rows), rows.shape[1]]):
        rows = pairwise(np.add, rows.reshape(len(rows), -1, 8))
    return pairwise(np.add, _as_tree(np.add, _cut(rows, 8)[0], -1))


def _sum_of_repeats(within: Function, between: Function, rows: Array) -> Array:
    repeats, rest = _cut(rows, VL // rows.itemsize)
    sums = [np.zeros((1, len(rows)), rows.dtype), pairwise(within, repeats)]
    return in_turn(between, np.concatenate([*sums, pairwise(within, rest)[None]] if rest.size else sums))


def _goes_by_blocks(call: Call) -> bool:
    source, target = call["src"], call["dst"]
    is_whole = source.is_constant and source.valid == (source.rows, source.cols) and source.valid in _BY_BLOCKS
    return is_whole and call.dtype is F32 and target.layout == "DN" and not target.dynamic_cols


def _gathers_in_one_block(call: Call) -> bool:
    """Whether A2 and A3 combine the blocks of a row in `tmp`, and leave that block to the scalar unit."""
    return not call.dtype.is_float or call.overload.instruction is declared.TROWPROD


def _use_by_rows(call: Call) -> MaskUse:
    """Returns how A2 and A3 use the mask to reduce rows of floats."""
    cols, lanes = call["src"].valid[1], VL // call.dtype.size
    if _goes_by_blocks(call):
        return MaskUse(cols, lanes)
    if lanes < cols < 2 * lanes:  # the partial repeat is combined with a copy of the whole one
        return MaskUse(cols - lanes, lanes, resets=True)
    return paths.if_narrow(call["src"])


def partial_results(call: Call, rows: int, cols: int, row_bytes: int) -> Region:
    size = call.dtype.size
    if rows > 1 and cols * size > row_bytes:
        found = f"found {row_bytes} bytes in a row, and the call needs {cols * size}"
        raise declared.ROOM_IN_TMP.broken("tmp", found, "give it the shape of `src`")
    return regions.strided(call["tmp"].pointer, (rows, cols), (row_bytes, size), call.dtype)


def _row_scratch(call: Call, source: Region) -> Region:
    """What A2 and A3 use of `tmp`. They may work in `src` itself, unless they gather the lanes in one block."""
    (rows, cols), tmp, lanes = call["src"].valid, call["tmp"], VL // call.dtype.size
    if _gathers_in_one_block(call):
        scratch = regions.dense(tmp.pointer, BLOCK, U8)
        require_apart(scratch, source)
        return scratch
    if _goes_by_blocks(call):
        scratch = regions.dense(tmp.pointer, (rows, cols // 8), F32)
    else:
        repeats = max(cols // lanes // 2, 1) if call.overload.instruction is declared.TROWSUM else 1
        scratch = partial_results(call, rows if cols > lanes else 0, repeats * lanes, tmp.cols * call.dtype.size)
    require_in_order(scratch, source, (WHOLE_ROW, WHOLE_ROW))
    return scratch


def _of_rows(call: Call, context: CallContext, reduction: Function) -> Effects:
    source = regions.of_tile(call["src"])
    target = regions.of_tile(call["dst"], (source.shape[0], 1))
    require_in_order(target, source, (WHOLE_ROW, 1))
    scratch = [] if is_950(call) else [outside(_row_scratch(call, source), [target])]
    plan = Plan(
        [source],
        [target],
        lambda rows: reduction(rows)[:, None],
        lambda undefined: all_bits(undefined.any(1, keepdims=True)),
        scratch=scratch,
    )
    if is_950(call):
        return plan
    if _gathers_in_one_block(call):
        return issued(call, context, OWN_MASK, plan, *finished_by_scalar_unit(plan.writes), waits=True)
    return issued(call, context, _use_by_rows(call), plan, drains=True)


meaning(declared.TROWMAX)(lambda call, context: _of_rows(call, context, operation(call, context, arithmetic.greatest)))
meaning(declared.TROWMIN)(lambda call, context: _of_rows(call, context, operation(call, context, arithmetic.least)))


@meaning(declared.TROWSUM)
def sum_rows(call: Call, context: CallContext) -> Effects:
    dtype, add = call.dtype, operation(call, context, np.add)
    if is_950(call):
        within, between = add if dtype.is_float else np.add, np.add if dtype is I16 else add
        return _of_rows(call, context, partial(_sum_of_repeats, within, between))
    if dtype.is_float:
        return _of_rows(call, context, _sum_by_blocks if _goes_by_blocks(call) else partial(_sum_by_repeats, add))
    zero = np.zeros((), dtype.storage)
    return _of_rows(call, context, lambda rows: in_turn(np.add, _gathered(add, rows, BLOCK // dtype.size, zero).T))


@meaning(declared.TROWPROD)
def multiply_rows(call: Call, context: CallContext) -> Effects:
    dtype, multiply, one = call.dtype, operation(call, context, np.multiply), encode(np.array(1), call.dtype)

    def by_halves(rows: Array) -> Array:
        lanes = _gathered(multiply, rows, VL // dtype.size, one)
        while lanes.shape[1] > 1:
            lanes = multiply(*np.split(lanes, 2, 1))
        return lanes[:, 0]

    def on_scalar_unit(rows: Array) -> Array:
        return encode(in_turn(np.multiply, decode(_gathered(multiply, rows, BLOCK // dtype.size, one), dtype).T), dtype)

    return _of_rows(call, context, by_halves if is_950(call) else on_scalar_unit)


@meaning(declared.TPAIRREDUCESUM)
def sum_pairs(call: Call, context: CallContext) -> Effects:
    (rows, cols), add, lanes = call["dst"].valid, operation(call, context, np.add), VL // call.dtype.size
    if is_950(call) and rows > 1 and cols == call["dst"].cols == call["src0"].cols and not call["dst"].dynamic_cols:
        message = (
            "ascsim sums row by row, as the page says; PTO's code joins the rows if their valid size is a constant"
        )
        context.report(disputed(message, operand="dst"))
    source, target = regions.of_tile(call["src0"], (rows, cols // 2 * 2)), row_starts(call["dst"], (rows, cols // 2))
    require_in_order(target, source, (lanes, lanes // 2))
    plan = Plan(
        [source],
        [target],
        lambda src: add(src[:, ::2], src[:, 1::2]),
        lambda undefined: all_bits((undefined[:, ::2] | undefined[:, 1::2]) != 0),
    )
    if is_950(call):
        return plan
    context.set(COUNTER_MODE, False)
    use = MaskUse(cols - cols % lanes, lanes, resets=cols % lanes > 1)  # the rest of a row goes in counter mode
    return issued(call, context, use, plan, drains=True)


def _two_at_a_time(combine: Function, rows: Array) -> Array:
    pairs = combine(rows[1:-1:2], rows[2::2])
    return in_turn(combine, np.concatenate([rows[:1], pairs, rows[1 + 2 * len(pairs) :]]))


_COMBINE: dict[object, Function] = {
    declared.TCOLSUM: np.add,
    declared.TCOLPROD: np.multiply,
    declared.TCOLMAX: arithmetic.maximum,
    declared.TCOLMIN: arithmetic.minimum,
}


@meaning(declared.TCOLSUM, declared.TCOLPROD, declared.TCOLMAX, declared.TCOLMIN)
def reduce_columns(call: Call, context: CallContext) -> Effects:
    (rows, cols), size = call["src"].valid, call.dtype.size
    if not rows * cols:
        return None
    combine = operation(call, context, _COMBINE[call.overload.instruction])
    source, target = regions.of_tile(call["src"]), row_starts(call["dst"], (1, cols))
    compute: Function = partial(_two_at_a_time if is_950(call) else in_turn, combine)
    scratch = []
    if call.get("isBinary") and rows > 1:
        compute = partial(_as_tree, combine, odd_one_to=-1 if is_950(call) else 0)
        width = min(cols, VL // size) if is_950(call) else cols
        sums = partial_results(call, rows // 2, width, call["tmp"].cols * call["tmp"].dtype.size)
        require_in_order(sums, source, (WHOLE_ROW, WHOLE_ROW))
        scratch = [outside(sums, [target])]
    elif not is_950(call):
        require_apart(target, regions.of_tile(call["src"], (rows - 1, cols), (1, 0)))
    plans = [Plan([source], [target], compute, lambda undefined: all_bits(undefined.any(0)), scratch=scratch)]
    if not is_950(call) and (tail := -cols % (BLOCK // size)):
        read, written = (regions.of_tile(call[name], (1, tail), (0, cols)) for name in ("src", "dst"))
        plans.append(Plan([], [], scratch=[written]) if scratch else Plan([read], [written]))
    is_sum = call.overload.instruction is declared.TCOLSUM
    use = UNMASKED if rows == 1 else OWN_MASK if is_sum else paths.if_narrow(call["src"])
    return issued(call, context, use, *plans, drains=rows > 1 or not is_sum or "tmp" in call)
