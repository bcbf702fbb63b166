"""Puts a finding's help into the language that the kernel was written in.

Help is written once, with calls as a trace spells them in the C API, and with lines as `line 7`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto

from assembler.support.source import Origin, Source

_CALL = re.compile(r"`(asc_\w+)(?: ([^`]*))?`")
_LINE = re.compile(r"\b(before|after) line (\d{1,18})")

# The C++ API has no `HardEvent` for these pairs of a cube core's pipes.
WITHOUT_HARD_EVENT = {"S_MTE1", "S_M", "S_FIX", "MTE1_S", "MTE3_M", "MTE3_FIX", "M_MTE3"}
_ACCESSES = {"VST": "VEC_STORE", "VLD": "VEC_LOAD", "ST": "SCALAR_STORE", "LD": "SCALAR_LOAD"}


class Api(Enum):
    C = auto()
    BUILTINS = auto()  # which is also how PTO kernels synchronise
    CPP = auto()


def _hard_event(function: str, builtin: str) -> Callable[[str, str, str], str]:
    def spell(source: str, target: str, event: str) -> str:
        pair = f"{source}_{target}".replace("PIPE_", "")
        if pair in WITHOUT_HARD_EVENT:
            return f"{builtin}({source}, {target}, {event})"
        return f"{function}<HardEvent::{pair}>({event})"

    return spell


def _local_mem_bar(kind: str) -> str:
    return f"Reg::LocalMemBar<{', '.join(f'Reg::MemType::{_ACCESSES[each]}' for each in kind.split('_'))}>()"


def _clean_and_invalid(lines: str) -> Callable[[], str]:
    return lambda: f"DataCacheCleanAndInvalid<T, CacheLine::{lines}, DcciDst::CACHELINE_OUT>(tensor)"


# Each takes the operands of the call that it replaces.
_IN_CPP: dict[str, Callable[..., str]] = {
    "asc_sync_notify": _hard_event("SetFlag", "set_flag"),
    "asc_sync_wait": _hard_event("WaitFlag", "wait_flag"),
    "asc_sync_pipe": "PipeBarrier<{}>()".format,
    "asc_sync": "PipeBarrier<PIPE_ALL>()".format,
    "asc_mem_bar": _local_mem_bar,
    "asc_sync_inter_arrive": "CrossCoreSetFlag<0, {}>({})".format,
    "asc_sync_inter_wait": "CrossCoreWaitFlag<0, {}>({})".format,
    "asc_sync_block_arrive": "CrossCoreSetFlag<2, {}>({})".format,
    "asc_sync_block_wait": "CrossCoreWaitFlag<2, {}>({})".format,
    "asc_lock": "Mutex::Lock<{}>({})".format,
    "asc_unlock": "Mutex::Unlock<{}>({})".format,
    "asc_init": "InitSocState()".format,
    "asc_set_atomic_none": "SetAtomicNone()".format,
    "asc_set_mask_norm": "SetMaskNorm()".format,
    "asc_set_vector_mask": "SetVectorMask".format,
    "asc_dcci_single": _clean_and_invalid("SINGLE_CACHE_LINE"),
    "asc_dcci_entire_out": _clean_and_invalid("ENTIRE_DATA_CACHE"),
}
# The builtins that take the same operands. A trace may call them too.
_RENAMED = {
    "asc_sync_notify": "set_flag",
    "asc_sync_wait": "wait_flag",
    "asc_sync_pipe": "pipe_barrier",
    "asc_sync": "pipe_barrier PIPE_ALL",
}
# A C++ source without the C API's header has only these.
_IN_BUILTINS: dict[str, Callable[..., str]] = {
    "asc_mem_bar": "mem_bar({})".format,
    "asc_sync_inter_arrive": "ffts_cross_core_sync({}, 0x1 | {} << 8)".format,
    "asc_sync_block_arrive": "ffts_cross_core_sync({}, 0x21 | {} << 8)".format,
    "asc_sync_inter_wait": "wait_flag_dev({1})".format,
    "asc_sync_block_wait": "wait_flag_dev({1})".format,
    "asc_set_atomic_none": "set_atomic_none()".format,
    "asc_set_mask_norm": "set_mask_norm()".format,
    "asc_set_vector_mask": "set_vector_mask".format,
    "asc_dcci_single": "dcci(pointer, SINGLE_CACHE_LINE, CACHELINE_OUT)".format,
    "asc_dcci_entire_out": "dcci(pointer, ENTIRE_DATA_CACHE, CACHELINE_OUT)".format,
}


def api_of(source: Source) -> Api:
    """Tells the API by what only its recordings, or its authors, write."""
    if source.mentions("init_soc_state") or source.mentions("auto_sync=true"):
        return Api.CPP
    if source.mentions("asc_sync"):
        return Api.C
    return Api.BUILTINS if any(map(source.mentions, (".tile ", "set_flag", "pipe_barrier"))) else Api.C


def is_from_cpp_api(source: Source, line: int) -> bool:
    """Returns whether a call of the C++ API was recorded as this line."""
    return source.origin(line) is not None and not source.is_raw(line) and api_of(source) is Api.CPP


def in_users_language(help: str, source: Source, origin: Origin | None) -> str:
    """`origin` is that of the finding's line. Without one, the user has written the trace itself."""

    def place(match: re.Match[str]) -> str:
        at = source.origin(int(match[2]))
        return f"{match[1]} {at.file}:{at.line}" if at else match[0]

    def call(match: re.Match[str]) -> str:
        name, operands = match[1], match[2].split(", ") if match[2] else []
        return f"`{_spelled(name, operands, api_of(source), origin)}`"

    return _LINE.sub(place, _CALL.sub(call, help))


def _spelled(name: str, operands: list[str], api: Api, origin: Origin | None) -> str:
    is_python = origin is not None and origin.file.endswith(".py")
    if origin and not is_python:
        spellings = {Api.CPP: _IN_CPP, Api.BUILTINS: _IN_BUILTINS}.get(api, {})
        if name in spellings:
            with suppress(LookupError, TypeError):  # the help only names the call, or is the user's own text
                return spellings[name](*operands)
    if api is not Api.C and name in _RENAMED:
        name, *fixed = _RENAMED[name].split()
        operands = fixed + operands
    if is_python:
        operands = [f'"{each}"' if each.isidentifier() and each.isupper() else each for each in operands]
    if not operands:
        return name
    return f"{name}({', '.join(operands)})" if origin else f"{name} {', '.join(operands)}"
