"""The softmax and the top-k in traces/ match NumPy, and the checks have nothing to say about them."""

import re
from pathlib import Path

import numpy as np
from harness import run_silently

TRACES = Path(__file__).parents[2] / "traces"


def run_example(name, **inputs):
    """Without the lines that belong to the trace's own data."""
    result = run_silently(re.sub(r"(?m)^\.(set|expect) .*", "", (TRACES / name).read_text()), **inputs)
    assert not result.findings
    return result


def test_softmax_matches_numpy():
    x = np.random.default_rng(1).normal(0, 4, (32, 64)).astype(np.float32)
    powers = np.exp(x.astype(float) - x.max(1, keepdims=True))
    np.testing.assert_allclose(run_example("softmax.asm", x=x)["y"], powers / powers.sum(1, keepdims=True), rtol=3e-6)


def test_top_k_matches_numpy_even_with_ties():
    scores = np.random.default_rng(2).integers(-90, 90, 512).astype(np.float32)
    result, where = run_example("top_k.asm", scores=scores), np.argsort(-scores, kind="stable")[:8]
    assert result["where"].tolist() == where.tolist()
    assert result["best"].tolist() == scores[where].tolist()
