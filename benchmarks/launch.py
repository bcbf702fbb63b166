"""Times `ascsim.compile` and further launches of a small kernel: `python benchmarks/launch.py`."""

import statistics
import time
from pathlib import Path

import numpy as np

import ascsim

SOURCE = Path(__file__).parent.parent / "traces" / "rms_norm.cpp"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main():
    program = ascsim.compile(SOURCE, product="a2")
    unique = {"RmsNormTiling": f"Tiling{time.time_ns()}"}
    print(f"compile, after an edit: {seconds(lambda: ascsim.compile(SOURCE, 'a2', defines=unique)):.2f} s")
    print(f"compile, unchanged: {seconds(lambda: ascsim.compile(SOURCE, 'a2')):.2f} s")
    x, y = np.ones((2, 16, 256), np.float32)
    tiling = {"rows": 16, "columns": 256, "epsilon": 0}
    first, *further = (seconds(lambda: program.rms_norm[8](x, y, tiling)) for _ in range(21))
    print(f"first launch: {first * 1000:.0f} ms; further launches: {statistics.median(further) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
