"""Assemble, replay and debug Ascend kernels. See docs/commands.md.

Names are imported when first used, so that `ascsim --help` needs no NumPy.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ascsim.comparing import Diff, diff
    from ascsim.result import Result
    from ascsim.running import check, run
    from ascsim.scripting.recorder import Recorder
    from ascsim.traces import AssemblyError
    from assembler.support.findings import Finding
    from assembler.support.limits import Limits

__version__ = "0.1.0"
__all__ = ["AssemblyError", "Diff", "Finding", "Limits", "Recorder", "Result", "check", "diff", "run"]

_HOMES = {
    "AssemblyError": "ascsim.traces",
    "Diff": "ascsim.comparing",
    "Finding": "assembler.support.findings",
    "Limits": "assembler.support.limits",
    "Recorder": "ascsim.scripting.recorder",
    "Result": "ascsim.result",
    "check": "ascsim.running",
    "diff": "ascsim.comparing",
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
