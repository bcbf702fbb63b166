"""A copy to or from global memory, as the requests that its pipe makes: one for each line that a row touches."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array
from asc_isa.products import Space
from asc_isa.timing.chips import ChipTiming
from interpreter.plans.footprint import Footprint, ranges
from interpreter.timing.work import Work


class Requests(NamedTuple):
    sectors: Array  # each once, counted from the start of the line that the copy's address lies in
    size: int  # the bytes that it moves
    number_if_aligned: int
    bytes_from_l2: int  # with each row rounded up to the least that L2 hands out
    straddling: float  # how many times the bytes that it would take from the memory if each row were aligned


@lru_cache(maxsize=8192)
def requests_of(footprint: Footprint, into_line: int, chip: ChipTiming) -> Requests:
    """`into_line` is how far its address lies into a line."""
    starts, ends = (each + into_line for each in footprint.runs)

    def touched(unit: int) -> Array:
        return (ends - 1) // unit - starts // unit + 1

    def needed(unit: int) -> int:
        return int((-((starts - ends) // unit)).sum())

    sectors = ranges(starts // chip.sector_bytes, touched(chip.sector_bytes))
    straddling = int(touched(chip.alignment_bytes).sum()) / needed(chip.alignment_bytes)
    from_l2 = needed(chip.least_hit_bytes) * chip.least_hit_bytes
    return Requests(np.unique(sectors), int((ends - starts).sum()), needed(chip.line_bytes), from_l2, straddling)


def _is_into_cube(work: Work) -> bool:
    return any(region.pointer.space not in (Space.GM, Space.UB) for region in work.writes)


def cycles_a_request(work: Work, cores: int, chip: ChipTiming, is_miss: bool = False) -> float:
    """`cores` is how many load the same addresses at the same time."""
    if _is_into_cube(work):
        alone, in_turn = chip.l1_request_cycles, chip.l1_same_address_cycles
    else:
        alone, in_turn = chip.request_cycles, chip.same_address_cycles
    if is_miss and work.bypasses_l2:
        alone += chip.bypass_cycles
    return max(alone, cores * in_turn)


@lru_cache(maxsize=8192)
def pipe_cycles(work: Work, into_line: int, cores: int, chip: ChipTiming) -> tuple[Requests, float, float]:
    """Returns its requests, and their cycles if all hit L2 and if all miss it.

    A request takes as long however few its bytes are, unless the 950 loads them from L2.
    """
    assert work.in_global_memory is not None
    requests = requests_of(work.in_global_memory.footprint, into_line, chip)
    number = round(requests.number_if_aligned * requests.straddling)
    full_lines = requests.bytes_from_l2 / chip.line_bytes
    hits = min(full_lines * requests.straddling, number) * cycles_a_request(work, cores, chip)
    misses = number * cycles_a_request(work, cores, chip, is_miss=True)
    return requests, hits, misses
