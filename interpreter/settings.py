"""The configuration registers that several families share."""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.families.system.atomic_modes import AtomicMode
from interpreter.issue import Setting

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
