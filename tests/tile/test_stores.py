import numpy as np
import pytest
from harness import findings, only_finding, passes, run_silently

from asc_isa.dtypes import dtype_named

CLASSIC = [*(f"{u}int{bits}_t" for u in ("", "u") for bits in (8, 16, 32, 64)), "half", "bfloat16_t", "float"]
SMALL = ["float8_e4m3_t", "float8_e5m2_t", "float8_e8m0_t", "hifloat8_t"]
COPIES = [
    *((product, where, name) for product, where in (("a2", "Vec"), ("a3", "Mat"), ("950", "Vec")) for name in CLASSIC),
    *(("950", "Vec", name) for name in SMALL),
]


@pytest.mark.parametrize(("product", "location", "name"), COPIES)
def test_bits_are_copied_in_every_layout(product, location, name):
    size = dtype_named(name).size
    c0, unsigned = 32 // size, f"uint{8 * size}_t"
    matrix = (np.arange(32 * 2 * c0) % 251).astype(f"u{size}").reshape(32, 2 * c0)
    geometry = f"[64, {3 * c0}] @ 0 valid=[32, {2 * c0}]"
    cases = {
        "ND": (f"[2, 16, {2 * c0}]", matrix),
        "DN": (f"[32, {2 * c0}]", matrix.T),
        "NZ": (f"[2, 2, 16, {c0}]", matrix.reshape(32, 2, c0).transpose(1, 0, 2)),
    }
    for layout, (shape, expected) in list(cases.items())[: 2 if size == 8 else 3]:
        result = run_silently(
            f"""
            .gm {unsigned} out[{matrix.size}]
            .view v = out shape={shape} layout={layout}
            .tile {location} {unsigned} data{geometry} layout={layout} = hex("{matrix.tobytes().hex()}")
            .tile {location} {name} t{geometry} layout={layout}
            TSTORE v, t
            """,
            product,
        )
        np.testing.assert_array_equal(result["out"], expected.ravel())


@pytest.mark.parametrize("name", ["float4_e2m1x2_t", "float4_e1m2x2_t"])
def test_a_four_bit_tile_counts_values(name):
    trace = f"""
        .gm {name} out[2, 4] = hex("ffffffffffffffff")
        .tile Vec {name} t[2, 64] valid=[2, 4] = hex("01234567")
        TSTORE out[0, 2], t
        .expect (uint8_t*)out = hex("ff0123ffff4567ff")
    """
    passes(trace, "950")


@pytest.mark.parametrize(
    ("product", "expected"), [("a2", [1, 2, 0, 3, 4, 0, 0, 0, 0, 0]), ("950", [1, 2, 0, 0, 0, 3, 4, 0, 0, 0])]
)
def test_lines_shorter_than_the_view_s_keep_its_gap_on_a2_and_its_stride_on_the_950(product, expected):
    trace = f"""
        .gm float out[10] = 0
        .view v = out shape=[2, 4] stride=[5, 1]
        .tile Vec float t[2, 8] valid=[2, 2] = [1, 2, 3, 4]
        TSTORE v, t  #~ constraint
        .expect out = {expected}
    """
    passes(trace, product)


def test_fractals_go_out_whole_where_the_valid_columns_end_inside_one():
    trace = """
        .gm half x[256] = iota(0)
        .gm half out[256]
        .view v = x shape=[1, 1, 16, 16] layout=NZ
        .view w = out shape=[1, 1, 16, 16] layout=NZ
        .tile Mat half t[16, 16] layout=NZ valid=[16, 15]
        TLOAD t, v  #~ constraint
        pipe_barrier PIPE_ALL
        TSTORE w, t  #~ constraint
        .expect out = iota(0)
    """
    passes(trace, "a2")


def test_a_column_goes_out_in_one_piece_whatever_the_view_says():
    trace = """
        .gm float out[3, 2] = 0
        .tile Vec float t[8, 1] valid=[3, 1] layout=DN = [1, 2, 3]
        TSTORE out[0, 0], t
        .expect out = [1, 2, 3, 0...]
    """
    assert only_finding(trace, "a2").code == "disputed"


