"""Times the recording of kernels with small calls: `python benchmarks/per_call.py [KERNEL...]`.

The figure is the CPU time of one more call or scalar access, in units of one `np.add` of 64 floats. It includes the
program, the checks and rolling up. Every result is verified.
"""

from __future__ import annotations

import sys
import time
import timeit
from collections.abc import Callable
from typing import NamedTuple

from models import KERNELS, timed  # first, since it keeps BLAS to one thread

# isort: split
import numpy as np

import ascsim

BLOCKS, WIDTH, LONG_ROW, ROUNDS = 8, 64, 1024, 3
Data = tuple[list[np.ndarray], np.ndarray]  # the inputs, and what `z` must hold


def pipeline(rng: np.random.Generator, rows: int) -> Data:
    x = rng.random((rows, WIDTH), np.float32)
    return [x], x + x


def lookup(rng: np.random.Generator, rows: int) -> Data:
    x, ids = rng.random((4096, WIDTH), np.float32), rng.integers(0, 4096, rows, np.int32)
    return [x, ids], x[ids]


def row_scale(rng: np.random.Generator, rows: int) -> Data:
    x = rng.random((rows, WIDTH), np.float32) + 1
    return [x], x * (1 / (x[:, :1] * x[:, :1]))


def running_sum(rng: np.random.Generator, rows: int) -> Data:
    x = rng.integers(0, 256, (rows, LONG_ROW), np.int32)
    return [x], x.cumsum(axis=1, dtype=np.int32)


class Kernel(NamedTuple):
    data: Callable[[np.random.Generator, int], Data]
    calls: int  # for each row
    rows: int  # of each block, in the short run


CASES = [Kernel(pipeline, 11, 256), Kernel(lookup, 3, 512), Kernel(row_scale, 9, 128), Kernel(running_sum, 2048, 16)]


def seconds(program: ascsim.Program, kernel: Kernel, rows: int) -> float:
    inputs, expected = kernel.data(np.random.default_rng(0), BLOCKS * rows)

    def once() -> float:
        z = np.zeros_like(expected)
        elapsed, recording = timed(lambda: program[kernel.data.__name__][BLOCKS](*inputs, z, rows))
        assert recording.ok and not recording.findings and np.array_equal(z, expected), recording
        return elapsed

    return min(once() for _ in range(ROUNDS))


def main() -> None:
    program = ascsim.compile(KERNELS / "small_calls.cpp", "a2")
    operands = {"add": np.add, "a": np.ones(WIDTH, np.float32), "b": np.ones(WIDTH, np.float32)}
    print(f"{'kernel':12} {'a call':>8} {'ten times the work':>20}")
    for kernel in CASES:
        if kernel.data.__name__ in sys.argv[1:] or not sys.argv[1:]:
            short, long = (seconds(program, kernel, scale * kernel.rows) for scale in (1, 10))
            unit = min(timeit.repeat("add(a, a, b)", timer=time.process_time, number=5000, repeat=20, globals=operands))
            further_calls = 9 * BLOCKS * kernel.rows * kernel.calls
            cost = (long - short) / further_calls / (unit / 5000)
            print(f"{kernel.data.__name__:12} {cost:8.1f} {long / short:19.1f}x", flush=True)


if __name__ == "__main__":
    main()
