"""How many calls a profile takes: it keeps the times of each in memory."""

from __future__ import annotations

from asc_isa.faults import Code, Fault
from assembler.support.limits import Limits

_BYTES_FOR_A_CALL = 224  # at the peak, while the report is made


def most_calls(limits: Limits) -> int:
    return limits.memory // _BYTES_FOR_A_CALL


def too_many_calls(limits: Limits) -> Fault:
    message = f"this makes more than {most_calls(limits):,} calls, which are all that a profile holds in its memory"
    way_out = f"profile a smaller problem, or raise --max-memory by {_BYTES_FOR_A_CALL} bytes for each further call"
    return Fault(Code.LIMIT, message, help=way_out)
