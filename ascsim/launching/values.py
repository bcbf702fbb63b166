"""Python's values as the bytes of C++ numbers, and as memory that a pointer can point at."""

from __future__ import annotations

import ctypes
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import BF16, F16, I8, U8, U16, VOID, DType
from asc_isa.numerics import Array, dtype_of_numpy, encode_scalar
from ascsim.launching.dlpack import view_of_tensor
from ascsim.tensors import holds_codes

RAW_MEMORY = (bytes, bytearray, memoryview, ctypes.Structure, ctypes.Union, ctypes.Array, np.void)


class HostArray(NamedTuple):
    """The caller's memory behind a pointer."""

    name: str  # of the parameter
    bytes: Array  # flat, and in place
    dtype: DType  # void for bytes without a type
    shape: tuple[int, ...]

    @property
    def address(self) -> int:
        return int(self.bytes.ctypes.data)


def kind_of(value: object) -> str:
    """For messages."""
    return "None" if value is None else f"a value of type {type(value).__name__}"


def number_bytes(value: Any, dtype: DType, name: str) -> bytes:
    """An integer must fit its type, and a float is rounded to it."""
    if isinstance(value, ctypes._SimpleCData):
        value = value.value
    elif getattr(value, "shape", None) == ():  # NumPy's scalars, and tensors without dimensions
        value = value.item()
    if not isinstance(value, (int, float) if dtype.is_float else int):
        wanted = "a number" if dtype.is_float else "an integer"
        raise TypeError(f"`{name}` is {dtype}, and takes {wanted}, not {kind_of(value)}")
    if dtype.is_float:
        return encode_scalar(value, dtype).to_bytes(dtype.size, "little")
    number = int(value)
    if not dtype.low <= number <= dtype.high:
        raise ValueError(f"`{name}` is {dtype}, which cannot hold {value}")
    return number.to_bytes(dtype.size, "little", signed=dtype.signed)


def is_null(value: object) -> bool:
    """Callers that come from ctypes pass a stream as 0 or as a null `c_void_p`."""
    return value is None or (type(value) in (int, ctypes.c_void_p) and not value)


def raw_bytes(value: Any, name: str) -> Array:
    """Returns the bytes of one of the `RAW_MEMORY`, in place."""
    view = memoryview(value.tobytes() if isinstance(value, np.void) else value)
    if not view.c_contiguous:
        raise ValueError(f"`{name}` is not contiguous; pass its `tobytes()`")
    return np.frombuffer(view, np.uint8)


def host_array(value: Any, element: DType, name: str) -> HostArray:
    """`element` is what the pointer points at."""
    if isinstance(value, ctypes.Array) and hasattr(value._type_, "value") and element is not VOID:
        value = np.ctypeslib.as_array(value)
    if isinstance(value, RAW_MEMORY):
        data = raw_bytes(value, name)
        return HostArray(name, data, VOID, data.shape)
    array, dtype = _elements(value, name)
    if not array.flags.c_contiguous:
        way_out = "`np.ascontiguousarray(...)`" if isinstance(value, np.ndarray) else "its `.contiguous()`"
        raise ValueError(f"`{name}` is not contiguous in row-major order; pass {way_out}")
    if not _may_point_at(element, dtype):
        given = getattr(value, "dtype", dtype)
        raise TypeError(f"`{name}` points at {element}, and the array holds {given}; convert it, or take a `.view()`")
    return HostArray(
        name, array.reshape(-1).view(np.uint8), element if holds_codes(dtype, element) else dtype, array.shape
    )


def _elements(value: Any, name: str) -> tuple[Array, DType]:
    if isinstance(value, np.ndarray):
        dtype = VOID if value.dtype.names and not value.dtype.hasobject else dtype_of_numpy(value.dtype)
        if dtype is None:
            raise TypeError(f"`{name}` holds {value.dtype}, which kernels lack; convert it, or view it as bytes")
        if not value.dtype.isnative:
            raise ValueError(f"`{name}` is big-endian; pass `array.astype(array.dtype.newbyteorder('='))`")
        return np.asarray(value), dtype
    if not hasattr(value, "__dlpack__"):
        takes = "an array, a tensor, None, or a struct as a dict, a ctypes structure or bytes"
        raise TypeError(f"`{name}` is a pointer, and takes {takes}, not {kind_of(value)}")
    try:
        return view_of_tensor(value)
    except TypeError as error:
        raise TypeError(f"`{name}` {error}") from None


def _may_point_at(element: DType, held: DType) -> bool:
    """Host code that lacks `half` spells it `uint16_t`, as `aclFloat16` does."""
    is_untyped = element in (VOID, U8) or (element is I8 and held.size == 1)
    return is_untyped or element is held or holds_codes(held, element) or (element is U16 and held in (F16, BF16))
