"""Times `ascsim.compile` and further launches of small kernels: `python benchmarks/launch.py`."""

import statistics
import time
from pathlib import Path

import numpy as np

import ascsim

ROOT = Path(__file__).parent.parent
QUEUE_ADD = ROOT / "traces" / "queue_add.asc"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def further_launches(name, kernel, *arguments):
    assert kernel(*arguments).ok
    print(f"{name}: {1000 * statistics.median(seconds(lambda: kernel(*arguments)) for _ in range(15)):.0f} ms")


def main():
    queues = ascsim.compile(QUEUE_ADD, "a2")
    edit = {"xGm": f"x_{time.time_ns()}"}
    print(f"compile, after an edit: {seconds(lambda: ascsim.compile(QUEUE_ADD, 'a2', defines=edit)):.2f} s")
    print(f"compile, unchanged: {seconds(lambda: ascsim.compile(QUEUE_ADD, 'a2')):.2f} s")
    edit = {"xGm": f"x_{time.time_ns()}"}
    print(f"record, after an edit: {seconds(lambda: ascsim.record(QUEUE_ADD, defines=edit)):.2f} s")
    plain = ascsim.compile(ROOT / "tests" / "launching" / "kernels" / "kernels.cpp", "a2", defines={"ELEMENT": "float"})
    x, y, z = np.random.default_rng(0).random((3, 8, 2048), np.float32)
    further_launches("an add of one tile on each of 8 blocks", plain.add[8], x, y, z, 2048)
    for blocks in (1, 8):
        further_launches(f"an add of 8 tiles through queues, on {blocks}", queues.queue_add[blocks], x, y, z)


if __name__ == "__main__":
    main()
