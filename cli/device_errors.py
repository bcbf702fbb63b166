"""The error codes and faults of a device, and which of our findings to look for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cli.screen import Screen

if TYPE_CHECKING:
    from ascsim.dumps.text.faults import DeviceFault

_MOST_SHOWN = 10
_OF_A_FAULT = ("out-of-bounds", "alignment", "range", "race")
_OF_A_HANG = ("deadlock", "unmatched-event")


class DeviceError(NamedTuple):
    name: str  # without `ACL_ERROR_RT_`
    meaning: str
    findings: tuple[str, ...] = ()


def _of_cores(kind: str, name: str, numbers: tuple[int, int, int, int, int]) -> dict[int, DeviceError]:
    errors = [
        DeviceError(
            f"{name}_TIMEOUT", f"A {kind} did not end in time, most often since a wait is never released.", _OF_A_HANG
        ),
        DeviceError(f"{name}_EXCEPTION", f"An instruction has faulted on a {kind}.", _OF_A_FAULT),
        DeviceError(f"{name}_TRAP_EXCEPTION", f"A {kind} has trapped, as at a failed `assert`.", ("constraint",)),
        DeviceError(f"{name}_TRAP_READ_OVERFLOW", f"A {kind} has read outside its tensors.", ("out-of-bounds",)),
        DeviceError(f"{name}_TRAP_WRITE_OVERFLOW", f"A {kind} has written outside its tensors.", ("out-of-bounds",)),
    ]
    return dict(zip(numbers, errors))


DEVICE_ERRORS = {
    **_of_cores("core of a cube or mixed kernel", "AICORE", (507014, 507015, 507016, 507042, 507043)),
    **_of_cores("vector core", "VECTOR_CORE", (507034, 507035, 507036, 507044, 507045)),
    107000: DeviceError(
        "PARAM_INVALID", "A call of the runtime got a wrong argument, such as a null pointer or a size of 0."
    ),
    107002: DeviceError("CONTEXT_NULL", "The thread has no context: call `aclrtSetDevice` in it first."),
    107008: DeviceError("ADDR_UNALIGNED", "A call of the runtime got an address that is not aligned."),
    107020: DeviceError("TASK_TIMEOUT", "A task did not end in time.", _OF_A_HANG),
    207001: DeviceError("MEMORY_ALLOCATION", "The device has too little free memory."),
    207003: DeviceError("AICORE_OVER_FLOW", "Arithmetic has overflowed while that was being watched.", ("undefined",)),
    507011: DeviceError(
        "MODEL_EXECUTE", "A task of a model or graph has failed; the log names it.", _OF_A_FAULT + _OF_A_HANG
    ),
    507013: DeviceError("SYS_DMA", "A copy has failed, often by a wrong or freed pointer.", ("out-of-bounds", "race")),
    507017: DeviceError("AICPU_TIMEOUT", "An operator on the AI CPU, which ascsim does not run, did not end in time."),
    507018: DeviceError("AICPU_EXCEPTION", "An operator on the AI CPU, which ascsim does not run, has failed."),
    507046: DeviceError("STREAM_SYNC_TIMEOUT", "The host has given up waiting for a stream.", _OF_A_HANG),
    507047: DeviceError("EVENT_SYNC_TIMEOUT", "The host has given up waiting for an event.", _OF_A_HANG),
    507048: DeviceError("FFTS_PLUS_TIMEOUT", "A task of several kinds of core did not end in time.", _OF_A_HANG),
    507049: DeviceError("FFTS_PLUS_EXCEPTION", "A task of several kinds of core has faulted.", _OF_A_FAULT),
    507050: DeviceError("FFTS_PLUS_TRAP_EXCEPTION", "A task of several kinds of core has trapped.", ("constraint",)),
    507053: DeviceError("DEVICE_MEM_ERROR", "The device's memory is faulty. That is the hardware, not the kernel."),
    507054: DeviceError("HBM_MULTI_BIT_ECC_ERROR", "Bits of HBM have flipped. That is the hardware, not the kernel."),
    507057: DeviceError(
        "SUSPECT_REMOTE_ERROR", "An access has failed on another device, or at a wild address.", ("out-of-bounds",)
    ),
}

# The words of a logged cause, and the findings that they point to.
_CAUSES = {
    r"out of (the )?(bounds|range)|invalid (GM|DDR)? ?address|address.*(overflow|exceed)": ("out-of-bounds",),
    r"(not |un|mis)align": ("alignment",),
    r"conflict": ("race",),
    r"flag counter|HSET counter|set.?flag|wait.?flag": ("unmatched-event",),
    r"time ?out(?! of)": _OF_A_HANG,
    r"\btrap\b": ("constraint",),
    r"param\w* .*(invalid|illegal)|(invalid|illegal) (param|config|value)|burst": ("range", "constraint"),
    r"multi-bit ECC": ("undefined", "race"),
}


def error_named(word: str) -> tuple[int, DeviceError] | None:
    """Takes a number, or a name such as `ACL_ERROR_RT_AICORE_EXCEPTION`."""
    word = word.strip().upper().removeprefix("ACL_ERROR_RT_")
    return next(((code, error) for code, error in DEVICE_ERRORS.items() if word in (str(code), error.name)), None)


def findings_for(fault: DeviceFault) -> list[str]:
    said = f"{fault.kind} {fault.cause}"
    codes = [code for pattern, codes in _CAUSES.items() if re.search(pattern, said, re.IGNORECASE) for code in codes]
    return list(dict.fromkeys(codes or _OF_A_FAULT))


def look_for(codes: Sequence[str]) -> str:
    return "look for " + ", ".join(f"`{code}`" for code in codes)


def fault_json(fault: DeviceFault) -> dict[str, Any]:
    return {**fault._asdict(), "look_for": findings_for(fault)}


def show_faults(screen: Screen, path: str, faults: Sequence[DeviceFault]) -> None:
    for fault in faults[:_MOST_SHOWN]:
        where = f"physical core {fault.physical_core}"
        where = f"block {fault.block}, sub-block {fault.sub_block}, on {where}" if fault.block is not None else where
        kernel = f" of `{fault.kernel}`" if fault.kernel else ""
        screen.line((f"{path}:{fault.line}", "bold"), ": ", (fault.kind, "bold red"), f"{kernel} in {where}")
        screen.line(f"  the device says: {fault.cause or 'nothing more'}")
        if fault.code_offset is not None:
            screen.line(f"  the core was {fault.code_offset:#x} bytes into the kernel's code")
        only = "" if fault.block is None else f" --only-blocks {fault.block}"
        screen.line(f"  {look_for(findings_for(fault))} in what `ascsim record{only}` finds")
    if len(faults) > _MOST_SHOWN:
        screen.line(f"and {len(faults) - _MOST_SHOWN:,} more faults: --json lists them all")
