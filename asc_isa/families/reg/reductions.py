"""Reductions and histograms."""

from asc_isa.dtypes import F16, F32, I16, I32, U8, U16, U32
from asc_isa.families.reg.forms import FLOATS, ONE_SOURCE, dst, register_instruction
from asc_isa.instruction import Form
from asc_isa.params import U, mask, vector
from asc_isa.products import BLOCK, VL

_GROUPS = {"": VL, "_datablock": BLOCK}  # the bytes that give one result
_RESULTS = "The results fill the first lanes, and the rest become 0."

SUM = register_instruction(
    "asc_reduce_sum",
    "Sum the enabled lanes of the register, or of each block, in a pairwise tree.",
    [Form((dst(U), vector("src"), mask()))],
    types=[(F16, F16), (F32, F32), (I32, I32), (U32, U32), (I16, I32), (U16, U32)],
    variants=_GROUPS,
    also_returns=True,
    notes=[_RESULTS],
)
PAIR_SUM = register_instruction(
    "asc_pair_reduce_sum",
    "Sum each pair of neighbours; a disabled lane counts as 0.",
    [ONE_SOURCE],
    types=FLOATS,
    also_returns=True,
    notes=[_RESULTS],
)
MAX, MIN = (
    register_instruction(
        f"asc_reduce_{name}",
        f"Find the {word} lane of the register, or of each block. NaN wins.",
        [ONE_SOURCE],
        types=(I16, U16, F16, I32, U32, F32),
        variants=_GROUPS,
        also_returns=True,
        notes=[
            f"A disabled lane counts as the type's {loser} value, which is infinite for a float.",
            f"{_RESULTS} For the whole register, the bits of lane 1 are the index of the first winner.",
        ],
    )
    for name, word, loser in (("max", "greatest", "least"), ("min", "least", "greatest"))
)

FREQUENCY, CUMULATIVE = (
    register_instruction(
        f"asc_{name}_histogram",
        f"Add to lane n of `dst` how many enabled bytes of `src` are {relation} n, or for `_bin1` 128 + n.",
        [Form((dst(U16), vector("src", U8), mask()))],
        variants={"_bin0": 0, "_bin1": 128},
        notes=["The counts wrap."],
    )
    for name, relation in (("frequency", "equal to"), ("cumulative", "at most"))
)
