"""How the 950 runs the register calls of a vector function, by the names of their instructions.

Which calls issue two at a time is from asc-devkit's Reg矢量计算接口指令单双发汇总.md. The latencies are from pto-isa's
cost model (include/pto/costmodel/a5/VfSim/params), and a call that it does not list is taken to be like a sum.
"""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.instruction import Overload
from asc_isa.timing.vector_rates import by_name

# In cycles from a call's start until another can start on its result.
LATENCY = 4
MASK_LATENCY = 2
LOAD_LATENCY = 6
STORE_LATENCY = 9  # until the bytes are in UB
_LATENCIES = by_name(
    {
        "asc_abs": 2,
        "asc_max asc_min asc_max_scalar asc_min_scalar asc_and asc_or asc_xor asc_not asc_select": 3,
        "asc_shiftleft asc_shiftright asc_duplicate asc_duplicate_scalar": 3,
        "asc_mul asc_mul_scalar asc_mull asc_axpy asc_madd vmula vmadd": 5,
        "asc_exp asc_exp_sub asc_ln asc_sqrt asc_reduce_max asc_reduce_min": 13,
        "asc_div": 14,
        "asc_reduce_sum": 19,
    }
)
_SINGLY_ISSUED_MODULES = ("reg.reductions", "reg.rearrange", "reg.squeeze", "reg.indexed")
_SINGLY_ISSUED = ("asc_duplicate", "asc_loadalign_deintlv", "asc_loadalign_downsample")
# These read their destination too, as does a call with `merging`.
ACCUMULATING = frozenset(
    ["asc_axpy", "asc_madd", "vmula", "vmadd", "asc_copy", "asc_frequency_histogram", "asc_cumulative_histogram"]
)


class Routine(NamedTuple):
    """What the vendor's library issues for arithmetic on 64 lanes of 64 bits, as low halves and high halves."""

    calls: int
    chain: int  # the most of them that depend on each other in a row


# Counted in asc-devkit's impl/basic_api/reg_compute/dav_3510.
_ROUTINES = by_name(
    {
        "vadd_b64 vsub_b64": Routine(2, 2),
        "vmul_b64": Routine(3, 3),
        "vdiv_b64": Routine(124, 60),
        "vmax_b64 vmin_b64": Routine(10, 4),
        "vshl_b64 vshr_b64": Routine(6, 2),
        "vcadd_b64": Routine(12, 6),
    }
)
_COMPARISON = Routine(4, 2)
ROUTINE_CALL_CYCLES = 2  # most of their calls are sums and products of integers


def latency_of(overload: Overload) -> int:
    return _LATENCIES.get(overload.instruction.name, LATENCY)


def is_issued_singly(overload: Overload) -> bool:
    """Whether only one of the two units of its kind can run it."""
    return overload.instruction.module in _SINGLY_ISSUED_MODULES or overload.instruction.name in _SINGLY_ISSUED


def routine_of(overload: Overload) -> Routine | None:
    """Returns None for a call that the chip has."""
    if overload.instruction.module != "reg.wide":
        return None
    return _ROUTINES.get(overload.instruction.name, _COMPARISON)
