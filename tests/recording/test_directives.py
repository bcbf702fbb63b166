"""What the trace language has for recordings."""

import numpy as np
from harness import only_finding, passes, run_silently

READ_BACK = """
    .gm float x[4] = [1, 2, 3, nan]
    .host
    .assume x[1:4] = [2, 3, nan]
"""


def test_assumed_data_is_compared_bit_for_bit():
    run_silently(READ_BACK)
    run_silently(READ_BACK, x=np.float32([9, 2, 3, np.nan]))
    finding = only_finding(READ_BACK, x=np.float32([1, 2, 4, np.nan]))
    assert finding.code == "diverged" and "`x[2]`" in finding.found


def test_only_the_host_assumes_data():
    passes(".gm float x[4] = 0\n.core vector 0\n.assume x = 0  #~ syntax")


def test_a_recorded_set_gives_way_to_an_input_for_its_buffer():
    text = ".gm int32_t x[2], y[2]\n.set x[0:1] = 5 recorded\n.set y[0:1] = 6 recorded"
    result = run_silently(text, x=np.int32([1, 2]))
    assert result["x"].tolist() == [1, 2] and result["y"][0] == 6


def test_an_assumption_lets_the_other_cores_run():
    passes("""
        .gm int32_t count[1] = 0
        .product 950
        .core vector 0..2
        .assume asc_atomic_add(count, 1) == block_idx
        .assume asc_atomic_add(count, 1) == block_idx + 2
    """)


def test_a_false_constant_marks_where_a_recording_stops():
    assert "stops here" in only_finding(".assume false").message
