"""The copies into and out of L1, the 2D loads and the fills."""

import numpy as np
import pytest
from cube.layouts import c0, c_name, call, declare, nibbles, nz, values
from harness import findings, passes, run_silently

RNG = np.random.default_rng(2)
BYTES = RNG.integers(1, 256, 4096).astype(np.uint8)
FRACTALS, BLOCKS = BYTES.reshape(-1, 512), BYTES.reshape(-1, 32)


def copies(product, source, target, calls, want, data=BYTES):
    """The target starts as zeros."""
    want = np.asarray(want).ravel()
    text = declare(source, "src", data) + f".{target} {c_name(want.dtype)} dst[{want.size}] = 0\n"
    run_silently(f"{text}{calls}\n.expect dst = {values(want)}", product)


def spaced(rows, gap):
    """Rows with `gap` zeros after each."""
    return np.pad(np.asarray(rows), ((0, 0), (0, gap)))


@pytest.mark.parametrize(
    ("source", "target"), [("gm", "l1"), ("gm", "l0a"), ("gm", "l0b"), ("l1", "l0a"), ("l1", "l0b")]
)
def test_runs_of_fractals(source, target):
    copies("a2", source, target, f"asc_copy_{source}2{target} dst, src, 1, 3, 2, 1", spaced(FRACTALS[1:7:2], 512))


@pytest.mark.parametrize(("source", "target"), [("gm", "l1"), ("gm", "l0b"), ("l1", "l0a")])
def test_a_falling_run(source, target):
    """The C++ API's page takes the fractals 6, 4, 2 and 0 so."""
    load = f"asc_copy_{source}2{target} dst, src, 6, 4, 2, 0, enable_addr_decrement=true"
    copies("a2", source, target, load, FRACTALS[[6, 4, 2, 0]])


@pytest.mark.parametrize("target", ["l0a", "l0b"])
def test_a_run_transposes_each_fractal(target):
    squares = RNG.integers(1, 999, (4, 16, 16)).astype(np.float16)
    load = f"asc_copy_l12{target} dst, src, 1, 2, 2, 1, transpose=true"
    copies("a2", "l1", target, load, spaced(squares[1::2].swapaxes(1, 2).reshape(2, -1), 256), squares)


def test_what_a_run_cannot_do():
    head = ".l1 float src[512] = 0\n.l0a float dst[512]\n"
    passes(head + "asc_copy_l12l0a dst, src, 0, 1, 1, 0, transpose=true #~ constraint", "a2")
    passes(head + "asc_copy_l12l0a dst, src, 0, 2, 1, 0, enable_addr_decrement=true #~ out-of-bounds", "a2")


@pytest.mark.parametrize("target", ["l0a", "l0b"])
@pytest.mark.parametrize(("stride", "taken"), [(3, [[4], [7]]), (-3, [[4], [1]])])
def test_a_grid_of_fractals(target, stride, taken):
    want = spaced(FRACTALS[taken].reshape(2, -1), 512)
    copies("950", "l1", target, f"asc_copy_l12{target} dst, src, 1, 1, 1, 2, {stride}, 2", want)


def test_a_column_of_fractals_from_global_memory():
    copies("950", "gm", "l1", "asc_copy_gm2l1 dst, src, 2, 0, 3, 3, 1, 0, 0", FRACTALS[2:5])


def test_a_grid_of_fractals_from_global_memory():
    load = "asc_copy_gm2l1 dst, src, 1, 1, 3, 1, 2, 0, 0"
    copies("950", "gm", "l1", f"set_mte2_src_para 3\n{load}", spaced(FRACTALS[[4, 7]], 1024))
    head = ".gm half src[4096] = 0\n.l1 half dst[4096]\n"
    for setup in ("", "set_mte2_src_para (uint64_t)-3\n"):
        passes(f"{head}{setup}{load} #~ not-simulated", "950")


