"""From the calls of a vector function to what the 950 executes: the unit, cycles and registers of each step."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from math import ceil, gcd
from typing import NamedTuple

from asc_isa.families.sync.pipes import MEM_BAR
from asc_isa.families.system.assignments import REGISTER_COPY
from asc_isa.instruction import Call
from asc_isa.params import MASK_REGISTER, PointerType, RegisterType
from asc_isa.products import Pipe, Space
from asc_isa.timing import register_rates as rates
from asc_isa.timing.vector_rates import cycles_a_repeat
from asc_isa.values import Pointer

_GROUPS = 8  # of two banks each. A group serves one store in a cycle, and each bank one load
_SHUFFLES = ("asc_intlv", "asc_deintlv")


class Ports(Enum):
    """Those of which a step needs one. It prefers the first, which leaves the other to steps that have no choice."""

    ARITHMETIC = (1, 0)
    FIRST_ARITHMETIC = (0,)
    LOAD = (3, 2)
    SINGLE_LOAD = (3,)
    STORE = (2,)
    NONE = ()


PORT_COUNT = 4
Registers = tuple[Hashable, ...]


class Step(NamedTuple):
    ports: Ports
    cycles: int  # for which it keeps its port
    latency: int
    reads: Registers = ()
    writes: Registers = ()
    is_barrier: bool = False


@lru_cache(maxsize=4096)
def steps_of(calls: tuple[Call, ...], with_conflicts: bool) -> tuple[Step, ...]:
    steps: list[Step] = []
    at = 0
    while at < len(calls):
        call, routine = calls[at], rates.routine_of(calls[at].overload)
        reads, writes = _registers(call)
        if routine is None:
            steps.append(_step(call, reads, writes, with_conflicts))
        elif shuffles := _shuffles_before_a_pair(calls, at):
            # The vendor's routine works on the two registers as they are, so the trace's shuffles cost nothing.
            steps[-shuffles:] = [each._replace(ports=Ports.NONE, cycles=0, latency=0) for each in steps[-shuffles:]]
            results = _registers(calls[at + 2])[1]
            steps += _routine_steps(routine, reads, results)
            at += 2
        else:
            steps += _on_one_register(routine, reads, writes)
        at += 1
    return tuple(steps)


def _registers(call: Call) -> tuple[Registers, Registers]:
    """Returns those that it reads, and those that it writes."""
    sources = {param.name for param in call.overload.params if not param.written}
    registers = {
        name: operand.buffer
        for name, operand in call.operands.items()
        if isinstance(operand, Pointer) and operand.space is Space.REGISTER
    }
    keeps_lanes = call.operands.get("merging") or call.overload.instruction.name in rates.ACCUMULATING
    reads = tuple(register for name, register in registers.items() if keeps_lanes or name in sources)
    return reads, tuple(register for name, register in registers.items() if name not in sources)


def _step(call: Call, reads: Registers, writes: Registers, with_conflicts: bool) -> Step:
    overload = call.overload
    if overload.instruction is MEM_BAR:
        return Step(Ports.NONE, 0, 0, is_barrier=True)
    if overload.instruction is REGISTER_COPY or overload.pipe is not Pipe.V:
        return Step(Ports.NONE, 0, 0, reads, writes)
    types = overload.meant.types_by_name
    size = max((dtype.size for dtype in overload.types), default=4)
    cycles, is_single = ceil(cycles_a_repeat(overload, call.product, size)), rates.is_issued_singly(overload)
    if not (pointers := [name for name, each in types.items() if isinstance(each, PointerType)]):
        if all(each == MASK_REGISTER for each in types.values() if isinstance(each, RegisterType)):
            return Step(Ports.NONE, 0, rates.MASK_LATENCY, reads, writes)  # masks have a unit of their own
        ports = Ports.FIRST_ARITHMETIC if is_single else Ports.ARITHMETIC
        return Step(ports, cycles, rates.latency_of(overload), reads, writes)
    is_store = pointers[0].startswith("dst")
    if "block_stride" in types:
        stride = call.operands.get("block_stride") if with_conflicts else 1
        cycles, is_single = _strided_cycles(stride if isinstance(stride, int) and stride else 1, is_store), True
    if is_store:
        return Step(Ports.STORE, cycles, cycles - 1 + rates.STORE_LATENCY, reads)
    return Step(Ports.SINGLE_LOAD if is_single else Ports.LOAD, cycles, cycles - 1 + rates.LOAD_LATENCY, reads, writes)


def _strided_cycles(stride: int, is_store: bool) -> int:
    """Blocks at a stride go at half the rate, and those that meet in a group take turns."""
    return 2 * gcd(stride, _GROUPS) if is_store else max(2, gcd(stride, 2 * _GROUPS))


def _shuffles_before_a_pair(calls: Sequence[Call], at: int) -> int:
    """Recognises 64-bit arithmetic on a tensor of two registers, or else returns 0.

    The recorder interleaves each source and the mask, issues the call for each register, and parts the halves again.
    """

    def is_shuffle(index: int) -> bool:
        return 0 <= index < len(calls) and calls[index].overload.instruction.name in _SHUFFLES

    if not (is_shuffle(at + 2) and calls[at + 1].overload is calls[at].overload):
        return 0
    sources, count = set(_registers(calls[at + 1])[0]), 0
    while is_shuffle(at - count - 1) and not sources.isdisjoint(_registers(calls[at - count - 1])[1]):
        count += 1
    return count


def _on_one_register(routine: rates.Routine, reads: Registers, writes: Registers) -> Iterator[Step]:
    """The vendor parts each source into its halves, and joins those of the result."""
    halves = tuple(("halves", register) for register in reads)
    for register, parted in zip(reads[:-1], halves):  # the last is the mask
        yield Step(Ports.FIRST_ARITHMETIC, 1, rates.LATENCY, (register,), (parted,))
    yield from _routine_steps(routine, (*halves[:-1], reads[-1]), ("halves",))
    yield Step(Ports.FIRST_ARITHMETIC, 1, rates.LATENCY, ("halves",), writes)


def _routine_steps(routine: rates.Routine, reads: Registers, writes: Registers) -> Iterator[Step]:
    """Its calls are spread evenly over the links of its chain."""
    for number in range(routine.calls):
        link = number * routine.chain // routine.calls
        sources = (link - 1,) if link else reads
        results = writes if link == routine.chain - 1 else (link,)
        yield Step(Ports.ARITHMETIC, rates.ROUTINE_CALL_CYCLES, rates.LATENCY, sources, results)
