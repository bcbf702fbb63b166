import pytest
from harness import findings, only_finding, passes, run_silently

import ascsim


def related_lines(finding):
    return {related.line for related in finding.related}


def test_undefined_data_is_followed_to_where_it_was_first_read():
    copy, expect = findings("""\
        .gm int32_t y[16] = 0
        .ub int32_t a[16], b[16], c[16]
        asc_duplicate_sync a, 1, 10
        asc_add_sync b, a, a, 16
        asc_shiftleft_sync c, b, 1, 16
        asc_copy_ub2gm_sync y, c, 64
        .expect y[0:10] = 4
        .expect y = 4
    """)
    assert (copy.code, copy.severity, copy.line, related_lines(copy)) == ("undefined", "warning", 6, {4})
    assert "`a[10:16]`" in copy.related[0].message and "`y[10:16]`" in copy.message
    assert (expect.code, expect.severity, expect.line, related_lines(expect)) == ("undefined", "error", 8, {4, 6})


def test_each_element_keeps_its_own_origin():
    finding = only_finding("""\
        .ub int32_t a[8], b[8], both[16], out[16]
        asc_shiftleft_sync both, a, 0, 8
        asc_shiftleft_sync both + 8, b, 0, 8
        asc_add_sync out, both, both, 16
        .var int32_t s = out[9]
    """)
    assert (finding.code, finding.severity, related_lines(finding)) == ("undefined", "error", {3})


def test_followed_through_registers_and_masks():
    text = """
        .product 950
        .gm int16_t y[128]
        .ub int16_t x[256], t[128] = 0
        .reg vector_int16_t v, w
        .reg vector_bool m
        .for i in 0..4
          x[2 * i] = i
        .end
        asc_sync
        m = asc_create_mask_b16 {}
        asc_loadalign_downsample v, x
        w = v
        asc_storealign t, w, m
        asc_sync
        asc_copy_ub2gm y, t, 256  {}
    """
    passes(text.format("PAT_VL4", ""))
    passes(text.format("PAT_VL8", "#~ undefined"))


def test_store_under_a_mask_register_that_nothing_set():
    passes(".ub half t[128]\n.reg vector_half v = 1\n.reg vector_bool m\nasc_storealign t, v, m  #~ undefined")


def test_a_line_that_was_clean_looks_again_once_its_source_is_not():
    passes("""
        .gm half y[4, 16]
        .ub half good[16] = 1, bad[16]
        .for i in 0..4
          asc_copy_ub2gm_sync &y[i, 0], good, 32  #~ undefined
          .if i == 2
            asc_add_sync good, good, bad, 16
          .end
        .end
        .expect y[0:48] = 1
    """)


def test_unwritten_global_memory_is_undefined_when_it_is_loaded():
    passes("""
        .gm half x[3, 16], y[3, 16]
        .set x[0:32] = 1
        .ub half t[16]
        .for i in 0..3
          asc_copy_gm2ub_sync t, &x[i, 0], 32
          asc_copy_ub2gm_sync &y[i, 0], t, 32  #~ undefined
        .end
        .expect y[0:32] = 1
    """)


def test_overwriting_makes_it_defined_again():
    run_silently(".ub half a[16], b[16]\nasc_add_sync b, a, a, 16\nasc_duplicate_sync b, 2, 16\n.expect b = 2")


def test_atomic_update_of_memory_that_was_never_cleared():
    passes(
        ".gm float y[8]\n.ub float t[8] = 1\nasc_set_atomic_add_float\nasc_copy_ub2gm y, t, 32  #~ undefined\nasc_init"
    )


def test_result_says_which_elements_are_undefined():
    result = ascsim.run(text=".gm float y[16]\n.ub float t[8] = 1\nasc_copy_ub2gm y, t, 32")
    assert result.undefined("y").tolist() == [False] * 8 + [True] * 8


@pytest.mark.parametrize(("initial", "code"), [(" = 0", "mismatch"), ("", "undefined")])
def test_mask_left_by_a_count_form_is_named_across_a_copy(initial, code):
    found = findings(f"""\
        .gm half y[128]
        .ub half a[48], b[128]{initial}
        asc_init
        asc_duplicate a, 1, 37
        asc_duplicate b, 6, 1, 1, 8
        asc_sync
        asc_copy_ub2gm y, b, 256
        .expect y = 6
    """)
    assert found and all(finding.code == code and 4 in related_lines(finding) for finding in found)


