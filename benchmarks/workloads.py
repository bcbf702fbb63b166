"""Kernels as flat traces, each beside the same tile-by-tile NumPy calls with no interpreter: its floor."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np


class Workload(NamedTuple):
    name: str
    lines: Callable[[], Iterator[str]]
    inputs: dict[str, np.ndarray]
    floor: Callable[[], np.ndarray]  # gives what `z` must hold
    rtol: float = 0


def _notify(source: str, target: str) -> str:
    return f"asc_sync_notify PIPE_{source}, PIPE_{target}, EVENT_ID0"


def _wait(source: str, target: str) -> str:
    return f"asc_sync_wait PIPE_{source}, PIPE_{target}, EVENT_ID0"


def _pipeline(steps: Iterator[tuple[list[str], list[str], str]]) -> Iterator[str]:
    """The vendor's pipelined add, unrolled: each step has its loads, its computation and its store."""
    yield from ("asc_init", _notify("V", "MTE2"), _notify("MTE3", "V"))
    before_load = [_wait("V", "MTE2")]
    before_compute = [_notify("MTE2", "V"), _wait("MTE2", "V"), _wait("MTE3", "V")]
    before_store = [_notify("V", "MTE2"), _notify("V", "MTE3"), _wait("V", "MTE3")]
    for loads, compute, store in steps:
        yield from (*before_load, *loads, *before_compute, *compute, *before_store, store, _notify("MTE3", "V"))
    yield from (_wait("V", "MTE2"), _wait("MTE3", "V"))


def add(count: int = 4 << 20, step: int = 256, registers: bool = False, cores: int = 0, sweeps: int = 1) -> Workload:
    x, y = np.random.default_rng(0).random((2, count), np.float32)
    loop = ["asc_loadalign a, xl + 64 * i", "asc_loadalign b, yl + 64 * i", "asc_add c, a, b, every"]
    loop = [f".for i in 0..{step // 64}", *loop, "asc_storealign zl + 64 * i, c, every", ".end"]
    compute = [".vf", *loop, ".end"] if registers else [f"asc_add zl, xl, yl, {step}"]

    def lines() -> Iterator[str]:
        yield f".product {'950' if registers else 'a2'}"
        yield from (f".gm float {name}[{count}]" for name in "xyz")
        yield from (f".ub float {name}l[{step}]" for name in "xyz")
        if registers:
            yield from (".reg vector_float a, b, c", ".reg vector_bool every")
        share = count // max(cores, 1)
        for core in range(max(cores, 1)):
            yield from [f".core vector {core}"] * bool(cores)
            yield from ["every = asc_create_mask_b32 PAT_ALL"] * registers
            yield from _pipeline(
                (
                    [f"asc_copy_gm2ub {name}l, {name} + {at}, {4 * step}" for name in "xy"],
                    compute,
                    f"asc_copy_ub2gm z + {at}, zl, {4 * step}",
                )
                for _ in range(sweeps)
                for at in range(core * share, (core + 1) * share, step)
            )

    def floor() -> np.ndarray:
        z = np.zeros(count, np.float32)
        xl, yl, zl = (np.zeros(step, np.float32) for _ in range(3))
        for _ in range(sweeps):
            for at in range(0, count, step):
                xl[:] = x[at : at + step]
                yl[:] = y[at : at + step]
                np.add(xl, yl, out=zl)
                z[at : at + step] = zl
        return z

    name = f"add, steps of {step}" + ", register loops" * registers
    return Workload(name, lines, {"x": x, "y": y}, floor)


def softmax(rows: int = 4096, cols: int = 1024, height: int = 16) -> Workload:
    x = np.random.default_rng(0).standard_normal((rows, cols), np.float32)
    calls = [
        "TROWMAX top, t, tmp",
        "TROWEXPANDSUB t, t, top",
        "TEXP t, t",
        "TROWSUM top, t, tmp",
        "TROWEXPANDDIV t, t, top",
    ]

    def lines() -> Iterator[str]:
        yield from (".product a2", f".gm float x[{rows}, {cols}]", f".gm float z[{rows}, {cols}]")
        yield from (f".tile Vec float {name}[{height}, {cols}]" for name in ("t", "tmp"))
        yield f".tile Vec float top[{height}, 1] layout=DN"
        for row in range(0, rows, height):
            yield from (f"TLOAD t, x[{row}, 0]", _notify("MTE2", "V"), _wait("MTE2", "V"))
            yield from "\npipe_barrier PIPE_V\n".join(calls).split("\n")
            yield from (_notify("V", "MTE3"), _wait("V", "MTE3"), f"TSTORE z[{row}, 0], t")
            yield from (_notify("MTE3", "MTE2"), _wait("MTE3", "MTE2"))

    def floor() -> np.ndarray:
        z, t = np.zeros_like(x), np.zeros((height, cols), np.float32)
        for row in range(0, rows, height):
            t[:] = x[row : row + height]
            np.subtract(t, t.max(axis=1, keepdims=True), out=t)
            np.exp(t, out=t)
            np.divide(t, t.sum(axis=1, keepdims=True), out=t)
            z[row : row + height] = t
        return z

    return Workload("row softmax", lines, {"x": x}, floor, rtol=1e-5)


def matmul(size: int = 1024, tile: int = 128) -> Workload:
    a, b = np.random.default_rng(0).random((2, size, size), np.float32).astype(np.float16)
    corners = range(0, size, tile)

    def lines() -> Iterator[str]:
        yield from (
            ".product a2",
            *(f".gm half {name}[{size}, {size}]" for name in "ab"),
            f".gm float z[{size}, {size}]",
        )
        yield from (f".tile Mat half {name}1[{tile}, {tile}] layout=NZ" for name in "ab")
        yield from (f".tile {kind}[{tile}, {tile}]" for kind in ("Left half a0", "Right half b0", "Acc float acc"))
        for i in corners:
            for j in corners:
                for k in corners:
                    yield from (f"TLOAD a1, a[{i}, {k}]", f"TLOAD b1, b[{k}, {j}]")
                    yield from (_notify("MTE2", "MTE1"), _wait("MTE2", "MTE1"), "TMOV a0, a1", "TMOV b0, b1")
                    yield from (_notify("MTE1", "M"), _wait("MTE1", "M"))
                    yield "TMATMUL_ACC acc, acc, a0, b0" if k else "TMATMUL acc, a0, b0"
                    yield from (_notify("M", "MTE2"), _wait("M", "MTE2"))
                yield from (_notify("M", "FIX"), _wait("M", "FIX"), f"TSTORE z[{i}, {j}], acc")
                yield from (_notify("FIX", "M"), _wait("FIX", "M"))

    def floor() -> np.ndarray:
        z = np.zeros((size, size), np.float32)
        a1, b1, a0, b0 = np.zeros((4, tile, tile), np.float16)
        for i in corners:
            for j in corners:
                acc = np.zeros((tile, tile), np.float32)
                for k in corners:
                    a1[:], b1[:] = a[i : i + tile, k : k + tile], b[k : k + tile, j : j + tile]
                    a0[:], b0[:] = a1, b1
                    acc += a0.astype(np.float32) @ b0.astype(np.float32)
                z[i : i + tile, j : j + tile] = acc
        return z

    return Workload("half matmul", lines, {"a": a, "b": b}, floor, rtol=1e-5)
