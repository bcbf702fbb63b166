"""Small cases, with times worked out by hand from the constants in asc_isa/timing/."""

import pytest

import ascsim

A2, A950 = ".product a2\n", ".product 950\n"
LAUNCH_US = {"a2": 6, "950": 2}
ISSUE = 5


def estimate(text, **chip):
    """At 1 GHz, so that a cycle is a nanosecond, and a TB/s is 1,000 bytes in a cycle."""
    return ascsim.profile(text=text, clock_ghz=1, **chip).to_json()


def cycles(text, **chip):
    profile = estimate(text, **chip)
    return pytest.approx((profile["duration_us"] - LAUNCH_US[profile["product"]]) * 1000)


def busy(text, pipe):
    (use,) = [use for use in estimate(text)["launches"][0]["pipes"] if use["pipe"] == pipe]
    return pytest.approx(use["busy_us"] * 1000)


def hbm_bytes(text):
    return [launch["memory"]["HBM"]["bytes"] for launch in estimate(text)["launches"]]


def test_a_load_an_event_and_a_sum():
    text = f"""{A2}
        .gm float x[1024] = 1
        .ub float t[1024]
        asc_copy_gm2ub t, x, 4096
        asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
        asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0
        asc_add_scalar t, t, 1, 1024
    """
    load = 12 + 8 * 8.1 + 130  # the call, 8 requests, the latency
    assert cycles(text) == ISSUE + load + 16 + 24


@pytest.mark.parametrize(
    ("offset", "row", "requests"),
    [(0, 512, 16), (0, 128, 16), (32, 512, 32), (0, 1024, 32), (2, 1024, 48)],
)
def test_a_row_costs_a_request_for_each_line_that_it_touches(offset, row, requests):
    text = f"""{A2}
        .gm uint8_t y[65536]
        .ub uint8_t t[16384] = 0
        asc_copy_ub2gm_align y + {offset}, t, 16, {row}, 0, 0, 0, {2048 - row}
    """
    assert busy(text, "PIPE_MTE3") == 12 + requests * 8.1


def test_cores_share_hbm():
    text = f"""{A2}
        .gm uint8_t x[48 * 65536] = 0
        .launch blocks=48
        .core vector 0..48
        .ub uint8_t t[65536]
        asc_copy_gm2ub t, x + 65536 * block_idx, 65536
    """
    assert cycles(text, bandwidth=0.5) == ISSUE + 48 * 65536 / 500 + 130
    assert estimate(text, bandwidth=0.5)["launches"][0]["bound"] == "HBM"


def test_a_short_copy_does_not_wait_for_a_whole_long_one():
    text = f"""{A2}
        .gm uint8_t x[1 << 17] = 0
        .launch blocks=2
        .core vector 0
        .ub uint8_t t[65536]
        asc_copy_gm2ub t, x, 65536
        .core vector 1
        .ub uint8_t t[512]
        asc_duplicate (float*)t, 0, 64
        asc_copy_gm2ub t, x + 65536, 512
    """
    (use,) = [use for use in estimate(text, bandwidth=0.01)["launches"][0]["pipes"] if use["pipe"] == "PIPE_MTE2"]
    assert use["busy_us"] * 1000 == pytest.approx((65536 / 10 + 2 * 512 / 10) / 2)


def test_a_store_keeps_l2_half_as_long_as_a_load():
    def l2_cycles(copy):
        (launch,) = estimate(f"{A2}.gm uint8_t x[10400] = 0\n.ub uint8_t t[10400] = 0\n{copy}")["launches"]
        return pytest.approx(launch["memory"]["L2"]["busy_us"] * 1000)

    assert l2_cycles("asc_copy_gm2ub t, x, 10400") == 10400 / 5200
    assert l2_cycles("asc_copy_ub2gm x, t, 10400") == 10400 / 5200 / 2


def sweeps(mib, times, hint="", copy="asc_copy_gm2ub t, x + 32768 * i, 32768"):
    loop = f".for i in 0..{mib * 32}\n{copy}\n.end\n"
    return f"{A950}.gm uint8_t x[{mib << 20}]\n.ub uint8_t t[32768]\n{hint}\n{loop * times}"


def test_l2_keeps_what_fits():
    assert hbm_bytes(sweeps(100, 2)) == [100 << 20]
    assert hbm_bytes(sweeps(130, 2)) == [260 << 20]


