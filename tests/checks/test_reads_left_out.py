"""Reads of a buffer that a launch has long only read are not kept. They must race all the same."""

import pytest
from harness import findings, only_finding

READER = """
    .product a2
    .gm float x[8192] = 1
    .launch {stream}
    .core vector 0
    .ub float t[8] = 2
    .for i in 0..200
      asc_copy_gm2ub_sync t, x + 8 * i, 32
    .end
"""
READ_LINE = 8


@pytest.mark.parametrize(
    ("stream", "writer"),
    [
        ("", ".core vector 1; .ub float u[8] = 3; asc_copy_ub2gm x + 8 * 150, u, 32"),
        ("", ".core vector 1; .store x[8 * 150] = 3"),
        ("stream=0", ".launch stream=1; .core vector 0; .ub float u[8] = 3; asc_copy_ub2gm x + 8 * 150, u, 32"),
    ],
)
def test_a_late_write_races_with_a_late_read(stream, writer):
    race = only_finding(READER.format(stream=stream) + writer.replace("; ", "\n"))
    assert race.code == "race"
    assert "x[1200" in race.message
    assert READ_LINE in [race.line, *(related.line for related in race.related)]


def test_a_late_write_elsewhere_is_silent_and_runs_once():
    writer = ".core vector 1\n.ub float u[8] = 3\nasc_set_atomic_add_float\nasc_copy_ub2gm x + 1600, u, 32\n"
    assert not findings(READER.format(stream="") + writer + "asc_set_atomic_none\n.host\n.expect x[1600:1608] = 4")
