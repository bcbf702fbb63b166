"""Bounds on what a trace may ask for, so that running one from a stranger is safe."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from asc_isa.faults import Code, Fault


class Limits(NamedTuple):
    lines: int = 1_000_000_000
    gm_bytes: int = 16 << 30
    cores: int = 1024
    nesting: int = 64
    line_length: int = 1_000_000
    constant_bits: int = 4096
    errors: int = 1000
    memory: int = 2 << 30

    def exceeded(self, name: str, found: str = "") -> Fault:
        """Returns the fault for passing the limit of this name."""
        message = f"this is past the limit of {getattr(self, name):,} {MEANINGS[name]}"
        return Fault(Code.LIMIT, message, found=found, help=f"raise it with --max-{name.replace('_', '-')}")

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Makes these the limits that `IN_FORCE` gives to the readers of dumps, which get a share of `memory`."""
        before = IN_FORCE.set(self)
        try:
            yield
        finally:
            IN_FORCE.reset(before)


IN_FORCE = ContextVar("limits", default=Limits())  # noqa: B039


def out_of_memory() -> Fault:
    """Returns the fault to report for a MemoryError."""
    way_out = f"if the machine has more, raise --max-memory, which is {IN_FORCE.get().memory:,} bytes"
    return Fault(Code.LIMIT, "this runs out of memory", help=way_out)


MEANINGS = {
    "lines": "executed lines",
    "gm_bytes": "bytes of global memory",
    "cores": "cores in a launch",
    "nesting": "levels of blocks or brackets",
    "line_length": "characters in a line",
    "constant_bits": "bits in a constant",
    "errors": "errors while assembling",
    "memory": "bytes of memory",
}