def stored_acc(product, view, count, shape, call="TSTORE v, acc", out="float", options=""):
    trace = f"""
        .gm {out} out[{count}] = -1
        .view v = out {view}
        .tile Acc float acc[64, 64] valid={list(shape)} {options} = iota(0)
        {call}
    """
    return run_silently(trace, product)["out"], np.arange(np.prod(shape)).reshape(shape)


@pytest.mark.parametrize("compact", ["Null", "Normal"])
@pytest.mark.parametrize(
    ("product", "view", "shape", "out", "arranged"),
    [
        ("a2", "shape=[5, 21]", (5, 21), "float", lambda m: m),
        ("950", "shape=[2, 16, 32]", (32, 32), "half", lambda m: m),
        ("a2", "shape=[2, 2, 16, 16] layout=NZ", (32, 32), "float", lambda m: m.reshape(32, 2, 16).swapaxes(0, 1)),
        ("950", "shape=[2, 2, 1, 16, 8] layout=NZ", (16, 32), "float", lambda m: m.reshape(16, 4, 8).swapaxes(0, 1)),
        ("a3", "shape=[1, 3, 2, 3, 8] layout=NC1HWC0", (6, 24), "float", lambda m: m.reshape(6, 3, 8).swapaxes(0, 1)),
        ("a2", "shape=[1, 2, 2, 3, 2] layout=NDC1HWC0", (6, 64), "half", lambda m: m.reshape(6, 4, 16).swapaxes(0, 1)),
        ("950", "shape=[2, 3, 2, 19] layout=NHWC", (12, 19), "float", lambda m: m),
        ("950", "shape=[1, 19, 3, 2] layout=NCHW", (6, 19), "float", lambda m: m.T),
        ("950", "shape=[1, 32, 1, 3, 2] layout=NCDHW", (6, 32), "half", lambda m: m.T),
    ],
)
def test_an_accumulator_in_every_layout(product, view, shape, out, arranged, compact):
    found, matrix = stored_acc(product, view, np.prod(shape), shape, out=out, options=f"compact={compact}")
    np.testing.assert_array_equal(found, arranged(matrix).ravel())


@pytest.mark.parametrize(
    ("product", "view", "arranged"),
    [
        ("a2", "[1, 2, 4, 8, 16] layout=NC1HWC0", lambda m: m.reshape(32, 2, 16).swapaxes(0, 1)),
        ("a2", "[1, 1, 2, 4, 8] layout=NDC1HWC0", lambda m: m.reshape(32, 2, 16).swapaxes(0, 1)),
        ("a2", "[32, 32]", lambda m: m),
        ("950", "[2, 2, 16, 16] layout=NZ", lambda m: m.reshape(32, 2, 16).swapaxes(0, 1)),
        ("950", "[1, 4, 8, 32] layout=NHWC", lambda m: m),
        ("950", "[1, 32, 4, 8] layout=NCHW", lambda m: m.T),
    ],
)
def test_an_accumulator_fills_the_start_of_a_larger_view(product, view, arranged):
    whole = np.full((32, 32), -1)
    whole[:20] = np.arange(20 * 32).reshape(20, 32)
    trace = f"""
        .gm half out[1024] = -1
        .view v = out shape={view}
        .tile Acc float acc[32, 32] valid=[20, 32] = iota(0)
        TSTORE v, acc  #~ constraint
        .expect out = {arranged(whole).ravel().tolist()}
    """
    passes(trace, product)
    assert only_finding(trace, product).severity == "warning"


def test_the_950_asks_nothing_of_an_nd_view_s_spare_rows():
    found, matrix = stored_acc("950", "shape=[8, 16]", 128, (5, 16))
    np.testing.assert_array_equal(found, [*matrix.ravel(), *[-1] * 48])


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize("columns", [8, 17])
def test_an_nd_view_whose_columns_do_not_make_one_matrix_is_refused(product, columns):
    trace = f".gm float out[16, {columns}]\n.tile Acc float acc[16, 16] = 1\nTSTORE out, acc"
    assert [f.code for f in findings(trace, product) if f.severity == "error"] == ["constraint"]


