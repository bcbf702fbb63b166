from asc_isa.families.system.data_cache import (
    DISCARD_ALL,
    FLUSH_ALL,
    FLUSH_LINE,
    FLUSH_OTHERS,
    FLUSH_UB_LINE,
    PRELOAD_CODE,
    PRELOAD_DATA,
    PRELOAD_STATUS,
)
from asc_isa.instruction import Call
from interpreter import data_cache
from interpreter.effects import Signal
from interpreter.issue import Issue
from interpreter.meanings import meaning, no_effect


@meaning(FLUSH_LINE, FLUSH_ALL)
def flush(call: Call, issue: Issue) -> Signal:
    address = call["dst"].address if "dst" in call else None
    return Signal(lambda core: lambda line, shift: data_cache.flush(core, address))


@meaning(DISCARD_ALL)
def discard(call: Call, issue: Issue) -> Signal:
    return Signal(lambda core: lambda line, shift: data_cache.discard(core))


meaning(PRELOAD_STATUS)(lambda call, issue: issue.result(0))
no_effect(FLUSH_UB_LINE, FLUSH_OTHERS, PRELOAD_CODE, PRELOAD_DATA)
