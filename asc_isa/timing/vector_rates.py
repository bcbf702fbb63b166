"""The vector calls that take more than a cycle for 256 bytes, by the names of their instructions.

The source is asc-devkit's Vector指令理论性能汇总.md for A2 and A3, and its Reg矢量计算接口理论性能汇总.md for the 950.
"""

from __future__ import annotations

from typing import NamedTuple

from asc_isa.instruction import Overload
from asc_isa.products import VL, Product


class Rate(NamedTuple):
    """Whichever of the two is slower holds."""

    cycles: float = 1  # for 256 bytes
    most_elements: float = VL  # in a cycle

    def cycles_for(self, element_size: int) -> float:
        return max(self.cycles, VL / element_size / self.most_elements)


def _by_name(rates: dict[str, Rate]) -> dict[str, Rate]:
    return {name: rate for names, rate in rates.items() for name in names.split()}


_SPECIAL_FUNCTIONS = """asc_exp asc_log asc_ln asc_sqrt asc_div asc_exp_sub TEXP TLOG TSQRT TDIV TDIVS TRECIP
    TROWEXPANDDIV TCOLEXPANDDIV TROWEXPANDEXPDIF TCOLEXPANDEXPDIF"""
_SORTS = "asc_bitsort asc_mrgsort4 TSORT32 TMRGSORT"
_SORTING = Rate(16)  # two records of 8 bytes in a cycle

_ON_A2 = _by_name(
    {
        _SPECIAL_FUNCTIONS: Rate(most_elements=32),
        _SORTS: _SORTING,
        "asc_fma asc_reduce asc_squeeze TMULADDDST": Rate(2),
        "asc_gather_datablock TGATHERB": Rate(3),
        "asc_gather vgather TSCATTER": Rate(most_elements=5),
        "asc_repeat_reduce_sum asc_repeat_reduce_max asc_repeat_reduce_min vcadd_accumulate": Rate(7),
    }
)
_ON_950 = _by_name(
    {
        _SPECIAL_FUNCTIONS: Rate(most_elements=16),
        _SORTS: _SORTING,
        "asc_squeeze": Rate(5),
        "asc_unsqueeze": Rate(4),
        "asc_gather asc_gather_datablock asc_scatter asc_mull TGATHER TGATHERB TSCATTER": Rate(2),
        "asc_frequency_histogram asc_cumulative_histogram THISTOGRAM": Rate(4),
    }
)
_SLOWER_ON_INTEGERS_950 = frozenset(
    ["asc_add", "asc_add_scalar", "asc_sub", "asc_mul", "asc_mul_scalar", "asc_abs", "asc_neg", "vmula"]
)
# These stand for many of the vendor's steps, whose number is assumed.
_ASSUMED_STEPS = {"vector.functions": 20, "vector.rescale": 4, "vector.composite": 2, "tile.composed": 8, "reg.wide": 8}
_WIDE_DIVISION = 220  # the vendor's routine has some 125 calls, most of them on integers


def is_assumed(overload: Overload) -> bool:
    return overload.instruction.module in _ASSUMED_STEPS


def cycles_a_repeat(overload: Overload, product: Product, element_size: int) -> float:
    """Returns the cycles for 256 bytes of its widest operand: on the 950, those of one of its two units."""
    name = overload.instruction.name
    if is_assumed(overload):
        return _WIDE_DIVISION if name == "vdiv_b64" else _ASSUMED_STEPS[overload.instruction.module]
    if product is not Product.A950:
        is_half_by_blocks = name.startswith("asc_datablock_reduce") and element_size == 2
        return 7 if is_half_by_blocks else _ON_A2.get(name, Rate()).cycles_for(element_size)
    if name in _SLOWER_ON_INTEGERS_950 and overload.types and not overload.types[0].is_float:
        return 2
    return _ON_950.get(name, Rate()).cycles_for(element_size)
