from __future__ import annotations

import numpy as np

from asc_isa.dtypes import F16, F32, I32, U8, U16, U32, UNSIGNED_OF_SIZE
from asc_isa.families.tile.gather import BLOCK_OFFSETS, DISTINCT_TARGETS, TGATHER, TGATHERB, TSCATTER, pattern_of
from asc_isa.faults import disputed, not_simulated
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, as_signed, as_unsigned, encode
from asc_isa.products import BLOCK, BLOCKS, VL, Pipe
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings import meaning
from interpreter.meanings.reg.squeeze import COUNTERS, clear_count
from interpreter.meanings.tile.inside.pipes import VECTOR_BARRIER, handshakes
from interpreter.meanings.tile.inside.register_loops import require_a_last_pass
from interpreter.meanings.tile.inside.registers import clobbering_kept_count
from interpreter.meanings.tile.steps import as_bits, pitch, require_apart, rows_of, scratch
from interpreter.meanings.vector.gather import KEPT
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Control, DataDependent, Plan, filled
from interpreter.plans.settings import reset_mask

_MOST_REPEATS = 255


def _by_index(call: Call) -> Effects:
    dst, size = call["dst"], call.dtype.size
    target, indices = rows_of(dst), rows_of(call["src1"], dst.valid)
    require_apart([target], [indices], in_order=True)
    is_one_step = is_950(call) and dst.valid[0] == 1 and dst.valid[1] * indices.dtype.size <= VL
    used = []
    if size == 2 and not is_950(call):
        used = [regions.strided(call["tmp"].pointer, dst.valid, (4 * dst.cols, 4))]

    def then(index: Control) -> Plan:
        source = regions.indexed(call["src0"].pointer, as_unsigned(index.require()).astype(np.int64) * size)
        require_apart([] if is_one_step else [target, *used], [source])
        return Plan([source], [target], scratch=scratch(used, [target]))

    data_dependent = DataDependent([indices], then)
    return data_dependent if is_950(call) else [Plan([indices], []), VECTOR_BARRIER, data_dependent]


