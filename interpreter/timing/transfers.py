"""A copy to or from global memory, as the requests that its pipe makes: one for each line that a row touches."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from asc_isa.numerics import Array
from asc_isa.products import Space
from asc_isa.timing.chips import ChipTiming
from interpreter.plans.footprint import Footprint
from interpreter.timing.work import Work


class Requests(NamedTuple):
    sectors: Array  # each once, counted from the start of the line that the copy's address lies in
    size: int  # the bytes that it moves
    number_if_aligned: int
    straddling: float  # how many times the bytes that it would take from the memory if each row were aligned


@lru_cache(maxsize=8192)
def requests_of(footprint: Footprint, into_line: int, chip: ChipTiming) -> Requests:
    """`into_line` is how far its address lies into a line."""
    starts, ends = (each + into_line for each in footprint.runs)

    def touched(unit: int) -> Array:
        return (ends - 1) // unit - starts // unit + 1

    def needed(unit: int) -> int:
        return int((-((starts - ends) // unit)).sum())

    counts = touched(chip.sector_bytes)
    sectors = np.repeat(starts // chip.sector_bytes - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
    straddling = int(touched(chip.alignment_bytes).sum()) / needed(chip.alignment_bytes)
    return Requests(np.unique(sectors), int((ends - starts).sum()), needed(chip.line_bytes), straddling)


def cycles_a_request(work: Work, chip: ChipTiming) -> float:
    is_into_cube = any(region.pointer.space not in (Space.GM, Space.UB) for region in work.writes)
    return chip.l1_request_cycles if is_into_cube else chip.request_cycles


def pipe_cycles(work: Work, requests: Requests, hit_rate: float, chip: ChipTiming) -> float:
    """A request takes as long however few its bytes are, unless they are loaded from L2."""
    each = cycles_a_request(work, chip)
    number = round(requests.number_if_aligned * requests.straddling)
    full_lines = len(requests.sectors) * chip.sector_bytes / chip.line_bytes
    hits = min(full_lines * requests.straddling, number) * each
    misses = number * (each + work.bypasses_l2 * chip.bypass_cycles)
    return hit_rate * hits + (1 - hit_rate) * misses
