"""How long a vector function of the 950 takes. Its calls run out of order, so its busiest unit decides."""

from __future__ import annotations

from functools import lru_cache
from math import gcd
from typing import NamedTuple

from asc_isa.families.sync.pipes import MEM_BAR
from asc_isa.instruction import Call
from asc_isa.params import PointerType
from asc_isa.products import Pipe
from asc_isa.timing.chips import ChipTiming
from asc_isa.timing.vector_rates import cycles_a_repeat
from interpreter.timing.work import Passes

_GROUPS = 8  # of two banks each. A group serves one store in a cycle, and each bank one load


class Demand(NamedTuple):
    """The cycles that calls ask of each kind of unit."""

    arithmetic: float = 0
    loads: float = 0
    stores: float = 0
    barriers: float = 0

    def cycles(self, chip: ChipTiming) -> float:
        accesses = (self.loads + self.stores) / chip.ub_accesses_a_cycle
        busiest = max(self.arithmetic / chip.arithmetic_units, accesses, self.stores)
        return chip.function_cycles + busiest + self.barriers * chip.barrier_cycles


def function_cycles(function: tuple[Passes, ...], chip: ChipTiming, with_conflicts: bool = True) -> float:
    total = [0.0] * len(Demand._fields)
    for times, calls in function:
        for unit, cycles in enumerate(_of_pass(calls, with_conflicts)):
            total[unit] += times * cycles
    return Demand(*total).cycles(chip)


@lru_cache(maxsize=4096)
def _of_pass(calls: tuple[Call, ...], with_conflicts: bool) -> Demand:
    return Demand(*map(sum, zip(*(_of_call(call, with_conflicts) for call in calls))))


def _of_call(call: Call, with_conflicts: bool) -> Demand:
    overload = call.overload
    if overload.instruction is MEM_BAR:
        return Demand(barriers=1)
    if overload.pipe is not Pipe.V or overload.instruction.module == "reg.masks":
        return Demand()  # other units work these out, beside the vector calls
    size = max((dtype.size for dtype in overload.types), default=4)
    cycles = cycles_a_repeat(overload, call.product, size)
    if not any(isinstance(param.type, PointerType) for param in overload.params):
        return Demand(arithmetic=cycles)
    is_store = not any(param.written for param in overload.params) and overload.returns is None
    if "block_stride" in overload.types_by_name:
        stride = call.operands.get("block_stride") if with_conflicts else 1
        cycles = _strided_cycles(stride if isinstance(stride, int) and stride else 1, is_store)
    return Demand(stores=cycles) if is_store else Demand(loads=cycles)


def _strided_cycles(stride: int, is_store: bool) -> float:
    """Blocks at a stride go at half the rate, and those that meet in a group take turns."""
    return 2 * gcd(stride, _GROUPS) if is_store else max(2, gcd(stride, 2 * _GROUPS))
