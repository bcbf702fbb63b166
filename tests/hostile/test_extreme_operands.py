"""Whatever its operands are, a call gives a result or findings."""

import random

import pytest
from harness import only_finding, passes
from hostile.operands import walk

from asc_isa import registry


@pytest.mark.parametrize("family", registry.FAMILIES)
def test_extreme_operands_raise_nothing(family):
    rng, ran = random.Random(1), 0
    for instruction in registry.family(family):
        overloads = [overload for overload in instruction.overloads() if not overload.refused]
        if overloads and instruction.callable_by_name:
            ran += len(walk(rng, rng.choice(overloads), steps=4))
    assert ran >= len(registry.family(family))


def test_an_address_past_64_bits_is_out_of_bounds():
    finding = only_finding(".ub half x[128] = 1\nasc_max x + (1 << 62), x + (1 << 63), x, count=128", "a2")
    assert finding.code == "out-of-bounds"


def test_a_view_past_64_bits_is_out_of_range():
    assert only_finding(".gm half g[16]\n.view v = g shape=[1 << 30, 1 << 30, 1 << 30]").code == "range"


def test_data_for_a_tile_that_reaches_into_another_is_a_finding():
    finding = only_finding(".tile Vec float a[17, 32] layout=ZN = 1\n.tile Vec half b[256, 64]", "950")
    assert (finding.code, finding.line) == ("out-of-bounds", 1)


def test_a_plain_scatter_copies_what_both_tiles_have():
    passes("""
        .tile Vec int32_t dst[2, 8] = 9
        .tile Vec int32_t src[1, 16] = iota(0)
        TSCATTER dst, src  #~ constraint
        .expect dst = [0, 1, 2, 3, 4, 5, 6, 7, 9...]
    """)
