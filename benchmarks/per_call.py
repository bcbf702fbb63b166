"""Times the recording of kernels with small calls: `python benchmarks/per_call.py [KERNEL...]`.

The figure is the CPU time of one more call or scalar access, in units of one `np.add` of 64 floats. It includes the
program, the checks and rolling up. Every result is verified.
"""

from __future__ import annotations

import sys
import time
import timeit
import tracemalloc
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


CASES = {
    "small_calls.cpp": [
        Kernel(pipeline, 11, 256),
        Kernel(lookup, 3, 512),
        Kernel(row_scale, 9, 128),
        Kernel(running_sum, 2048, 16),
    ],
    "small_calls_in_queues.cpp": [Kernel(lookup, 7, 512), Kernel(row_scale, 13, 128)],
}


def cost(program: ascsim.Program, kernel: Kernel, rows: int) -> tuple[float, int]:
    """Returns the CPU seconds of a recording, and the most bytes that Python and NumPy allocate for it."""
    inputs, expected = kernel.data(np.random.default_rng(0), BLOCKS * rows)

    def once() -> float:
        z = np.zeros_like(expected)
        elapsed, recording = timed(lambda: program[kernel.data.__name__][BLOCKS](*inputs, z, rows))
        assert recording.ok and not recording.findings and np.array_equal(z, expected), recording
        return elapsed

    seconds = min(once() for _ in range(ROUNDS))
    tracemalloc.start()
    once()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak


def measure(program: ascsim.Program, kernel: Kernel) -> str:
    (short, small), (long, large) = (cost(program, kernel, scale * kernel.rows) for scale in (1, 10))
    operands = {"add": np.add, "a": np.ones(WIDTH, np.float32), "b": np.ones(WIDTH, np.float32)}
    unit = min(timeit.repeat("add(a, a, b)", timer=time.process_time, number=5000, repeat=20, globals=operands)) / 5000
    further_calls = 9 * BLOCKS * kernel.rows * kernel.calls
    figures = f"{(long - short) / further_calls / unit:8.1f} {long / short:24.1f}x {large / small:7.1f}x"
    return f"  {kernel.data.__name__:12} {figures}"


def main() -> None:
    print(f"{'kernel':14} {'a call':>8} {'ten times the work: time':>25} {'memory':>8}")
    for source, kernels in CASES.items():
        print(source)
        program = ascsim.compile(KERNELS / source, "a2")
        for kernel in kernels:
            if kernel.data.__name__ in sys.argv[1:] or not sys.argv[1:]:
                print(measure(program, kernel), flush=True)


if __name__ == "__main__":
    main()
