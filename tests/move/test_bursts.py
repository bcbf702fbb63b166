"""The plain and the padded copies, against the vendor's worked cases and a copy made one byte at a time."""

import itertools
import random

import numpy as np
import pytest
from harness import findings, only_finding, passes, run_silently

LOAD, STORE = "asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM", "asc_store_l2_cache_mode::NORMAL_FIRST_VICTIM"
BYTES = ".gm uint8_t x[2048] = iota(1)\n.gm uint8_t z[2048] = 0\n.ub uint8_t y[2048] = 0\n"
SOURCE = np.arange(1, 2049).astype(np.uint8)


def left_in_ub(text, product):
    return run_silently(f"{text}\nasc_sync\nasc_copy_ub2gm z, y, 2048", product)["z"]


def codes(text, product):
    return [finding.code for finding in findings(text, product)]


@pytest.mark.parametrize(
    ("product", "operands", "stride"),
    [
        ("a2", "2, 47, 0, 0, 1, 1", 48),
        ("950", f"2, 47, 0, 0, false, {LOAD}, 48, 96", 48),
        ("950", "2, 47, 0, 0, 0, 0, 0, 96", 0),
    ],
)
def test_a_burst_is_filled_up_with_its_first_element(product, operands, stride):
    y = left_in_ub(f"{BYTES}asc_copy_gm2ub_align y, x, {operands}", product)
    for at, start in ((0, 0), (96, stride)):
        assert y[at : at + 96].tolist() == [*SOURCE[start : start + 47], *[SOURCE[start]] * 17, *[0] * 32]


def test_the_plain_copy_of_the_950_fills_up_and_loops_too():
    y = left_in_ub(
        f"""{BYTES}asc_set_gm2ub_loop_size 2, 1
asc_set_gm2ub_loop1_stride 100, 64
asc_copy_gm2ub y, x, 1, 3, 0, 0
asc_set_gm2ub_loop_size 1, 1
asc_copy_gm2ub y + 128, x, 32""",
        "950",
    )
    looped = [1, 2, 3, *[1] * 29, *[0] * 32, 101, 102, 103, *[101] * 29, *[0] * 32]
    assert y[:224].tolist() == [*looped, *range(1, 33), *[0] * 64]


@pytest.mark.parametrize(("product", "rest"), [("a2", "0, 0"), ("950", f"false, {LOAD}, 0, 0")])
def test_padding_takes_the_pad_value_or_is_undefined(product, rest):
    passes(
        f"""
        .gm half x[20] = iota(2)
        .ub half y[32] = 0
        asc_copy_gm2ub_align y, x, 1, 40, 1, 3, {rest}
        .expect y[1:21] = iota(2)
        .expect y[0:1] = 0    #~ undefined
        .expect y[31:32] = 0  #~ undefined
        asc_sync
        asc_set_copy_pad_val (half)1
        asc_copy_gm2ub_align y, x, 1, 40, 0, 12, {rest}
        .expect y[0:20] = iota(2)
        .expect y[20:32] = 1
        """,
        product,
    )


def test_the_pad_value_is_not_used_unless_asked_for():
    text = """
        .gm float x[3] = iota(5)
        .ub float y[8]
        asc_set_copy_pad_val 9.0f
        asc_copy_gm2ub_align y, x, 12
        .expect y = [5, 6, 7, 5...]
        """
    assert only_finding(text, "a2").code == "disputed"


def test_compact_bursts_are_filled_up_once():
    passes(
        f"""
        .gm half x[72] = iota(0)
        .ub half y[96] = -1
        asc_copy_gm2ub_align y, x, 3, 48, 0, 0, false, {LOAD}, 48, 48
        .expect y[0:72] = iota(0)
        .expect y[72:80] = 0  #~ undefined
        asc_sync
        asc_set_gm2ub_pad 0x3c00
        asc_copy_gm2ub_align y, x, 3, 48, 0, 0, true, {LOAD}, 48, 48
        .expect y[0:72] = iota(0)
        .expect y[72:96] = [1, 1, 1, 1, 1, 1, 1, 1, -1...]
        """,
        "950",
    )


def test_undefined_elements_stay_apart_from_the_padding():
    passes("""
        .gm int32_t x[3]
        .set x[1:3] = 4
        .ub int32_t y[8]
        asc_set_copy_pad_val 7
        asc_copy_gm2ub_align y, x, 1, 12, 1, 0, 0, 0
        .expect y[0:1] = 7
        .expect y[1:2] = 0  #~ undefined
        .expect y[2:8] = [4, 4, 7...]
        """)


