"""Gives a meaning its scalar operands as arrays that only its plan looks at, so that one plan serves every value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import NotYetKnown
from asc_isa.instruction import Call
from asc_isa.numerics import Array, as_unsigned, stored_scalar
from asc_isa.params import TableType
from assembler.values.expr import Expr, Slots
from assembler.values.open_operands import OpenCall, OpenOperands

Filler = tuple[Any, Callable[[Slots], Any]]  # `buffer[0] = function(slots)` fills in an open scalar


def scalar_operand(call: Call, name: str, dtype: DType | None = None) -> Array:
    """Returns a scalar operand as one stored element, by default of type T.

    It may be filled in anew before each execution, so only the plan's functions may read it. A meaning that must see
    the value itself takes `call[name]`, and is then asked again for each.
    """
    dtype = dtype or call.dtype
    refilled = _refilled(call, name, (), dtype)
    return stored_scalar(call[name], dtype) if refilled is None else refilled


def table_operand(call: Call, name: str, count: int) -> Array:
    """As `scalar_operand`, for `count` elements of a table."""
    refilled = _refilled(call, name, (count,), call.dtype)
    return call[name].stored if refilled is None else refilled


def _refilled(call: Call, name: str, shape: tuple[int, ...], dtype: DType) -> Array | None:
    if not isinstance(call, OpenCall) or call.operands[name] is not NotYetKnown:
        return None
    return call.refilled.setdefault(name, np.zeros(shape, dtype.storage)).view(dtype.storage)


def fillers_of(call: OpenCall, operands: OpenOperands) -> list[Filler]:
    """Returns what fills in the open scalars of a call, all of which its meaning has taken by the functions above."""
    return [_filler(call.refilled[name], expr) for name, expr in operands.scalars.items()]


def _filler(stored: Array, operand: Expr) -> Filler:
    evaluate = operand.evaluate
    if isinstance(operand.type, TableType):
        return stored[None], lambda slots: evaluate(slots).stored
    if operand.lookup and (operand.type.is_float or stored.dtype == operand.type.storage):
        return (as_unsigned(stored) if operand.type.is_float else stored)[None].data, operand.lookup.bits
    if operand.type.is_float:
        return as_unsigned(stored)[None].data, lambda slots: evaluate(slots).bits
    all_bits = (1 << 8 * stored.itemsize) - 1
    return as_unsigned(stored)[None].data, lambda slots: evaluate(slots) & all_bits