def test_mask_is_not_named_once_the_elements_are_written_again():
    finding = only_finding("""\
        .ub half b[128] = 0
        asc_set_vector_mask 0, 3
        asc_duplicate b, 6, 1, 1, 8
        asc_sync_pipe PIPE_V
        asc_duplicate b, 5, 128
        .expect b = 6
    """)
    assert related_lines(finding) == {5}


def test_counter_mode_is_named_by_the_fault_that_it_causes():
    finding = only_finding(".ub half b[128]\nasc_init\nasc_set_mask_count\nasc_duplicate b, 6, 1, 1, 8")
    assert (finding.code, related_lines(finding)) == ("out-of-bounds", {3})


def test_atomic_mode_is_named_by_the_mismatch_and_warned_of_at_the_end():
    left_on, mismatch = findings("""\
        .gm int32_t y[8] = 1
        .ub int32_t t[8] = 2
        asc_set_atomic_add_int
        asc_copy_ub2gm y, t, 32
        .expect y = 2
    """)
    assert (left_on.code, left_on.severity, left_on.line) == ("stale-state", "warning", 3)
    assert related_lines(mismatch) == {3, 4}


@pytest.mark.parametrize(
    ("suffix", "dtype"),
    [
        ("int8", "int8_t"),
        ("int16", "int16_t"),
        ("int", "int32_t"),
        ("float16", "half"),
        ("bfloat", "bfloat16_t"),
        ("float", "float"),
    ],
)
@pytest.mark.parametrize(("operation", "expected"), [("add", [2, 7]), ("max", [5, 4]), ("min", [-3, 3])])
def test_atomic_modes(operation, expected, suffix, dtype):
    run_silently(f"""
        .gm {dtype} y[32] = [5, 3...]
        .ub {dtype} t[32] = [-3, 4...]
        asc_set_atomic_{operation}_{suffix}
        asc_copy_ub2gm y, t, 32
        asc_set_atomic_none
        .expect y[0:2] = {expected}
    """)


@pytest.mark.parametrize(
    ("before", "after", "is_stale"),
    [
        ("asc_dcci_single flags", "", False),
        ("asc_dcci_single flags + 15", "", False),
        ("asc_dcci_entire_out", "", False),
        ("asc_dcci_entire_all", "", False),
        ("asc_dcci_single flags + 16", "", True),
        ("asc_dcci_entire_atomic", "", True),
        ("", "asc_dcci_entire_all", True),
    ],
)
def test_scalar_store_needs_writing_back_before_the_signal(before, after, is_stale):
    passes(f"""
        .gm int32_t flags[32] = 0
        .ub int32_t t[8]
        .core vector 0
        flags[1] = 7  {"#~ stale-cache" * is_stale}
        {before}
        asc_sync_inter_arrive PIPE_MTE3, 0
        {after}
        .core vector 1
        asc_sync_inter_arrive PIPE_MTE3, 0
        asc_sync_inter_wait PIPE_S, 0
        asc_copy_gm2ub t, flags, 32
    """)


@pytest.mark.parametrize(
    ("call", "severity"),
    [
        ("asc_shiftleft first, last + 32, 0, 16", "warning"),
        ("asc_duplicate last, 0, 48", "warning"),
        ("asc_duplicate first, 0, 17", "error"),
        ("asc_duplicate last - 16, 0, 1", "error"),
        ("asc_duplicate last, 0, 100000", "error"),
        ("asc_duplicate (__ubuf__ half*)(192 * 1024 - 32), 0, 17", "error"),
        ("asc_copy_gm2ub last, g + 1, 32", "error"),
        ("asc_copy_gm2ub last, g - 1, 32", "error"),
        ("asc_copy_gm2ub last, (__gm__ half*)0x100000, 32", "error"),
    ],
)
def test_bounds(call, severity):
    finding = only_finding(f".gm half g[16] = 0\n.ub int16_t first[16] = 0, last[32] = 0\n{call}", "a2")
    assert (finding.code, finding.severity) == ("out-of-bounds", severity)


def test_a_spoiled_scratch_tile_is_blamed_on_the_call_that_used_it():
    finding = only_finding("""\
        .product a2
        .tile Vec float x[8, 128] = 1
        .tile Vec float tmp[8, 128] = 0
        .tile Vec float sums[8, 1] layout=DN
        TROWMAX sums, x, tmp
        pipe_barrier PIPE_V
        TADD x, tmp, tmp
        .expect x[0:1] = 0
    """)
    causes = {related.line: related.message for related in finding.related}
    assert finding.code == "undefined" and "scratch space" in causes[5]
