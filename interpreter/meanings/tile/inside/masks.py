"""What the mask and the mask mode that a routine finds do to it, on A2 and A3, and what it leaves of them.

PTO expects a full mask in normal mode. Its steps in counter mode set both themselves. Its whole repeats set neither,
and its last, partial repeat sets only the lanes.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from asc_isa.faults import NOTE, Code, Fault
from asc_isa.instruction import Call
from asc_isa.products import MEMORIES, Space
from interpreter.chip.signals import Effect
from interpreter.meanings.vector.lanes import mask_lanes, too_many
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Plan
from interpreter.plans.settings import ALL_LANES, COUNTER_MODE, MASK, Mask, reset_mask

_COUNT_BITS = 64
_SET_ALL = "call `asc_set_vector_mask -1, -1` first"


class MaskUse(NamedTuple):
    """The steps of a routine that run in the mask mode that it finds."""

    run: int = 0  # the elements that they cover at a stretch: those of a row, or of all rows if it joins them
    width: int = 1  # the elements of a repeat
    is_lanewise: bool = False  # each lane of those steps is one element of the result
    resets: bool = False  # a later step leaves a full mask in normal mode

    @property
    def has_whole_repeats(self) -> bool:
        return self.run >= self.width

    @property
    def rest(self) -> int:
        """The lanes of the last repeat, if it is partial."""
        return self.run % self.width


UNMASKED = MaskUse()  # as of copies and scalar loops
OWN_MASK = MaskUse(resets=True)


def under_mask(call: Call, context: CallContext, use: MaskUse, effects: Sequence[Effect]) -> list[Effect]:
    """Returns a routine's effects as the current mask changes them, and leaves the mask as the routine does."""
    effects = list(effects)
    mask = context.get(MASK) if use.has_whole_repeats else None
    if use.run and context.get(COUNTER_MODE):
        _require_counts_fit(call, use, mask)
        effects = [in_counter_mode(context, each) if isinstance(each, Plan) else each for each in effects]
    elif mask and ~mask.bits % (1 << use.width):
        effects = _under_partial_mask(context, use, effects)
    if use.resets:
        reset_mask(context)
    elif use.rest:
        context.set(MASK, Mask(ALL_LANES))
    return effects


def _require_counts_fit(call: Call, use: MaskUse, mask: Mask | None) -> None:
    """In counter mode the chip takes each mask of lanes for a number of elements."""
    found = mask.bits % (1 << _COUNT_BITS) if mask else 0
    for count in (found, (1 << min(use.rest, _COUNT_BITS)) - 1):
        if count * call.dtype.size > MEMORIES[call.product][Space.UB].size:
            raise too_many(call, count)


def _under_partial_mask(context: CallContext, use: MaskUse, effects: list[Effect]) -> list[Effect]:
    plan = effects[0]
    if not (use.is_lanewise and len(effects) == 1 and isinstance(plan, Plan) and plan.writes[0].strides):
        return [
            spoilt(context, each, "a partial mask", _SET_ALL) if isinstance(each, Plan) else each for each in effects
        ]
    context.report(skipped_lanes_note())
    (target,), strides = plan.writes, plan.writes[0].strides
    places = np.arange(prod(target.shape)).reshape(target.shape) % use.run
    enabled = mask_lanes(context, use.width)[places % use.width] | (places >= use.run - use.rest)
    written = regions.strided(target.pointer, target.shape, strides, target.dtype, enabled)
    return [plan._replace(writes=[written], passed_over=[target])]


def skipped_lanes_note() -> Fault:
    message = "PTO's code does not set the mask for whole repeats, so this call skips the lanes that are off"
    return Fault(Code.STALE_STATE, message, help=_SET_ALL, severity=NOTE)


def in_counter_mode(context: CallContext, plan: Plan) -> Plan:
    return spoilt(context, plan, "counter mode", "call `asc_set_mask_norm` first")


def spoilt(context: CallContext, plan: Plan, state: str, way_out: str) -> Plan:
    """Returns the plan of a step whose results stale state changes, in a way that ascsim does not follow."""
    message = f"PTO's code does not expect {state}, so the results of this call are undefined"
    context.report(Fault(Code.STALE_STATE, message, help=way_out, severity=NOTE))
    return Plan(plan.reads, [], scratch=[*plan.writes, *plan.scratch], pipe=plan.pipe)