def test_a_hint_takes_loads_past_l2():
    assert hbm_bytes(sweeps(1, 3, "bypass_l2 x, true, false")) == [3 << 20]
    assert hbm_bytes(sweeps(1, 3, "bypass_l2 x, false, true")) == [1 << 20]
    copy = "asc_copy_gm2ub_align t, x + 32768 * i, 1, 32768, 0, 0, false, NOTALLOC_KEEP, 32768, 32768"
    assert hbm_bytes(sweeps(1, 3, copy=copy)) == [3 << 20]


def test_stores_reach_hbm_when_they_leave_l2():
    store = "asc_copy_ub2gm x + 32768 * i, t, 32768"
    assert hbm_bytes(sweeps(100, 2, copy=store)) == [0]
    assert hbm_bytes(sweeps(130, 1, copy=store)) == [2 << 20]
    assert hbm_bytes(sweeps(1, 1, "bypass_l2 x, false, true", store)) == [1 << 20]


def test_a_launch_finds_in_l2_what_the_one_before_left():
    launch = ".launch\n.core vector 0\n.ub uint8_t t[4096]\nasc_copy_gm2ub t, x, 4096\n"
    assert hbm_bytes(f"{A2}.gm uint8_t x[4096] = 0\n{launch}{launch}") == [4096, 0]


@pytest.mark.parametrize(
    ("dst", "src1", "each"),
    [(0x20000, 0x10100, 1), (0x10000, 0x4000, 2), (0x4000, 0x10100, 1), (0x10100, 0x10100, 1), (0x14100, 0x10000, 2)],
)
def test_bank_conflicts_as_in_the_vendors_sample(dst, src1, each):
    text = f"{A2}asc_add (__ubuf__ float*){dst}, (__ubuf__ float*)0, (__ubuf__ float*){src1}, 4096"
    assert busy(text, "PIPE_V") == 64 * each


def test_blocks_at_a_stride_of_16_meet_in_one_group():
    text = A2 + "asc_abs (__ubuf__ float*)0x10000, (__ubuf__ float*)0, 4, {}, 1, 1, 8"
    assert busy(text.format(16), "PIPE_V") == 4 * 8
    assert busy(text.format(17), "PIPE_V") == 4


@pytest.mark.parametrize(("call", "dtype", "each"), [("exp", "float", 2), ("exp", "half", 4), ("relu", "half", 1)])
def test_vector_rates(call, dtype, each):
    count = 2560 // (2 if dtype == "half" else 4)
    assert busy(f"{A2}.ub {dtype} t[{count}] = 1\nasc_{call} t, t, {count}", "PIPE_V") == 10 * each


def test_only_dependent_vector_calls_wait_under_automatic_synchronisation():
    text = (
        A2 + ".launch auto_sync=true\n.core vector 0\n.ub float t[8192] = 1\nasc_abs t, t, 4096\nasc_abs {0}, {0}, 4096"
    )
    assert cycles(text.format("t + 4096")) == ISSUE + 64 + 64 + 24
    assert cycles(text.format("t")) == ISSUE + 64 + 24 + 64 + 24


@pytest.mark.parametrize(
    ("product", "dtype", "result", "k_a_cycle"),
    [(A2, "half", "float", 16), (A2, "int8_t", "int32_t", 32), (A2, "float", "float", 4), (A950, "float", "float", 1)],
)
def test_the_cube_units_rates(product, dtype, result, k_a_cycle):
    operands = f"(__cc__ {result}*)0, (__ca__ {dtype}*)0, (__cb__ {dtype}*)0"
    text = f"{product}asc_mmad {operands}, 64, 128, 32, 0, false, false, true"
    assert busy(text, "PIPE_M") == 12 + 4 * 2 * 128 / k_a_cycle


@pytest.mark.parametrize(("blocks", "rounds"), [(4, 1), (5, 2), (9, 3)])
def test_blocks_that_outnumber_the_cores_take_turns(blocks, rounds):
    text = f"{A2}.launch blocks={blocks}\n.core vector 0..{blocks}\n.ub float t[4096]\nasc_duplicate t, 0, 4096"
    assert cycles(text, cores=2) == rounds * (ISSUE + 64 + 24)


