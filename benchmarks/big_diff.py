"""The time and the memory of `ascsim diff` on two files of 1 GiB. Linux only; it needs 3 GiB of temporary space."""

import re
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

PARTS, PART = 32, 1 << 24


def write(folder: Path) -> None:
    rng = np.random.default_rng(0)
    for part in range(PARTS):
        codes, noise = rng.integers(0x2000, 0x4000, (2, PART), np.uint16)
        tail = codes.copy()
        tail[-16:] *= part < PARTS - 1
        for name, data in (("equal", codes), ("tail", tail), ("all", noise)):
            with (folder / name).open("ab") as file:
                data.tofile(file)


def measure(folder: Path, name: str) -> str:
    command = ["ascsim", "diff", f"{name}:format=raw", "equal:format=raw", "--dtype", "half"]
    began, most = time.perf_counter(), 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            # Anonymous memory leaves out the mapped files.
            held = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            most = max(most, int(held[1]) if held else 0)
            time.sleep(0.02)
    return f"{name}: exit {process.returncode}, {time.perf_counter() - began:.0f} s, {most / 1000:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch))
        for case in ("equal", "tail", "all"):
            print(measure(Path(scratch), case), flush=True)
