"""Views another library's tensor as a NumPy array. `np.from_dlpack` does so too, but knows no bfloat16 or fp8."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np

from asc_isa.dtypes import BF16, BOOL, E2M1, E4M3, E5M2, E8M0, DType, dtype_named
from asc_isa.numerics import Array

_ON_HOST = (1, 3)  # `kDLCPU`, and pinned memory
_FAMILIES = {0: "int", 1: "uint", 2: "float"}  # by their codes in `DLDataTypeCode`
_OTHER_TYPES = {4: BF16, 6: BOOL, 10: E4M3, 12: E5M2, 14: E8M0, 17: E2M1}


class _Tensor(ctypes.Structure):
    """`DLTensor`, with which a capsule's contents begin."""

    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_contents_of_capsule = ctypes.PYFUNCTYPE(ctypes.POINTER(_Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass
class _View:
    """NumPy keeps this as the array's base, and so the capsule, which keeps the memory."""

    capsule: object
    interface: dict[str, Any]

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self.interface


def view_of_tensor(value: Any) -> tuple[Array, DType]:
    """Returns the stored elements, in place, and their type. Raises `TypeError` with what is wrong."""
    try:
        # A torch tensor that records gradients refuses to be exported.
        capsule = (value.detach() if getattr(value, "requires_grad", False) else value).__dlpack__()
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise TypeError(f"cannot be shared through DLPack: {error}") from None
    tensor = _contents_of_capsule(capsule, b"dltensor").contents
    if tensor.device_type not in _ON_HOST:
        raise TypeError("is on a device; move it to the CPU")
    dtype = _OTHER_TYPES.get(tensor.code) or dtype_named(f"{_FAMILIES.get(tensor.code)}{tensor.bits}")
    if dtype is None or tensor.bits * tensor.lanes != 8 * dtype.size:
        raise TypeError(f"has the type {getattr(value, 'dtype', tensor.code)}, which kernels lack; view it as bytes")
    interface: dict[str, Any] = {
        "version": 3,
        "data": (tensor.data + tensor.byte_offset, False),
        "typestr": np.dtype(dtype.storage).str,
        "shape": tuple(tensor.shape[: tensor.ndim]),
        "strides": tuple(step * dtype.size for step in tensor.strides[: tensor.ndim]) if tensor.strides else None,
    }
    if 0 in interface["shape"]:
        return np.empty(interface["shape"], dtype.storage), dtype
    return np.asarray(_View(capsule, interface)), dtype
