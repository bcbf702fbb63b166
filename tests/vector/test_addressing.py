"""Strides and masks with operands of different widths, against a model that goes lane by lane; and overlaps."""

import numpy as np
import pytest
from harness import findings, passes, run_silently

PAIRS = [
    ("asc_half2float", 16, 32),
    ("asc_float2half", 32, 16),
    ("asc_half2int8", 16, 8),
    ("asc_uint82half", 8, 16),
    ("asc_float2int64_rz", 32, 64),
    ("asc_int642int32", 64, 32),
    ("asc_half2int4", 16, 4),
    ("asc_int42half", 4, 16),
    ("asc_float2float_rz", 32, 32),
]


def stored(values, name):
    if name == "int4":
        return (values[::2] | values[1::2] << 4).astype(np.uint8)
    return values.astype({"half": "f2", "float": "f4"}.get(name, name)).view(np.uint8)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("name", "src_bits", "dst_bits"), PAIRS)
def test_strides_and_masks(name, src_bits, dst_bits, seed):
    random = np.random.default_rng(seed)
    source, target = name.split("_")[1].split("2", 1)
    width = 2048 // max(src_bits, dst_bits)
    enabled = np.repeat(random.random(width // 2) < (1, 0.5, 0.2)[seed], 2)
    mask = sum(1 << int(lane) for lane in np.flatnonzero(enabled))
    dst_block, src_block, src_repeat = random.integers(1, 4), random.integers(0, 4), random.integers(0, 20)
    values, expected = random.integers(1, 8, 4096 * 8 // src_bits), np.zeros(4096 * 8 // dst_bits, int)
    for repeat in range(3):
        for lane in np.flatnonzero(enabled):
            (d_block, d), (s_block, s) = divmod(lane, 256 // dst_bits), divmod(lane, 256 // src_bits)
            value = values[(repeat * src_repeat + s_block * src_block) * 256 // src_bits + s]
            expected[(repeat * 25 + d_block * dst_block) * 256 // dst_bits + d] = value
    text = f"""
        .gm uint8_t x[4096]
        .gm uint8_t y[4096]
        .ub uint8_t a[4096]
        .ub uint8_t b[4096] = 0
        asc_copy_gm2ub_sync a, x, 4096
        asc_set_vector_mask {mask >> 64}, {mask % 2**64}
        {name} ({target}*)b, ({source}*)a, 3, {dst_block}, {src_block}, 25, {src_repeat}
        asc_sync
        asc_copy_ub2gm y, b, 4096
    """
    np.testing.assert_array_equal(run_silently(text, "a2", x=stored(values, source))["y"], stored(expected, target))


START = ".product a2\n.ub float x[512] = iota(0)\n.ub float y[512] = 1\nasc_init\n"
HALVES = "asc_float2half (half*)y + 512, x, 8, 1, 1, 4, 8\nasc_sync\n"  # in the upper half of `y`


@pytest.mark.parametrize(
    "lines",
    [
        "asc_float2half (half*)x, x, 512\n.expect ((half*)x)[0:512] = iota(0)",
        "asc_float2half (half*)x, x, 8, 1, 1, 4, 8\n.expect ((half*)x)[0:512] = iota(0)",
        HALVES + "asc_half2float y, (half*)y + 512, 512\n.expect y = iota(0)",
        HALVES + "asc_half2float y, (half*)y + 512, 8, 1, 1, 8, 4\n.expect y = iota(0)",
        "asc_half2float x, (half*)x + 496, 512  #~ overlap",
        "asc_half2float x, (half*)x + 496, 8, 1, 1, 8, 4  #~ overlap",
        "asc_half2float x, (half*)x, 64  #~ overlap",
        "asc_half2float x, (half*)x, 1, 1, 1, 8, 4  #~ overlap",
        "asc_float2half (half*)(x + 8), x, 1, 1, 1, 4, 8  #~ overlap",
        "asc_float2half (half*)(x + 64), x, 2, 1, 1, 4, 8  #~ overlap",
        "asc_max y, x, y, 8, 1, 1, 1, 0, 8, 0\n.expect y[0:64] = iota(448)",
        "asc_div y, x, y, 8, 1, 1, 1, 0, 8, 0  #~ overlap",
        "asc_mul y, y, x, 8, 1, 1, 1, 0, 0, 8  #~ overlap",
        "asc_fma x, x, x, 8, 1, 1, 1, 8, 8, 8\n.expect x[0:4] = [0, 2, 6, 12]",
        "asc_axpy x, (half*)x, 2, 64  #~ overlap",
        "asc_repeat_reduce_sum y, y, 512\n.expect y[0:9] = [64, 64, 64, 64, 64, 64, 64, 64, 1]",
        "asc_repeat_reduce_sum y + 64, y, 512  #~ overlap",
        "asc_pair_reduce_sum y + 8, y, 64  #~ overlap",
        "asc_lt_scalar (uint8_t*)x, x, 9, 8, 1, 1, 8, 8\n.expect ((uint8_t*)x)[0:64] = [255, 1, 0...]",
        "asc_lt_scalar (uint8_t*)(x + 64), x, 9, 8, 1, 1, 8, 8  #~ overlap",
        "asc_repeat_reduce_sum y, x, 4000000000  #~ out-of-bounds",
        "asc_reduce (uint32_t*)y, (uint32_t*)x, (uint32_t*)x, 4000000000  #~ out-of-bounds",
    ],
)
def test_overlaps_and_limits(lines):
    passes(START + lines)


def test_repeats_that_accumulate_in_dst_run_in_turn_with_a_note():
    found = findings(START + "asc_axpy y, x, 2, 3, 1, 1, 0, 8\n.expect y[0:64] = iota(385, 6)")
    assert [finding.code for finding in found] == ["disputed"]


@pytest.mark.parametrize(
    "call",
    [
        "asc_exp y, x, 0",
        "asc_max y, x, x, 0, 1, 1, 1, 8, 8, 8",
        "asc_fma y, x, x, 0",
        "asc_half2int4 (int4b_t*)y, (half*)x, 0, 1, 1, 2, 8",
        "asc_select y, x, x, 0",
        "asc_lt (uint8_t*)y, x, x, 0, 1, 1, 1, 8, 8, 8",
        "asc_repeat_reduce_sum (half*)y, (half*)x, 0",
        "asc_datablock_reduce_max y, x, 0, 1, 1, 8",
        "asc_repeat_reduce_min_value_index y, x, 0",
        "asc_set_vector_mask 0, 0\nasc_repeat_reduce_max_only_index y, x, 2, 1, 1, 8",
        "asc_gather y, x, (uint32_t*)x, 0",
        "asc_gather_datablock (uint32_t*)y, (uint32_t*)x, (uint32_t*)x, 8, 1, 0",
        "asc_reduce (uint32_t*)y, (uint32_t*)x, (uint32_t*)x, 0",
        "asc_brcb (uint32_t*)y, (uint32_t*)x, 1, 8, 0",
        "asc_bitsort y, x, (uint32_t*)x, 0",
        "asc_mrgsort4 y, [x, x, x, x], 0, 1, 1, 1, 1, true, 3",
        "asc_mrgsort4 y, [x, x, x, x], 1, 1, 0, 1, 1, true, 3",
        "asc_set_deq_scale 1.0f, 0, true\nasc_deq_int162b8_h (int8_t*)y, (int16_t*)x, 0",
    ],
)
def test_no_lanes_no_effect(call):
    passes(f"{START}{call}\n.expect y = 1")
