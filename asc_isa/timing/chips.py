"""The constants of the timing model, each with its source. docs/profiling-model.md has the model."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

from asc_isa.products import Product

_SAMPLES = "asc-devkit, the samples in 05_best_practices"
_CUBE_PAGE = "asc-devkit, Cube指令理论性能汇总.md"
_L2_PAGE = "asc-devkit, L2-Cache切分.md"
_COST_MODEL = "pto-isa, include/pto/costmodel"
_MSKPP = "mskpp, resource910b.cpp"
_ASSUMED = "assumed: no figure is published"


def _fitted(samples: str) -> str:
    return f"fitted to the vendor's published times of {samples}"


def _constant(on_a2: float, on_950: float, source: str) -> Any:
    return field(metadata={"a2": on_a2, "950": on_950, "source": source})


@dataclass(frozen=True, eq=False)
class ChipTiming:
    """One chip. Bandwidths are in TB/s. The vector unit has its rates in `vector_rates`."""

    product: Product
    clock_ghz: float = _constant(1.85, 1.65, _SAMPLES)
    cube_cores: int = _constant(24, 32, _SAMPLES)  # each has two vector cores
    launch_us: float = _constant(6, 2, _fitted("data_copy"))

    # The scalar unit.
    issue_cycles: float = _constant(5, 5, _fitted("gelu_high_performance"))  # for each call
    scalar_access_cycles: float = _constant(5, 5, _ASSUMED)  # for each element that it loads or stores
    flag_cycles: float = _constant(0, 0, _ASSUMED)  # from a signal to the wait that it ends

    # Global memory, which all cores share.
    hbm_bandwidth: float = _constant(1.42, 1.62, _fitted("data_copy"))  # what reading reaches
    hbm_write_factor: float = _constant(1.45, 1.45, _fitted("gelu_high_performance"))  # against reading as much
    l2_bandwidth: float = _constant(5.2, 5.2, _SAMPLES)  # of reading
    l2_write_factor: float = _constant(0.5, 0.5, _L2_PAGE)  # so that reading and writing as much reach its 7 TB/s
    l2_bytes: int = _constant(192 << 20, 128 << 20, _SAMPLES)
    line_bytes: int = _constant(512, 512, _SAMPLES)  # the most that one request moves
    sector_bytes: int = _constant(128, 128, _ASSUMED)  # the least that L2 keeps
    least_hit_bytes: int = _constant(512, 128, _SAMPLES)  # a shorter row from L2 takes as long as one of these
    alignment_bytes: int = _constant(512, 32, _fitted("data_copy"))  # a row that straddles these pays for both
    gm_latency_us: float = _constant(0.13, 0.13, _MSKPP)

    # A core's copies to and from global memory.
    copy_cycles: float = _constant(12, 31, _fitted("data_copy"))  # for each call
    request_cycles: float = _constant(8.1, 8.4, _fitted("data_copy"))
    l1_request_cycles: float = _constant(5.15, 4.7, _fitted("data_copy"))  # into L1
    l1_sharing_cycles: float = _constant(0.7, 0.7, _fitted("gemm_performance"))  # for a line, while L1 is also read
    bypass_cycles: float = _constant(3, 0, _fitted("data_copy"))  # more for a request that goes past L2
    # The least that a request takes, for each core that loads the same addresses at the same time.
    same_address_cycles: float = _constant(0.42, 0.13, _fitted("data_copy"))
    l1_same_address_cycles: float = _constant(0.42, 0.29, _fitted("data_copy"))

    # The cube unit, and copies on the chip.
    fractal_cycles: float = _constant(1, 1, _CUBE_PAGE)  # for a product of two fractals
    float_fractal_cycles: float = _constant(2, 8, _CUBE_PAGE)  # of floats, without HF32
    product_cycles: float = _constant(12, 12, _fitted("gemm_performance"))  # for each call
    l0a_bytes_a_cycle: float = _constant(256, 256, _CUBE_PAGE)
    l0b_bytes_a_cycle: float = _constant(128, 256, _CUBE_PAGE)
    table_bytes_a_cycle: float = _constant(32, 32, _CUBE_PAGE)  # biases, scales and the fixpipe's parameters
    fixpipe_bytes_a_cycle: float = _constant(128, 128, _CUBE_PAGE)
    fixpipe_elements_a_cycle: float = _constant(64, 64, _CUBE_PAGE)
    other_bytes_a_cycle: float = _constant(256, 256, _ASSUMED)
    latency_cycles: float = _constant(24, 24, _fitted("bank_conflict_ub"))  # until a result on the chip is there

    # The 950's vector functions.
    function_cycles: float = _constant(0, 23, _COST_MODEL)  # to start
    barrier_cycles: float = _constant(0, 8, _fitted("softmax_high_performance"))  # after all before it are done
    queued_calls: int = _constant(0, 58, _COST_MODEL)  # that can wait for their operands at once
    queued_calls_a_cycle: int = _constant(0, 5, _COST_MODEL)

    @staticmethod
    def of(product: Product) -> ChipTiming:
        column = "950" if product is Product.A950 else "a2"
        return ChipTiming(product, **{each.name: each.metadata[column] for each in fields(ChipTiming) if each.metadata})

    def microseconds(self, cycles: float) -> float:
        return cycles / self.clock_ghz / 1000

    def cycles(self, microseconds: float) -> float:
        return microseconds * self.clock_ghz * 1000

    def bytes_a_cycle(self, bandwidth: float) -> float:
        return bandwidth * 1000 / self.clock_ghz