@pytest.mark.parametrize("target", ["l0a", "l0b"])
@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.int32, "int4b_t"])
def test_a_transposed_grid(target, dtype):
    matrix = RNG.integers(0, 16, (64, 128 if dtype == "int4b_t" else 32))
    data, want = (nibbles(each) if dtype == "int4b_t" else each.astype(dtype) for each in (matrix, matrix.T))
    dst, src = (f"({dtype}*){name}" if dtype == "int4b_t" else name for name in ("dst", "src"))
    load = call(
        f"asc_copy_l12{target}_transpose", dst, src, 0, 0, 4, data.shape[1] // c0(data.dtype), 4, len(want) // 16
    )
    copies("950", "l1", target, load, nz(want), nz(data))


@pytest.mark.parametrize("target", ["l0a", "l0b"])
@pytest.mark.parametrize(("dtype", "side"), [(np.int8, 32), (np.float16, 16), (np.float32, 16)])
@pytest.mark.parametrize("backwards", [False, True])
def test_transposed_squares(target, dtype, side, backwards):
    squares = RNG.integers(1, 99, (5, side, side)).astype(dtype)
    taken = squares[[2, 0] if backwards else [2, 4]]
    want = np.array([nz(square.T).reshape(-1, 16 * c0(dtype)) for square in taken]).swapaxes(0, 1)
    load = call(f"asc_copy_l12{target}_trans", "dst", "src", 2, 2, 2, 0, int(backwards), 1)
    copies("a2", "l1", target, load, want, np.concatenate([nz(square) for square in squares]))


def test_a2_transposes_squares_of_4_bit_integers():
    squares = RNG.integers(0, 16, (2, 64, 64))
    load = "load_cbuf_to_cb_transpose_s4 (int4b_t*)dst, (int4b_t*)src, 1, 1, 0, 0, false, 0"
    copies("a2", "l1", "l0b", load, nibbles(squares[1].T), nibbles(squares))


def test_the_950_takes_squares_backwards():
    squares = RNG.integers(1, 999, (3, 16, 16)).astype(np.float16)
    load = "asc_copy_l12l0b_trans dst, src, 2, 2, 2, 0, 0, 0, enable_addr_decrement=true"
    copies("950", "l1", "l0b", load, squares[[2, 0]].swapaxes(1, 2), squares)


def test_the_950_takes_a_square_from_scattered_fractals():
    square = RNG.integers(0, 16, (64, 64))
    data = np.pad(spaced(nibbles(square).reshape(4, 512), 512).ravel(), (512, 0))
    copies(
        "950",
        "l1",
        "l0b",
        "asc_copy_l12l0b_trans (int4b_t*)dst, (int4b_t*)src, 1, 1, 0, 0, 0, 1",
        nibbles(square.T),
        data,
    )


