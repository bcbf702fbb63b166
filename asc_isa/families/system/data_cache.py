"""Writing back the scalar unit's data cache."""

from asc_isa.dtypes import VOID
from asc_isa.instruction import Form, Instruction
from asc_isa.params import gm, ub
from asc_isa.products import A2_A3

CACHE_LINE = 64
_NO_EFFECT = ["It has no effect on values: ascsim caches only the scalar unit's plain stores to global memory."]

FLUSH_LINE = Instruction(
    "asc_dcci_single",
    f"Write back and invalidate the {CACHE_LINE}-byte cache line that holds `dst`.",
    [Form((gm("dst", VOID, pinned=True),))],
)
FLUSH_ALL = Instruction(
    "asc_dcci_entire_",
    "Write back and invalidate every cache line of global memory.",
    variants=dict.fromkeys(["all", "out"]),
)
FLUSH_UB_LINE = Instruction(
    "asc_ub_dcci_single",
    "Write back and invalidate the cache line of UB that holds `dst`.",
    [Form((ub("dst", VOID, multiple=1),))],
    notes=_NO_EFFECT,
)
FLUSH_OTHERS = Instruction(
    "asc_dcci_entire_",
    "Write back and invalidate the cache lines of UB, or those of atomic stores.",
    [Form(suffix="ub", products=A2_A3), Form(suffix="atomic")],
    notes=_NO_EFFECT,
)
