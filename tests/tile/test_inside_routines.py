"""What PTO's routines do besides their results. The expectations come from PTO's device code."""

import pytest
from harness import findings, passes

ROW = ".tile Vec float t[2, 96] = 1\n.tile Vec float d[2, 96] = 0\n"


def codes(text, product="a2"):
    return [each.code for each in findings(text, product) if each.severity != "note"]


def test_whole_repeats_take_the_mask_that_a_count_form_left():
    passes("""
        .product a2
        .ub half h[16]
        .tile Vec float t[1, 128] valid=[1, 72] = 1
        asc_duplicate_sync h, 1, 3
        TADD t, t, t
        .expect t[0:64] = [2, 2, 1...]
        .expect t[64:72] = 2
        pipe_barrier PIPE_V
        TADD t, t, t
        .expect t[0:3] = [4, 4, 2]
    """)


@pytest.mark.parametrize(
    ("tile", "takes_mask"),
    [
        ("[2, 96]", False),  # joined rows that are no whole repeats go in counter mode
        ("[2, 128]", True),
        ("[4, 128] valid=[4, 96]", True),
        ("[2, 128] valid=[2, 96]", False),
        ("[256, 64] valid=[2, 64]", False),  # a constant width is judged by the tile's own rows
        ("[256, 64] valid=[2, 64] dynamic=true", True),
        ("[256, 64] valid=[2, 64] dynamic=true dynamic_cols=false", False),
        ("[4, 32]", False),
    ],
)
def test_the_shape_decides_whether_a_sum_takes_the_mask(tile, takes_mask):
    text = f".tile Vec float t{tile} = 1\nasc_set_vector_mask 0, 1\nTADD t, t, t\n.expect t = 2"
    assert codes(text) == ["mismatch"] * takes_mask


def test_a_reduction_under_a_partial_mask_is_undefined_and_names_the_line():
    text = """.tile Vec float t[32, 256] = 1
        .tile Vec float s[32, 1] layout=DN
        .tile Vec float tmp[32, 256]
        asc_set_vector_mask 0, 1
        TROWSUM s, t, tmp
        .expect s = 256"""
    (found,) = [each for each in findings(text, "a2") if each.severity != "note"]
    assert found.code == "undefined" and 4 in [note.line for note in found.related]


@pytest.mark.parametrize(("call", "expected"), [("TEXPANDS d, 1", []), ("TMOV d, t", ["stale-state"])])
def test_only_some_routines_end_counter_mode(call, expected):
    assert codes(f"{ROW}asc_set_mask_count\n{call}") == expected


SCALAR_ROUTINES = ["TSHL d, t, t", "TDIVS d, t, 2", "TROWSUM s, t, d", "TROWEXPAND d, t"]
INTEGERS = """
    .gm int32_t g[8, 16] = 1
    .tile Vec int32_t t[8, 16] = 1
    .tile Vec int32_t d[8, 16] = 1
    .tile Vec int32_t s[8, 1] layout=DN
"""


@pytest.mark.parametrize("call", SCALAR_ROUTINES)
def test_the_scalar_unit_has_read_a_source_before_the_next_call(call):
    assert codes(f"{INTEGERS}{call}\nTLOAD t, g") == []


@pytest.mark.parametrize("call", SCALAR_ROUTINES)
def test_a_routine_takes_event_0(call):
    assert "unmatched-event" in codes(f"{INTEGERS}set_flag PIPE_V, PIPE_S, 0\n{call}\nwait_flag PIPE_V, PIPE_S, 0")


def test_the_950_sends_no_event_after_dividing_integers():
    assert codes(f"{INTEGERS}TDIVS d, t, 2\nTADD t, d, d", "950") == ["race"]


@pytest.mark.parametrize(("event", "expected"), [("", ["race"]), ("set_flag V, S, 1\nwait_flag V, S, 1", [])])
def test_two_selections_of_scalars_through_one_tmp(event, expected):
    tiles = f"{ROW}.tile Vec uint8_t m[2, 32] = 1\n.tile Vec float tmp[1, 8]\n"
    event = event.replace("V, S", "PIPE_V, PIPE_S")
    assert codes(f"{tiles}TSELS d, m, t, tmp, 1\n{event}\nTSELS d, m, t, tmp, 2") == expected


@pytest.mark.parametrize(
    ("tile", "faults"),
    [("[1, 64]", True), ("[2, 32] valid=[2, 30]", True), ("[1, 64] valid=[1, 56]", False), ("[8, 8]", False)],
)
def test_an_empty_fill_at_the_end_of_ub(tile, faults):
    text = f".tile Vec float t{tile} @ 192 * 1024 - 256 pad=Zero = 1\nTFILLPAD_INPLACE t, t"
    assert codes(text) == ["out-of-bounds"] * faults


