"""The configuration registers that several families share."""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.families.system.atomic_modes import AtomicMode
from asc_isa.families.system.control import CONTROL_AT_LAUNCH, ControlBit
from interpreter.issue import Issue, Setting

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


MASK: Setting[Mask | None] = Setting("mask", None, _stale_mask)
COUNTER_MODE = Setting("counter mode", False, lambda on: "the counter mode that was selected here" if on else None)
ATOMIC_MODE: Setting[AtomicMode | None] = Setting(
    "atomic mode", None, lambda mode: f"the {mode} that was switched on here" if mode else None
)

# Without the bits of the mask mode and the atomic mode, which `asc_get_ctrl` and `asc_set_ctrl` keep in those settings.
CTRL = Setting("control register", CONTROL_AT_LAUNCH)


def control_bit(issue: Issue, bit: ControlBit) -> bool:
    return bool(issue.get(CTRL) >> bit & 1)


def set_control_bit(issue: Issue, bit: ControlBit, on: bool) -> None:
    issue.set(CTRL, issue.get(CTRL) & ~(1 << bit) | on << bit)


def saturates_floats(issue: Issue) -> bool:
    """Whether narrow floats saturate, with NaN as 0. At launch they follow IEEE 754."""
    return not control_bit(issue, ControlBit.KEEP_INFINITY)


def saturates_integers(issue: Issue) -> bool:
    """Whether integer arithmetic saturates. At launch it wraps."""
    return control_bit(issue, ControlBit.SATURATE_INTEGERS)


def forced_cast_saturation(issue: Issue, *, to_integer: bool) -> bool | None:
    """Whether the control register makes a conversion saturate; None where the conversion's own name decides.

    The name also decides while the deciding bit is as at launch, since the page of each conversion promises that.
    """
    bit = ControlBit.WRAP_INTEGER_CASTS if to_integer else ControlBit.KEEP_INFINITY
    is_changed = (issue.get(CTRL) ^ CONTROL_AT_LAUNCH) >> bit & 1
    return not control_bit(issue, bit) if is_changed and control_bit(issue, ControlBit.GLOBAL_SATURATION) else None


def reset_mask(issue: Issue) -> None:
    issue.set(MASK, Mask(ALL_LANES))
    issue.set(COUNTER_MODE, False)
