"""The element types as users of NumPy and ml_dtypes know them."""

from __future__ import annotations

from typing import Any

import numpy as np

from asc_isa.dtypes import BF16, BOOL, E4M3, E5M2, E8M0, HIF8, DType, dtype_named
from asc_isa.numerics.formats import Array

_ML_DTYPES_NAMES = {BF16: "bfloat16", E4M3: "float8_e4m3fn", E5M2: "float8_e5m2", E8M0: "float8_e8m0fnu"}
# Not `dtype_named`: ml_dtypes' float8_e4m3 is another format, and its 4-bit types take a byte for each value.
_EXTENSION_TYPES = {name: dtype for dtype, name in _ML_DTYPES_NAMES.items()} | {"hifloat8": HIF8, "float8_e8m0": E8M0}


def to_numpy(stored: Array, dtype: DType) -> Array:
    """A stored array in NumPy's or ml_dtypes' type for it. hifloat8 and the 4-bit types stay as their bytes."""
    if dtype is BOOL:
        return stored.astype(np.bool_)
    if dtype not in _ML_DTYPES_NAMES:
        return stored
    import ml_dtypes  # slow to import

    return stored.view(getattr(ml_dtypes, _ML_DTYPES_NAMES[dtype]))


def dtype_of_numpy(numpy_type: np.dtype[Any]) -> DType | None:
    """The element type with the same encoding as a NumPy, ml_dtypes or en_dtypes type, in either byte order."""
    if issubclass(numpy_type.type, (np.number, np.bool_)):
        return dtype_named(numpy_type.name)
    return _EXTENSION_TYPES.get(numpy_type.name)


def dtype_from(given: Any) -> DType | None:
    """Returns the element type for a C, PTO or NumPy name, or for a NumPy type; None if there is none."""
    found = given if isinstance(given, DType) else dtype_named(given) if isinstance(given, str) else None
    try:
        return found or dtype_of_numpy(np.dtype(given))
    except (TypeError, ValueError, SyntaxError):
        return None


def from_numpy(array: Array, dtype: DType) -> Array:
    """Returns the flat stored array for a NumPy array of this element type."""
    return np.ascontiguousarray(array, array.dtype.newbyteorder("=")).reshape(-1).view(dtype.storage)
