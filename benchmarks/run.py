"""Prints the manual's figures: `python benchmarks/run.py [table] [scaling] [long] [startup] [record] [profile]`."""

from __future__ import annotations

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin, and would count as CPU time

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import workloads
from workloads import Workload

import ascsim

ROUNDS = 9


def write(workload: Workload, folder: str) -> Path:
    trace = Path(folder, "workload.asm")
    with trace.open("w") as stream:
        stream.writelines(f"{line}\n" for line in workload.lines())
    return trace


def simulate(workload: Workload, trace: Path, checks: bool) -> np.ndarray:
    result = ascsim.run(trace, inputs=workload.inputs, checks=checks)
    assert not result.findings, result
    return result["z"]


def best_times(workload: Workload, folder: str, rounds: int = ROUNDS) -> np.ndarray:
    """CPU seconds of the floor, and of `ascsim.run` with the checks off and on. Every result is verified."""
    trace, expected = write(workload, folder), workload.floor()

    def cpu_time(work: Callable[[], np.ndarray]) -> float:
        start = time.process_time()
        result = work()
        elapsed = time.process_time() - start
        assert np.allclose(result, expected, rtol=workload.rtol, atol=0)
        return elapsed

    runs = [workload.floor, *(partial(simulate, workload, trace, checks) for checks in (False, True))]
    return np.min([[cpu_time(run) for run in runs] for _ in range(rounds)], axis=0)


def table(folder: str) -> None:
    print(f"{'workload':40} {'floor':>8} {'checks off':>11} {'checks on':>11}")
    adds = [partial(workloads.add, step=256), partial(workloads.add, step=8192)]
    for make in (*adds, partial(workloads.add, step=8192, registers=True), workloads.softmax, workloads.matmul):
        workload = make()
        floor, unchecked, checked = best_times(workload, folder)
        print(f"{workload.name:40} {floor * 1e3:5.1f} ms {unchecked / floor:10.1f}x {checked / floor:10.1f}x")


def scaling(folder: str) -> None:
    add, loops = workloads.add, partial(workloads.add, step=8192, registers=True)
    for name, small, large in [
        ("ten times the lines", add(1 << 20), add(1 << 20, sweeps=10)),
        ("ten times the lines and data", add(1 << 20), add(10 << 20)),
        ("ten times the data a line", add(800 << 10, step=800), add(8000 << 10, step=8000)),
        ("64 cores for 8, same work", add(cores=8), add(cores=64)),
        ("the same with register loops", loops(cores=8), loops(cores=64)),
        ("and with eight times the work", loops(cores=8), loops(cores=64, sweeps=8)),
    ]:
        before, after = (best_times(workload, folder, 3)[2] for workload in (small, large))
        print(f"{name:40} {before * 1e3:6.0f} ms to {after * 1e3:6.0f} ms: {after / before:.1f}x")


def command_usage(*command: str) -> str:
    """A child's peak starts at its parent's size, so a small process stands in between."""
    report = "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    between = f"import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); {report}"
    start = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", between, *command]).split()[-1])
    return f"{time.perf_counter() - start:.1f} s, {peak / 1024:.0f} MiB at the peak"


def long(folder: str) -> None:
    """Ten million lines, through the command."""
    for name, workload in [
        ("51 sweeps over the same addresses", workloads.add(sweeps=51)),
        ("no address twice", workloads.add(51 << 18, step=16)),
    ]:
        trace, loads = write(workload, folder), []
        tensors = {**workload.inputs, "z": workload.inputs["x"] + workload.inputs["y"]}
        for tensor, array in tensors.items():
            np.save(Path(folder, f"{tensor}.npy"), array)
            loads += ["--expect" if tensor == "z" else "--load", f"{tensor}={Path(folder, tensor)}.npy"]
        usage, size = command_usage("ascsim", "run", "--strict", str(trace), *loads), 4 * tensors["z"].nbytes >> 20
        print(f"{sum(1 for _ in trace.open()):,} lines, {name}: {usage}, of which tensors {size}")


def record(folder: str) -> None:
    """The program checks its own result. The first round builds the runtime."""
    source, trace = str(Path(__file__).with_name("register_add.asc")), str(Path(folder, "recorded.asm"))
    for _ in range(3):
        print("ascsim record register_add.asc:", command_usage("ascsim", "record", source, "-o", trace))
    print("ascsim run of its trace:", command_usage("ascsim", "run", trace))


def profile(folder: str) -> None:
    trace, page = str(Path(__file__).with_name("kernels") / "matmul.asm"), Path(folder, "page.html")
    print("ascsim profile matmul.asm:", command_usage("ascsim", "profile", trace, "--html", str(page)))
    print(f"its page has {page.stat().st_size / 1e6:.1f} MB")


def startup(folder: str) -> None:
    def wall_time(*command: str) -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    trace = str(Path(__file__).parent.parent / "traces" / "add.asm")
    commands = [(sys.executable, "-c", "import numpy"), ("ascsim", "run", trace)]
    numpy, run = np.min([[wall_time(*command) for command in commands] for _ in range(15)], axis=0)
    print(f"ascsim run add.asm: {run * 1e3:.0f} ms, {run / numpy:.1f}x the {numpy * 1e3:.0f} ms of importing NumPy")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (table, scaling, long, startup, record, profile)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ["table"]:
            parts[name](scratch)