def _by_pattern(call: Call) -> Effects:
    dst, src, (first, step) = as_bits(call["dst"]), as_bits(call["src"]), pattern_of(call)
    (rows, cols), size = src.valid, call.dtype.size
    if call["gatherType"] == "GATHER_COL":
        count = len(range(first, rows, step))
        source = regions.strided(src.pointer.plus(first * src.cols), (count, cols), (step * src.cols * size, size))
        target, surplus = rows_of(dst, (count, cols)), [rows_of(dst, (rows - count, cols), (count, 0))]
    else:
        count = cols // step if size == 8 else len(range(first, cols, step))
        if size == 8 and count > VL // 4:
            raise not_simulated("more than 64 results of 64 bits in a row, which the device loses", operand="src")
        source = regions.strided(src.pointer.plus(first), (rows, count), (src.cols * size, step * size))
        target = regions.strided(dst.pointer, (rows, count), ((dst.cols // step if size == 8 else count) * size, size))
        surplus = [regions.register(COUNTERS if is_950(call) else KEPT)] if size < 8 else []  # it leaves its own count
    require_apart([target], [rows_of(src)], in_order=True)
    return Plan([source], [target], scratch=[region for region in surplus if region.footprint])


def _comparable(call: Call, values: Array, bounds: Array) -> tuple[Array, Array]:
    """Returns scores and bounds as the device compares them."""
    if not is_950(call):
        return values, encode(as_signed(bounds), call.dtype)
    if call.dtype is F16:
        return values.astype(np.float32), bounds.astype(np.int16)
    return as_unsigned(encode(values, I32, saturate=True) if call.dtype is F32 else values), bounds


def _by_comparison(call: Call, context: CallContext) -> Effects:
    dst, src, cdst, size = call["dst"], call["src0"], call["cdst"].pointer, call.dtype.size
    (rows, cols), per_row, used = src.valid, src.cols, []
    passes = np.greater if call["cmpMode"] == "GT" else np.equal
    if is_950(call):
        per_row = rounded_up(cols, 128 if size == 1 else 64)
        cols = cols if size == 4 else per_row  # the narrow types have no mask
        counts = regions.strided(cdst, (rows,), (cdst.dtype.size,), U32)
        if call.dtype is U16 and passes is np.greater:
            context.report(disputed("the device compares uint16_t for equality even with GT; so do we", operand="src0"))
            passes = np.equal
    else:
        counts, tmp = regions.dense(cdst, rows), call["tmp"]
        used = [regions.dense(tmp.pointer, tmp.rows * tmp.cols + 4 * src.rows * src.cols + rows * size, U8)]
    scores, positions = (
        rows_of(src, (rows, cols)),
        call["offset"] + np.arange(rows)[:, None] * per_row + np.arange(cols),
    )
    require_apart(used, [scores])

    def then(values: Control, bounds: Control) -> list[Plan]:
        compared, bound = _comparable(call, values.require(), bounds.require())
        chosen = passes(compared, bound[:, None])
        places = np.arange(rows)[:, None] * dst.cols + chosen.cumsum(-1) - 1
        target = regions.indexed(dst.pointer, 4 * places[chosen])
        require_apart([target], [scores, *used])
        totals = encode(chosen.sum(-1) * (4 if is_950(call) else 1), counts.dtype)
        found = filled(target, positions[chosen].astype(dst.dtype.storage))._replace(scratch=used)
        return [found if is_950(call) else clobbering_kept_count(found), filled(counts, totals)]

    data_dependent = DataDependent([scores, regions.dense(call["k_value"].pointer, rows)], then)
    if is_950(call):
        return [data_dependent, clear_count(call, context)]
    # The scalar unit numbers the elements, behind `tmp`, without waiting for the vector unit.
    numbers = regions.dense(tmp.pointer.plus_bytes(tmp.rows * tmp.cols), src.rows * src.cols, U32)
    numbered = [Plan([], [], scratch=[numbers], pipe=Pipe.S), *handshakes((Pipe.S, Pipe.V))]
    return [*numbered, *handshakes((Pipe.V, Pipe.S), (Pipe.S, Pipe.V)), data_dependent, *handshakes((Pipe.V, Pipe.S))]


@meaning(TGATHER)
def gather(call: Call, context: CallContext) -> Effects:
    if not is_950(call):
        reset_mask(context)
    if call.tag == "compare":
        return _by_comparison(call, context)
    return _by_index(call) if call.tag == "index" else _by_pattern(call)


def _block_sources(call: Call) -> tuple[Array, Array]:
    """The blocks of `dst` that are written, and for each the element of `offset` that it last goes by."""
    dst, step, size = call["dst"], pitch(call["offset"]), call.dtype.size
    rows, length = np.arange(dst.valid[0])[:, None], dst.valid[1] * size
    whole = np.arange(-(-length // BLOCK) if is_950(call) else length // VL * BLOCKS)
    blocks, entries = (rows * dst.cols * size // BLOCK + whole).ravel(), (rows * step + whole).ravel()
    if length % VL and not is_950(call):  # the last parts of all rows are the repeats of one instruction
        last = len(whole) + np.arange(BLOCKS)
        first_entries = rows // _MOST_REPEATS * _MOST_REPEATS * step + rows % _MOST_REPEATS * BLOCKS
        blocks = np.append(blocks, rows * dst.cols * size // BLOCK + last)
        entries = np.append(entries, first_entries + last)
    distinct, latest = np.unique(blocks[::-1], return_index=True)
    return distinct, entries[::-1][latest]


@meaning(TGATHERB)
def gather_blocks(call: Call, context: CallContext) -> Effects:
    dst, size = call["dst"], call.dtype.size
    require_a_last_pass(call, "dst", *dst.valid)
    (blocks, entries), within = _block_sources(call), np.arange(0, BLOCK, size)
    places = blocks[:, None] * BLOCK + within
    rows, cols = np.divmod(places // size, dst.cols)
    is_valid = (rows < dst.valid[0]) & (cols < dst.valid[1])
    matters = is_valid[:, 0]
    enabled = is_valid[matters] if is_950(call) else None
    target = regions.indexed(dst.pointer, places[matters], enabled=enabled)
    surplus = [] if matters.all() else [regions.indexed(dst.pointer, places[~matters])]

    def then(control: Control) -> Plan:
        offsets = control.require().astype(np.int64)
        if (wrong := offsets % BLOCK != 0).any():
            raise BLOCK_OFFSETS.broken("offset", f"found {offsets[wrong][0]}", "multiply block numbers by 32")
        source = regions.indexed(call["src"].pointer, offsets[:, None] + within, call.dtype, enabled)
        require_apart([target] if len(blocks) > BLOCKS else [], [source])
        return Plan([source], [target], scratch=surplus)

    return DataDependent([regions.indexed(call["offset"].pointer, 4 * entries[matters], U32)], then)


def _to_indices(call: Call) -> DataDependent:
    indices = rows_of(call["indexes"])
    source, lanes = rows_of(call["src"], call["indexes"].valid), VL // indices.dtype.size

    def then(index: Control) -> Plan:
        places = (as_unsigned(index.require()) if is_950(call) else index.require()).astype(np.int64)
        plan = Plan([source], [regions.indexed(call["dst"].pointer, places * call.dtype.size)])
        if not is_950(call):
            return plan
        for start in range(0, places.shape[1], lanes):
            at_once = np.sort(places[:, start : start + lanes])
            if len(twice := at_once[:, 1:][at_once[:, 1:] == at_once[:, :-1]]):
                fault = DISTINCT_TARGETS.broken("indexes", f"found {twice[0]} twice", "the chip keeps either")
                return plan._replace(inspect=lambda _, fault=fault: fault)
        return plan

    require_apart([regions.dense(call["dst"].pointer, call["dst"].size, U8)], [source, indices])
    return DataDependent([indices], then, None if is_950(call) else Pipe.S)


def _to_pattern(call: Call) -> Plan:
    dst, src, (first, step), size = call["dst"], call["src"], pattern_of(call), call.dtype.size
    shape, line = src.valid, pitch(dst) * size
    require_apart([regions.dense(dst.pointer, dst.size, U8)], [rows_of(src)])
    if call["ScatterType"] == "SCATTER_ROW":
        target = regions.strided(dst.pointer.plus(first), shape, (line, step * size))
        return Plan([rows_of(src)], [target], pipe=None if is_950(call) else Pipe.S)
    if size == 1 and not is_950(call):  # the vector unit copies that many elements of 16 bits
        shape = (shape[0], 2 * shape[1])
    return Plan(
        [rows_of(src, shape)], [regions.strided(dst.pointer.plus_bytes(first * line), shape, (step * line, size))]
    )


@meaning(TSCATTER)
def scatter(call: Call, context: CallContext) -> Effects:
    dst = call["dst"]
    if call.get("maskPattern") == "P1111":
        shared = min(dst.valid[0], call["src"].valid[0]), min(dst.valid[1], call["src"].valid[1])
        source, target = rows_of(call["src"], shared), rows_of(dst, shared)
        require_apart([target], [source], in_order=True)
        return Plan([source], [target])
    cleared = filled(regions.dense(dst.pointer, dst.rows * dst.cols, UNSIGNED_OF_SIZE[call.dtype.size]))
    scattered: Effect = _to_indices(call) if call.tag == "index" else _to_pattern(call)
    if is_950(call):
        return [cleared, scattered]
    reset_mask(context)
    return [cleared, *handshakes((Pipe.V, Pipe.S)), scattered, *handshakes((Pipe.S, Pipe.V))]
