"""Reads what a caller passes from Python (arrays, lists, bytes and memoryviews) exactly, or refuses it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import Code, Fault
from asc_isa.numerics import Array, encode

_WHOLE_IN_A_DOUBLE = 1 << 53  # a double holds every integer up to this one


class PythonData(NamedTuple):
    array: Array  # may share memory with the caller's object
    form: str  # "raw" for bytes without a type, "list" for numbers without one, or else "array"


def read_python_data(value: Any, name: str) -> PythonData:
    """`name` is for messages. A memoryview of bytes is raw; any other has the type and shape of its elements."""
    try:
        if isinstance(value, (bytes, bytearray, memoryview)) and (view := memoryview(value)).format in ("B", "c"):
            whole = view if view.c_contiguous and view.nbytes else view.tobytes()
            return PythonData(np.frombuffer(whole, np.uint8), "raw")
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:  # as for rows of unlike lengths, or a tensor on a device
        way_out = "pass a NumPy array, such as `tensor.detach().cpu().numpy()`"
        raise Fault(Code.FILE, f"{name} cannot be read as an array", found=str(error), help=way_out) from None
    if isinstance(value, Sequence) and not isinstance(value, memoryview) and _may_have_lost_digits(array):
        array = _exact_array(value, array, name)
    return PythonData(array, "list" if isinstance(value, (list, tuple)) else "array")


def _may_have_lost_digits(array: Array) -> bool:
    """NumPy makes doubles of `[2**63, 1]` and of `[2**60 + 1, 0.5]`, and objects of integers past 64 bits."""
    if array.dtype == np.float64:
        return bool((np.abs(array) >= _WHOLE_IN_A_DOUBLE).any())
    return array.dtype == object


def _exact_array(value: Sequence[Any], guessed: Array, name: str) -> Array:
    """Returns the numbers as int64, uint64 or float64, whichever holds them all. `guessed` is NumPy's reading."""
    numbers = [
        each.item() if isinstance(each, (np.generic, np.ndarray)) else each for each in np.array(value, object).flat
    ]
    if not any(isinstance(each, int) for each in numbers) or not all(
        isinstance(each, (int, float)) for each in numbers
    ):
        return guessed
    if all(map(_is_integer, numbers)):
        for kind in (np.int64, np.uint64):
            if np.iinfo(kind).min <= min(numbers) and max(numbers) <= np.iinfo(kind).max:
                return np.array([int(each) for each in numbers], kind).reshape(guessed.shape)
    for each in numbers:
        if isinstance(each, int) and (each.bit_length() > 1023 or float(each) != each):
            shown = str(each) if each.bit_length() <= 128 else f"an integer of {each.bit_length():,} bits"
            found = f"a double would round {shown}, and neither int64_t nor uint64_t holds all the numbers"
            way_out = "pass a NumPy array of the type that you mean"
            raise Fault(Code.RANGE, f"no element type holds {name} exactly", found=found, help=way_out)
    return np.array(numbers, np.float64).reshape(guessed.shape)


def _is_integer(number: int | float) -> bool:
    """-0.0 is none, as it would lose its sign."""
    return isinstance(number, int) or (number.is_integer() and (number != 0 or math.copysign(1, number) > 0))


def list_as(numbers: Array, dtype: DType) -> Array | None:
    """Returns a list's numbers as stored elements, or None if they do not fit. Only a float type rounds them."""
    numbers = numbers.astype(np.uint8) if numbers.dtype == bool else numbers
    stored = encode(numbers, dtype)
    return stored if dtype.is_float or np.array_equal(stored, numbers) else None
