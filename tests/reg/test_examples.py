from pathlib import Path

import ml_dtypes
import numpy as np
from harness import run_silently

import ascsim

TRACES = Path(__file__).parents[2] / "traces"


def test_rms_norm_with_fp8_output_matches_numpy():
    result = ascsim.run(TRACES / "rms_norm_fp8.asm")
    x, gamma = result["x"].astype(np.float64), result["gamma"].astype(np.float64)
    normed = x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-6) * gamma
    assert result.findings == []
    assert result["y"].tobytes() == normed.astype(np.float32).astype(ml_dtypes.float8_e4m3fn).tobytes()


def test_the_barrier_that_the_reproducer_names_mends_it():
    run_silently((TRACES / "bugs" / "missing_mem_bar.asm").read_text().replace("# asc_mem_bar", "asc_mem_bar"))
