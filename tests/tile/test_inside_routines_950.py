"""What PTO's routines for the 950 do besides their results. The expectations come from PTO's device code."""

import pytest
from harness import findings, passes


def problems(text):
    return [(each.severity, each.code) for each in findings(text, "950") if each.severity != "note"]


@pytest.mark.parametrize(("dynamic", "expected"), [("false", "[-1, 0]"), ("true", "[32767, -32768]")])
def test_only_joined_rows_wrap_by_way_of_int32(dynamic, expected):
    passes(f"""
        .product 950
        .tile Vec float s[2, 16] dynamic={dynamic} = [inf, -inf, 0...]
        .tile Vec int16_t d[2, 16] dynamic={dynamic}
        TCVT d, s, CAST_RINT
        .expect d[0:2] = {expected}
    """)


@pytest.mark.parametrize(("cols", "kept"), [(40, True), (96, False)])
def test_dequantising_stores_whole_registers_after_the_first(cols, kept):
    text = f"""
        .ub float row[128] @ 0 = 7
        .tile Vec float d[1, 128] @ 0 valid=[1, {cols}]
        .tile Vec int8_t s[1, 128] valid=[1, {cols}] = 1
        .tile Vec float p[8, 1] layout=DN valid=[1, 1] = 1
        TDEQUANT d, s, p, p
        .expect row[{cols}:128] = 7
    """
    assert problems(text) == ([] if kept else [("error", "undefined")])


@pytest.mark.parametrize(("cols", "first_kept"), [(192, 192), (320, 448)])
def test_widening_fp4_stores_too_many_in_its_second_pass(cols, first_kept):
    text = f"""
        .ub bfloat16_t row[512] @ 0 = 7
        .tile Vec bfloat16_t d[1, 512] @ 0 valid=[1, {cols}]
        .tile Vec fp4x2_e2m1_t s[1, 512] valid=[1, {cols}] = 0
        TCVT d, s, CAST_RINT
        .expect row[{first_kept}:512] = 7
        .expect row[{first_kept - 1}] = 0
    """
    assert problems(text) == ([] if cols == first_kept else [("error", "undefined")])


@pytest.mark.parametrize(("dynamic", "second_row"), [("false", 1), ("true", 2)])
def test_a_narrow_row_expansion_steps_through_its_source_as_through_dst(dynamic, second_row):
    passes(f"""
        .product 950
        .ub float rows[32] @ 0 = [{"1, " * 16}2...]
        .tile Vec float s[2, 16] @ 0 valid=[2, 8]
        .tile Vec float c[8, 1] layout=DN valid=[2, 1] = 0
        .tile Vec float d[2, 8] dynamic={dynamic}
        TROWEXPANDADD d, s, c
        .expect d[8:16] = {second_row}
    """)


@pytest.mark.parametrize(
    "call",
    [
        "TEXTRACT e, t, 0, 0",
        "TINSERT t, e, 0, 0",
        "TGATHERB e, t, i",
        "TCI row, 0, t",
        ".tile Vec float d[32, 16] valid=[0, 16] dynamic=true\nTTRANS d, e, t",
        ".tile Vec float s[16, 32] valid=[0, 32] dynamic=true\n.tile Vec float d[16, 32] layout=NZ\nTMOV d, s",
    ],
)
def test_a_loop_that_takes_its_last_pass_apart_needs_one(call):
    tiles = """
        .tile Vec float t[16, 32] = 1
        .tile Vec float e[16, 32] valid=[16, 0] dynamic=true = 1
        .tile Vec uint32_t i[16, 8] = 0
        .tile Vec int32_t row[1, 8] valid=[1, 0] dynamic=true
    """
    assert problems(tiles + call) == [("error", "out-of-bounds")]


@pytest.mark.parametrize(("rows", "expected"), [(256, []), (288, [("error", "not-simulated")])])
def test_bytes_are_joined_with_16_bit_indices(rows, expected):
    tiles = f".tile Vec int8_t s[{rows}, 128] = 1\n.tile Vec int8_t d[{rows}, 256]\n"
    assert problems(tiles + "TCONCAT d, s, s") == expected


@pytest.mark.parametrize(("dynamic", "expected"), [("false", []), ("true", [("warning", "out-of-bounds")])])
def test_the_last_register_of_a_row_can_pass_the_end_of_ub(dynamic, expected):
    text = f".tile Vec float t[2, 32] @ 256 * 1024 - 256 dynamic={dynamic} = 1\nTADD t, t, t\n.expect t = 2"
    assert problems(text) == expected


