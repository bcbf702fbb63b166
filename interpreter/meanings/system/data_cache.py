from asc_isa.families.system.data_cache import (
    BYPASS_L2,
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
from interpreter.checks.data_cache import cache
from interpreter.chip.signals import Signal
from interpreter.meanings import meaning, no_effect
from interpreter.plans.call_context import CallContext


@meaning(FLUSH_LINE, FLUSH_ALL)
def flush(call: Call, context: CallContext) -> Signal:
    address = call["dst"].address if "dst" in call else None
    return Signal(lambda core: lambda line, shift: cache.flush(core, address))


@meaning(DISCARD_ALL)
def discard(call: Call, context: CallContext) -> Signal:
    return Signal(lambda core: lambda line, shift: cache.discard(core))


@meaning(PRELOAD_DATA)
def preload(call: Call, context: CallContext) -> Signal:
    address = call["address"].address + call["offset"]
    return Signal(lambda core: lambda line, shift: cache.preload(core, address + shift, line))


meaning(PRELOAD_STATUS)(lambda call, context: context.result(0))
no_effect(FLUSH_UB_LINE, FLUSH_OTHERS, PRELOAD_CODE, BYPASS_L2)
