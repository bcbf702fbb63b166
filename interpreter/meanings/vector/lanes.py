"""The vector unit's addressing and masking, and the driver of its lane-by-lane instructions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import I16, DType
from asc_isa.families.vector.forms import COUNT, REPEATS_DO_NOT_OVERLAP
from asc_isa.faults import WARNING, Fault
from asc_isa.instruction import Call, Instruction
from asc_isa.numerics import Array
from asc_isa.params import PointerType
from asc_isa.products import BLOCK, VL
from interpreter import footprint, regions
from interpreter.arithmetic import on_values
from interpreter.effects import Effects, Flow, Plan
from interpreter.issue import Issue
from interpreter.meanings import meaning
from interpreter.regions import Region
from interpreter.settings import ALL_LANES, COUNTER_MODE, MASK, Mask

MOST_REPEATS = 1 << 16  # in counter mode; more than any UB holds, unless every stride is 0


class Lanes(NamedTuple):
    """The lanes that a call works on."""

    call: Call
    repeats: int
    width: int  # lanes in a repeat
    enabled: Array | None  # (repeats, width); None if all are, or for a count form

    def region(self, name: str) -> Region:
        """The operand's elements: (count,) for a count form, else (repeats, blocks, lanes of a block)."""
        call = self.call
        pointer = call[name]
        if call.tag == COUNT:
            return regions.dense(pointer, call["count"])
        per_block = BLOCK // pointer.dtype.size
        shape = (self.repeats, self.width // per_block, per_block)
        strides = (call[f"{name}_repeat_stride"] * BLOCK, call[f"{name}_block_stride"] * BLOCK, pointer.dtype.size)
        return regions.strided(
            pointer, shape, strides, enabled=None if self.enabled is None else self.enabled.reshape(shape)
        )

    def passed_over(self, name: str) -> list[Region]:
        """What the operand would have covered under a full mask in normal mode."""
        if self.call.tag == COUNT or (self.enabled is None and self.repeats == self.call["repeat"]):
            return []
        return [self._replace(repeats=self.call["repeat"], enabled=None).region(name)]


def select_lanes(call: Call, issue: Issue, widest: DType) -> Lanes:
    """Applies the mask to a repeat form; a count form leaves its count behind as the mask."""
    width = VL // widest.size
    if call.tag == COUNT:
        issue.set(MASK, Mask(call["count"], left_by_count=True))
        issue.set(COUNTER_MODE, False)
        return Lanes(call, -(-call["count"] // width), width, None)
    mask = issue.get(MASK)
    if mask is None:
        message = "this call runs under a mask that nothing has set; ascsim runs all lanes"
        issue.report(
            Fault("undefined", message, help="call `asc_init` or `asc_set_vector_mask` first", severity=WARNING)
        )
    if issue.get(COUNTER_MODE) and mask is not None:
        return _counted_lanes(call, width, mask.bits % (1 << 64))
    bits = (ALL_LANES if mask is None else mask.bits).to_bytes(16, "little")
    enabled = np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little")[:width].astype(bool)
    repeats = call["repeat"]
    return Lanes(call, repeats, width, None if enabled.all() else np.broadcast_to(enabled, (repeats, width)))


def _counted_lanes(call: Call, width: int, count: int) -> Lanes:
    repeats = -(-count // width)
    if repeats > MOST_REPEATS:
        way_out = "call `asc_set_mask_norm` first, or set the mask to a number of elements"
        message = f"in counter mode the mask is a count, and {count} elements do not fit in UB"
        raise Fault("out-of-bounds", message, operand="dst", help=way_out)
    enabled = np.arange(repeats * width).reshape(repeats, width) < count if count % width else None
    return Lanes(call, repeats, width, enabled)


def _reads_earlier_result(lanes: Lanes, dst: Region, src: Region, name: str) -> bool:
    """Whether a repeat reads what an earlier one wrote. A partial overlap within one repeat is refused."""
    ahead = src.pointer.address - dst.pointer.address
    if not (dst.footprint and src.footprint and footprint.overlap(dst.footprint, src.footprint, ahead)):
        return False
    per_repeat = lanes.width if lanes.enabled is None else lanes.enabled.sum(axis=1)
    repeat = np.repeat(np.arange(lanes.repeats), per_repeat)
    written, read = dst.element_offsets(), src.element_offsets() + ahead
    same_repeat = np.isin((repeat << 32) + read, (repeat << 32) + written) & (read != written)
    if same_repeat.any():
        found = f"it overlaps `dst` in part in repeat {repeat[same_repeat.argmax()]}"
        raise REPEATS_DO_NOT_OVERLAP.broken(name, found, "work exactly in place, or write to a buffer of its own")
    addresses, first = np.unique(written, return_index=True)
    at = np.minimum(np.searchsorted(addresses, read), len(addresses) - 1)
    return bool(((addresses[at] == read) & (repeat[first[at]] < repeat)).any())


def run_lanewise(
    call: Call,
    issue: Issue,
    compute: Callable[..., Array],
    *,
    inspect: Callable[..., Fault | None] | None = None,
    accumulates: bool = False,
) -> Effects:
    """Writes `compute(sources)` to `dst`, on stored arrays. If it `accumulates`, `src1` may be an earlier result."""
    sources = [p.name for p in call.overload.params if isinstance(p.type, PointerType) and p.name != "dst"]
    lanes = select_lanes(call, issue, call.dtype)
    dst, reads = lanes.region("dst"), [lanes.region(name) for name in sources]
    plan = Plan(reads, [dst], compute, Flow.LANES, inspect, passed_over=lanes.passed_over("dst"))
    if call.tag == COUNT:
        return plan
    chained = [name for name, src in zip(sources, reads) if _reads_earlier_result(lanes, dst, src, name)]
    for name in chained:
        may_chain = accumulates and name == "src1" and call.dtype is not I16
        if not (may_chain and 0 in (call["dst_repeat_stride"], call["src1_repeat_stride"])):
            way_out = "write to a buffer of its own, or split the call and put `asc_sync_pipe PIPE_V` between the parts"
            raise REPEATS_DO_NOT_OVERLAP.broken(name, "a later repeat reads what an earlier one wrote", way_out)
    if not chained:
        return plan
    return [
        plan._replace(reads=[_one_repeat(lanes, name, r) for name in sources], writes=[_one_repeat(lanes, "dst", r)])
        for r in range(lanes.repeats)
    ]


def _one_repeat(lanes: Lanes, name: str, repeat: int) -> Region:
    call = lanes.call
    moved = call[name].plus_bytes(repeat * call[f"{name}_repeat_stride"] * BLOCK)
    enabled = None if lanes.enabled is None else lanes.enabled[repeat : repeat + 1]
    return Lanes(Call(call.overload, call.product, {**call.operands, name: moved}), 1, lanes.width, enabled).region(
        name
    )


def elementwise(instruction: Instruction, function: Callable[..., Array], **options: Any) -> None:
    """Gives `instruction` the meaning `dst = function(sources)`."""
    meaning(instruction)(lambda call, issue: run_lanewise(call, issue, on_values(function, call.dtype), **options))
