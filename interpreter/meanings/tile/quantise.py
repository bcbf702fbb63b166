from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from asc_isa.dtypes import BF16, E2M1, E4M3, F16, F32, I32, U8, DType
from asc_isa.families.system.control import ControlBit
from asc_isa.families.tile import quantise as isa
from asc_isa.families.tile.quantise import GROUP
from asc_isa.faults import disputed, not_simulated
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call, is_950
from asc_isa.numerics import Array, convert, decode, encode, largest, stored_scalar
from asc_isa.products import BLOCK, VL
from asc_isa.tiles import Tile
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import on_values, relu
from interpreter.meanings.shared.operations import saturates_half
from interpreter.meanings.tile.conversion import UNIT_SCALE
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.pipes import VECTOR_BARRIER, started_by_scalar_unit
from interpreter.meanings.tile.inside.register_loops import surplus_store
from interpreter.meanings.tile.lanes import issued
from interpreter.meanings.tile.steps import require_apart, rows_of, scratch
from interpreter.meanings.vector.dequantise import DEQ_SCALE
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan, ValueDependentFlow, all_bits, filled
from interpreter.plans.regions import Region
from interpreter.plans.settings import CTRL, forced_cast_saturation, reset_mask, saturates_floats

_DEQUANT_SHIFT = np.float32(2**17)
_NAN_SCALE, _BIAS = 0xFF, 127


def _summed(call: Call) -> tuple[list[Region], Region]:
    sources, target = [rows_of(call["src0"]), rows_of(call["src1"])], rows_of(call["dst"])
    require_apart([target], sources, in_order=True)
    return sources, target


