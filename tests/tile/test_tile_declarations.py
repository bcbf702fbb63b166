import pytest
from harness import only_finding, passes


@pytest.mark.parametrize(
    "declaration",
    [
        "Vec half t[17, 32] layout=NZ compact=RowPlusOne",
        "Vec float t[8, 1] layout=DN",
        "Left half t[1, 256]",
        "Mat fp8_e8m0_t t[3, 2] layout=ZZ fractal=32",
        "Mat float t[16, 16] layout=NZ fractal=1024",
        "ScaleRight fp8_e8m0_t t[2, 16]",
        "Left fp4x2_e2m1_t t[256, 512]",
        "Vec half t[1, 16] pad_value=-1.5",
        "Mat half t[1, 2, 3, 4, 16] layout=NC1HWC0 fmap_h=3 fmap_w=4 pad_list=[1, 1, 0, 0]",
    ],
)
def test_what_the_tile_type_accepts(declaration):
    passes(f".tile {declaration}", "950")


@pytest.mark.parametrize(
    ("declaration", "code"),
    [
        ("Vec half t[4, 10]", "alignment"),
        ("Vec half t[10, 16] layout=DN", "alignment"),
        ("Vec half t[16, 24] layout=NZ", "alignment"),
        ("Vec float t[1, 8] fractal=1024", "alignment"),
        ("Mat half t[17, 32] layout=NZ", "alignment"),
        ("Right int8_t t[16, 32]", "alignment"),
        ("Acc float t[16, 8]", "alignment"),
        ("ScaleLeft fp8_e8m0_t t[16, 3]", "alignment"),
        ("Vec half t[16, 16] fractal=256", "range"),
        ("Vec half t[16, 16] valid=[17, 16]", "range"),
        ("Vec half t[16, 16] fmap_h=3", "constraint"),
        ("Vec half t[16]", "syntax"),
        ("Mat half t[16, 16] layout=NC1HWC0", "syntax"),
    ],
)
def test_what_the_tile_type_refuses(declaration, code):
    assert only_finding(f".tile {declaration}", "950").code == code


OVERSTATED = """
    .tile Vec float a[2, 8] = iota(0)
    .tile Vec float b[2, 8]
    .tile Vec float small[1, 8] valid=[2, 8] dynamic=true
"""


def test_a_dynamic_region_may_be_too_large_where_nothing_uses_it():
    passes(OVERSTATED + "TASSIGN small, 1024\nb.valid = [2, 1]\nTROWMAX b, a, small\n.expect b = [7, 15]", "950")
    passes(OVERSTATED + "small.valid = [2, 0]\nTPARTMAX b, a, small\n.expect b = iota(0)", "950")


@pytest.mark.parametrize("call", ["TADD b, a, small", "TABS small, a"])
def test_a_call_that_uses_too_large_a_region_is_refused(call):
    assert only_finding(OVERSTATED + call, "950").code == "range"


@pytest.mark.parametrize(
    ("declaration", "severity"),
    [
        ("Left half t[512, 128] @ 0 valid=[512, 64]", "warning"),
        ("Left half t[512, 128] @ 0 valid=[16, 65]", "error"),
        ("Left half t[512, 128] @ 512 valid=[512, 64]", "error"),
        ("Vec half t[2048, 128] @ 0 valid=[1, 64]", "error"),
    ],
)
def test_only_the_valid_fractals_of_the_cube_s_tiles_must_fit(declaration, severity):
    found = only_finding(f".tile {declaration}", "950")
    assert (found.code, found.severity) == ("out-of-bounds", severity)


def test_a_recorded_tile_may_pass_the_end_of_ub_but_no_access_may():
    passes("""
        .tile Vec float full[1, 64] @ 0 = 1
        .tile Vec float part[1, 64] @ 256 valid=[1, 8] = 1
        .loc "kernel.cpp" 7
        .tile Vec float last[1, 64] @ 192 * 1024 - 32 valid=[1, 8]  #~ out-of-bounds
        asc_init
        TABS last, part
        pipe_barrier PIPE_V
        last.valid = [1, 64]
        TABS last, full  #~ out-of-bounds
    """)


def test_a_spare_row_moves_the_next_column_of_fractals():
    passes("""
        .tile Vec int16_t t[17, 32] @ 0 layout=NZ = iota(0)
        .ub int16_t flat[17 * 32] @ 0
        .expect flat[17 * 16 : 18 * 16] = iota(16)
    """)


def test_a_compact_tile_has_only_its_valid_fractals():
    passes("""
        .tile Acc float t[64, 32] @ 0 valid=[16, 32] compact=Normal = iota(0)
        .l0c float flat[512] @ 0
        .expect flat[256:272] = iota(16)
    """)
