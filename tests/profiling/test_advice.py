"""Each piece of advice names its line, and following it gains about what it says."""

import pytest

import ascsim

PIPELINE = """.product a2
    .gm float x[256 * 8192]
    .launch blocks={blocks}
    .core vector 0..{blocks}
    .ub float t[16384]
    asc_sync_notify PIPE_V, PIPE_MTE2, EVENT_ID0
    asc_sync_notify PIPE_V, PIPE_MTE2, EVENT_ID1
    .for i in 0..{tiles}
    asc_sync_wait PIPE_V, PIPE_MTE2, i % {buffers}  # wait
    asc_copy_gm2ub t + i % {buffers} * 8192, x + 8192 * (i % 8), 32768
    asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
    asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0
    .for j in 0..4
    asc_exp t + i % {buffers} * 8192, t + i % {buffers} * 8192, 8192
    .end
    asc_sync_notify PIPE_V, PIPE_MTE2, i % {buffers}
    {last}
    .end
"""
COPIES = """.product a2
    .gm uint8_t x[1 << 20]
    .launch blocks=4
    .core vector 0..4
    .ub uint8_t t[65536]
    .for i in 0..200
    asc_copy_gm2ub_align t, x + {offset}, {rows}, {size}, 0, 0, 1024 - {size}, 0  # copy
    .end
"""
SHARED = """.product a2
    .gm uint8_t x[48 * 16384]
    .launch blocks=48
    .core vector 0..48
    .ub uint8_t t[16384]
    .for i in 0..48
    asc_copy_gm2ub t, x + 16384 * ((i + {} * block_idx) % 48), 16384  # copy
    .end
"""
PARTNERS = """.product a2
    .launch blocks=2
    .core cube 0..2
    .for i in 0..64
    .if i >= {buffers}
    asc_sync_block_wait PIPE_S, 1  # turn
    .end
    asc_mmad (__cc__ float*)0, (__ca__ half*)0, (__cb__ half*)0, 128, 256, 128, 0, false, false, true
    asc_sync_block_arrive PIPE_M, 0
    .end
    .core vector 0..4
    .ub float t[16384]
    .for i in 0..64
    asc_sync_block_wait PIPE_S, 0
    asc_exp t, t, 16320
    asc_sync_block_arrive PIPE_V, 1
    .end
"""
SUMS = """.product a2
    .launch blocks=4
    .core vector 0..4
    .for i in 0..1000
    asc_add (__ubuf__ float*)0x20000, (__ubuf__ float*)0, (__ubuf__ float*){}, 4096  # sum
    .end
"""


def pipeline(buffers=2, last="", blocks=4, tiles=64):
    return PIPELINE.format(buffers=buffers, last=last, blocks=blocks, tiles=tiles)


@pytest.mark.parametrize(
    ("kind", "mark", "slow", "fast"),
    [
        ("single-buffer", "# wait", pipeline(buffers=1), pipeline()),
        ("barrier", "# all", pipeline(last="pipe_barrier PIPE_ALL  # all"), pipeline()),
        ("single-buffer", "# turn", PARTNERS.format(buffers=1), PARTNERS.format(buffers=2)),
        ("idle-cores", ".launch", pipeline(blocks=1, tiles=256), pipeline()),
        (
            "short-copies",
            "# copy",
            COPIES.format(offset=0, rows=512, size=32),
            COPIES.format(offset=0, rows=32, size=512),
        ),
        (
            "unaligned-copies",
            "# copy",
            COPIES.format(offset=2, rows=32, size=512),
            COPIES.format(offset=0, rows=32, size=512),
        ),
        ("bank-conflict", "# sum", SUMS.format(0x4000), SUMS.format(0x4100)),
    ],
    ids=lambda value: value[:16].strip(".#").split()[0],
)
def test_following_the_advice_gains_what_it_says(kind, mark, slow, fast):
    (before,), (after,) = (ascsim.profile(text=text, cores=2).launches for text in (slow, fast))
    advice = before.advice[0]
    assert (advice.kind, mark in slow.splitlines()[advice.line - 1]) == (kind, True)
    assert advice.gain_us == pytest.approx(before.duration_us - after.duration_us, rel=0.15)
    assert after.advice == []


def test_cores_that_load_the_same_tiles_are_told_to_begin_at_different_ones():
    (before,), (after,) = (ascsim.profile(text=SHARED.format(shift)).launches for shift in (0, 1))
    (advice,) = before.advice
    assert (advice.kind, "# copy" in SHARED.splitlines()[advice.line - 1]) == ("same-addresses", True)
    assert advice.gain_us == pytest.approx(before.duration_us - after.duration_us, rel=0.15)
    assert after.advice == []


def test_a_trace_without_cores_that_uses_the_cube_counts_cube_cores():
    product = "asc_mmad (__cc__ float*)0, (__ca__ half*)0, (__cb__ half*)0, 128, 256, 128, 0, false, false, true"
    (launch,) = ascsim.profile(text=f".product a2\n{product}\n{product}").launches
    assert "1 of the 24 blocks" in launch.advice[0].message
