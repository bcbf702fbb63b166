"""Every .asm file among the tests and the examples passes against its marks, with and without the fast path."""

from pathlib import Path

import pytest
from both_paths import on_both_paths
from harness import assert_passes

from ascsim.marks import judge, traces_under

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    "trace", traces_under([ROOT / "tests", ROOT / "traces"]), ids=lambda p: str(p.relative_to(ROOT))
)
@on_both_paths
def test_trace(trace):
    assert_passes(judge(trace))