def test_ncdhw_fills_one_depth():
    found, matrix = stored_acc("950", "shape=[1, 4, 2, 3, 2] layout=NCDHW", 48, (6, 4))
    np.testing.assert_array_equal(found.reshape(4, 2, 6), np.stack([matrix.T, -np.ones((4, 6))], axis=1))


def test_a_fifth_dimension_of_nhwc_takes_the_next_columns():
    trace = """
        .gm float out[2, 2, 16]
        .view v = out shape=[2, 1, 1, 2, 16] layout=NHWC
        .tile Acc float acc[16, 32] valid=[2, 32] = iota(0)
        acc.valid = [2, 16]
        TSTORE v, acc
    """
    expected = np.arange(64).reshape(2, 2, 16).swapaxes(0, 1)
    np.testing.assert_array_equal(run_silently(trace, "950")["out"], expected)


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize(
    ("source", "target"), [("float", "float"), ("float", "half"), ("float", "bfloat16_t"), ("int32_t", "int32_t")]
)
def test_casts_with_relu_and_atomic_add(product, source, target):
    trace = f"""
        .gm {target} out[1, 4] = 10
        .tile Acc {source} acc[16, 16] valid=[1, 4] = [-3, 0, 2, 7]
        TSTORE out, acc, atomicType=AtomicAdd, reluPreMode=NormalRelu, Phase=Unspecified
        .expect out = [10, 10, 12, 17]
    """
    passes(trace, product)


QUANTISED = {
    ("a2", "float"): "int8_t uint8_t",
    ("a2", "int32_t"): "int8_t uint8_t half",
    ("950", "float"): "int8_t uint8_t half bfloat16_t hifloat8_t float8_e4m3_t float",
    ("950", "int32_t"): "int8_t uint8_t half bfloat16_t",
}


@pytest.mark.parametrize(
    ("product", "source", "target"), [(*key, name) for key, names in QUANTISED.items() for name in names.split()]
)
def test_quantisation_by_one_word_and_by_columns(product, source, target):
    signed = int(target == "int8_t")
    trace = f"""
        .gm {target} one[2, 2]
        .gm {target} each[2, 2]
        .tile Acc {source} acc[16, 16] valid=[2, 2] = [2, 4, 8, 12]
        .tile Scaling uint64_t fp[1, 16] valid=[1, 2] = [quant(2, signed={signed}), quant(0.25, signed={signed})]
        TSTORE one, acc, quant(0.5, signed={signed})
        TSTORE_FP each, acc, fp
        .expect one = [1, 2, 4, 6]
        .expect each = [4, 1, 16, 3]
    """
    passes(trace, product)


def test_saturation_to_fp8_that_keeps_nan_is_refused():
    trace = """
        .gm float8_e4m3_t out[2, 2]
        .tile Acc float acc[16, 16] valid=[2, 2] = [2, 4, 8, 12]
        asc_set_ctrl 1 << 50
        TSTORE out, acc, quant(0.5)
    """
    assert only_finding(trace, "950").code == "not-simulated"


def test_words_follow_their_columns_into_blocks_of_32():
    words = ", ".join(f"quant({1 + column % 3}, signed=1)" for column in range(64))
    trace = f"""
        .gm int8_t out[2, 16, 32]
        .view v = out shape=[2, 1, 16, 32] layout=NZ
        .tile Acc int32_t acc[16, 64] = 5
        .tile Scaling uint64_t fp[1, 64] = [{words}]
        TSTORE_FP v, acc, fp
    """
    expected = np.broadcast_to((5 + np.arange(64) % 3 * 5).reshape(2, 1, 32), (2, 16, 32))
    np.testing.assert_array_equal(run_silently(trace, "a2")["out"], expected)


@pytest.mark.parametrize("name", ["int8_t", "int16_t", "int32_t", "half", "bfloat16_t", "float"])
def test_a_store_runs_under_the_atomic_mode_until_an_atomic_one_ends_it(name):
    mode = {"int8_t": "int8", "int16_t": "int16", "int32_t": "int", "half": "float16", "bfloat16_t": "bfloat"}
    passes(f"""
        .gm {name} out[3, 2] = 5
        .tile Vec {name} t[1, 32] valid=[1, 2] = [1, 9]
        asc_set_atomic_max_{mode.get(name, name)}
        TSTORE out[0, 0], t
        TSTORE out[1, 0], t, atomicType=AtomicAdd
        TSTORE out[2, 0], t
        .expect out = [5, 9, 6, 14, 1, 9]
    """)


