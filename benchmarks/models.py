"""Times kernels in the C++ API at a model's sizes: `python benchmarks/models.py [KERNEL...] [--product P]`.

Each is recorded by a launch from Python, and its saved trace is replayed. Its floor makes the same NumPy calls, tile
by tile. The sizes are those of a model of 7 billion parameters: 4,096 hidden units, and 32 heads of 128.
"""

from __future__ import annotations

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin, and would count as CPU time

import argparse
import resource
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import ascsim

KERNELS = Path(__file__).with_name("kernels")
TOKENS, HIDDEN, HEADS, SIDE = 2048, 4096, 32, 128


class Model(NamedTuple):
    blocks: int
    arguments: dict[str, Any]  # the result is `z`
    floor: Callable[[], np.ndarray]
    tolerance: float = 0


def residual_add(tile: int = 1024) -> Model:
    x, y = np.random.default_rng(0).random((2, TOKENS * HIDDEN // tile, tile), np.float32)

    def floor() -> np.ndarray:
        z = np.zeros_like(x)
        a, b, total = np.zeros((3, tile), np.float32)
        for at in range(len(x)):
            a[:] = x[at]
            b[:] = y[at]
            np.add(a, b, out=total)
            z[at] = total
        return z

    return Model(40, {"x": x, "y": y, "z": np.zeros_like(x), "tiles": len(x), "tile": tile}, floor)


def layer_norm() -> Model:
    rng = np.random.default_rng(0)
    x, (gamma, beta) = rng.standard_normal((TOKENS, HIDDEN), np.float32), rng.random((2, HIDDEN), np.float32)

    def floor() -> np.ndarray:
        z = np.zeros_like(x)
        given, out, squares = np.zeros((3, HIDDEN), np.float32)
        for row in range(TOKENS):
            given[:] = x[row]
            np.subtract(given, given.sum() / HIDDEN, out=out)
            np.multiply(out, out, out=squares)
            out *= 1 / np.sqrt(squares.sum() / HIDDEN + 1e-5)
            out *= gamma
            out += beta
            z[row] = out
        return z

    arguments = {"x": x, "gamma": gamma, "beta": beta, "z": np.zeros_like(x), "rows": TOKENS, "width": HIDDEN}
    return Model(40, arguments, floor, tolerance=1e-5)


def flash_attention(tiles: int = 8, blocks: int = 20) -> Model:
    q, k, v = np.random.default_rng(0).standard_normal((3, HEADS, tiles, SIDE, SIDE), np.float32).astype(np.float16)
    mask = np.triu(np.full((SIDE, SIDE), -1e4, np.float32), 1)

    def attend(head: int, queries: int) -> np.ndarray:
        top, total = np.full((SIDE, 1), -1e30, np.float32), np.zeros((SIDE, 1), np.float32)
        out = np.zeros((SIDE, SIDE), np.float32)
        for keys in range(queries + 1):
            scores = q[head, queries].astype(np.float32) @ k[head, keys].astype(np.float32).T * SIDE**-0.5
            if keys == queries:
                scores += mask
            new_top = np.maximum(top, scores.max(axis=1, keepdims=True))
            decay, top = np.exp(top - new_top), new_top
            weights = np.exp(scores - top)
            total = total * decay + weights.sum(axis=1, keepdims=True)
            out = out * decay + weights.astype(np.float16).astype(np.float32) @ v[head, keys].astype(np.float32)
        return (out / total).astype(np.float16)

    def floor() -> np.ndarray:
        return np.array([[attend(head, queries) for queries in range(tiles)] for head in range(HEADS)])

    workspace = np.zeros(blocks * SIDE * SIDE * 10, np.uint8)
    tensors = {"q": q, "k": k, "v": v, "mask": mask, "workspace": workspace, "z": np.zeros_like(q)}
    return Model(blocks, {**tensors, "heads": HEADS, "tiles": tiles}, floor, tolerance=4e-3)


MODELS: dict[str, Callable[[], Model]] = {make.__name__: make for make in (residual_add, layer_norm, flash_attention)}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """Returns the CPU seconds of the work, with those of the program that it starts, and its result."""

    def used() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    start = used()
    result = work()
    return used() - start, result


def measure(name: str, product: str, folder: Path, rounds: int) -> str:
    """The best of the rounds. Every result is verified."""
    model, trace = MODELS[name](), folder / f"{name}.asm"
    kernel = ascsim.compile(KERNELS / f"{name}.cpp", product)[name][model.blocks]
    times = []
    for _ in range(rounds):
        z = model.arguments["z"] = np.zeros_like(model.arguments["z"])
        floor, expected = timed(model.floor)
        record, recording = timed(lambda: kernel(**model.arguments))
        assert recording.ok and not recording.findings, recording
        assert np.allclose(z, expected, rtol=0, atol=model.tolerance)
        recording.save_trace(trace)
        replay, result = timed(lambda: ascsim.run(trace))
        assert not result.findings and np.array_equal(result["z"], z), result
        times.append((floor, record, replay))
    floor, record, replay = np.min(times, axis=0)
    figures = f"{floor:6.3f} s {replay:6.2f} s {replay / floor:8.1f}x {record:6.2f} s {record / replay:9.1f}x"
    return f"{name:16} {figures} {len(trace.read_text().splitlines()):7,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", default=list(MODELS))
    parser.add_argument("--product", default="a2", help="on the 950, each vector call is a loop of register calls")
    parser.add_argument("--keep", type=Path, help="a folder for the traces")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"{'kernel':16} {'floor':>8} {'replay':>8} {'of floor':>9} {'record':>8} {'of replay':>10} {'lines':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.kernels:
            if name == "flash_attention" and options.product == "950":
                continue  # its loads into L0A are written for the layout of A2
            print(measure(name, options.product, options.keep or Path(scratch), options.rounds), flush=True)


if __name__ == "__main__":
    main()
