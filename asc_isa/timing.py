"""The constants of the timing model, each with its source. docs/profiling.md has the model."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

from asc_isa.products import MOST_AI_CORES, Product

_SAMPLES = "asc-devkit, the samples in 05_best_practices"
_CUBE_PAGE = "asc-devkit, Cube指令理论性能汇总.md"
_VECTOR_PAGE = "asc-devkit, Vector指令理论性能汇总.md"
_COST_MODEL = "pto-isa, include/pto/costmodel"
_MSKPP = "mskpp, arch_info.cpp and resource910b.cpp"
ASSUMED = "assumed: no figure is published"


def _constant(on_a2: float, on_950: float, source: str) -> Any:
    return field(metadata={"a2": on_a2, "950": on_950, "source": source})


@dataclass(frozen=True)
class ChipTiming:
    """One chip. Bandwidths are in TB/s."""

    product: Product
    clock_ghz: float = _constant(1.85, 1.65, _SAMPLES)
    cube_cores: int = _constant(
        MOST_AI_CORES[Product.A2], MOST_AI_CORES[Product.A950], _SAMPLES
    )  # each has two vector cores
    hbm_bandwidth: float = _constant(1.49, 1.63, _SAMPLES)
    l2_bandwidth: float = _constant(5.2, 5.2, _SAMPLES)
    l2_bytes: int = _constant(192 << 20, 128 << 20, _SAMPLES)
    launch_us: float = _constant(1, 1, ASSUMED)

    issue_cycles: float = _constant(2, 2, ASSUMED)  # of the scalar unit, for each call
    flag_cycles: float = _constant(0, 0, ASSUMED)  # from a signal to the wait that it ends

    gm_latency_us: float = _constant(0.13, 0.13, _MSKPP)
    gm_ub_bytes_a_cycle: float = _constant(128, 128, _MSKPP)
    gm_l1_bytes_a_cycle: float = _constant(256, 256, _MSKPP)
    l0a_bytes_a_cycle: float = _constant(256, 256, _CUBE_PAGE)
    l0b_bytes_a_cycle: float = _constant(128, 256, _CUBE_PAGE)
    fixpipe_bytes_a_cycle: float = _constant(128, 128, _CUBE_PAGE)
    vector_bytes_a_cycle: float = _constant(256, 256, _VECTOR_PAGE)
    start_up_cycles: float = _constant(20, 23, _COST_MODEL)

    @staticmethod
    def of(product: Product) -> ChipTiming:
        column = "950" if product is Product.A950 else "a2"
        return ChipTiming(product, **{each.name: each.metadata[column] for each in fields(ChipTiming) if each.metadata})

    def microseconds(self, cycles: float) -> float:
        return cycles / self.clock_ghz / 1000

    def cycles(self, microseconds: float) -> float:
        return microseconds * self.clock_ghz * 1000
