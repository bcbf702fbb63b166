"""Whatever its operands are, a call gives a result or findings."""

import random

import pytest
from harness import only_finding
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