@pytest.mark.parametrize(("dynamic", "expected"), [("false", True), ("true", False)])
def test_only_a_constant_single_element_is_gathered_by_the_scalar_unit(dynamic, expected):
    text = f"""
        .gm float g[1, 8] = 3
        .tile Vec float d[1, 8] valid=[1, 1] dynamic={dynamic}
        .tile Vec int32_t i[1, 8] valid=[1, 1] dynamic={dynamic} = 0
        set_flag PIPE_V, PIPE_S, 0
        MGATHER d, g, i, CMode=Elem
        wait_flag PIPE_V, PIPE_S, 0
    """
    assert ("unmatched-event" in [code for _, code in problems(text)]) == expected


def test_a_single_element_is_added_atomically():
    passes("""
        .product 950
        .gm float g[1, 8] = 0
        .core vector 0..4
        .tile Vec float s[1, 8] valid=[1, 1] = 1
        .tile Vec int32_t i[1, 8] valid=[1, 1] = 0
        MSCATTER g, s, i, Mode=Elem, Atomic=Add
        .host
        .expect g[0, 0] = 4
    """)


@pytest.mark.parametrize(("between", "pad"), [("", 0x101), ("TLOAD padded, g\npipe_barrier PIPE_ALL", 0)])
def test_a_load_into_l1_pads_with_the_register_and_may_clear_it(between, pad):
    passes(f"""
        .product 950
        .gm int16_t g[2, 8] = 5
        .l1 int16_t rows[32] @ 0
        .tile Mat int16_t t[2, 16] @ 0 layout=ND valid=[2, 8]
        .tile Mat int16_t padded[2, 16] layout=ND valid=[2, 8] pad=Max
        asc_set_gm2l1_pad 0x101
        {between}
        TLOAD t, g
        .expect rows[8:16] = {pad}
    """)


NZ = ".gm half g[512] = 1\n.view v = g shape=[1, 1, 1, 16, 16] layout=NZ\n.tile Vec half t[16, 16] layout=NZ = 1\n"


def test_a_load_of_fractals_into_ub_ends_a_loop_mode():
    plain = ".gm half h[1, 16] = 1\n.tile Vec half u[1, 16]\nTLOAD u, h\n.expect u = 1"
    assert problems(f"{NZ}asc_set_gm2ub_loop_size 2, 1\nTLOAD t, v\n{plain}") == []


def test_a_store_of_fractals_does_not_end_a_loop_mode():
    text = f"{NZ}asc_set_ub2gm_loop_size 2, 1\nTSTORE v, t\n.expect g[0:256] = 1"
    assert ("error", "undefined") in problems(text)


def test_a_move_out_of_an_accumulator_leaves_a_batch_of_one():
    passes("""
        .product 950
        .gm float g[512] = 0
        .l0c float sums[512] @ 0 = 1
        .tile Acc float acc[16, 32] @ 0
        .tile Mat float m[16, 32] layout=ND
        asc_set_l0c2gm_nz2nd 2, 16, 256
        TMOV m, acc
        asc_copy_l0c2gm g, sums, 16, 16, 16, 16, 0, 0, 0, 0, 0, false, true, 0, 0, false, 0, false, false, false, false
        .expect g[0:256] = 1
        .expect g[256:512] = 0
    """)


@pytest.mark.parametrize(("rows", "factors"), [(16, 32), (32, 128)])
def test_the_unrolled_quantisation_keeps_each_factor_twice(rows, factors):
    text = f"""
        .tile Vec float s[{rows}, 64] = 1
        .tile Vec int8_t d[{rows}, 64]
        .tile Vec uint8_t e[1, 64]
        .tile Vec float peaks[1, 64]
        .tile Vec float scaling[1, 256] = 7
        TQUANT d, s, e, peaks, scaling, quant_type=MXFP8
        .expect scaling[{factors}:256] = 7
        .expect scaling[{factors - 1}] = 7
    """
    assert problems(text) == [("error", "undefined")]


@pytest.mark.parametrize(("after", "errors"), [("", []), (".expect p = 1", [("error", "undefined")])])
def test_a_surplus_store_into_a_neighbour_is_an_error_only_if_that_is_read(after, errors):
    text = f"""
        .tile Vec float d[1, 96] @ 0
        .tile Vec float p[8, 1] @ 384 layout=DN valid=[1, 1] = 1
        .tile Vec int8_t s[1, 96] = 1
        TDEQUANT d, s, p, p
        {after}
    """
    assert problems(text) == [("warning", "out-of-bounds"), *errors]
