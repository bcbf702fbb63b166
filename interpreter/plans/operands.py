"""Gives a meaning its scalar operands as arrays that only its plan looks at, so that one plan serves every value."""

from __future__ import annotations

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import NotYetKnown
from asc_isa.instruction import Call
from asc_isa.numerics import Array, stored_scalar
from assembler.values.open_operands import OpenCall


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