@pytest.mark.parametrize(("location", "pipe"), [("Vec", "MTE3"), ("Mat", "MTE3"), ("Acc", "FIX")])
def test_each_source_has_its_pipe(location, pipe):
    trace = f"""
        .gm float out[16, 16]
        .tile {location} float t[16, 16] = 1
        .tile Vec float back[16, 16]
        TSTORE out, t
        set_flag PIPE_{pipe}, PIPE_MTE2, EVENT_ID0
        wait_flag PIPE_{pipe}, PIPE_MTE2, EVENT_ID0
        TLOAD back, out
    """
    passes(trace, "a2")
    assert [f.code for f in findings(trace.replace(f"PIPE_{pipe},", "PIPE_V,"), "a2")] == ["race"]


@pytest.mark.parametrize(
    ("product", "out", "view", "tile", "more", "code"),
    [
        ("a2", "half", "[16, 16]", "Left half t[16, 16]", "", "no-overload"),
        ("a2", "float", "[16, 16]", "Vec half t[16, 16]", "", "no-overload"),
        ("a2", "half", "[16, 16]", "Vec half t[16, 16]", ", reluPreMode=NormalRelu", "no-overload"),
        ("a2", "half", "[16, 16]", "Vec half t[16, 16]", ", quant(1)", "no-overload"),
        ("950", "uint16_t", "[16, 16]", "Vec uint16_t t[16, 16]", ", atomicType=AtomicAdd", "no-overload"),
        ("a2", "int32_t", "[16, 16]", "Acc float t[16, 16]", "", "no-overload"),
        ("a2", "half", "[16, 16]", "Acc float t[16, 16]", ", quant(1)", "unsupported-product"),
        ("a2", "bfloat16_t", "[16, 16]", "Acc int32_t t[16, 16]", ", quant(1)", "unsupported-product"),
        ("950", "half", "[16, 16] layout=DN", "Vec half t[16, 16]", "", "constraint"),
        ("950", "half", "[16, 16]", "Vec half t[16, 16] layout=ZN", "", "constraint"),
        ("a2", "half", "[2, 2, 8, 16] layout=NZ", "Vec half t[16, 32] layout=NZ", "", "constraint"),
        ("a2", "float", "[16, 16]", "Acc float t[16, 16] valid=[0, 16]", "", "range"),
        ("a2", "half", "[4096, 1]", "Vec half t[4096, 16] valid=[4096, 1]", "", "range"),
        ("a2", "half", "[16, 10]", "Mat half t[16, 16] valid=[16, 10]", "", "alignment"),
        ("950", "float", "[16, 16] layout=DN", "Acc float t[16, 16]", "", "constraint"),
        ("950", "float", "[1, 1, 4, 4, 16] layout=NC1HWC0", "Acc float t[16, 16]", "", "constraint"),
        ("a2", "float", "[1, 4, 4, 16] layout=NHWC", "Acc float t[16, 16]", "", "constraint"),
        ("a2", "float", "[2, 8, 16]", "Acc float t[16, 16]", "", "constraint"),
        ("a2", "half", "[2, 1, 16, 8] layout=NZ", "Acc float t[16, 16]", "", "constraint"),
        ("950", "float", "[16, 32]", "Acc float t[16, 16]", "", "constraint"),
        ("a2", "float", "[1, 1, 16, 8] layout=NZ", "Acc float t[16, 16] valid=[16, 8]", "", "alignment"),
        ("a2", "half", "[16, 16] stride=[600, 1]", "Vec half t[16, 16]", "", "out-of-bounds"),
    ],
)
def test_refusals(product, out, view, tile, more, code):
    trace = f".gm {out} out[8192]\n.view v = out shape={view}\n.tile {tile}\nTSTORE v, t{more}"
    assert only_finding(trace, product).code == code
