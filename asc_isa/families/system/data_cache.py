"""The scalar unit's data cache, and hints for it and for the instruction cache."""

from asc_isa.dtypes import BOOL, I64, U8, U64, VOID
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, gm, ub
from asc_isa.products import A2_A3, ONLY_950

CACHE_LINE = 64
_NO_EFFECT = ["It has no effect on values: ascsim follows only the cache of global memory."]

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
DISCARD_ALL = Instruction(
    "asc_dci",
    "Invalidate the whole data cache without writing it back.",
    products=ONLY_950,
    notes=["It has no effect on values once every scalar store is written back; before that it is `not-simulated`."],
)

_HINT = ["It is a hint, and has no effect on values."]

PRELOAD_DATA = Instruction(
    "asc_datacache_preload",
    "Load the line at `offset` bytes past `address` into the data cache.",
    [Form((gm("address", U64), Param("offset", I64)))],
    notes=_HINT,
)
PRELOAD_CODE = Instruction(
    "asc_icache_preload",
    "Load code into the instruction cache; write the address as `(__gm__ void*)asc_get_program_counter()`.",
    [Form((gm("addr", VOID), Param("prefetch_len", I64)))],
    notes=_HINT,
)
PRELOAD_STATUS = Instruction(
    "asc_get_icache_preload_status", "Whether a preload of code is under way: always 0 in ascsim.", [Form(returns=I64)]
)
BYPASS_L2 = Instruction(
    "bypass_l2",
    "Say whether this core's later loads from a buffer, and its stores to it, go past the L2 cache.",
    [Form((gm("buffer", U8), Param("loads", BOOL), Param("stores", BOOL)))],
    notes=["No chip has it: it stands for `SetL2CacheHint`. Only `ascsim profile` heeds it."],
)
