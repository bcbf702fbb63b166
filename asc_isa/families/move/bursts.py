"""What the copies in bursts have in common: their forms' tags, and their rules."""

from asc_isa.faults import WARNING
from asc_isa.instruction import Call
from asc_isa.products import BLOCK
from asc_isa.rules import Breach, Rule, rule

WHOLE, GAPS, STRIDES = "whole", "gaps", "strides"
MOST_BURSTS = 4095

TARGETS_OVERLAP = Rule("overlap", "the parts of one copy should not write the same bytes", severity=WARNING)
PASSES_OVERLAP = Rule("overlap", "a copy in loop mode must not write any byte twice")


def aligned_stride(name: str) -> Rule:
    @rule("alignment", f"`{name}` must equal `len_burst` or be a multiple of 32 bytes")
    def check(call: Call) -> Breach | None:
        stride = call[name]
        if stride % BLOCK and stride != call["len_burst"]:
            return Breach(name, f"found {stride}", f"use {-(-stride // BLOCK) * BLOCK}")
        return None

    return check


def in_blocks(call: Call, side: str) -> tuple[int, int, int]:
    """The count, length and stride in bytes of a copy whose length and gaps count blocks."""
    if call.tag == WHOLE:
        return 1, call["size"] // BLOCK * BLOCK, 0
    return call["n_burst"], call["len_burst"] * BLOCK, (call["len_burst"] + call[f"{side}_gap"]) * BLOCK
