"""From what a call's meaning answers to the work that the log keeps of it."""

from __future__ import annotations

from asc_isa.enums import LOAD_CACHE_MODE
from asc_isa.instruction import Call
from asc_isa.products import Pipe, Space
from asc_isa.values import Pointer
from asc_isa.views import View
from interpreter.meanings.shared.matmul import current_mode
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import DataDependent, Plan
from interpreter.timing.work import Role, Work

_CACHE_MODE_PARAMS = ("l2_cache_mode", "l2_cache_ctl", "cache_mode")
_FIRST_BYPASSING_MODE = LOAD_CACHE_MODE.values["NOTALLOC_KEEP"]  # stores and builtins count alike


def work_of(call: Call, context: CallContext, effect: Plan | DataDependent) -> Work:
    name, pipe = call.overload.name, effect.pipe or call.overload.pipe
    if not isinstance(effect, Plan):
        return Work(name, pipe, Role.WORK, call, effect.controls, depends_on_data=True)
    return Work(
        name,
        pipe,
        Role.WORK,
        call,
        effect.reads,
        effect.writes,
        effect.atomic,
        uses_hf32=pipe is Pipe.M and current_mode(context).hf32 is not None,
        bypasses_l2=any(_bypasses_l2(call.operands.get(param)) for param in _CACHE_MODE_PARAMS),
    )


def _bypasses_l2(mode: str | int | None) -> bool:
    return (LOAD_CACHE_MODE.values[mode] if isinstance(mode, str) else mode or 0) >= _FIRST_BYPASSING_MODE


def what_is_left_out(call: Call, effect: Plan | DataDependent) -> str | None:
    """Says why the model gives this call too little time, if it does."""
    if isinstance(effect, Plan):
        is_polled = effect.assumed is not None and effect.assumed.is_polled
        return "its cores wait by reading flags in memory, and that waiting is left out" if is_polled else None
    operands = call.operands.values()
    if any(isinstance(each, View) or (isinstance(each, Pointer) and each.space is Space.GM) for each in operands):
        return "it gathers from global memory or scatters into it, and those accesses are left out"
    return None