def test_worked_loop_mode():
    inward = f"""{BYTES}
        asc_set_gm2ub_loop_size 2, 2
        asc_set_gm2ub_loop1_stride 96, 128
        asc_set_gm2ub_loop2_stride 192, 288
        asc_copy_gm2ub_align y, x, 2, 48, 0, 0, false, {LOAD}, 48, 48
        """
    outward = f"""
        asc_sync
        asc_set_ub2gm_loop_size 2, 2
        asc_set_ub2gm_loop1_stride 128, 96
        asc_set_ub2gm_loop2_stride 288, 192
        asc_copy_ub2gm_align z, y, 2, 48, {STORE}, 48, 48
        """
    expected = np.zeros(2048, np.uint8)
    for number, at in enumerate((0, 128, 288, 416)):
        expected[at : at + 96] = SOURCE[96 * number :][:96]
    assert np.array_equal(left_in_ub(inward, "950"), expected)
    assert run_silently(inward + outward, "950")["z"].tolist() == [*SOURCE[:384], *[0] * 1664]


@pytest.mark.parametrize("seed", range(12))
def test_random_loops_and_padding(seed):
    draw = random.Random(seed).randint
    count, length, left, right, inner, outer = draw(1, 3), draw(1, 40), draw(0, 9), draw(0, 9), draw(1, 2), draw(0, 2)
    steps = draw(0, 70), draw(0, 70), draw(0, 70)
    y = left_in_ub(
        f"""{BYTES}asc_set_copy_pad_val (int8_t)-2
asc_set_gm2ub_loop_size {inner}, {outer}
asc_set_gm2ub_loop1_stride {steps[1]}, 320
asc_set_gm2ub_loop2_stride {steps[2]}, 704
asc_copy_gm2ub_align y, x + 3, {count}, {length}, {left}, {right}, true, {LOAD}, {steps[0]}, 96""",
        "950",
    )
    expected = [0] * 2048
    for at in itertools.product(range(count), range(inner), range(outer)):
        row = [254] * left + list(SOURCE[3 + np.dot(at, steps) :][:length]) + [254] * right
        row += [254] * (-len(row) % 32)
        start = np.dot(at, (96, 320, 704))
        expected[start : start + len(row)] = row
    assert y.tolist() == expected


@pytest.mark.parametrize(("product", "operands"), [("a2", "2, 47, 0, 0, 1, 1"), ("950", f"2, 47, {STORE}, 48, 96")])
def test_a_copy_out_writes_and_reads_only_its_bytes(product, operands):
    text = f"""
        .gm uint8_t z[96] = 0
        .ub uint8_t y[143] @ 0
        .ub uint8_t first[47] @ 0 = iota(1)
        .ub uint8_t second[47] @ 96 = iota(101)
        asc_copy_ub2gm_align z, y, {operands}
        """
    assert run_silently(text, product)["z"].tolist() == [*range(1, 48), 0, *range(101, 148), 0]


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize(("operation", "expected"), [("add", [3, -127, 0]), ("max", [2, 127, 5]), ("min", [1, 2, -5])])
def test_atomic_modes(product, operation, expected):
    text = f"""
        .gm int8_t z[4] = [1, 127, -5, 9]
        .ub int8_t y[3] = [2, 2, 5]
        asc_set_atomic_{operation}_int8
        asc_copy_ub2gm_align z, y, 3
        asc_set_atomic_none
        """
    assert run_silently(text, product)["z"].tolist() == [*expected, 9]


@pytest.mark.parametrize(("operation", "expected"), [("add", [1, -10]), ("max", [4, 10]), ("min", [-3, -20])])
@pytest.mark.parametrize(
    ("name", "dtype"),
    [("int16", "int16_t"), ("int", "int32_t"), ("float16", "half"), ("bfloat", "bfloat16_t"), ("float", "float")],
)
def test_atomic_types(operation, expected, name, dtype):
    run_silently(f"""
        .gm {dtype} z[2] = [-3, 10]
        .ub {dtype} y[2] = [4, -20]
        asc_set_atomic_{operation}_{name}
        asc_copy_ub2gm_align_sync z, y, 2 * sizeof({dtype})
        asc_set_atomic_none
        .expect z = {expected}
        """)


@pytest.mark.parametrize(("cleared", "expected"), [(0, "inf"), (1 << 48, "65504")])
def test_an_atomic_sum_of_halves_follows_the_saturation_mode(cleared, expected):
    run_silently(f"""
        .product 950
        .gm half z[16] = 60000
        .ub half y[16] = 60000
        asc_set_ctrl asc_get_ctrl() & ~{cleared}
        asc_set_atomic_add_float16
        asc_copy_ub2gm_sync z, y, 32
        asc_set_atomic_none
        .expect z = {expected}
        """)


def test_a_mismatch_names_the_loop_mode_that_was_left_on():
    text = f"""{BYTES}asc_set_gm2ub_loop_size 2, 1
        asc_set_gm2ub_loop1_stride 0, 32
        asc_copy_gm2ub y, x, 32
        .expect y[32:64] = 0
        """
    assert any("loop mode" in note.message and note.line == 4 for note in only_finding(text, "950").related)


