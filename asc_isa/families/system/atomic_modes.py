"""The mode that turns copies to global memory into atomic updates."""

from typing import NamedTuple

from asc_isa.dtypes import BF16, F16, F32, I8, I16, I32, DType
from asc_isa.faults import Code
from asc_isa.instruction import Form, Instruction
from asc_isa.rules import Rule


class AtomicMode(NamedTuple):
    operation: str  # add, max or min
    dtype: DType

    def __str__(self) -> str:
        return f"atomic {self.operation} of {self.dtype}"


_TYPES = {"int8": I8, "int16": I16, "int": I32, "float16": F16, "bfloat": BF16, "float": F32}
ATOMIC_TYPES = tuple(_TYPES.values())
ATOMIC_OPERATIONS = ("add", "max", "min")  # by their codes in the control register

WHOLE_ELEMENTS = Rule(
    Code.ALIGNMENT, "an atomic copy must consist of whole, aligned elements of the atomic mode's type"
)

SET_ATOMIC = Instruction(
    "asc_set_atomic_",
    "Make later copies to global memory combine with what it holds, as elements of this type.",
    variants={
        f"{operation}_{name}": AtomicMode(operation, dtype)
        for operation in ATOMIC_OPERATIONS
        for name, dtype in {**_TYPES, "int32": I32}.items()
    },
    rules=[WHOLE_ELEMENTS],
)
SET_ATOMIC_NONE = Instruction(
    "asc_set_atomic_none",
    "Make later copies to global memory overwrite it again.",
    aliases=[Form(stem="asc_disable_dma_atomic")],
)

SET_ATOMIC_OPERATION = Instruction(
    "set_atomic_",
    "Choose the operation of the atomic mode, without switching it on or off.",
    variants={operation: operation for operation in ATOMIC_OPERATIONS},
)
SET_ATOMIC_TYPE = Instruction(
    "set_atomic_",
    "Switch the atomic mode on, for elements of this type.",
    variants={"s8": I8, "s16": I16, "s32": I32, "f16": F16, "bf16": BF16, "f32": F32},
    notes=["The operation is the one that was chosen last in this launch, or else addition."],
)
