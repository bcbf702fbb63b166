"""The 950's loop mode, which repeats each copy between global memory and UB in two nested loops."""

from asc_isa.dtypes import U32, U64
from asc_isa.families.move.padded import MOST_IN_GM, MOST_IN_UB
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param
from asc_isa.products import BLOCK, ONLY_950, Unit

INWARD, OUTWARD = "gm2ub", "ub2gm"


def _stride(name: str, in_ub: bool) -> Param:
    return Param(name, U64, high=MOST_IN_UB, multiple=BLOCK) if in_ub else Param(name, U64, high=MOST_IN_GM)


SET_LOOP_SIZES = Instruction(
    "asc_set_",
    "Repeat each later copy in this direction `loop1_size` times, and all that `loop2_size` times.",
    [
        Form(tuple(Param(f"loop{n}_size", dtype, high=MOST_IN_UB) for n in (1, 2)), way, f"{way}_loop_size")
        for way, dtype in ((INWARD, U64), (OUTWARD, U32))
    ],
    products=ONLY_950,
    unit=Unit.VECTOR,
    notes=["A launch starts with 1 and 1. Set them back after use: `asc_init` does not. A size of 0 copies nothing."],
)
SET_LOOP_STRIDES = Instruction(
    "asc_set_",
    "Set the bytes from one pass's start to the next one's, for the inner (1) or outer (2) loop of the copies.",
    [
        Form(
            (_stride(f"loop{n}_src_stride", way == OUTWARD), _stride(f"loop{n}_dst_stride", way == INWARD)),
            f"{way} {n}",
            f"{way}_loop{n}_stride",
        )
        for way in (INWARD, OUTWARD)
        for n in (1, 2)
    ],
    products=ONLY_950,
    unit=Unit.VECTOR,
)
