from pathlib import Path

import numpy as np

import ascsim


def test_matches_numpy_and_is_silent():
    result = ascsim.run(Path(__file__).parents[2] / "traces/flash_attention.asm")
    q, k, v = (result[name].astype(np.float64) for name in "qkv")
    weights = np.exp(q @ k.T / np.sqrt(32))
    assert result.findings == []
    np.testing.assert_allclose(result["out"], weights / weights.sum(1, keepdims=True) @ v, atol=5e-4)