@meaning(isa.TADDRELUCONV, isa.TSUBRELUCONV)
def narrowed_sum(call: Call, context: CallContext) -> Effects:
    (target, source), (reads, result) = call.overload.types, _summed(call)
    combine = np.add if call.overload.instruction is isa.TADDRELUCONV else np.subtract
    summed = on_values(lambda a, b: relu(combine(a, b)), source, not (source.is_float or is_950(call)))
    saturate = not target.is_float or saturates_half(call.dtype, context)
    plan = Plan(reads, [result], lambda a, b: convert(summed(a, b), source, target, saturate=saturate), Flow.LANES)
    return issued(call, context, paths.row_by_row(call["dst"], VL // source.size), plan)


@meaning(isa.TADDDEQRELU)
def dequantised_sum(call: Call, context: CallContext) -> Effects:
    (reads, result), scale = _summed(call), stored_scalar(call["deqScale"], F32)
    saturate = bool(forced_cast_saturation(context, to_integer=False)) if is_950(call) else saturates_floats(context)

    def compute(a: Array, b: Array) -> Array:
        return encode(
            relu((a + b).astype(np.float32) / _DEQUANT_SHIFT * scale * _DEQUANT_SHIFT), F16, saturate=saturate
        )

    plan = Plan(reads, [result], compute, Flow.LANES)
    if is_950(call):
        context.report(
            disputed("PTO has this routine for the 950 too, but pto-inst.hpp includes it only for A2 and A3")
        )
        return plan
    tmp = rows_of(call["tmp"], call["dst"].valid)
    require_apart([tmp], reads[:1])  # it holds the zeros while `src0` holds the products
    plan = plan._replace(scratch=scratch([*reads, tmp], [result]))
    return issued(call, context, paths.row_by_row(call["dst"], VL // I32.size), plan, drains=True)


@meaning(isa.TDEQUANT)
def dequantise(call: Call, context: CallContext) -> Effects:
    target = rows_of(call["dst"])
    reads = [rows_of(call["src"]), *(rows_of(call[name], (target.shape[0], 1)) for name in ("scale", "offset"))]
    require_apart([target], reads)
    plan = Plan(reads, [target], lambda src, scale, offset: (src.astype(np.float32) - offset) * scale, Flow.LANES)
    if is_950(call):  # every register of a row is stored under the mask of the first
        (rows, cols), lanes = call["dst"].valid, VL // F32.size
        if not rows or cols < lanes or not cols % lanes:
            return plan
        surplus = surplus_store(call, context, "dst", cols, (rows, rounded_up(cols, lanes) - cols))
        return plan._replace(scratch=scratch([surplus], [target]))
    reset_mask(context)
    return [Plan(reads[:1], []), *started_by_scalar_unit(plan), VECTOR_BARRIER]


def _for_each_row(call: Call, held: Tile) -> Region:
    """Returns the region of one number a row. A2 and A3 also take a block a row, which repeats along it."""
    rows, cols = call["src"].valid
    if is_950(call) or held.layout != "ND":
        return regions.dense(held.pointer, (rows, 1))
    return regions.indexed(held.pointer, 4 * (np.arange(rows)[:, None] * held.cols + np.arange(cols) % 8))


def _to_integers(call: Call, context: CallContext) -> Effects:
    src = call["src"]
    source, target = rows_of(src), rows_of(call["dst"], src.valid)
    factors = [_for_each_row(call, call[name]) for name in ("scale", "offset") if name in call]
    require_apart([target], [source], in_order=True)

    def compute(values: Array, scale: Array, offset: Array | None = None) -> Array:
        return encode(values * scale if offset is None else values * scale + offset, call.dtype, saturate=True)

    plan = Plan([source, *factors], [target], compute, Flow.LANES)
    if is_950(call):
        require_apart([target], factors)
        return plan
    used = [regions.strided(call["tmp"].pointer, src.valid, (4 * src.cols, 4), I32)] if "tmp" in call else []
    context.set(DEQ_SCALE, UNIT_SCALE)  # it converts by way of int32_t and half
    use = paths.rows_as_repeats(src)._replace(is_lanewise=False)
    return issued(call, context, use, plan._replace(scratch=scratch([source, *used], [target])), drains=True)


def _shared_exponents(peaks: Array, target: DType, rounds_up: bool) -> Array:
    """The e8m0 code of each group's scale. OCP's rule takes the peak's exponent, and NV's leaves room for the peak."""
    if rounds_up:
        exponent, fraction = np.divmod((peaks * np.float32(1 / largest(target))).view(np.int32), 1 << 23)
        codes = np.minimum(exponent + (fraction > np.where(exponent == 0, 1 << 22, 0)), _NAN_SCALE - 1)
    else:
        codes = np.maximum((peaks.view(np.int32) >> 23) - int(np.log2(largest(target))), 0)
    return np.where(np.isnan(peaks), _NAN_SCALE, codes).astype(np.uint8)


def _scaled(values: Array, codes: Array, target: DType) -> Array:
    """Returns the values, scaled and encoded. A NaN gives e4m3's NaN, and the greatest fp4."""
    factors = np.where(codes == _NAN_SCALE, np.float32("nan"), np.ldexp(np.float32(1), _BIAS - codes.astype(np.int32)))
    products = values * factors
    if target.packed:
        return encode(np.where(np.isnan(products), np.float32("inf"), products), target)
    return np.where(np.isnan(products), np.uint8(0x7F), encode(products, target, saturate=True))


def _groups_along_rows(call: Call, packing: int) -> list[Region]:
    """Returns values as (rows, groups, GROUP), their results, and the exponents."""
    src, exp, size = call["src"], call["exp"], call.dtype.size
    (rows, cols), line = src.valid, src.cols
    if exp.rows == 1:
        rows, cols = 1, rows * line
        if cols % GROUP:
            raise not_simulated("a flat MX tile that ends inside a group", operand="src", help="pad its rows to 32")
    groups = -(-cols // GROUP)
    is_valid = (np.arange(groups * GROUP) < cols).reshape(groups, GROUP) if size == 4 else None
    return [
        regions.strided(src.pointer, (rows, groups, GROUP), (line * size, GROUP * size, size), None, is_valid),
        regions.strided(
            call["dst"].pointer, (rows, groups, GROUP // packing), (line // packing, GROUP // packing, 1), U8, is_valid
        ),
        regions.strided(exp.pointer, (rows, groups, 1), (exp.cols, 1, 0), U8),
    ]


def _groups_along_columns(call: Call, packing: int) -> list[Region]:
    """Returns values as (groups, GROUP, columns), their results, the exponents, and the peaks."""
    src, dst, exp, size = call["src"], call["dst"], call["exp"], call.dtype.size
    groups, cols = -(-src.valid[0] // GROUP), src.valid[1]
    if cols % packing:
        raise not_simulated("an odd number of columns of fp4", operand="src")
    line, group, col = dst.cols if packing == 1 else src.cols // 2, np.arange(groups)[:, None, None], np.arange(cols)
    places = group // 2 * exp.cols + 2 * col + group % 2 if call["interleave"] else group * src.cols + col
    return [
        regions.strided(src.pointer, (groups, GROUP, cols), (GROUP * src.cols * size, src.cols * size, size)),
        regions.strided(dst.pointer, (groups, GROUP, cols // packing), (GROUP * line, line, 1), U8),
        regions.indexed(exp.pointer, places, U8),
        regions.strided(call["max"].pointer, (groups, 1, cols), (src.cols * size, 0, size), call.dtype),
    ]


def _scratch_by_columns(call: Call, target: DType, peaks: Region) -> list[Region]:
    src, dst = call["src"], call["dst"]
    used = [Region(call["scaling"].pointer, call.dtype, peaks.shape, peaks.strides)]
    if call.dtype is F16 and target.packed and src.cols // 2 % BLOCK:  # each row is packed behind the results first
        used.append(regions.dense(dst.pointer.plus_bytes(dst.rows * src.cols // 2), min(src.valid[1], 128) // 2, U8))
    return used


def _scratch_by_rows(call: Call, context: CallContext, values: Region) -> list[Region]:
    src, groups = call["src"], values.shape[0] * values.shape[1]
    is_large = src.rows * src.cols > 1024 and src.rows * src.cols % VL == 0
    is_unrolled = call.dtype is F32 and call["exp"].rows == 1 and is_large and groups * GROUP % VL == 0
    used = [regions.dense(call[name].pointer, groups, call.dtype) for name in ("max", "scaling")]
    if is_unrolled:  # that loop has each factor twice
        used.append(surplus_store(call, context, "scaling", groups, (1, groups)))
    return used


def _to_mx(call: Call, context: CallContext) -> Effects:
    if call.get("mx_alg") == "Hif4":
        raise not_simulated("Hif4, for which the device has no code", operand="mx_alg")
    src, source, target = call["src"], call.dtype, E4M3 if isa.mx_format(call) == "MXFP8" else E2M1
    rounds_up = call.get("scale_alg") == "NV" or call.get("mx_alg", "").startswith("Nv")
    axis, packing = 1 if call.get("grp_axis") == 0 else 2, 2 if target.packed else 1
    values, *results = (_groups_along_columns if axis == 1 else _groups_along_rows)(call, packing)
    used = _scratch_by_columns(call, target, results[2]) if axis == 1 else _scratch_by_rows(call, context, values)
    require_apart(results[:1], [values], in_order=True)
    require_apart([*results[1:], *used], [values])

    def compute(stored: Array) -> list[Array]:
        decoded = decode(stored, source)
        peaks = np.abs(decoded).max(axis, keepdims=True)
        codes = _shared_exponents(peaks, target, rounds_up)
        outputs = [_scaled(decoded, codes, target), codes]
        if axis == 1:  # OCP's rule cuts a half down to bfloat16 first
            is_cut = source is BF16 or (source is F16 and not rounds_up)
            cut = (peaks.view(np.uint32) >> 16).astype(np.uint16)
            outputs.append(cut.view(source.storage) if is_cut else encode(peaks, source))
        return outputs

    def flow(held: Sequence[Array], missing: Sequence[Array]) -> list[Array]:
        groups = np.asarray(missing[0].any(axis, keepdims=True))
        of_bytes = groups[..., ::2] | groups[..., 1::2] if axis == 1 and target.packed else groups
        return [all_bits(of_bytes), all_bits(groups), all_bits(groups)][: len(results)]

    context.set(CTRL, 1 << ControlBit.KEEP_FP8_NAN)
    plan = Plan([values], results, compute, ValueDependentFlow(flow), scratch=scratch(used, results))
    rows, cols = src.valid
    return (
        plan if source is F32 or cols == src.cols else [filled(rows_of(src, (rows, src.cols - cols), (0, cols))), plan]
    )


@meaning(isa.TQUANT)
def quantise(call: Call, context: CallContext) -> Effects:
    return _to_mx(call, context) if call.tag == "mx" else _to_integers(call, context)
