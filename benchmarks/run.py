"""Times ascsim against the same NumPy calls with no interpreter: `python benchmarks/run.py`."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import ascsim

N = 4 << 20
STEP = 256
ROUNDS = 7


def flat_add(step: int) -> str:
    """Twelve lines a step: the vendor's pipelined add, unrolled."""
    lines = [".product a2", *(f".gm float {name}[{N}]" for name in "xyz")]
    lines += [*(f".ub float {name}l[{step}]" for name in "xyz"), "asc_init"]
    lines += ["asc_sync_notify PIPE_V, PIPE_MTE2, EVENT_ID0", "asc_sync_notify PIPE_MTE3, PIPE_V, EVENT_ID0"]
    for at in range(0, N, step):
        lines += [
            "asc_sync_wait PIPE_V, PIPE_MTE2, EVENT_ID0",
            f"asc_copy_gm2ub xl, x + {at}, {4 * step}",
            f"asc_copy_gm2ub yl, y + {at}, {4 * step}",
            "asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0",
            "asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0",
            "asc_sync_wait PIPE_MTE3, PIPE_V, EVENT_ID0",
            f"asc_add zl, xl, yl, {step}",
            "asc_sync_notify PIPE_V, PIPE_MTE2, EVENT_ID0",
            "asc_sync_notify PIPE_V, PIPE_MTE3, EVENT_ID0",
            "asc_sync_wait PIPE_V, PIPE_MTE3, EVENT_ID0",
            f"asc_copy_ub2gm z + {at}, zl, {4 * step}",
            "asc_sync_notify PIPE_MTE3, PIPE_V, EVENT_ID0",
        ]
    lines += ["asc_sync_wait PIPE_V, PIPE_MTE2, EVENT_ID0", "asc_sync_wait PIPE_MTE3, PIPE_V, EVENT_ID0"]
    return "\n".join(lines) + "\n"


def add_floor(x: np.ndarray, y: np.ndarray, step: int) -> np.ndarray:
    z = np.zeros(N, np.float32)
    xl, yl, zl = (np.zeros(step, np.float32) for _ in range(3))
    for at in range(0, N, step):
        xl[:] = x[at : at + step]
        yl[:] = y[at : at + step]
        np.add(xl, yl, out=zl)
        z[at : at + step] = zl
    return z


def cpu_time(work: Callable[[], np.ndarray], expected: np.ndarray) -> float:
    start = time.process_time()
    result = work()
    elapsed = time.process_time() - start
    assert np.array_equal(result, expected)
    return elapsed


def main() -> None:
    x, y = np.random.default_rng(0).random((2, N), np.float32)
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "add.asm")
        trace.write_text(flat_add(STEP))

        def simulate(checks: bool) -> np.ndarray:
            result = ascsim.run(trace, inputs={"x": x, "y": y}, checks=checks)
            assert not result.findings
            return result["z"]

        runs = [lambda: add_floor(x, y, STEP), lambda: simulate(False), lambda: simulate(True)]
        floor, unchecked, checked = np.min([[cpu_time(run, x + y) for run in runs] for _ in range(ROUNDS)], axis=0)
    print(f"floor {floor * 1e3:.0f} ms; checks off {unchecked / floor:.1f}x; checks on {checked / floor:.1f}x")


if __name__ == "__main__":
    main()
