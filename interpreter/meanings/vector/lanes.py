"""The vector unit's addressing and masking, and the driver of its lane-by-lane instructions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import F32, I16, DType
from asc_isa.families.vector.forms import COUNT, REPEATS_DO_NOT_OVERLAP
from asc_isa.faults import WARNING, Code, Fault, disputed
from asc_isa.instruction import Call, Instruction
from asc_isa.numerics import Array, unpack_bits
from asc_isa.params import PointerType
from asc_isa.products import BLOCK, BLOCKS, VL
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.shared.arithmetic import Function, on_values
from interpreter.meanings.vector.overlap import SPLIT_THE_CALL, reads_earlier_result
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan
from interpreter.plans.regions import Region
from interpreter.plans.settings import ALL_LANES, COUNTER_MODE, MASK, Mask, saturates_floats, saturates_integers

MOST_REPEATS = 1 << 16  # in counter mode; more than any UB holds, unless every stride is 0


class Lanes(NamedTuple):
    """The lanes that a call works on."""

    call: Call
    repeats: int
    width: int  # lanes in a repeat
    enabled: Array | None = None  # (repeats, width); None if all are, or for a plain run
    run_of: int | None = None  # the count of a count form, whose operands are plain runs of elements
    spread: int = 1  # how many blocks of the widest operand answer to one of the narrowest
    first: int = 0  # the repeat that it starts at

    def region(self, name: str) -> Region:
        """The operand's elements: (count,), or else (repeats, blocks of the narrowest operand, spread, lanes)."""
        pointer = self.call[name]
        dtype = pointer.dtype
        per_element = 2 if dtype.packed else 1
        if self.run_of is not None:
            return regions.dense(pointer, self.run_of // per_element)
        run = self.width // BLOCKS // per_element
        own_blocks = self.width * dtype.bits // 8 // BLOCK
        block = self.call.get(f"{name}_block_stride", 1) * BLOCK
        repeat = self.call.get(f"{name}_repeat_stride", own_blocks) * BLOCK
        inner = (self.spread * block, block) if own_blocks == BLOCKS else (block, run * dtype.size)
        shape = (self.repeats, BLOCKS // self.spread, self.spread, run)
        enabled = None if self.enabled is None else self.enabled[:, ::per_element].reshape(shape)
        return regions.strided(
            pointer.plus_bytes(self.first * repeat), shape, (repeat, *inner, dtype.size), None, enabled
        )

    def in_repeats(self) -> Lanes:
        """A count form as the repeats that the chip makes of it."""
        return self if self.run_of is None else _counted(self, self.run_of)

    def one_repeat(self, repeat: int) -> Lanes:
        enabled = None if self.enabled is None else self.enabled[repeat : repeat + 1]
        return self._replace(repeats=1, enabled=enabled, first=repeat)

    def unmasked(self) -> list[Lanes]:
        """What a full mask in normal mode would have given, if that differs."""
        if self.call.tag == COUNT or (self.enabled is None and self.repeats == self.call["repeat"]):
            return []
        return [self._replace(repeats=self.call["repeat"], enabled=None)]


def current_mask(context: CallContext) -> int | None:
    """Returns the bits of the mask, or warns and returns None if nothing has set it."""
    mask = context.get(MASK)
    if mask is None:
        message = "this call runs under a mask that nothing has set; ascsim runs all lanes"
        context.report(
            Fault(Code.UNDEFINED, message, help="call `asc_init` or `asc_set_vector_mask` first", severity=WARNING)
        )
    return None if mask is None else mask.bits


def counter(context: CallContext) -> int | None:
    """The number of elements that the mask stands for in counter mode, or None in normal mode."""
    bits = current_mask(context) if context.get(COUNTER_MODE) else None
    return None if bits is None else bits % (1 << 64)


def leave_count(call: Call, context: CallContext) -> int:
    """A count form leaves its count behind as the mask, or with `reset_mask` a full one, in normal mode."""
    context.set(MASK, Mask(ALL_LANES) if call.get("reset_mask") else Mask(call["count"], left_by_count=True))
    context.set(COUNTER_MODE, False)
    return int(call["count"])


def select_lanes(call: Call, context: CallContext, *dtypes: DType) -> Lanes:
    """The lanes of a call whose operands have these types: the first `count`, or repeats under the mask."""
    widest, narrowest = max(dtype.bits for dtype in dtypes), min(dtype.bits for dtype in dtypes)
    lanes = Lanes(call, call.get("repeat", 0), VL * 8 // widest, spread=widest // narrowest)
    if call.tag == COUNT:
        return lanes._replace(run_of=leave_count(call, context))
    count = counter(context)
    if count is not None:
        return _counted(lanes, count)
    enabled = mask_lanes(context, lanes.width)
    return lanes._replace(enabled=None if enabled.all() else np.broadcast_to(enabled, (lanes.repeats, lanes.width)))


def mask_lanes(context: CallContext, width: int) -> Array:
    """Returns which lanes of a repeat the mask enables in normal mode."""
    bits = current_mask(context)
    return unpack_bits(np.frombuffer((ALL_LANES if bits is None else bits).to_bytes(16, "little"), np.uint8))[:width]


def too_many(call: Call, count: int) -> Fault:
    if call.tag == COUNT:
        return Fault(Code.OUT_OF_BOUNDS, f"{count} elements do not fit in UB", operand="count", help="check the count")
    way_out = "call `asc_set_mask_norm` first, or set the mask to a number of elements"
    message = f"in counter mode the mask is a count, and {count} elements do not fit in UB"
    return Fault(Code.OUT_OF_BOUNDS, message, operand="dst", help=way_out)


def _counted(lanes: Lanes, count: int) -> Lanes:
    repeats = -(-count // lanes.width)
    if repeats > MOST_REPEATS:
        raise too_many(lanes.call, count)
    enabled = np.arange(repeats * lanes.width).reshape(repeats, -1) < count if count % lanes.width else None
    return lanes._replace(repeats=repeats, enabled=enabled, run_of=None)


def run_lanewise(
    call: Call,
    context: CallContext,
    compute: Function | None,
    *,
    flow: Flow | Function = Flow.LANES,
    inspect: Callable[..., Fault | None] | None = None,
    accumulates: bool = False,
    reads_dst: bool = False,
    also: Sequence[Region] = (),
    check: Callable[[Lanes], None] | None = None,
) -> Effects:
    """Writes `compute(sources, [dst], also...)` to `dst`, on stored arrays.

    If it `accumulates`, `src1` may be an earlier repeat's result.
    """
    names = [p.name for p in call.overload.params if isinstance(p.type, PointerType) and p.name != "dst"]
    if reads_dst:
        names.append("dst")
    lanes = select_lanes(call, context, *(call[name].dtype for name in ("dst", *names)))
    if check:
        check(lanes)

    def plan(part: Lanes) -> Plan:
        reads = [*map(part.region, names), *also]
        passed_over = [full.region("dst") for full in lanes.unmasked() if not part.first]
        return Plan(reads, [part.region("dst")], compute, flow, inspect, passed_over=passed_over)

    whole = plan(lanes)
    if call.tag == COUNT:
        return whole
    chained = [name for name, src in zip(names, whole.reads) if reads_earlier_result(whole.writes[0], src)]
    for name in chained:
        may_chain = accumulates and name == "src1" and call["src1"].dtype is call.dtype is not I16
        if name == "dst":
            context.report(
                disputed("repeats accumulate in `dst`, which no page provides for: ascsim runs them in turn")
            )
        elif not (may_chain and 0 in (call["dst_repeat_stride"], call["src1_repeat_stride"])):
            raise REPEATS_DO_NOT_OVERLAP.broken(name, "a later repeat reads what an earlier one wrote", SPLIT_THE_CALL)
    return [plan(lanes.one_repeat(repeat)) for repeat in range(lanes.repeats)] if chained else whole


def saturates(context: CallContext, dtype: DType) -> bool:
    """Whether the control register makes arithmetic on this type saturate."""
    return dtype is not F32 and (saturates_floats(context) if dtype.is_float else saturates_integers(context))


def elementwise(instruction: Instruction, function: Function, **options: Any) -> None:
    """Gives `instruction` the meaning `dst = function(sources)`, on values."""

    @meaning(instruction)
    def run(call: Call, context: CallContext) -> Effects:
        return run_lanewise(call, context, on_values(function, call.dtype, saturates(context, call.dtype)), **options)


def note_missing_barrier(call: Call, context: CallContext) -> None:
    if call.overload.form.sync:
        message = "the vendor's code for this `_sync` form leaves out the barrier; ascsim has it, as documented"
        context.report(disputed(message))
