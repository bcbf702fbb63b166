"""The mask that selects the lanes of a repeat form."""

from asc_isa.dtypes import U64
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param
from asc_isa.products import A2_A3, ONLY_950, Unit

SET_VECTOR_MASK = Instruction(
    "asc_set_vector_mask",
    "Set the mask: one bit per lane, `mask0` lowest, or in counter mode the number of elements in `mask0`.",
    [Form((Param("mask1", U64, bit_mask=True), Param("mask0", U64, bit_mask=True)))],
    products=A2_A3,
    unit=Unit.VECTOR,
    notes=["A count form overwrites it with its count, or with `reset_mask=true` fills it, and selects normal mode."],
)
SET_MASK_MODE = Instruction(
    "asc_set_mask_",
    "Select counter mode, where the mask is a number of elements and `repeat` is ignored, or normal mode.",
    variants={"count": True, "norm": False},
    products=A2_A3,
    unit=Unit.VECTOR,
)

# The 950 keeps both registers, but its C API has no call that sets them to a value of one's own.
SET_VECTOR_MASK_950 = Instruction(
    "set_vector_mask",
    "Set the mask that `asc_get_mask_spr_*` reads: one bit per lane, `mask0` lowest.",
    SET_VECTOR_MASK.forms,
    products=ONLY_950,
    unit=Unit.VECTOR,
)
SET_MASK_MODE_950 = Instruction(
    "set_mask_",
    "Set or clear bit 56 of the control register, which no call of the 950 depends on.",
    variants=SET_MASK_MODE.variants,
    products=ONLY_950,
    unit=Unit.VECTOR,
)
