"""The 950's loop mode, which repeats each copy between global memory and UB, or padded copy to L1, in two loops."""

from asc_isa.dtypes import U32, U64
from asc_isa.families.move.padded import MOST_IN_GM, MOST_IN_UB
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param
from asc_isa.products import BLOCK, ONLY_950, Unit

INWARD, OUTWARD, INTO_L1 = WAYS = "gm2ub", "ub2gm", "gm2l1"
_OUTER_BITS = {INWARD: 22, OUTWARD: 21, INTO_L1: 23}  # of the outer loop's size


def _stride(name: str, on_chip: bool) -> Param:
    return Param(name, U64, high=MOST_IN_UB, multiple=BLOCK) if on_chip else Param(name, U64, high=MOST_IN_GM)


def _sizes(unit: Unit, *ways: str) -> Instruction:
    def form(way: str) -> Form:
        dtype = U32 if way == OUTWARD else U64
        outer = Param("loop2_size", dtype, high=(1 << _OUTER_BITS[way]) - 1)
        return Form((Param("loop1_size", dtype, high=MOST_IN_UB), outer), way, f"{way}_loop_size")

    return Instruction(
        "asc_set_",
        "Repeat each later copy in this direction `loop1_size` times, and all that `loop2_size` times.",
        map(form, ways),
        products=ONLY_950,
        unit=unit,
        notes=[
            "A launch starts with 1 and 1. Set them back after use: `asc_init` does not. A size of 0 copies nothing."
        ],
    )


def _strides(unit: Unit, *ways: str) -> Instruction:
    return Instruction(
        "asc_set_",
        "Set the bytes from one pass's start to the next one's, for the inner (1) or outer (2) loop of the copies.",
        [
            Form(
                (_stride(f"loop{n}_src_stride", way == OUTWARD), _stride(f"loop{n}_dst_stride", way != OUTWARD)),
                f"{way} {n}",
                f"{way}_loop{n}_stride",
            )
            for way in ways
            for n in (1, 2)
        ],
        products=ONLY_950,
        unit=unit,
    )


SET_LOOP_SIZES = (_sizes(Unit.VECTOR, INWARD, OUTWARD), _sizes(Unit.CUBE, INTO_L1))
SET_LOOP_STRIDES = (_strides(Unit.VECTOR, INWARD, OUTWARD), _strides(Unit.CUBE, INTO_L1))
