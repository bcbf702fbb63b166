"""The configuration registers that several families share."""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.families.system.atomic_modes import AtomicMode
from asc_isa.families.system.control import CONTROL_AT_LAUNCH, ControlBit
from interpreter.plans.call_context import CallContext, Setting

ALL_LANES = (1 << 128) - 1


class Mask(NamedTuple):
    bits: int
    left_by_count: bool = False


def _stale_mask(mask: Mask | None) -> str | None:
    if mask is None or mask.bits == ALL_LANES:
        return None
    if mask.left_by_count:
        return f"the mask {mask.bits:#x} that this count form left behind (its count, {mask.bits})"
    return f"the mask {mask.bits:#x} that was set here"


MASK: Setting[Mask | None] = Setting("mask", None, _stale_mask, "asc_set_vector_mask -1, -1")
COUNTER_MODE = Setting(
    "mask mode", False, lambda on: "the counter mode that was selected here" if on else None, "asc_set_mask_norm"
)
ATOMIC_MODE: Setting[AtomicMode | None] = Setting(
    "atomic mode", None, lambda mode: f"the {mode} that was switched on here" if mode else None, "asc_set_atomic_none"
)
EXPECTS_UNDEFINED = Setting("expects undefined data", False)

# Without the bits of the mask mode and the atomic mode, which `asc_get_ctrl` and `asc_set_ctrl` keep in those settings.
CTRL = Setting("control register", CONTROL_AT_LAUNCH)


def control_bit(context: CallContext, bit: ControlBit) -> bool:
    return bool(context.get(CTRL) >> bit & 1)


def set_control_bit(context: CallContext, bit: ControlBit, on: bool) -> None:
    context.set(CTRL, context.get(CTRL) & ~(1 << bit) | on << bit)


def saturates_floats(context: CallContext) -> bool:
    """Whether narrow floats saturate, with NaN as 0. At launch they follow IEEE 754."""
    return not control_bit(context, ControlBit.KEEP_INFINITY)


def saturates_integers(context: CallContext) -> bool:
    """Whether integer arithmetic saturates. At launch it wraps."""
    return control_bit(context, ControlBit.SATURATE_INTEGERS)


def forced_cast_saturation(context: CallContext, *, to_integer: bool) -> bool | None:
    """Whether the control register makes a conversion saturate; None where the conversion's own name decides.

    The name also decides while the deciding bit is as at launch, since the page of each conversion promises that.
    """
    bit = ControlBit.WRAP_INTEGER_CASTS if to_integer else ControlBit.KEEP_INFINITY
    is_changed = (context.get(CTRL) ^ CONTROL_AT_LAUNCH) >> bit & 1
    return not control_bit(context, bit) if is_changed and control_bit(context, ControlBit.GLOBAL_SATURATION) else None


def reset_mask(context: CallContext) -> None:
    context.set(MASK, Mask(ALL_LANES))
    context.set(COUNTER_MODE, False)
