"""The scalar unit's data cache, and hints for it and for the instruction cache."""

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued, renamed
from asc_isa.dtypes import U64, VOID
from asc_isa.enums import EnumType
from asc_isa.families.system import data_cache
from asc_isa.instruction import Form
from asc_isa.params import Param, gm, ub

CACHE_LINES = EnumType("cache_line_t", "SINGLE_CACHE_LINE ENTIRE_DATA_CACHE")
CACHED_MEMORY = EnumType("dcci_dst_t", "CACHELINE_ALL CACHELINE_UB CACHELINE_OUT CACHELINE_ATOMIC")
_ALL, _UB, _OUT, _ATOMIC = CACHED_MEMORY.values.values()
_ENTIRE = {_ALL: "all", _UB: "ub", _OUT: "out", _ATOMIC: "atomic"}


def _flush(call: BuiltinCall) -> Issued:
    if call.require("lines", *CACHE_LINES.values.values()) == CACHE_LINES.values["ENTIRE_DATA_CACHE"]:
        return issued("asc_dcci_entire_" + _ENTIRE[call.require("memory", *_ENTIRE) if "memory" in call else _ALL])
    if "memory" in call:
        call.require("memory", _ALL, _UB if call.tag == "ub" else _OUT)
    return issued("asc_ub_dcci_single" if call.tag == "ub" else "asc_dcci_single", call["dst"])


FLUSH = Builtin(
    "dcci",
    "Write back and invalidate the cache line that holds `dst`, or all lines of one memory.",
    [
        Form((dst, Param("lines", U64), *memory), tag)
        for tag, dst in (("gm", gm("dst", VOID, pinned=True)), ("ub", ub("dst", VOID, multiple=1)))
        for memory in ((), (Param("memory", U64),))
    ],
    _flush,
)
DISCARD = renamed("dci", data_cache.DISCARD_ALL)
PRELOAD_DATA = renamed("dc_preload", data_cache.PRELOAD_DATA)
PRELOAD_STATUS = renamed("get_icache_prl_st", data_cache.PRELOAD_STATUS)
# A hint about the program's code, which a trace does not hold.
PRELOAD_CODE = Builtin(
    "preload", "Load code into the instruction cache.", data_cache.PRELOAD_CODE.forms, lambda call: ()
)
