"""The vector calls that take more than a cycle for 256 bytes, by the names of their instructions.

The source is asc-devkit's Vector指令理论性能汇总.md for A2 and A3, and its Reg矢量计算接口理论性能汇总.md for the 950.
"The cost model" is pto-isa's include/pto/costmodel.
"""

from __future__ import annotations

from typing import NamedTuple, TypeVar

from asc_isa.instruction import Overload
from asc_isa.products import VL, Product

_Figure = TypeVar("_Figure")


class Rate(NamedTuple):
    """Whichever of the two is slower holds."""

    cycles: float = 1  # for 256 bytes
    most_elements: float = VL  # in a cycle

    def cycles_for(self, element_size: int) -> float:
        return max(self.cycles, VL / element_size / self.most_elements)


def by_name(rates: dict[str, _Figure]) -> dict[str, _Figure]:
    """Takes a table whose keys list several names."""
    return {name: rate for names, rate in rates.items() for name in names.split()}


_SPECIAL_FUNCTIONS = """asc_exp asc_log asc_ln asc_sqrt asc_div asc_exp_sub TEXP TLOG TSQRT TDIV TDIVS TRECIP
    TROWEXPANDDIV TCOLEXPANDDIV TROWEXPANDEXPDIF TCOLEXPANDEXPDIF"""
_SORTS, _MERGES = "asc_bitsort TSORT32", "asc_mrgsort4 TMRGSORT"
_SORTING = Rate(16)  # two records of 8 bytes in a cycle
_GATHERING = Rate(most_elements=5)

_ON_A2 = by_name(
    {
        _SPECIAL_FUNCTIONS: Rate(most_elements=32),
        _SORTS: _SORTING,
        _MERGES: Rate(78 / 4),  # the cost model has 78 cycles for 128 records
        "asc_fma asc_reduce asc_squeeze TMULADDDST TGATHER": Rate(2),
        "asc_gather_datablock TGATHERB": Rate(3),
        "asc_gather vgather TSCATTER": _GATHERING,
        "asc_repeat_reduce_sum asc_repeat_reduce_max asc_repeat_reduce_min vcadd_accumulate": Rate(7),
    }
)
# From the cost model: what a tile call takes for each row, besides its repeats.
_A_ROW_ON_A2 = by_name({"TROWSUM TROWMAX TROWMIN": 6, "TROWEXPAND": 13, "TCOLSUM TCOLMAX TCOLMIN": 17})
_ON_950 = by_name(
    {
        _SPECIAL_FUNCTIONS: Rate(most_elements=16),
        _SORTS: _SORTING,
        _MERGES: _SORTING,
        "asc_squeeze": Rate(5),
        "asc_unsqueeze": Rate(4),
        "asc_rint asc_round asc_floor asc_ceil asc_trunc asc_loadalign_deintlv asc_storealign_intlv": Rate(2),
        "asc_load asc_store": Rate(2),  # each is two unaligned accesses
        "asc_gather asc_gather_datablock asc_scatter asc_mull TGATHER TGATHERB TSCATTER": Rate(2),
        "asc_frequency_histogram asc_cumulative_histogram THISTOGRAM": Rate(4),
    }
)
_SLOWER_ON_INTEGERS_950 = frozenset(
    ["asc_add", "asc_add_scalar", "asc_sub", "asc_mul", "asc_mul_scalar", "asc_abs", "asc_neg", "vmula", "asc_arange"]
)
# Other conversions take two cycles.
_QUICK_CONVERSIONS_950 = frozenset(
    ["asc_float2half", "asc_float2bfloat16", "asc_half2float", "asc_bfloat162float", "asc_muls"]
)

# A library call that is one line of the trace stands for the vendor's steps, each a cycle for 256 bytes but a sort's.
_STEPS = {
    "rescale": 3,  # as in AscendDequant: a conversion, a product and a conversion
    "copy_strided": 1,  # as in Broadcast
    "fill_strided": 1,
    "reduce_rows": 2,  # assumed, as are those below
    "sort_rows": 3,  # a sort and two merges
}
_STEPS_BY_MODULE = {"vector.functions": 20, "tile.composed": 8}
_NO_WORK = "system.libraries"  # what a library says about the calls around it


def library_steps(overload: Overload) -> int:
    """Returns 0 for any other call."""
    return _STEPS.get(overload.instruction.name) or _STEPS_BY_MODULE.get(overload.instruction.module, 0)


def is_assumed(overload: Overload) -> bool:
    """Whether it stands for many of the vendor's steps."""
    return library_steps(overload) > 0 or overload.instruction.module == "reg.wide"


def takes_no_time(overload: Overload) -> bool:
    return overload.instruction.module == _NO_WORK


def cycles_a_row_on_a2(overload: Overload) -> float:
    return _A_ROW_ON_A2.get(overload.instruction.name, 0)


def cycles_a_repeat(overload: Overload, product: Product, element_size: int) -> float:
    """Returns the cycles for 256 bytes of its widest operand: on the 950, those of one of its two units."""
    name = overload.instruction.name
    if steps := library_steps(overload):
        return steps * (Rate(most_elements=2).cycles_for(element_size) if name == "sort_rows" else 1)
    if product is not Product.A950:
        if name == "TGATHER" and "src1" in overload.types_by_name:  # by indices, and not by a pattern
            return _GATHERING.cycles_for(element_size)
        is_half_by_blocks = name.startswith("asc_datablock_reduce") and element_size == 2
        return 7 if is_half_by_blocks else _ON_A2.get(name, Rate()).cycles_for(element_size)
    if name in _ON_950:
        return _ON_950[name].cycles_for(element_size)
    if overload.instruction.module == "reg.conversions":
        return 1 if name in _QUICK_CONVERSIONS_950 else 2
    return 2 if name in _SLOWER_ON_INTEGERS_950 and overload.types and not overload.types[0].is_float else 1
