"""Arithmetic, lane by lane."""

from asc_isa.dtypes import F16, F32, I16, I32, U8
from asc_isa.families.vector.forms import lane_forms, vector_instruction
from asc_isa.params import ub

ADD = vector_instruction(
    "asc_add",
    "Add two vectors.",
    lane_forms(ub("dst"), ub("src0"), ub("src1"), stride=U8),
    types=(I16, F16, I32, F32),
    notes=["With a repeat stride of 0 on `dst` or `src1`, `src1` may be an earlier repeat's result (not for int16_t)."],
)
