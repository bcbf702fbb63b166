"""A line or a loop that was seen before is not parsed again, and means what it would if it were."""

import random

import pytest
from harness import findings, run_silently

HEAD = """\
.product a2
.gm float m[32, 16] = iota(0)
.tile Vec float a[8, 16] @ 0 = 1
.tile Vec float b[8, 16] @ 1024 = 2
.tile Vec float c[8, 16] @ 2048 = 3
.ub float u[256] @ 8192 = iota(0)"""


def step(rng):
    nested = [".for i in 0..2", f".for j in 0..{rng.choice([2, 3])}", "asc_add_sync u + 64 * i + 8 * j, u, u + 128, 8"]
    choices = [
        ["TADD c, a, b"],
        ["TADD c, a, b"],
        [f"TLOAD a, m[{rng.choice([0, 8, 24, 26])}, 0]"],
        [f"TSTORE m[{rng.choice([0, 8, 24])}, 0], c"],
        [f"{rng.choice('abc')}.valid = [{rng.choice([4, 8, 8])}, 16]"],
        [f"TASSIGN {rng.choice('ab')}, {rng.choice([0, 1024, 2048, 2080])}"],
        [".for i in 0..2", f"b.valid = [{rng.choice([4, 8])}, 16]", ".end"],
        [*nested, ".end", ".end"],
        [f"asc_copy_gm2ub u, m + {rng.choice(['8', '16', '010', '０１０'])}, 32"],
    ]
    return rng.choice(choices) + ["asc_sync"] * (rng.random() < 0.9)


def outcome(lines):
    found = findings("\n".join(lines))
    return [(f.code, f.line, f.message, f.found, [related.line for related in f.related]) for f in found]


@pytest.mark.parametrize("seed", range(60))
def test_reuse_changes_nothing(seed):
    rng = random.Random(seed)
    steps = [step(rng) for _ in range(rng.randint(2, 6))]
    lines = [*HEAD.split("\n"), *(line for each in rng.choices(steps, k=14) for line in each)]
    lines += [".expect u = -1", ".expect m = -1"]
    assert outcome(lines) == outcome([f"{line}  # {number}" for number, line in enumerate(lines)])


def test_passes_tell_the_two_zeros_apart():
    run_silently("""
        .ub float z[16]
        .for i in 0..2
          .const zero = (i - 1) * 0.0
          asc_duplicate_sync z, zero, 16
          .expect (uint32_t*)z = i ? 0 : 0x80000000
        .end
    """)
