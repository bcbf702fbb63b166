"""Making mask and address registers."""

from asc_isa.dtypes import U32
from asc_isa.enums import MASK_PATTERN
from asc_isa.families.reg.forms import WIDTHS, register_instruction
from asc_isa.instruction import Form
from asc_isa.params import ADDRESS_REGISTER, MASK_REGISTER, ArrayType, Default, Param, option

CREATE_MASK = register_instruction(
    "asc_create_mask",
    "Make a mask that enables lanes of this width by a pattern.",
    [Form((Param("pat_mode", MASK_PATTERN),), returns=MASK_REGISTER)],
    variants=WIDTHS,
)


def _strides(count: int) -> Form:
    names = [f"offset{i}" for i in range(count)] if count > 1 else ["offset"]
    index = option("index", ArrayType(U32, count), Default.LOOP_PASSES)
    return Form((*(Param(name, U32) for name in names), index), returns=ADDRESS_REGISTER)


UPDATE_ADDRESS = register_instruction(
    "asc_update_addr_reg",
    "Make an address register: the sum of each stride, in elements of this width, times its loop's pass number.",
    [_strides(count) for count in range(1, 5)],
    variants=WIDTHS,
    notes=["The first stride belongs to the outermost of these loops. A flat trace gives the passes as `index`."],
)
