"""What the control register makes of the arithmetic of the 950's registers and of PTO's tiles."""

import numpy as np

from asc_isa.dtypes import F16, U32, DType
from asc_isa.instruction import Call
from interpreter.meanings.shared.arithmetic import Function, on_values, unsigned_product
from interpreter.plans.call_context import CallContext
from interpreter.plans.settings import saturates_floats, saturates_integers

# Only these saturate on integers. On half, NumPy computes them in float too, and rounds once.
_RING_OPERATIONS = (np.add, np.subtract, np.multiply)


def saturates_half(dtype: DType, context: CallContext) -> bool:
    """Whether arithmetic saturates: of the float types, only half follows the saturation mode."""
    return dtype is F16 and saturates_floats(context)


def operation(call: Call, context: CallContext, function: Function) -> Function:
    """One instruction of the vector unit, on stored arrays: a bare ufunc where NumPy rounds as it does."""
    dtype, is_ring = call.dtype, function in _RING_OPERATIONS
    saturate = saturates_half(dtype, context) if dtype.is_float else is_ring and saturates_integers(context)
    if dtype is F16 and is_ring and not saturate:
        return function
    if saturate and dtype is U32 and function is np.multiply:
        function = unsigned_product
    return on_values(function, dtype, saturate)
