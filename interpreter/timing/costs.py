"""How long a piece of work keeps its own pipe, whatever the other cores do."""

from __future__ import annotations

from enum import Enum, auto
from math import prod
from typing import NamedTuple

from asc_isa.products import Pipe, Space
from asc_isa.timing import ChipTiming
from interpreter.plans.regions import Region
from interpreter.timing.work import Role, Work


class Cost(NamedTuple):
    """In cycles."""

    busy: float = 0  # until the pipe can start its next call
    latency: float = 0  # from then until the result is there for a signal or a barrier


class Loss(Enum):
    """Why a call takes longer than its bytes need."""

    SHORT_ROWS = auto()
    UNALIGNED = auto()
    BANK_CONFLICT = auto()


def losses_of(work: Work, address: int, chip: ChipTiming) -> dict[Loss, float]:
    """Returns the cycles that it would save without each."""
    return {}


def bytes_of(region: Region) -> int:
    return prod(region.shape) * region.dtype.size


def cost_of(work: Work, chip: ChipTiming) -> Cost:
    if work.role is not Role.WORK:
        return Cost()
    if work.passes:
        return Cost(chip.start_up_cycles + sum(count * len(calls) for count, calls in work.passes))
    if work.pipe is Pipe.M and len(work.reads) > 1:
        left, right = work.reads[:2]
        return Cost(bytes_of(left) / 512 * right.shape[0], chip.start_up_cycles)
    size = max(map(bytes_of, (*work.reads, *work.writes)), default=0)
    spaces = {region.pointer.space for region in (*work.reads, *work.writes)}
    latency = chip.cycles(chip.gm_latency_us) if Space.GM in spaces else chip.start_up_cycles
    return Cost(size / _bytes_a_cycle(work.pipe, spaces, chip), latency)


def _bytes_a_cycle(pipe: Pipe, spaces: set[Space], chip: ChipTiming) -> float:
    if pipe is Pipe.FIX:
        return chip.fixpipe_bytes_a_cycle
    if pipe is Pipe.MTE1:
        return chip.l0b_bytes_a_cycle if Space.L0B in spaces else chip.l0a_bytes_a_cycle
    if Space.GM in spaces:
        return chip.gm_l1_bytes_a_cycle if Space.L1 in spaces else chip.gm_ub_bytes_a_cycle
    return chip.vector_bytes_a_cycle
