"""Making mask and address registers."""

from asc_isa.dtypes import I16, U16, U32
from asc_isa.enums import MASK_PATTERN
from asc_isa.families.reg.forms import WIDTHS, dst_mask, register_instruction
from asc_isa.instruction import Form
from asc_isa.params import ADDRESS_REGISTER, MASK_REGISTER, ArrayType, Default, Param, option, vector

_BITS = "A mask has a bit for each byte of a register, and a lane goes by the bit of its first byte."

CREATE_MASK = register_instruction(
    "asc_create_mask",
    "Make a mask that enables lanes of this width by a pattern.",
    [Form((Param("pat_mode", MASK_PATTERN),), returns=MASK_REGISTER)],
    variants=WIDTHS,
    notes=[_BITS],
)
UPDATE_MASK = register_instruction(
    "asc_update_mask",
    "Make a mask that enables the first `value` lanes of this width, and take their number from `value`.",
    [Form((Param("value", U32, updated=True),), returns=MASK_REGISTER)],
    variants=WIDTHS,
    notes=[_BITS],
)
FROM_VECTOR_MASK = register_instruction(
    "asc_get_mask_spr",
    "Make a mask from the vector unit's, which `asc_init` sets: each bit fills the bits of a lane of this width.",
    [Form(returns=MASK_REGISTER)],
    variants={"_b16": 2, "_b32": 4},
)
FROM_VECTOR = register_instruction(
    "asc_copy",
    "Make a mask from one part of `src`, which has a bit for each lane: each fills the bits of its lane.",
    [Form((dst_mask(), vector("src"), Param("part", I16, 0, dtype.bits - 1)), types=(dtype,)) for dtype in (U16, U32)],
)


def _strides(count: int) -> Form:
    names = [f"offset{i}" for i in range(count)] if count > 1 else ["offset"]
    index = option("index", ArrayType(U32, count), Default.LOOP_PASSES)
    return Form((*(Param(name, U32) for name in names), index), returns=ADDRESS_REGISTER)


UPDATE_ADDRESS = tuple(
    register_instruction(
        name,
        "Make an address register: the sum of each stride, in elements of this width, times its loop's pass number.",
        [_strides(count) for count in range(1, 5)],
        variants=WIDTHS,
        notes=["The first stride belongs to the outermost of these loops. A flat trace gives the passes as `index`."],
        deprecated=successor,
    )
    for name, successor in (("asc_update_addr_reg", None), ("asc_create_iter_reg", "`asc_update_addr_reg_*`"))
)