@pytest.mark.parametrize(("target", "block"), [("l1", 32), ("l0a", 512), ("l0b", 512)])
@pytest.mark.parametrize(("value", "pattern"), [("(half)1", [0x3C00]), ("0x10002u", [2, 1])])
def test_fills_repeat_the_bits(target, block, value, pattern):
    want = spaced(np.resize(np.uint16(pattern), (2, 3 * block // 2)), block // 2)
    copies("a2", "gm", target, f"asc_fill_{target} dst, {value}, {{repeat=2, blk_num=3, dst_gap=1}}", want)


TWO_BURSTS = spaced(BLOCKS[[0, 1, 3, 4]].reshape(2, 64), 64)


@pytest.mark.parametrize(
    ("product", "source", "target", "calls", "want"),
    [
        ("a2", "gm", "l1", "asc_copy_gm2l1 dst, src, 96", BYTES[:96]),
        ("a2", "gm", "l1", "asc_copy_gm2l1 (void*)dst, (void*)src, 2, 2, 1, 2", TWO_BURSTS),
        ("a2", "gm", "l1", "asc_copy_gm2l1 dst, src, (uint16_t)2, (uint16_t)2, (uint16_t)1, (uint16_t)2", TWO_BURSTS),
        ("950", "gm", "l1", "asc_copy_gm2l1 dst, src, 2, 2, 0, 3, 4", TWO_BURSTS),
        ("a2", "l1", "gm", "asc_copy_l12gm dst, src, 2, 2, 1, 2", TWO_BURSTS),
        ("950", "l1", "ub", "asc_copy_l12ub dst, src, false, 2, 2, 1, 2", TWO_BURSTS),
        ("a2", "l1", "l0c", "asc_copy_l12l0c (float*)dst, (float*)src, 2, 2, 1, 2", TWO_BURSTS),
        ("a2", "l1", "bt", "asc_copy_l12bt 0, src, 0, 2, 1, 1, 1", TWO_BURSTS),
        ("950", "l1", "bt", "asc_copy_l12bt 0, (float*)src, 0, 2, 2, 1, 2", TWO_BURSTS),
        ("a2", "l1", "bt", "asc_copy_l12bt 0, src, 128", BYTES[:128]),
        ("950", "l1", "fb", "asc_copy_l12fb dst, src, 2, 1, 1, 1", TWO_BURSTS),
        ("a2", "l1", "fb", "asc_copy_l12fb dst, src, 2, 1, 1, 1", spaced([BYTES[:128], BYTES[160:288]], 128)),
        ("950", "l1", "fb", "asc_copy_l12fb dst, src, 256", BYTES[:256]),
    ],
)
def test_bursts(product, source, target, calls, want):
    copies(product, source, target, calls, want)


def test_a_copy_from_l1_is_atomic_on_request():
    text = ".gm float sum[8] = 1\n.l1 float part[8] = 2\nasc_set_atomic_add_float\n"
    run_silently(text + "asc_copy_l12gm sum, part, 1, 1, 0, 0\nasc_set_atomic_none\n.expect sum = 3", "a2")


def test_l1_reaches_the_second_vector_core():
    text = ".ub float u[8] = 0\n.core cube 0\n.l1 float x[8] = 2\nasc_copy_l12ub u, x, true, 1, 1, 0, 0\n"
    text += "asc_sync_block_arrive PIPE_MTE1, 0\n.core vector 0..2\nasc_sync_block_wait PIPE_S, 0\n"
    run_silently(text + ".if sub_block_idx\n.expect u = 2\n.else\n.expect u = 0\n.end", "950")


@pytest.mark.parametrize(
    ("product", "type_", "converts", "length"),
    [("a2", "half", 1, 1), ("950", "half", 1, 2), ("950", "bfloat16_t", 0, 2)],
)
def test_biases_widen_to_float(product, type_, converts, length):
    text = f".l1 {type_} src[32] = iota(-4, 0.5)\n.bt float bias[32] @ 64\n"
    run_silently(text + f"asc_copy_l12bt 64, src, {converts}, 1, {length}, 0, 0\n.expect bias = iota(-4, 0.5)", product)


def test_an_unconverted_half_leaves_the_upper_bits_undefined():
    text = ".l1 half src[16] = iota(1)\n.bt half bias[32]\nasc_copy_l12bt 0, src, 32\n"
    passes(text + ".expect bias[0:32:2] = iota(1)\n.expect bias[1:2] = 0 #~ undefined", "950")


@pytest.mark.parametrize(("mode", "width"), [(1, 1), (2, 2), (3, 4), (4, 8), (5, 16)])
def test_channels_are_padded(mode, width):
    want = np.pad(BYTES[: 3 * width].reshape(3, width), ((0, 0), (0, 32 - width)), constant_values=0xA5)
    for product, line in (
        ("a2", f"asc_copy_gm2l1_pad{mode} dst, src, 3, 1, 0, 1"),
        ("950", f"asc_copy_gm2l1 dst, src, 3, 1, {mode}, 0, 2"),
    ):
        copies(product, "gm", "l1", f"asc_set_l13d_padding (uint64_t)0xA5\n{line}", spaced(want, 32))


@pytest.mark.parametrize(("mode", "width"), [(6, 4), (7, 8), (8, 16)])
def test_channels_are_dropped(mode, width):
    want = BLOCKS[[0, 1, 2, 3, 5, 6, 7, 8], :width]
    copies("a2", "gm", "l1", f"asc_copy_gm2l1_pad{mode} dst, src, 2, 4, 1, 0", want)
    copies("950", "gm", "l1", f"asc_copy_gm2l1 dst, src, 2, 4, {mode}, 5, 0", want)


ROWS = BYTES[:144].reshape(3, 48)


@pytest.mark.parametrize(
    ("setup", "operands", "want"),
    [
        ("", "3, 48, 0, 0, false, 0, 48, 64", np.hstack((ROWS, ROWS[:, :1].repeat(16, 1)))),
        ("", "3, 48, 0, 0, true, 0, 48, 48", np.pad(ROWS.ravel(), (0, 16), constant_values=9)),
        ("", "3, 48, 4, 12, false, 0, 48, 64", np.pad(ROWS, ((0, 0), (4, 12)), constant_values=9)),
        (
            "asc_set_gm2l1_loop_size 2, 2\nasc_set_gm2l1_loop1_stride 64, 32\nasc_set_gm2l1_loop2_stride 32, 64",
            "1, 32, 0, 0, false, 0, 32, 32",
            BLOCKS[[0, 2, 1, 3]],
        ),
    ],
)
def test_aligned_bursts(setup, operands, want):
    copies("950", "gm", "l1", f"asc_set_gm2l1_pad 9\n{setup}\nasc_copy_gm2l1_align dst, src, {operands}", want)


@pytest.mark.parametrize("d", [20, 32])
@pytest.mark.parametrize("form", ["a2", "950", "950 DN"])
def test_matrices_to_nz(form, d):
    data = RNG.integers(1, 99, (2, 3, 40)).astype(np.int16)
    want = np.zeros((2, 2, 8, 16), np.int16)  # matrix, block of columns, line, column
    want[:, :, 0:6:2] = np.pad(data[..., :d], ((0, 0), (0, 0), (0, 32 - d))).reshape(2, 3, 2, 16).swapaxes(1, 2)
    setup = f"asc_set_gm2l1_nz_para {2 | 2 << 16 | 8 << 32 | 16 << 48}\n"
    calls = {
        "a2": f"asc_copy_gm2l1_nd2nz dst, src, 2, 3, {d}, 120, 40, 8, 2, 256",
        "950": f"{setup}asc_copy_gm2l1_nd2nz dst, src, 80, 0, 3, {d}, 240, false",
        "950 DN": f"{setup}asc_copy_gm2l1_dn2nz dst, src, 6, 0, 3, {d}, 240, false",
    }
    copies(form.split()[0], "gm", "l1", calls[form], want, data.swapaxes(1, 2) if "DN" in form else data)


def test_three_channels_are_padded_to_four():
    data = RNG.integers(1, 99, (8, 3)).astype(np.int16)
    calls = "asc_set_gm2l1_nz_para 1 | 1 << 16 | 2 << 32\nasc_copy_gm2l1_nd2nz dst, src, 6, 0, 8, 3, 0, true"
    copies("950", "gm", "l1", calls, spaced(data, 1), data)


HEAD = "".join(f".{space} int8_t {space}[4096] = 0\n" for space in ("gm", "l1", "l0a", "l0b", "l0c", "ub"))
NZ = "asc_set_gm2l1_nz_para 1 | 2 << 16 | 16 << 32\n"


@pytest.mark.parametrize(
    ("product", "calls", "code"),
    [
        ("a2", "asc_copy_gm2l1 l1, gm, 40", "alignment"),
        ("a2", "asc_copy_gm2l1_pad3 l1, gm, 64", "not-simulated"),
        ("a2", "asc_copy_gm2l1_pad6 l1, gm, 2, 8, 0, 1", "not-simulated"),
        ("a2", "asc_copy_gm2l1_pad3 l1, gm, 32\n.expect l1[0:4] = 0\n.expect l1[4:5] = 0", "undefined"),
        ("a2", "asc_copy_gm2l1_nd2nz l1, gm, 1, 16, 64, 0, 64, 0, 1, 0", "range"),
        ("a2", "asc_copy_gm2l1_nd2nz l1, gm, 1, 16, 64, 0, 64, 8, 1, 0", "overlap"),
        ("a2", "asc_copy_l12l0a l0a + 32, l1, 0, 1, 1, 0", "alignment"),
        ("a2", "asc_copy_l12l0a_trans l0a, l1, 0, 2, 1, 0, false, 0", "overlap"),
        ("a2", "asc_copy_l12bt 32, l1, 64", "alignment"),
        ("a2", "asc_copy_l12bt 1024, l1, 64", "out-of-bounds"),
        ("a2", "asc_copy_l12l0c (half*)l0c, (float*)l1, 1, 1, 0, 0", "not-simulated"),
        ("a2", "asc_load_image_to_cbuf l1, 1, 1, 0, 0, 1, 0, 0, 0, 0", "not-simulated"),
        ("950", "asc_copy_gm2l1 l1, gm, 1, 2, 3, 0, 0", "constraint"),
        ("950", "asc_copy_gm2l1 l1, gm, 0, 0, 1, 1, 2, 0, 0", "not-simulated"),
        ("950", "asc_copy_gm2l1 l1, gm, 0, 0, 1, 1, 1, 1, 0", "not-simulated"),
        ("950", "asc_copy_gm2l1_align l1, gm, 2, 40, 0, 0, false, 0, 40, 48", "alignment"),
        ("950", "asc_copy_gm2l1_align l1, gm, 1, 40, 33, 0, false, 0, 40, 96", "range"),
        ("950", "asc_set_gm2l1_loop_size 2, 1\nasc_copy_gm2l1_align l1, gm, 1, 8, 1, 0, false, 0, 8, 32", "constraint"),
        ("950", "asc_copy_gm2l1_nd2nz l1, gm, 32, 0, 16, 32, 0, false", "constraint"),
        ("950", NZ + "asc_copy_gm2l1_nd2nz l1, gm, 32, 0, 16, 5, 0, true", "constraint"),
        ("950", NZ + "asc_copy_gm2l1_nd2nz l1, gm, 32, 0, 16, 3, 0, true", "not-simulated"),
        ("950", "asc_copy_l12l0a_transpose l0a, l1, 0, 0, 1, 1, 1, 2", "alignment"),
        ("950", "asc_copy_l12l0b_trans (float*)l0b, (float*)l1, 0, 1, 0, 0, 0, 0", "not-simulated"),
        ("950", "asc_copy_l12bt 0, (float*)l1, 0, 1, 1, 0, 0", "alignment"),
        ("950", "asc_copy_l12bt 0, (float*)l1, 1, 1, 2, 0, 0", "constraint"),
        ("950", "asc_copy_l12fb (__fbuf__ void*)0x10000, l1, 2, 1, 0, 1", "not-simulated"),
        ("950", "asc_copy_l12ub ub, l1, true, 1, 1, 0, 0", "constraint"),
        ("950", "asc_set_l12l0_padding_val 1 << 32", "not-simulated"),
    ],
)
def test_findings(product, calls, code):
    assert [finding.code for finding in findings(HEAD + calls, product) if finding.severity != "note"] == [code]


def test_loads_that_overlap_on_mte1_get_only_a_warning():
    text = ".l1 half ones[512] = 1\n.l1 half twos[256] = 2\n.l0a half a[512]\n"
    text += "asc_copy_l12l0a a, ones, 0, 2, 1, 0\nasc_copy_l12l0a a + 256, twos, 0, 1, 1, 0\n.expect a[256:512] = 2\n"
    assert [(found.code, found.severity) for found in findings(text, "a2")] == [("race", "warning")]