@pytest.mark.parametrize(
    ("product", "strides", "from_hbm", "from_l2"),
    [
        (A2, "896, 0", 12 + 16 * 8.1, 12 + 16 * 8.1),
        (A950, "false, NORMAL_FIRST_VICTIM, 1024, 128", 31 + 16 * 8.4, 31 + 4 * 8.4),
    ],
)
def test_only_the_950_loads_short_rows_from_l2_by_their_sectors(product, strides, from_hbm, from_l2):
    copy = f"asc_copy_gm2ub_align t, x, 16, 128, 0, 0, {strides}\n"
    text = f"{product}.gm uint8_t x[16384] = 0\n.ub uint8_t t[2048]\n{copy}{copy}"
    assert busy(text, "PIPE_MTE2") == from_hbm + from_l2


def test_lines_that_differ_only_in_their_numbers_keep_their_own_costs():
    lines = "".join(f"asc_duplicate t + {64 * i}, {i}, {64 * (1 + i % 3)}\n" for i in range(300))
    assert busy(f"{A2}.ub float t[32768]\n{lines}", "PIPE_V") == 600


@pytest.mark.parametrize(("blocks", "apart", "each"), [(48, 0, 48 * 0.42), (48, 4096, 8.1), (8, 0, 8.1)])
def test_cores_that_load_the_same_addresses_take_turns(blocks, apart, each):
    text = f"""{A2}
        .gm uint8_t x[48 * 4096] = 0
        .launch blocks={blocks}
        .core vector 0..{blocks}
        .ub uint8_t t[4096]
        asc_copy_gm2ub t, x + {apart} * block_idx, 4096
    """
    hbm_cycles, l2_cycles = blocks * 4096 / 1e6, blocks * 4096 / 5200
    assert cycles(text, bandwidth=1000) == ISSUE + max(12 + 8 * each, hbm_cycles, l2_cycles) + 130


def test_a_unit_flag_lets_the_fixpipe_run_beside_a_product():
    def kernel(flag, between):
        return f"""{A2}
            .gm float c[64 * 64]
            .launch
            .core cube 0
            .l0c float sums[64 * 64]
            asc_set_l0c_copy_params 1, 0, 0
            asc_mmad sums, (__ca__ half*)0, (__cb__ half*)0, 64, 256, 64, {flag}, false, false, true
            {between}
            asc_copy_l0c2gm c, sums, 64, 64, 64, 64, {flag}, NoQuant, 0, false, true
        """

    event = "asc_sync_notify PIPE_M, PIPE_FIX, EVENT_ID0\nasc_sync_wait PIPE_M, PIPE_FIX, EVENT_ID0"
    product, store = 12 + 4 * 4 * 16 + 24, 12 + 32 * 8.1 + 130
    assert cycles(kernel(0, event)) == ISSUE + product + store
    out_of_l0c = 64 * 64 * 4 / 128
    assert cycles(kernel(3, "")) == ISSUE + product - out_of_l0c + store


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("overwrite_scratch (uint8_t*)t, 4096", 0),
        ("copy_strided t + 1024, t, [4, 256], [256, 1], [1, 0]", 16),
        ("sort_rows t + 1024, t, [1, 1024], 1024, 1024, 1024", 3 * 1024 / 2 + 2 * 24),
    ],
)
def test_a_library_call_takes_the_vendors_steps_and_its_scratch_space_none(call, expected):
    assert busy(f"{A2}.ub float t[2048] = 1\nasc_abs t, t, 64\n{call}", "PIPE_V") == 1 + expected


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("TROWSUM sums, src, tmp", 8 * (2 + 6)),
        ("TCOLMAX greatest, src", 8 * (2 + 17)),
        ("TGATHER tmp, src, indices, room", 16 + 8 * 128 / 5),  # the indices become offsets first
        ("TMRGSORT merged, records, 64", 78),
    ],
)
def test_tile_calls_of_several_steps(call, expected):
    text = f"""{A2}
        .tile Vec float src[8, 128] = 1
        .tile Vec float tmp[8, 128] @ 0x10000
        .tile Vec float sums[8, 8] @ 0x20000 valid=[8, 1]
        .tile Vec float greatest[1, 128] @ 0x21000
        .tile Vec int32_t indices[8, 128] @ 0x22000 = 0
        .tile Vec int32_t room[8, 128] @ 0x24000
        .tile Vec float records[1, 256] @ 0x26000 = 0
        .tile Vec float merged[1, 256] @ 0x12000
        {call}
    """
    assert busy(text, "PIPE_V") == expected
