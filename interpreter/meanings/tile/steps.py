"""What PTO's routines for tiles in UB have in common: how they address rows, order pipes and leave the mask."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from asc_isa.dtypes import U8, UNSIGNED_OF_SIZE
from asc_isa.families.tile.in_ub import APART
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, Pipe
from asc_isa.tiles import Tile
from interpreter import regions
from interpreter.effects import Effect, Plan
from interpreter.issue import Issue
from interpreter.meanings.sync.pipes import barrier, handshake
from interpreter.meanings.tile.matrices import rounded_up
from interpreter.meanings.vector.overlap import share_bytes
from interpreter.regions import Region
from interpreter.settings import ALL_LANES, COUNTER_MODE, MASK, Mask

VECTOR_BARRIER = barrier(Pipe.V)


def as_bits(tile: Tile) -> Tile:
    return tile.cast(UNSIGNED_OF_SIZE[tile.dtype.size])


def pitch(tile: Tile) -> int:
    """PTO's RowStride, in elements."""
    return tile.cols if tile.layout in ("ND", "ZZ", "ZN") else 1


def rows_of(tile: Tile, shape: tuple[int, int] | None = None, corner: tuple[int, int] = (0, 0)) -> Region:
    """Runs of neighbours at the tile's pitch, whatever its layout and size: by default its valid region."""
    step, size = pitch(tile), tile.dtype.size
    return regions.strided(tile.pointer.plus(corner[0] * step + corner[1]), shape or tile.valid, (step * size, size))


def in_blocks(tile: Tile, count: int) -> int:
    """A number of elements, rounded up to whole blocks."""
    return rounded_up(count, BLOCK // tile.dtype.size)


def filled(region: Region, value: Array | int = 0) -> Plan:
    stored = np.asarray(value, region.dtype.storage)
    return Plan([], [region], lambda: stored)


def require_apart(results: Iterable[Region], sources: Sequence[Region], in_order: bool = False) -> None:
    """A routine that works `in_order` may write a result over a source, if it starts there and advances no faster."""
    for result in results:
        for source in sources:
            if share_bytes(result, source) and not (in_order and _follows(result, source)):
                found = f"it shares bytes with `{result.pointer.operand}`"
                raise APART.broken(source.pointer.operand, found, "give each a place of its own")


def _follows(result: Region, source: Region) -> bool:
    if result.strides is None or source.strides is None or result.pointer.address != source.pointer.address:
        return False
    return all(
        count == 1 or ours <= theirs for count, ours, theirs in zip(result.shape, result.strides, source.strides)
    )


def scratch(used: Iterable[Region], results: Sequence[Region] = ()) -> list[Region]:
    """The scratch space of a plan, less what its results then cover."""

    def addresses(region: Region) -> Array:
        assert region.footprint is not None
        return region.footprint.bytes() + region.pointer.address

    left = []
    for region in used:
        if covered := [addresses(result) for result in results if share_bytes(result, region)]:
            offsets = np.setdiff1d(addresses(region), np.concatenate(covered)) - region.pointer.address
            region = regions.indexed(region.pointer, offsets, U8)
        left.append(region)
    return left


def across_barrier(plan: Plan) -> list[Effect]:
    """For a routine that reads its sources before a barrier of the vector unit, and writes its results behind it."""
    return [Plan(plan.reads, []), VECTOR_BARRIER, plan]


def handshakes(*pairs: tuple[Pipe, Pipe]) -> list[Effect]:
    return [signal for source, target in pairs for signal in handshake(source, target)]


def by_scalar_unit(plan: Plan) -> list[Effect]:
    return [*handshake(Pipe.V, Pipe.S), plan._replace(pipe=Pipe.S), *handshake(Pipe.S, Pipe.V)]


def reset_mask(issue: Issue) -> None:
    issue.set(MASK, Mask(ALL_LANES))
    issue.set(COUNTER_MODE, False)
