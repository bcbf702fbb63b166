"""What the copies in bursts have in common: their forms' tags, and their rules."""

from asc_isa.faults import WARNING, Code
from asc_isa.fractals import rounded_up
from asc_isa.instruction import Call
from asc_isa.products import BLOCK
from asc_isa.rules import Breach, Rule, rule

WHOLE, GAPS, STRIDES = "whole", "gaps", "strides"
MOST_BURSTS = 4095
BUILTIN_NOTE = "The C API has no such call: the name is that of the compiler's builtin."

TARGETS_OVERLAP = Rule(Code.OVERLAP, "the parts of one copy should not write the same bytes", severity=WARNING)
PASSES_OVERLAP = Rule(Code.OVERLAP, "a copy in loop mode must not write any byte twice")


def aligned_stride(name: str) -> Rule:
    @rule(Code.ALIGNMENT, f"`{name}` must equal `len_burst` or be a multiple of 32 bytes")
    def check(call: Call) -> Breach | None:
        stride = call[name]
        if stride % BLOCK and stride != call["len_burst"]:
            return Breach(name, f"found {stride}", f"use {rounded_up(stride, BLOCK)}")
        return None

    return check


def in_blocks(call: Call) -> tuple[int, int, int, int]:
    """Of a copy whose length and gaps count blocks: the count, and in bytes the length and the two strides."""
    if call.tag == WHOLE:
        return 1, call["size"] // BLOCK * BLOCK, 0, 0
    count, length = call["n_burst"], call["len_burst"] * BLOCK
    return count, length, length + call["src_gap"] * BLOCK, length + call["dst_gap"] * BLOCK
