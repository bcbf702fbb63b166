"""Bounds on what a trace may ask for, so that running one from a stranger is safe."""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.faults import Fault


class Limits(NamedTuple):
    lines: int = 1_000_000_000
    gm_bytes: int = 16 << 30
    cores: int = 1024
    nesting: int = 64
    line_length: int = 1_000_000
    constant_bits: int = 4096

    def exceeded(self, name: str, found: str = "") -> Fault:
        message = f"this is past the limit of {getattr(self, name):,} {MEANINGS[name]}"
        return Fault("limit", message, found=found, help=f"raise it with --max-{name.replace('_', '-')}")


MEANINGS = {
    "lines": "executed lines",
    "gm_bytes": "bytes of global memory",
    "cores": "cores in a launch",
    "nesting": "levels of blocks or brackets",
    "line_length": "characters in a line",
    "constant_bits": "bits in a constant",
}
