from collections.abc import Sequence

import numpy as np

from asc_isa.dtypes import U8, UNSIGNED_OF_SIZE
from asc_isa.families.reg import logic
from asc_isa.families.reg.logic import ON_MASKS
from asc_isa.faults import disputed
from asc_isa.instruction import Call, Instruction
from asc_isa.numerics import Array, decode
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import Function, Spread, Watch, lanes_of, mask_of, mask_reader, sources, under_mask
from interpreter.meanings.shared import arithmetic
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan, ValueDependentFlow, all_bits
from interpreter.plans.operands import scalar_operand
from interpreter.plans.regions import Region


def _as_bits(call: Call) -> tuple[list[Region], Region]:
    """Returns the sources and `dst`, as unsigned lanes."""
    dtype = U8 if call.tag == ON_MASKS else UNSIGNED_OF_SIZE[call.dtype.size]
    return [regions.register(source.pointer, dtype) for source in sources(call)], regions.register(call["dst"], dtype)


def _spread_of_and(values: Sequence[Array], missing: Sequence[Array]) -> Array:
    """Returns the undefined bits of an AND. A defined 0 on either side makes a bit defined."""
    return (missing[0] | missing[1]) & (values[0] | missing[0]) & (values[1] | missing[1])


def _spread_of_or(values: Sequence[Array], missing: Sequence[Array]) -> Array:
    return _spread_of_and([~values[0], ~values[1]], missing)


def _bitwise(instruction: Instruction, function: Function, spread: Spread) -> None:
    def flow_of_masks(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        return _spread_of_and([values[0], function(*values[1:])], [missing[0], spread(values[1:], missing[1:])])

    @meaning(instruction)
    def bitwise(call: Call, context: CallContext) -> Plan:
        reads, dst = _as_bits(call)
        if "mask" not in call:
            return Plan(reads, [dst])
        if call.tag != ON_MASKS:
            return under_mask(call, reads, function, writes=[dst], spread=spread)
        reads.insert(0, regions.register(call["mask"]))
        return Plan(reads, [dst], lambda mask, *masks: mask & function(*masks), ValueDependentFlow(flow_of_masks))


_bitwise(logic.AND, np.bitwise_and, _spread_of_and)
_bitwise(logic.OR, np.bitwise_or, _spread_of_or)
_bitwise(logic.XOR, np.bitwise_xor, lambda values, missing: missing[0] | missing[1])
_bitwise(logic.NOT, np.invert, lambda values, missing: missing[0])
_bitwise(logic.COPY_MASK, lambda bits: bits, lambda values, missing: missing[0])


@meaning(logic.COPY_ALL)
def copy_all(call: Call, context: CallContext) -> Plan:
    return Plan(sources(call), [regions.register(call["dst"])])


@meaning(logic.SELECT, logic.COPY)
def select(call: Call, context: CallContext) -> Plan:
    reads, dst = [regions.register(call["mask"]), *sources(call)], regions.register(call["dst"])
    if call.tag == ON_MASKS:
        return Plan(
            reads,
            [dst],
            lambda mask, a, b: a & mask | b & ~mask,
            ValueDependentFlow(lambda values, missing: missing[1] & values[0] | missing[2] & ~values[0] | missing[0]),
        )
    width = call.dtype.size
    enabled_in = mask_reader(width)

    def choose(mask: Array, chosen: Array, other: Array) -> Array:
        enabled = enabled_in(mask)
        return chosen if enabled is None else np.where(enabled, chosen, other)

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        return choose(values[0], *missing[1:]) | all_bits(lanes_of(missing[0], width))

    merged = [dst] if call.overload.instruction is logic.COPY else []
    return Plan(reads + merged, [dst], choose, ValueDependentFlow(flow))


_NEGATIVE_DISTANCE = Watch(
    lambda values, distance: distance < 0,
    lambda value, distance: disputed(
        "a distance is negative: ascsim shifts the other way, as the newer page says; older ones leave it undefined",
        operand="src1",
        found=f"found {distance[0]}",
    ),
)


def _shift(call: Call, forwards: Function, backwards: Function) -> Plan:
    scalar = (call["value"],) if "value" in call else ()

    def per_lane(values: Array, distance: Array) -> Array:
        shifted: Array = forwards(values, distance)
        if distance.min() >= 0:
            return shifted
        other_way: Array = backwards(values, -distance)
        return np.where(distance < 0, other_way, shifted)

    watches = [] if scalar else [_NEGATIVE_DISTANCE]
    function: Function = (lambda values: forwards(values, *scalar)) if scalar else per_lane
    return under_mask(call, sources(call), function, watches=watches)


@meaning(logic.SHIFT_LEFT)
def shift_left(call: Call, context: CallContext) -> Plan:
    return _shift(call, arithmetic.shift_left, arithmetic.shift_right)


@meaning(logic.SHIFT_RIGHT)
def shift_right(call: Call, context: CallContext) -> Plan:
    return _shift(call, arithmetic.shift_right, arithmetic.shift_left)


@meaning(*logic.COMPARE)
def compare(call: Call, context: CallContext) -> Plan:
    dtype, relation = call.dtype, call.variant
    scalar = (scalar_operand(call, "value"),) if "value" in call else ()
    return under_mask(
        call,
        sources(call),
        lambda *lanes: relation(*[decode(stored, dtype) for stored in (*lanes, *scalar)]),
        place=lambda holds: mask_of(holds, dtype.size),
    )
