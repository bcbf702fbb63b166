"""Mask registers as lanes, and the driver of everything that computes lane by lane under one.

Every function here and in the meanings works along the last axis, so that many passes of a loop can be stacked.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from asc_isa.faults import Fault
from asc_isa.instruction import Call
from asc_isa.numerics import Array, pack_bits, unpack_bits
from asc_isa.params import MASK_REGISTER, RegisterType
from asc_isa.products import VL
from interpreter.plans import regions
from interpreter.plans.effects import Control, Plan, ValueDependentFlow, all_bits
from interpreter.plans.regions import Region

Function = Callable[..., Any]
Spread = Callable[[Sequence[Array], Sequence[Array]], Array]


def lanes_of(mask: Array, width: int, first: int = 0) -> Array:
    """Returns the lanes that a mask enables. It has a bit for each byte, and a lane goes by that of its first."""
    return unpack_bits(mask)[..., first::width]


def mask_of(lanes: Array, width: int) -> Array:
    """Returns the mask with the first bit of each lane that is not zero."""
    return pack_bits(lanes.astype(bool, copy=False).astype(f"<u{width}", order="C").view(np.uint8))


@cache
def mask_reader(width: int, first: int = 0) -> Callable[[Array], Array | None]:
    """Gives the enabled lanes of a mask, or None for all. Kernels use few masks, many times over."""

    def unless_all(mask: Array) -> Array | None:
        lanes = lanes_of(mask, width, first)
        return None if lanes.all() else lanes

    known = lru_cache(maxsize=1024)(lambda key: unless_all(np.frombuffer(key, np.uint8)))

    def enabled(mask: Array) -> Array | None:
        mask = mask[0] if mask.ndim == 2 and not mask.strides[0] else mask  # the same in every pass of a batch
        return known(mask.tobytes()) if mask.ndim == 1 else unless_all(mask)

    return enabled


@cache
def _first_lanes(width: int, count: int | None) -> Array:
    return mask_of(np.arange(VL // width) < (count or VL), width)


def required_lanes(mask: Control, width: int, count: int | None = None) -> Array:
    """Returns the lanes, or the first `count`, of a mask that decides which bytes are touched."""
    return lanes_of(mask.require(_first_lanes(width, count)), width)[:count]


def zeroed(values: Array, enabled: Array | None) -> Array:
    return values if enabled is None else np.where(enabled, values, values.dtype.type(0))


def sources(call: Call) -> list[Region]:
    """Returns the registers that a call reads as data, in the order of its parameters."""
    return [
        regions.register(call[param.name])
        for param in call.overload.params
        if isinstance(param.type, RegisterType) and not param.written and param.name != "mask"
    ]


def is_mask(call: Call, name: str) -> bool:
    return call.overload.types_by_name[name] is MASK_REGISTER


def any_undefined(values: Sequence[Array], missing: Sequence[Array]) -> Array:
    """A lane is undefined if any bit of that lane is, in any source."""
    lanes: Any = np.False_
    for bits in missing:
        lanes = lanes | (bits != 0)
    return all_bits(lanes)


class Watch(NamedTuple):
    """Something to report if it happens in an enabled lane. Both get the sources; `fault` only that lane's."""

    happens: Callable[..., Array]
    fault: Callable[..., Fault]


def under_mask(
    call: Call,
    reads: Sequence[Region],
    function: Function,
    *,
    width: int | None = None,
    first: int = 0,
    writes: Sequence[Region] | None = None,
    place: Function | None = None,
    spread: Spread = any_undefined,
    watches: Sequence[Watch] = (),
) -> Plan:
    """Writes `function(reads)`, with zeros in the lanes that `mask` disables, to `dst` or to `writes`.

    With the option `merging`, the disabled lanes stay as they are.
    Lanes are `width` bytes apart, and go by mask bit `first` of those. `place` moves the bits of the lanes to the
    writes, where these are laid out otherwise. `spread` gives the undefined bits of the enabled lanes.
    """
    size = width or call.dtype.size
    enabled_in = mask_reader(size, first)

    def compute(mask: Array, *values: Array) -> Array:
        enabled = enabled_in(mask)
        return function(*values) if enabled is None else zeroed(function(*values), enabled)

    def flow(values: Sequence[Array], missing: Sequence[Array]) -> Any:
        bits = zeroed(spread(values[1:], missing[1:]).astype(np.int64), enabled_in(values[0]))
        bits = bits | all_bits(lanes_of(missing[0], size, first))
        return place(bits) if place else bits

    def inspect(mask: Array, *values: Array) -> Fault | None:
        for watch in watches:
            lanes = watch.happens(*values)
            if np.count_nonzero(lanes) and (lanes := zeroed(lanes, enabled_in(mask))).any():
                return watch.fault(*(np.broadcast_to(source, lanes.shape)[lanes][:1] for source in values))
        return None

    plan = Plan(
        [regions.register(call["mask"]), *reads],
        writes or [regions.register(call["dst"])],
        compute if place is None else lambda *values: place(compute(*values)),
        ValueDependentFlow(flow),
        inspect if watches else None,
    )
    return _merging(plan, compute, flow, enabled_in, size) if call.get("merging") else plan


def _merging(zeroing: Plan, compute: Function, flow: Spread, enabled_in: Function, width: int) -> Plan:
    """Makes a plan that zeroes the disabled lanes keep them instead. It reads its target last."""

    def merge(mask: Array, new: Array, old: Array) -> Array:
        enabled = enabled_in(mask)
        return new if enabled is None else np.where(enabled, new, old)

    def merged_flow(values: Sequence[Array], missing: Sequence[Array]) -> Array:
        return merge(values[0], flow(values[:-1], missing[:-1]), missing[-1]) | all_bits(lanes_of(missing[0], width))

    inspect = zeroing.inspect
    return Plan(
        [*zeroing.reads, *zeroing.writes],
        zeroing.writes,
        lambda *values: merge(values[0], compute(*values[:-1]), values[-1]),
        ValueDependentFlow(merged_flow),
        (lambda *values: inspect(*values[:-1])) if inspect else None,
    )
