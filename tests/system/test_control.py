import pytest
from harness import passes, run_silently


@pytest.mark.parametrize(("product", "word"), [("a2", 0x0001000000000008), ("950", 0x1001000000000008)])
def test_value_at_launch_and_after_init(product, word):
    run_silently(
        f"""
        .var int64_t word
        word = asc_get_ctrl()
        .expect word = {word}
        asc_set_ctrl word | 1 << 56 | 1 << 46 | 1 << 6
        asc_init
        word = asc_get_ctrl()
        .expect word = {word | 1 << 46}
        """,
        product,
    )


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("add_float", 1),
        ("max_float16", 8 + 2),
        ("min_int16", 16 + 3),
        ("add_int", 4),
        ("add_int8", 5),
        ("max_bfloat", 14),
    ],
)
def test_shows_the_modes(name, fields):
    run_silently(f"""
        .var int64_t word
        asc_set_atomic_{name}
        asc_set_mask_count
        word = asc_get_ctrl()
        .expect word = {1 << 56 | 1 << 48 | fields << 6 | 8}
        asc_init
        """)


def test_sets_the_modes():
    run_silently("""
        .gm int32_t y[8] = iota(0)
        .ub int32_t x[64] = 0
        .var int64_t word
        word = asc_get_ctrl()
        asc_set_ctrl word | 1 << 56 | 1 << 9 | 4 << 6
        asc_set_vector_mask 0, 3
        asc_duplicate x, 5, 1, 1, 8
        asc_sync
        asc_copy_ub2gm_sync y, x, 32
        .expect y = [5, 5, 5, 3, 4, 5, 6, 7]
        asc_set_ctrl word
        """)


@pytest.mark.parametrize(("bits", "code"), [(1 << 49, "not-simulated"), (1 << 20, "not-simulated"), (7 << 6, "range")])
def test_refusals(bits, code):
    passes(f"asc_set_ctrl {1 << 48 | bits}  #~ {code}")


def test_init_does_nothing_on_a_cube_core():
    run_silently("""
        .core cube 0
        .var int64_t word
        asc_set_atomic_add_float
        asc_init
        word = asc_get_ctrl()
        .expect word = 1 << 48 | 1 << 6 | 8
        asc_set_atomic_none
        """)
