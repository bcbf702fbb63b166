"""What the language writes as an assignment: the scalar unit's loads and stores, and the copy of a register."""

from typing import Any

from asc_isa.dtypes import DTYPES
from asc_isa.instruction import Form, Instruction
from asc_isa.params import MASK_REGISTER, UNALIGNED_REGISTER, Param, RegisterType, T, pointer
from asc_isa.products import ONLY_950, Pipe, Space

_ELEMENTS = tuple(dtype for dtype in DTYPES if not dtype.packed)


def scalar_forms(operand: str, *others: Param, returns: Any = None) -> list[Form]:
    """Returns a form for each memory that the scalar unit reaches. `operand` names the pointer into it."""
    return [
        Form((pointer(operand, Space.GM), *others), returns=returns),
        Form((pointer(operand, Space.UB, multiple=1), *others), returns=returns),
        Form((pointer(operand, Space.SSBUF, multiple=1), *others), returns=returns, products=ONLY_950),
    ]


SCALAR_LOAD = Instruction(
    "a scalar load",
    "`NAME = buf[i]`",
    scalar_forms("src", returns=T),
    types=_ELEMENTS,
    callable_by_name=False,
)
SCALAR_STORE = Instruction(
    "a scalar store",
    "`buf[i] = EXPR`",
    scalar_forms("dst", Param("value", T)),
    types=_ELEMENTS,
    callable_by_name=False,
)
REGISTER_COPY = Instruction(
    "a register copy",
    "`v1 = v0`",
    [
        Form((Param("dst", type_, written=True), Param("src", type_)), types=DTYPES if not type_.special else None)
        for type_ in (RegisterType(T), MASK_REGISTER, UNALIGNED_REGISTER)
    ],
    pipe=Pipe.V,
    products=ONLY_950,
    callable_by_name=False,
)
