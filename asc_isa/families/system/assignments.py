"""What the language writes as an assignment: the scalar unit's loads and stores, and the copy of a register."""

from asc_isa.dtypes import DTYPES
from asc_isa.instruction import Form, Instruction
from asc_isa.params import MASK_REGISTER, UNALIGNED_REGISTER, Param, RegisterType, T, pointer
from asc_isa.products import ONLY_950, Pipe, Space

_ELEMENTS = tuple(dtype for dtype in DTYPES if not dtype.packed)
_SPACES = (Space.GM, Space.UB)

SCALAR_LOAD = Instruction(
    "a scalar load",
    "`NAME = buf[i]`",
    [Form((pointer("src", space, multiple=1 if space is Space.UB else None),), returns=T) for space in _SPACES],
    types=_ELEMENTS,
    callable_by_name=False,
)
SCALAR_STORE = Instruction(
    "a scalar store",
    "`buf[i] = EXPR`",
    [Form((pointer("dst", space, multiple=1 if space is Space.UB else None), Param("value", T))) for space in _SPACES],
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