@pytest.mark.parametrize("product", ["a2", "950"])
def test_within_ub(product):
    text = """
        .ub int32_t x[32] = iota(0)
        .ub int32_t y[32] = -1
        asc_copy_ub2ub y, x, 2, 1, 2, 1
        .expect y[0:8] = iota(0)
        .expect y[8:16] = -1
        .expect y[16:24] = iota(24)
        .expect y[24:32] = -1
        asc_sync
        asc_copy_ub2ub_sync y, x, 128
        .expect y = iota(0)
        """
    run_silently(text, product)


def test_both_vector_cores_reach_the_l1_of_their_cube_core():
    run_silently("""
        .product 950
        .l1 int32_t shared[32] @ 0
        .core vector 0..2
        .ub int32_t x[16] = iota(100 * sub_block_idx)
        asc_copy_ub2l1 shared + 8 * sub_block_idx, x, 2, 1, 0, 1
        asc_sync_block_arrive PIPE_MTE3, 1
        .core cube 0
        asc_sync_block_wait PIPE_S, 1
        .expect shared[0:8] = iota(0)
        .expect shared[8:16] = iota(100)
        .expect shared[16:24] = iota(8)
        .expect shared[24:32] = iota(108)
        """)


@pytest.mark.parametrize(
    ("product", "calls", "expected"),
    [
        ("a2", "asc_copy_gm2ub_align y, x, 0", []),
        ("a2", "asc_copy_gm2ub_align y, x, 0, 8, 1, 1, 0, 0", []),
        ("950", "asc_copy_ub2gm_align z, y, 0", []),
        ("950", "asc_copy_ub2gm_align z, y, 5", ["disputed"]),
        ("950", "asc_copy_ub2gm_align z, y, 1, 5, 0, 0, 0", ["deprecated"]),
        ("a2", "asc_copy_gm2ub_align y, x, 4096, 1, 0, 0, 0, 0", ["range"]),
        ("a2", "asc_copy_gm2ub_align (float*)y, (float*)x, 1, 4, 9, 0, 0, 0", ["range"]),
        ("a2", "asc_copy_gm2ub_align (float*)y, (float*)x, 6", ["alignment"]),
        ("a2", "asc_copy_gm2ub_align y + 8, x, 6", ["alignment"]),
        ("a2", "asc_copy_gm2ub_align y, x, 4095, 2097151, 0, 0, 0, 0", ["out-of-bounds"]),
        ("a2", "asc_copy_gm2ub_align y, x + 2047, 2", ["out-of-bounds"]),
        ("a2", "asc_copy_ub2gm_align z, y, 1, 8, 0, 1, 0, 0", ["not-simulated"]),
        ("a2", "asc_set_gm2ub_loop_size 1, 1", ["unsupported-product"]),
        ("a2", "asc_set_atomic_add_float; asc_copy_ub2gm_align z, y, 6", ["alignment"]),
        ("950", f"asc_copy_gm2ub_align y, x, 2, 8, 0, 0, false, {LOAD}, 8, 40", ["alignment"]),
        ("950", f"asc_copy_gm2ub_align y, x, 2, 8, 1, 0, false, {LOAD}, 8, 8", ["constraint"]),
        ("950", f"asc_copy_gm2ub_align y, x, 2, 32, 0, 0, false, {LOAD}, 32, 0", ["overlap"]),
        ("950", "asc_set_gm2ub_loop1_stride 8, 8", ["alignment"]),
        ("950", "asc_set_ub2gm_loop2_stride 1 << 21, 8", ["range"]),
        ("950", "asc_set_ub2gm_loop_size 2, 1; asc_copy_ub2gm z, y, 32", ["overlap"]),
        ("950", "asc_set_gm2ub_loop_size 2000000, 2000000; asc_copy_gm2ub y, x, 32", ["limit"]),
        ("950", "asc_set_atomic_add_int8; asc_copy_ub2gm z, y, 2, 32, 0, 32", ["not-simulated"]),
        ("950", "asc_copy_ub2l1 (__cbuf__ void*)0, y, 40", ["alignment"]),
        ("a2", "asc_copy_ub2ub y + 32, y, 64", ["overlap"]),
        ("a2", "asc_copy_ub2ub y, y + 32, 64", []),
        ("a2", "asc_copy_ub2ub y + 64, y, 2, 1, 1, 1", ["overlap"]),
        ("a2", "asc_copy_ub2ub y + 32, y, 2, 1, 1, 1", []),
        ("a2", "asc_copy_ub2ub y, y, 3, 1, 1, 0", []),
        ("a2", "asc_copy_ub2ub y + 64, y, 40", ["alignment"]),
    ],
)
def test_rules(product, calls, expected):
    assert codes(BYTES + calls, product) == expected
