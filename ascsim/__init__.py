"""Assemble, replay and debug Ascend kernels. See docs/commands.md.

Names are imported when first used, so that `ascsim --help` needs no NumPy.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ascsim.comparing import Diff, diff
    from ascsim.launching.entry import compile, record
    from ascsim.launching.program import Program
    from ascsim.profiling.profile import Profile, profile
    from ascsim.recording.building.toolchain import CompileError
    from ascsim.recording.recording import Recording
    from ascsim.result import Result
    from ascsim.running import check, run
    from ascsim.scripting.recorder import Recorder
    from ascsim.traces import AssemblyError
    from assembler.support.findings import Finding
    from assembler.support.limits import Limits

__version__ = "0.1.0"
__all__ = [
    "AssemblyError",
    "CompileError",
    "Diff",
    "Finding",
    "Limits",
    "Profile",
    "Program",
    "Recorder",
    "Recording",
    "Result",
    "check",
    "compile",
    "diff",
    "profile",
    "record",
    "run",
]

_HOMES = {
    "AssemblyError": "ascsim.traces",
    "CompileError": "ascsim.recording.building.toolchain",
    "Diff": "ascsim.comparing",
    "Finding": "assembler.support.findings",
    "Limits": "assembler.support.limits",
    "Profile": "ascsim.profiling.profile",
    "Program": "ascsim.launching.program",
    "Recorder": "ascsim.scripting.recorder",
    "Recording": "ascsim.recording.recording",
    "Result": "ascsim.result",
    "check": "ascsim.running",
    "compile": "ascsim.launching.entry",
    "diff": "ascsim.comparing",
    "profile": "ascsim.profiling.profile",
    "record": "ascsim.launching.entry",
    "run": "ascsim.running",
}


def __getattr__(name: str) -> Any:
    if name == "testing":
        return importlib.import_module("ascsim.testing")
    if name not in _HOMES:
        raise AttributeError(f"module 'ascsim' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
