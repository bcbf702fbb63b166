from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from asc_isa.families.tile import partial as isa
from asc_isa.faults import disputed
from asc_isa.instruction import Call, Instruction, is_950
from asc_isa.numerics import Array
from interpreter.chip.signals import Effect, Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import Function, maximum, minimum
from interpreter.meanings.shared.operations import operation
from interpreter.meanings.tile.inside import paths
from interpreter.meanings.tile.inside.masks import OWN_MASK, MaskUse
from interpreter.meanings.tile.inside.pipes import VECTOR_BARRIER
from interpreter.meanings.tile.inside.registers import clobbering_comparison
from interpreter.meanings.tile.lanes import issued
from interpreter.meanings.tile.steps import in_blocks, require_apart, rows_of
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan, ValueDependentFlow, all_bits
from interpreter.plans.regions import Region

_OPERATIONS: dict[Instruction, Function] = {
    isa.TPARTADD: np.add,
    isa.TPARTMUL: np.multiply,
    isa.TPARTMAX: maximum,
    isa.TPARTMIN: minimum,
}


def _shared(call: Call) -> tuple[int, int]:
    first, second = call["src0"].valid, call["src1"].valid
    return min(first[0], second[0]), min(first[1], second[1])


def _combined(call: Call, suffix: str = "") -> tuple[list[Region], Region]:
    """Returns the sources and the result, where both sources are valid."""
    result, *sources = (rows_of(call[name + suffix], _shared(call)) for name in ("dst", "src0", "src1"))
    require_apart([result], sources, in_order=True)
    return sources, result


def _copies(call: Call, suffix: str = "") -> list[Plan]:
    """Returns the rest of the larger source."""
    dst, (rows, cols) = call["dst" + suffix], _shared(call)
    larger, smaller = ("src0", "src1") if call["src0"].valid == dst.valid else ("src1", "src0")
    source, (height, width) = call[larger + suffix], dst.valid
    is_narrower = cols < width
    if not is_950(call):
        width = dst.cols if dst.cols == source.cols else in_blocks(dst, width)
        if is_narrower:  # it copies everything first
            require_apart([rows_of(dst, (height, width))], [rows_of(call[smaller + suffix])])
    parts = [((rows, width - cols), (0, cols))] if is_narrower else []
    if rows < height:
        parts.append(((height - rows, width), (rows, 0)))
    require_apart([rows_of(dst)], [rows_of(source)], in_order=True)
    return [Plan([rows_of(source, *part)], [rows_of(dst, *part)]) for part in parts]


def _in_turn(call: Call, context: CallContext, use: MaskUse, combining: list[Effect], copies: list[Plan]) -> Effects:
    if 0 in call["dst"].valid:
        return None
    if is_950(call):
        return [*combining, *copies]
    if _shared(call)[1] < call["dst"].valid[1]:
        return issued(call, context, OWN_MASK, *copies, VECTOR_BARRIER, *combining)
    return [*issued(call, context, use._replace(resets=use.resets or bool(copies)), *combining), *copies]


@meaning(*_OPERATIONS)
def combine(call: Call, context: CallContext) -> Effects:
    sources, result = _combined(call)
    compute = operation(call, context, _OPERATIONS[call.overload.instruction])
    shared = call["dst"]._replace(valid=_shared(call))
    use = paths.rows_as_repeats(shared, call["src0"], call["src1"], counts_partial=True)
    return _in_turn(call, context, use, [Plan(sources, [result], compute, Flow.LANES)], _copies(call))


@meaning(isa.TPARTARGMAX, isa.TPARTARGMIN)
def choose(call: Call, context: CallContext) -> Effects:
    beats = np.greater if call.overload.instruction is isa.TPARTARGMAX else np.less
    nan_takes_second = not is_950(call)
    if nan_takes_second and call["dstIdx"].dtype.size > call.dtype.size and _shared(call)[1] > 64:
        message = "with 32-bit indices the device's code enables only 64 of each 128 halves; we follow the page"
        context.report(disputed(message, operand="dstIdx"))

    def takes_second(first: Array, second: Array) -> Array:
        return ~(beats(first, second) | (first == second)) if nan_takes_second else beats(second, first)

    def compute(first: Array, second: Array, first_index: Array, second_index: Array) -> list[Array]:
        chosen = takes_second(first, second)
        return [np.where(chosen, second, first), np.where(chosen, second_index, first_index)]

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> list[Array]:
        undecided = (missing[0] | missing[1]) != 0
        of_index = np.where(takes_second(*values[:2]), missing[3], missing[2])
        return [all_bits(undecided), all_bits(undecided) | of_index]

    (values, value), (indices, index) = _combined(call), _combined(call, "Idx")
    plan = Plan([*values, *indices], [value, index], compute, ValueDependentFlow(flow))
    combining: list[Effect] = [plan] if is_950(call) else [clobbering_comparison(plan), VECTOR_BARRIER]
    return _in_turn(call, context, OWN_MASK, combining, [*_copies(call), *_copies(call, "Idx")])
