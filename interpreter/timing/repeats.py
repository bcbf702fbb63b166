"""A vector call on UB as its repeats of 256 bytes, and how they collide in the banks of A2 and A3."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod

import numpy as np

from asc_isa.fractals import boxes
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, BLOCKS, VL
from interpreter.plans.regions import Region

_GROUPS = 16  # of banks; neighbouring blocks lie in neighbouring groups
_BLOCKS_IN_A_ROW_OF_BANKS = (64 << 10) // BLOCK
_SAMPLED_REPEATS = 16  # the pattern of groups comes round again by then
_NO_BLOCK = -1

# The blocks of the first repeats, 8 for each.
Blocks = tuple[int, ...]


def _rows(region: Region) -> tuple[int, int]:
    """Returns how many rows it has, and their length. No repeat reaches from one row into the next."""
    count = prod(region.shape)
    if len(region.shape) < 2 or (region.footprint and region.footprint.dense and not region.footprint.high % VL):
        return 1, count
    return region.shape[0], count // region.shape[0]


def repeats_of(region: Region) -> int:
    rows, length = _rows(region)
    return rows * boxes(length * region.dtype.size, VL)


def _first_blocks(region: Region, repeats: int) -> Blocks | None:
    """Returns None for an operand that moves less than a block in a repeat, and so hardly counts."""
    count, per_block = prod(region.shape), BLOCK // region.dtype.size
    rows, length = _rows(region)
    if count < repeats * per_block:
        return None
    width = boxes(length, max(repeats // rows, 1) * per_block) * per_block
    in_a_row = boxes(length, width)
    repeat, lane = np.ogrid[: min(repeats, _SAMPLED_REPEATS), : BLOCKS * per_block : per_block]
    column = repeat % in_a_row * width + lane
    elements = repeat // in_a_row * length + column
    is_used = (lane < width) & (column < length) & (elements < count)
    elements = elements * is_used
    if region.strides is not None:
        offsets = sum(at * stride for at, stride in zip(np.unravel_index(elements, region.shape), region.strides))
    else:
        listed = np.full(count, _NO_BLOCK)
        listed[slice(None) if region.enabled is None else region.enabled.ravel()] = region.offsets
        offsets = listed[elements]
        is_used &= offsets != _NO_BLOCK
    return tuple(np.where(is_used, (region.pointer.address + offsets) // BLOCK, _NO_BLOCK).ravel().tolist())


def bank_cycles(reads: Sequence[Region], writes: Sequence[Region], repeats: int) -> float:
    """Returns the cycles for which the banks hold a repeat, on average: 1 if nothing collides."""
    sides = ([_first_blocks(region, repeats) for region in side] for side in (reads, writes))
    return _bank_cycles(*(tuple(filter(None, side)) for side in sides))


@lru_cache(maxsize=4096)
def _bank_cycles(reads: tuple[Blocks, ...], writes: tuple[Blocks, ...]) -> float:
    """Two reads or two writes collide in a group, and a read and a write in a bank. Writes come a repeat later."""
    read, written = _by_repeat(reads), _by_repeat(writes)
    cycles = []
    for repeat in range(max(len(read), len(written))):
        loads, stores = (side[repeat] if side else set() for side in (read, written))
        earlier = written[repeat - 1] if repeat and written else set()
        is_crossed = not {_bank(block) for block in loads}.isdisjoint(map(_bank, earlier))
        cycles.append(max(_most_in_a_group(loads), _most_in_a_group(stores), 1 + is_crossed))
    return sum(cycles) / len(cycles) if cycles else 1


def _by_repeat(operands: tuple[Blocks, ...]) -> list[set[int]]:
    if not operands:
        return []
    blocks: Array = np.hstack([np.reshape(each, (-1, BLOCKS)) for each in operands])
    return [set(repeat) - {_NO_BLOCK} for repeat in blocks.tolist()]


def _bank(block: int) -> tuple[int, int]:
    return block // _BLOCKS_IN_A_ROW_OF_BANKS, block % _GROUPS


def _most_in_a_group(blocks: set[int]) -> int:
    groups = [block % _GROUPS for block in blocks]
    return max(map(groups.count, groups), default=0)
