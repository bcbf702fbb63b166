"""Cores that order themselves by a flag in global memory."""

import pytest
from harness import passes

from ascsim.recording.building.tokens import Tokens
from ascsim.recording.building.waiting_loops import WaitingLoops, find_waiting_loops
from assembler.support.source import Origin

HANDOVER = """
    .product a2
    .gm float data[8] = 0
    .gm int32_t flag[16] = 0
    .core vector 0
    .load flag[0] = 0 polled
    asc_dcci_single flag
    .yield
    .load flag[0] = 1 {polled}
    .ub float seen[8]
    asc_copy_gm2ub seen, data, 32
    .core vector 1
    .ub float made[8] = 2
    asc_copy_ub2gm data, made, 32  {on_data}
    {wait}
    flag[0] = 1  {on_flag}
    {flush}
"""
RIGHT = {"polled": "polled", "wait": "asc_sync", "flush": "asc_dcci_single flag", "on_data": "", "on_flag": ""}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"wait": "", "on_data": "#~ race"},
        {"flush": "", "on_flag": "#~ stale-cache"},
        {"polled": "", "on_data": "#~ race", "on_flag": "#~ race"},
    ],
)
def test_a_flag_hands_over_what_its_writer_waited_for(changes):
    passes(HANDOVER.format(**RIGHT | changes))


def test_a_count_carries_all_its_atomic_updates():
    passes("""
        .product 950
        .gm float data[16] = 0
        .gm int32_t count[1] = 0
        .core vector 0..2
        .ub float made[8] = 2
        asc_copy_ub2gm_sync data + 8 * block_idx, made, 32
        asc_atomic_add count, 1
        .core vector 2
        .ub float seen[16]
        .load count[0] = 2 polled
        asc_copy_gm2ub seen, data, 64
    """)


@pytest.mark.parametrize(
    ("loop", "waits"),
    [
        ("while (*flag == 0);", True),
        ("while (true) { int seen = *flag; if (seen == 1) break; }", True),
        ("do { seen = *flag; ++tries; } while (seen != n);", True),
        ("for (;;) if (*flag) return;", True),
        ("while (waits) { for (int i = 0; i < n; ++i) waits = flag[i] != i; }", True),
        ("for (int i = 0; i < n; ++i) sum += flag[i];", False),
        ("while (i < n) { sum += flag[i]; i += 2; }", False),
        ("while (*flag == 0 && tries++ < 9) {}", False),
        ("while (true) { if (i == n) break; sum += flag[i]; i = i + 1; }", False),
        ("do { sum += *flag; } while (0);", False),
    ],
)
def test_which_loops_wait(loop, waits):
    source = Tokens(f'# 1 "k.cpp"\n__aicore__ void f() {{\n{loop}\nsum = *flag; }}', "ours", 0)
    loops = WaitingLoops(lambda: find_waiting_loops([source]))
    assert [loops.hold(Origin("k.cpp", line)) for line in (2, 3)] == [waits, False]


@pytest.mark.parametrize(("before", "waits"), [("int seen = *flag;", True), ("int seen = *other;", False)])
def test_the_same_load_right_before_the_loop_is_its_first_poll(before, waits):
    source = Tokens(f'# 1 "k.cpp"\n__aicore__ void f() {{\n{before}\nwhile (!seen) {{ seen = *flag; }} }}', "ours", 0)
    assert WaitingLoops(lambda: find_waiting_loops([source])).hold(Origin("k.cpp", 2)) == waits
