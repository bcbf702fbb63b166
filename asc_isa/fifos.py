"""PTO's TPipe: a ring of slots through which a cube core and its vector cores hand each other tiles."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from asc_isa.dtypes import U8, U32
from asc_isa.faults import Code, Fault, not_simulated
from asc_isa.params import option
from asc_isa.products import BLOCK, Product
from asc_isa.tile_enums import DIRECTION, STORE_PHASE
from asc_isa.values import Pointer

FIFO_OPTIONS = (
    option("dir", DIRECTION, None),
    option("slot_size", U32, None, low=1),
    option("slots", U32, 2, low=1, high=1024),
    option("local_slots", U32, 2, low=1, high=1024),
    option("flag", U8, 0, high=14),
    option("c2v", U32, 0, multiple=BLOCK),
    option("v2c", U32, 0, multiple=BLOCK),
    option("phase", STORE_PHASE, "Unspecified"),
)


class Fifo(NamedTuple):
    line: int  # of its declaration: another one starts again at the first slot
    ring: Pointer | None  # None on the 950, where the slots can lie in the consumer's own memory
    dir: str
    slot_size: int
    slots: int
    local_slots: int  # how many slots the consumer loads into, in turn
    flag: int  # the first of its two or four cross-core flags
    c2v: int  # where the slots start in UB
    v2c: int  # where the slots start in L1
    phase: str  # of the stores of accumulators: Final where C++ has EN_UNIT_FLAG

    @property
    def is_two_way(self) -> bool:
        return self.dir == "DIR_BOTH"

    @property
    def period(self) -> int:
        """The number of slots that the consumer frees at a time."""
        return self.slots if self.slots <= 2 else self.slots // 2

    def waits_before(self, index: int) -> bool:
        """Returns whether the producer waits for free slots before the push with this number."""
        return index >= self.slots and index % self.period == 0

    def unclaimed_signals(self, pushes: int) -> int:
        """Returns how often the consumer frees slots that none of so many pushes has waited for."""
        return pushes // self.period - sum(map(self.waits_before, range(pushes)))


def make_fifo(product: Product, line: int, pointer: Pointer | None, options: Mapping[str, Any]) -> Fifo:
    """Returns the fifo that a `.fifo` line declares."""
    direction = options["dir"]
    if direction is None or options["slot_size"] is None:
        raise Fault(Code.SYNTAX, "a fifo needs `dir` and `slot_size`", help="write dir=DIR_C2V slot_size=BYTES")
    if direction.endswith("_GM") and product is not Product.A950:
        way_out = f"on {product} every fifo goes through global memory: use {direction.removesuffix('_GM')}"
        raise Fault(Code.UNSUPPORTED_PRODUCT, f"{direction} exists only on 950", operand="dir", help=way_out)
    if direction in ("DIR_V2C_CTRL", "DIR_BOTH_GM"):
        raise not_simulated(f"{direction}, which PTO's device code leaves unfinished", operand="dir")
    in_gm = product is not Product.A950 or direction.endswith("_GM")
    if in_gm and pointer is None:
        raise Fault(
            Code.SYNTAX, "this fifo has its slots in global memory", help="write `.fifo NAME = POINTER dir=...`"
        )
    fifo = Fifo(line, pointer if in_gm else None, **{**options, "dir": direction.removesuffix("_GM")})
    if fifo.is_two_way and fifo.flag > 12:
        raise Fault(Code.RANGE, "a two-way fifo takes four flags, so `flag` must be 0 to 12", operand="flag")
    return fifo
