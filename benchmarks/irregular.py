"""Times the replay of kernels whose numbers come from data: `python benchmarks/irregular.py [KERNEL...]`.

Each is a trace for 8 cores, as a loop over tables and written out flat. The figure is the CPU time of one more call,
assembling and checks included, in units of one `np.add` of 64 floats. Every result is verified.
"""

from __future__ import annotations

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin, and would count as CPU time

import sys
import time
import timeit
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import ascsim

CORES, WIDTH, FEW_ROWS, ROUNDS = 8, 64, 4096, 3
_TYPES = {"i": "int32_t", "f": "float"}


class Kernel(NamedTuple):
    declarations: list[str]  # of each core
    row: list[str]  # the lines for one row. `{at}` is its first element, `{k}` its number, and the others are tables
    tables: dict[str, np.ndarray]
    inputs: dict[str, np.ndarray]
    z: np.ndarray


LOAD, STORE = "asc_copy_gm2ub_sync t, x + {at}, 256", "asc_copy_ub2gm_sync z + {at}, t, 256"


def lookup(rng: np.random.Generator, rows: int) -> Kernel:
    x, ids = rng.random((4096, WIDTH), np.float32), rng.integers(0, 4096, rows, np.int32)
    row = [".load ids[{k}] = {id}", "asc_copy_gm2ub_sync t, x + 64 * {id}, 256", STORE]
    return Kernel([".ub float t[64]"], row, {"id": ids}, {"x": x, "ids": ids}, x[ids])


def scatter(rng: np.random.Generator, rows: int) -> Kernel:
    x, ids = rng.random((rows, WIDTH), np.float32), rng.permutation(rows).astype(np.int32)
    row = [".load ids[{k}] = {id}", LOAD, "asc_copy_ub2gm_sync z + 64 * {id}, t, 256"]
    return Kernel([".ub float t[64]"], row, {"id": ids}, {"x": x, "ids": ids}, x[np.argsort(ids)])


def lookup_in_ub(rng: np.random.Generator, rows: int) -> Kernel:
    x, ids = rng.random((64, WIDTH), np.float32), rng.integers(0, 64, rows, np.int32)
    row = [".load ids[{k}] = {id}", "asc_copy_ub2gm_sync z + {at}, t + 64 * {id}, 256"]
    return Kernel(
        [".ub float t[4096]", "asc_copy_gm2ub_sync t, x, 16384"], row, {"id": ids}, {"x": x, "ids": ids}, x[ids]
    )


def row_scale(rng: np.random.Generator, rows: int) -> Kernel:
    x = rng.random((rows, WIDTH), np.float32) + 1
    row = [LOAD, ".load t[0] = {first}", "asc_mul_scalar_sync t, t, {scale}, 64", STORE]
    return Kernel([".ub float t[64]"], row, {"first": x[:, 0], "scale": 1 / x[:, 0]}, {"x": x}, x * (1 / x[:, :1]))


def ragged_rows(rng: np.random.Generator, rows: int) -> Kernel:
    x, counts = rng.random((rows, WIDTH), np.float32), rng.integers(1, WIDTH + 1, rows, np.int32)
    row = [".load counts[{k}] = {count}", LOAD, "asc_add_sync t, t, t, {count}", STORE]
    z = np.where(np.arange(WIDTH) < counts[:, None], x + x, x)
    return Kernel([".ub float t[64]"], row, {"count": counts}, {"x": x, "counts": counts}, z)


def trace_of(kernel: Kernel, is_flat: bool) -> list[str]:
    buffers, each = {**kernel.inputs, "z": kernel.z}, len(kernel.z) // CORES
    lines = [".product a2", *(f".gm {_TYPES[data.dtype.kind]} {name}[{data.size}]" for name, data in buffers.items())]
    if is_flat:
        for k in range(len(kernel.z)):
            if k % each == 0:
                lines += [f".core vector {k // each}", *kernel.declarations]
            numbers = {name: str(table[k]) for name, table in kernel.tables.items()}
            lines += [line.format(at=WIDTH * k, k=k, **numbers) for line in kernel.row]
        return lines
    for name, table in kernel.tables.items():
        lines.append(f'.table {_TYPES[table.dtype.kind]} {name}[{len(table)}] = hex("{table.tobytes().hex()}")')
    number = f"{each} * block_idx + i"
    entries = {name: f"{name}[{number}]" for name in kernel.tables}
    row = [line.format(at=f"{WIDTH} * ({number})", k=number, **entries) for line in kernel.row]
    return [*lines, f".core vector 0..{CORES}", *kernel.declarations, f".for i in 0..{each}", *row, ".end"]


def seconds(text: str, inputs: dict[str, np.ndarray], z: np.ndarray) -> float:
    def once() -> float:
        start = time.process_time()
        result = ascsim.run(text=text, inputs=inputs)
        elapsed = time.process_time() - start
        assert not result.findings and np.array_equal(result["z"].ravel(), z.ravel()), result
        return elapsed

    return min(once() for _ in range(ROUNDS))


def rows_timer(make: Callable[[np.random.Generator, int], Kernel], is_flat: bool) -> Callable[[int], tuple[float, int]]:
    def timed(scale: int) -> tuple[float, int]:
        kernel = make(np.random.default_rng(0), FEW_ROWS * scale)
        return seconds("\n".join(trace_of(kernel, is_flat)), kernel.inputs, kernel.z), len(kernel.z) * len(kernel.row)

    return timed


def wide_stores(scale: int) -> tuple[float, int]:
    """Tiles across a wide matrix, on one core."""
    tiles = 640 * scale
    head = f".product a2\n.gm float z[64, {16 * tiles}]\n.tile Vec float t[64, 16] = 1\n"
    return seconds(f"{head}.for i in 0..{tiles}\nTSTORE z[0, 16 * i], t\n.end", {}, np.ones(1024 * tiles)), tiles


def main() -> None:
    timers = {
        make.__name__ + ", flat" * is_flat: rows_timer(make, is_flat)
        for make in (lookup, scatter, lookup_in_ub, row_scale, ragged_rows)
        for is_flat in (False, True)
    }
    operands = {"add": np.add, "a": np.ones(WIDTH, np.float32), "b": np.ones(WIDTH, np.float32)}
    print(f"{'kernel':20} {'a call':>8} {'ten times the work':>20}")
    for name, timed in {**timers, "wide_stores": wide_stores}.items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            (short, few), (long, many) = timed(1), timed(10)
            unit = min(timeit.repeat("add(a, a, b)", number=5000, repeat=20, globals=operands)) / 5000
            print(f"{name:20} {(long - short) / (many - few) / unit:8.1f} {long / short:19.1f}x", flush=True)


if __name__ == "__main__":
    main()
