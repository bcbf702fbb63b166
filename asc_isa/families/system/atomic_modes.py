"""The mode that turns copies to global memory into atomic updates."""

from typing import NamedTuple

from asc_isa.dtypes import BF16, F16, F32, I8, I16, I32, DType
from asc_isa.faults import Code
from asc_isa.instruction import Instruction
from asc_isa.rules import Rule


class AtomicMode(NamedTuple):
    operation: str  # add, max or min
    dtype: DType

    def __str__(self) -> str:
        return f"atomic {self.operation} of {self.dtype}"


_TYPES = {"int8": I8, "int16": I16, "int": I32, "float16": F16, "bfloat": BF16, "float": F32}
ATOMIC_TYPES = tuple(_TYPES.values())

WHOLE_ELEMENTS = Rule(
    Code.ALIGNMENT, "an atomic copy must consist of whole, aligned elements of the atomic mode's type"
)

SET_ATOMIC = Instruction(
    "asc_set_atomic_",
    "Make later copies to global memory combine with what it holds, as elements of this type.",
    variants={
        f"{operation}_{name}": AtomicMode(operation, dtype)
        for operation in ("add", "max", "min")
        for name, dtype in _TYPES.items()
    },
    rules=[WHOLE_ELEMENTS],
)
SET_ATOMIC_NONE = Instruction("asc_set_atomic_none", "Make later copies to global memory overwrite it again.")
