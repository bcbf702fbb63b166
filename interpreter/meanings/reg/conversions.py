"""A conversion works on slots as wide as its wider type. A slot holds one element, or one pair of 4-bit values."""

from typing import Any

import numpy as np

from asc_isa.dtypes import BF16, E4M3, E5M2, F16, F32, I16, U32, UNSIGNED_OF_SIZE, DType, Rounding
from asc_isa.families.reg.conversions import (
    BFLOAT16_TO_NEAREST_HALF,
    CONVERSIONS,
    EXP_SUB,
    MULTIPLY_TO_HALF,
    chosen_part,
)
from asc_isa.families.system.control import ControlBit
from asc_isa.faults import disputed
from asc_isa.instruction import Call
from asc_isa.numerics import Array, as_unsigned, decode, largest, stored_scalar
from asc_isa.products import VL
from interpreter.meanings import meaning
from interpreter.meanings.reg.lanes import Function, Watch, under_mask
from interpreter.meanings.shared import arithmetic
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan
from interpreter.plans.regions import Region
from interpreter.plans.settings import control_bit, forced_cast_saturation


def _slot_size(source: DType, target: DType) -> int:
    return max(source.size, target.size) * (2 if source.packed or target.packed else 1)


def _part_of(call: Call, name: str, slot: int, part: int) -> Region:
    """One of the elements in each slot of a register."""
    return regions.strided(call[name].plus(part), (VL // slot,), (slot,))


def _converting(call: Call, function: Function, watches: list[Watch]) -> Plan:
    """Returns the plan of a conversion. `function` turns stored source elements into stored target elements."""
    (source, target), part = call.overload.types, chosen_part(call, call.variant.part)
    slot, element = _slot_size(source, target), UNSIGNED_OF_SIZE[target.size]
    in_slots = UNSIGNED_OF_SIZE[slot].storage
    if source.bits <= target.bits:
        read, first = _part_of(call, "src", slot, part), part * source.size
        if not source.packed:
            return under_mask(call, [read], function, width=slot, first=first, watches=watches)
        writes = [regions.register(call["dst"], U32)]
        return under_mask(
            call, [read], lambda pairs: function(pairs).view(in_slots), width=slot, first=first, writes=writes
        )
    shift = np.array(part * 8 * target.size, in_slots)

    def place(elements: Array) -> Array:
        return (elements.astype(element.storage, copy=False).astype(in_slots) << shift).view(element.storage)

    return under_mask(
        call,
        [regions.register(call["src"], U32 if target.packed else None)],
        lambda slots: as_unsigned(function(slots)),
        width=slot,
        writes=[regions.register(call["dst"], element)],
        place=place,
        watches=watches,
    )


def _converter(call: Call, saturates: bool, keeps_nan: bool = False) -> Function:
    (source, target), rounding = call.overload.types, call.variant.rounding
    return arithmetic.conversion(source, target, rounding, saturates, keeps_nan)


def _left_to_control_register(call: Call, ours: Function, theirs: Function) -> Watch:
    source, target = call.overload.types
    low, high = (-largest(target), largest(target)) if target.is_float else (target.low, target.high)

    def differs(stored: Array) -> Any:
        values = decode(stored.view(source.storage), source)
        fits = low <= values.min().item() and values.max().item() <= high
        return False if fits else as_unsigned(ours(stored)) != as_unsigned(theirs(stored))

    verb = "saturates" if call.variant.saturates else "does not saturate"
    message = (
        f"a value does not fit {target}: ascsim {verb}, as this name says, "
        "but the vendor's table lets the control register decide otherwise while its bit 60 is set"
    )
    return Watch(differs, lambda stored: disputed(message, operand="src"))


def _saturating(call: Call, context: CallContext) -> tuple[Function, list[Watch]]:
    """A conversion whose values may not fit, as its name and the control register make it."""
    target, named = call.overload.types[1], call.variant.saturates
    forced = forced_cast_saturation(context, to_integer=not target.is_float)
    keeps_nan = target in (E4M3, E5M2) and control_bit(context, ControlBit.KEEP_FP8_NAN)
    function = _converter(call, named if forced is None else forced, keeps_nan)
    at_launch = not target.is_float  # what the control register then asks for
    if forced is None and named != at_launch and control_bit(context, ControlBit.GLOBAL_SATURATION):
        return function, [_left_to_control_register(call, function, _converter(call, at_launch, keeps_nan))]
    return function, []


_NEGATIVE_TO_UNSIGNED = Watch(
    lambda values: values < 0,
    lambda value: disputed(
        "a negative value becomes 0, as the page for Cast says, but this name's newer page shows a plain C cast",
        operand="src",
        found=f"found {value[0]}",
    ),
)


@meaning(*CONVERSIONS)
def convert_lanes(call: Call, context: CallContext) -> Plan:
    types, variants = call.overload.types, call.overload.instruction.variants.values()
    if types == (BF16, F16) and call.variant.rounding is Rounding.NEAREST_EVEN:
        message = "ascsim rounds to nearest, as the page says, but the vendor's code for this name rounds upwards"
        context.report(disputed(message))
    if types == (I16, U32):
        return _converting(call, _converter(call, True), [_NEGATIVE_TO_UNSIGNED])
    if types == (F16, BF16) or any(variant.saturates for variant in variants):
        return _converting(call, *_saturating(call, context))
    return _converting(call, _converter(call, False), [])


@meaning(*BFLOAT16_TO_NEAREST_HALF)
def bfloat16_to_nearest_half(call: Call, context: CallContext) -> Plan:
    return _converting(call, *_saturating(call, context))


@meaning(MULTIPLY_TO_HALF)
def multiply_to_half(call: Call, context: CallContext) -> Plan:
    value, (to_half, _) = stored_scalar(call["value"], F32), _saturating(call, context)
    return _converting(call, lambda lanes: to_half(lanes * value), [])


@meaning(EXP_SUB)
def exp_of_difference(call: Call, context: CallContext) -> Plan:
    dtype = call.dtype
    part = chosen_part(call, call.variant) if dtype is F16 else 0
    return under_mask(
        call,
        [_part_of(call, name, F32.size, part) for name in ("src0", "src1")],
        lambda a, b: arithmetic.exp(decode(a, dtype) - decode(b, dtype)),
        width=F32.size,
        first=part * dtype.size,
    )
