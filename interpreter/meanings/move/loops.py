from __future__ import annotations

from typing import NamedTuple

from asc_isa.families.move.loops import SET_LOOP_SIZES, SET_LOOP_STRIDES, WAYS
from asc_isa.instruction import Call
from asc_isa.products import Product
from interpreter.meanings import meaning
from interpreter.plans.call_context import CallContext, Setting

_ONCE = (1, 1)


class LoopAxis(NamedTuple):
    """A repetition of a copy. Strides are in bytes."""

    extent: int
    src: int
    dst: int


def _stale(sizes: tuple[int, int]) -> str | None:
    return None if sizes == _ONCE else f"the loop mode of {sizes[0]} by {sizes[1]} passes that was set here"


_SIZES = {way: Setting(f"{way} loop sizes", _ONCE, _stale) for way in WAYS}
_STRIDES = {f"{way} {n}": Setting(f"{way} loop {n} strides", (0, 0)) for way in WAYS for n in (1, 2)}


@meaning(*SET_LOOP_SIZES)
def set_sizes(call: Call, context: CallContext) -> None:
    context.set(_SIZES[call.tag], (call["loop1_size"], call["loop2_size"]))


@meaning(*SET_LOOP_STRIDES)
def set_strides(call: Call, context: CallContext) -> None:
    src, dst = (call[param.name] for param in call.overload.params)
    context.set(_STRIDES[call.tag], (src, dst))


def set_loops(context: CallContext, way: str, *axes: LoopAxis) -> None:
    """Sets both loops of a direction, innermost first. Without any, it ends the loop mode."""
    context.set(_SIZES[way], (axes[0].extent, axes[1].extent) if axes else _ONCE)
    for n, axis in enumerate(axes, 1):
        context.set(_STRIDES[f"{way} {n}"], (axis.src, axis.dst))


def is_on(context: CallContext, way: str) -> bool:
    return context.get(_SIZES[way]) != _ONCE


def end_loop_modes(context: CallContext) -> None:
    for way in WAYS:
        set_loops(context, way)


def loop_axes(call: Call, context: CallContext, way: str) -> list[LoopAxis]:
    """Returns the loops around a copy in this direction, outermost first."""
    if call.product is not Product.A950:
        return []
    sizes = context.get(_SIZES[way])
    return [LoopAxis(sizes[n - 1], *context.get(_STRIDES[f"{way} {n}"])) for n in (2, 1) if sizes[n - 1] != 1]