@pytest.mark.parametrize(
    ("source", "target", "fits"),
    [
        ("", "", True),
        ("", "dynamic=true dynamic_cols=false", True),
        ("", "dynamic_cols=true", False),
        ("dynamic=true", "", False),
    ],
)
def test_the_short_row_sum_needs_constant_sizes(source, target, fits):
    text = f"""
        .tile Vec float a[32, 256] {source} = 1
        .tile Vec float s[32, 1] layout=DN {target}
        .tile Vec float tmp[32, 32]  # too narrow for the long way
        TROWSUM s, a, tmp
    """
    assert codes(text) == ([] if fits else ["constraint"])


def test_a_load_with_a_pad_leaves_its_value_for_later_copies():
    passes("""
        .product a2
        .gm half g[1, 8] = 1
        .tile Vec half t[1, 16] valid=[1, 8] pad=Max
        .ub half u[16]
        asc_set_copy_pad_val (half)0
        TLOAD t, g
        asc_copy_gm2ub_align u, g, 1, 16, 0, 8, 0, 0
        .expect u[8:16] = inf
    """)


def test_a_plain_load_on_the_950_does_not_end_a_loop_mode():
    text = ".gm float g[1, 8] = 1\n.tile Vec float t[1, 8]\nasc_set_gm2ub_loop_size 2, 1\nTLOAD t, g\n.expect t = 1"
    assert codes(text, "950") == ["undefined"]


def test_syncall_takes_flag_14():
    passes("""
        .product a2
        .gm int32_t g[8] = 0
        .core vector 0..2
        .ub int32_t u[8] = 1
        asc_sync_inter_arrive PIPE_MTE3, 14
        .if block_idx == 0
          asc_copy_ub2gm g, u, 32
        .end
        SYNCALL
        .if block_idx == 1
          asc_copy_gm2ub u, g, 32  #~ race
        .end
    """)


@pytest.mark.parametrize(
    ("call", "expected"),
    [("TGATHER d, t, maskPattern=P0101", ["undefined"]), ("TROWARGMAX i, t, d", ["undefined"]), ("TMOV d, t", [])],
)
def test_some_routines_overwrite_the_count_of_kept_elements(call, expected):
    text = f"""
        .tile Vec float t[2, 96] = 1
        .tile Vec float d[2, 96]
        .tile Vec uint32_t i[8, 1] layout=DN valid=[2, 1]
        .ub uint32_t u[64] = 0
        .var int64_t n
        asc_reduce u, u, u, 1, 1, 1, 8, 8
        pipe_barrier PIPE_ALL
        {call}
        pipe_barrier PIPE_ALL
        n = asc_get_rsvd_count
        .expect n = 32
    """
    assert codes(text) == expected


@pytest.mark.parametrize(("call", "expected"), [("TTRANS d, t, tmp", ["undefined"]), ("", [])])
def test_a_transposition_overwrites_the_address_registers(call, expected):
    lists = "\n".join(
        f"asc_set_va_reg VA{n}, [{', '.join(f'u + {128 * n + 16 * i}' for i in range(8))}]" for n in range(4)
    )
    tiles = "".join(f".tile Vec half {name}[16, 16] = 1\n" for name in ("t", "d", "tmp"))
    text = f"{tiles}.ub half u[512] = 1\n{lists}\n{call}\npipe_barrier PIPE_V\nasc_transto5hd_b16 VA0, VA2, 1, 0, 0"
    assert codes(text) == expected


def test_a_merge_leaves_its_own_counts():
    passes("""
        .product a2
        .tile Vec float a[1, 8] = [8, 0, 7, 0, 6, 0, 5, 0]
        .tile Vec float b[1, 8] = [4, 0, 3, 0, 2, 0, 1, 0]
        .tile Vec float d[1, 16]
        .tile Vec float tmp[1, 16]
        .var uint16_t taken[4]
        .var uint16_t again[4]
        TMRGSORT d, taken, tmp, a, b, exhausted=true
        asc_get_vms4_sr again
        .assume again[0] == 4
    """)


def concatenation(first, second, before=""):
    return f"""
        .tile Vec float a[2, 128] = 1
        .tile Vec float d[2, 128] = 0
        .tile Vec int32_t i[2, 8] valid=[2, 1] = {4 * first}
        .tile Vec int32_t j[2, 8] valid=[2, 1] = {4 * second}
        {before}
        TCONCAT d, a, a, i, j
    """


def test_the_first_row_of_a_counted_concatenation_takes_the_mask():
    expected = ".expect d[0:64] = [1, 0...]\n.expect d[64:256] = 1"
    passes(concatenation(72, 56, "asc_set_vector_mask 0, 1") + expected, "a2")


def test_a_counted_concatenation_does_not_end_counter_mode():
    text = concatenation(72, 56, "asc_set_mask_count") + ".expect d = 1"
    assert sorted(codes(text)) == ["stale-state", "undefined"]


@pytest.mark.parametrize(("first", "second", "overruns"), [(0, 8, True), (8, 0, True), (128, 8, True), (7, 0, False)])
def test_an_empty_part_of_a_counted_concatenation(first, second, overruns):
    assert codes(concatenation(first, second)) == ["out-of-bounds"] * overruns
