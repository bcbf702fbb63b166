"""Filling UB."""

from asc_isa.dtypes import BF16, F16, F32, I16, I32, U16, U32
from asc_isa.families.vector.forms import lane_forms, vector_instruction
from asc_isa.params import Param, T, ub

DUPLICATE = vector_instruction(
    "asc_duplicate",
    "Write the scalar `src` to every enabled lane.",
    lane_forms(ub("dst"), Param("src", T)),
    types=(F16, I16, U16, BF16, F32, I32, U32),
)
