"""The 950's SSBuffer, which the scalar units of a block's cube and vector cores share."""

import pytest
from harness import only_finding, passes

HANDOVER = """
    .product 950
    .gm uint32_t out[2, 16] = 0
    .ssbuf uint32_t box[768]
    .core vector 0..4
    box[760 + {slot}] = 10 * block_idx + sub_block_idx  {on_store}
    asc_sync_block_arrive PIPE_S, 0
    .core cube 0..2
    asc_sync_block_wait {pipe}, 0
    .for i in 0..{count}
      out[block_idx, i] = box[760 + i]  {on_load}
    .end
    .host
    {expect}
"""
RIGHT = {"slot": "sub_block_idx", "pipe": "PIPE_S", "count": 2, "on_store": "", "on_load": "", "expect": ""}


@pytest.mark.parametrize(
    "changes",
    [
        {"expect": ".expect out[0:2] = [0, 1]\n.expect out[16:18] = [10, 11]"},
        {"pipe": "PIPE_MTE2", "on_load": "#~ race"},
        {"slot": 0, "count": 1, "on_store": "#~ race"},
        {"count": 3, "on_load": "#~ undefined"},
        {"slot": "sub_block_idx + 7", "on_store": "#~ out-of-bounds"},
    ],
)
def test_each_block_shares_its_own(changes):
    passes(HANDOVER.format(**RIGHT | changes))


@pytest.mark.parametrize(("word", "mark"), [("polled", ""), ("", "#~ race")])
def test_a_polled_flag_orders_the_cores_without_a_flush(word, mark):
    passes(f"""
        .product 950
        .ssbuf uint32_t flags[4] = 0, data[4]
        .core vector 0
        .for i in 0..4
          data[i] = 5 + i
          flags[i] = 1
        .end
        .core cube 0
        .for i in 0..4
          .load flags[i] = 1 {word}  {mark}
          .load data[i] = 5 + i  {mark}
        .end
    """)


@pytest.mark.parametrize("unit", ["vector", "cube"])
def test_a_core_without_partners_has_one_kib_to_itself(unit):
    passes(f"""
        .product 950
        .ssbuf uint8_t own[1025]
        .core {unit} 0..2
        own[1023] = block_idx
        .yield
        .load own[1023] = block_idx
        .launch
        .core {unit} 0
        ((__ssbuf__ uint8_t*)1024)[0] = 1  #~ out-of-bounds
    """)


@pytest.mark.parametrize(
    "line",
    [
        ".ssbuf int32_t box[8]",
        "((__ssbuf__ int32_t*)0)[0] = 1",
        ".load ((__ssbuf__ int32_t*)0)[0:2] = 1",
    ],
)
def test_only_the_950_has_it(line):
    assert only_finding(line, "a3").code == "unsupported-product"
