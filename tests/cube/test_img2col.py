import numpy as np
import pytest
from cube.layouts import (
    c0,
    c_name,
    declare,
    left,
    load_3d,
    nc1hwc0,
    nibbles,
    nz,
    set_fmatrix,
    set_repeat,
    unrolled,
    up,
    values,
    zn,
    zz,
)  # fmt: skip
from harness import findings, only_finding, run_silently


def image(height, width, channels, dtype=np.float16):
    return np.random.default_rng(0).integers(1, 100, (height, width, channels)).astype(dtype)


def loads(product, fmap, setup, want, target="l0a", dtype=None, **operands):
    """`want` is 0 where the result is not defined."""
    text = declare("l1", "fmap", fmap, dtype) + f".{target} {dtype or c_name(want.dtype)} cols[{want.size}] = 0\n"
    text += setup + load_3d(target, **operands)
    defined = np.flatnonzero(want)
    for run in np.split(defined, np.flatnonzero(np.diff(defined) > 1) + 1):
        text += f".expect cols[{run[0]}:{run[-1] + 1}] = {values(want[run])}\n"
    return run_silently(text, product)


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize(
    ("dtype", "channels"),
    [(np.float16, 4), (np.float16, 24), (np.float16, 32), (np.int8, 16), (np.uint8, 36), (np.float32, 12)],
)
def test_channels_go_in_blocks_and_then_the_rest(product, dtype, channels):
    fmap, shape = image(4, 5, channels, dtype), {"taps": (2, 3), "strides": (1, 2), "dilations": (2, 1)}
    want = unrolled(fmap, **shape)
    operands = {"m_extension": len(want), "k_extension": want.shape[1], "channel_size": channels}
    loads(product, nc1hwc0(fmap), set_fmatrix(4, 5) + set_repeat(1), left(want, product), **shape, **operands)


def test_int4_has_64_channels_in_a_block():
    fmap = image(2, 9, 72, np.uint8) % 15 + 1
    want = nibbles(unrolled(fmap, (1, 2), block=64))
    operands = {"taps": (1, 2), "k_extension": 144, "channel_size": 72}
    loads(
        "a2",
        nibbles(nc1hwc0(fmap, 64)),
        set_fmatrix(2, 9),
        zz(want),
        dtype="uint8_t",
        dst="(int4b_t*)cols",
        src="(int4b_t*)fmap",
        **operands,
    )


@pytest.mark.parametrize(
    ("dtype", "setter"),
    [(np.int8, "(uint64_t)7"), (np.float16, "(half)7"), (np.int32, "(uint16_t)7"), (np.int16, "(int16_t)7")],
)
def test_each_padding_type(dtype, setter):
    fmap, pads = image(2, 2, c0(dtype), dtype), ((2, 0), (1, 1))
    setup = set_fmatrix(2, 2, pads) + f"asc_set_l13d_padding {setter}\n"
    loads(
        "950", fmap, setup, nz(unrolled(fmap, (1, 1), pads=pads, fill=7)), k_extension=c0(dtype), channel_size=c0(dtype)
    )


@pytest.mark.parametrize(
    ("product", "target", "dtype"),
    [
        (p, t, d)
        for p in ("a2", "950")
        for t in ("l0a", "l0b")
        for d in (np.float16, np.float32, np.int8)
        if (p, d) != ("a2", np.int8)
    ],
)
def test_transposes_the_whole_matrix(product, target, dtype):
    fmap = image(1, 64, 64, dtype)
    part = fmap[0, 16:48]
    want = zn(part) if target == "l0b" else left(part.T, product)
    operands = {"m_start_pt": 16, "m_extension": 32, "k_extension": 64, "channel_size": 64}
    loads(
        product, nc1hwc0(fmap), set_fmatrix(1, 64) + set_repeat(4), want, target, transpose=target == "l0a", **operands
    )


def test_a2_pads_the_rows_of_transposed_floats_to_16():
    fmap = image(1, 20, 24, np.float32)
    want = zz(np.pad(fmap[0].T, ((0, 0), (0, up(20) - 20))))
    loads(
        "a2", nc1hwc0(fmap), set_fmatrix(1, 20), want, transpose=True, m_extension=20, k_extension=24, channel_size=24
    )


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize("mode", [0, 1])
def test_repeats_form_one_matrix(product, mode):
    fmap = image(1, 64, 64)
    taken = np.r_[16:32, 48:64]
    part = fmap[0, 16:32][:, taken] if mode else fmap[0, taken, 16:32]
    setup = set_fmatrix(1, 64) + set_repeat(len(part) // 16, times=2, stride=2, mode=mode)
    loads(product, nc1hwc0(fmap), setup, left(part, product), m_start_pt=16, k_start_pt=16, channel_size=64)


def test_the_950_places_its_result_by_the_repeat_word():
    fmap = image(1, 16, 32)
    want = nz(np.pad(fmap[0], ((16, 16), (0, 0))))
    loads("950", nc1hwc0(fmap), set_fmatrix(1, 16) + set_repeat(3, first=1), want, k_extension=32, channel_size=32)


def test_the_950_has_a_second_of_each_register():
    fmap, pads = image(2, 2, 32), ((1, 1), (1, 1))
    setup = set_fmatrix(1, 1) + set_repeat(times=0) + "asc_set_l13d_padding (half)9\n" + set_fmatrix(2, 2, pads, "_b")
    setup += "asc_set_l3d_rpt_b 1 << 32 | 1 << 16\nasc_set_l12l0_padding_val 0x4000\n"
    want = nz(unrolled(fmap, (1, 1), pads=pads, fill=2))
    loads("950", nc1hwc0(fmap), setup, want, f_matrix_ctrl=True, k_extension=32, channel_size=32)


def test_the_flag_adds_256_to_the_filter():
    fmap = image(1, 272, 16)
    want = fmap[0, 256:]
    loads("a2", fmap, set_fmatrix(1, 272), zz(want), filter_size_w=True, k_start_pt=256 * 16)


def test_reading_wraps_at_the_boundary():
    fmap = image(1, 32, 16)
    setup = set_fmatrix(1, 32) + "asc_set_l13d_size 1024\n"
    loads("a2", fmap, setup, zz(np.roll(fmap[0], -8, axis=0)), src="fmap + 128", m_extension=32)


HEAD = ".l1 half fmap[1024] = 1\n.l0a half cols[1024] = 5\n"


@pytest.mark.parametrize(
    "calls",
    [
        load_3d(m_extension=0),
        load_3d(k_extension=0),
        load_3d(channel_size=0),
        load_3d(filter_h=0),
        set_repeat(times=0) + load_3d(),
    ],
)
def test_nothing_is_copied(calls):
    run_silently(HEAD + calls + ".expect cols = 5", "a2")


@pytest.mark.parametrize(
    ("product", "calls", "code"),
    [
        ("a2", load_3d(), "range"),
        ("a2", set_fmatrix(4, 32768) + load_3d(), "range"),
        ("950", set_fmatrix(4, 4) + load_3d(f_matrix_ctrl=True), "range"),
        ("a2", set_fmatrix(4, 4) + load_3d(taps=(3, 3), dilations=(2, 1)), "constraint"),
        ("a2", set_fmatrix(8, 8) + load_3d(m_extension=20), "alignment"),
        ("a2", set_fmatrix(4, 4) + load_3d(k_extension=8, channel_size=32), "alignment"),
        ("950", set_fmatrix(4, 4) + load_3d(k_extension=32, channel_size=32), "constraint"),
        ("a2", set_fmatrix(4, 4) + "asc_set_l13d_size 1024\n" + load_3d(src="fmap + 512"), "constraint"),
        (
            "a2",
            set_fmatrix(4, 4) + set_repeat(times=255) + load_3d(m_extension=65535, k_extension=65535),
            "out-of-bounds",
        ),
        ("a2", load_3d(k_start_pt=8), "alignment"),
        ("a2", load_3d(channel_size=18), "range"),
        ("a2", load_3d(stride_w=64), "range"),
        ("a2", load_3d(dilation_filter_h=0), "range"),
        ("950", load_3d(m_start_pt=32768), "range"),
        ("a2", load_3d(dst="cols + 16"), "alignment"),
        ("a2", load_3d(dst="(int8_t*)cols", src="(int8_t*)fmap", transpose=True), "constraint"),
        ("a2", load_3d("l0b", dst="(__cb__ int8_t*)0", src="(int8_t*)fmap"), "unsupported-product"),
        ("a2", "asc_set_l13d_size 512", "range"),
        ("950", "asc_set_l13d_size 1024", "unsupported-product"),
        ("a2", set_fmatrix(2, 2, ((1, 1), (1, 1))) + load_3d() + ".expect cols[0:1] = 0", "disputed"),
        ("a2", set_fmatrix(3, 3) + load_3d(m_extension=9) + ".expect cols[144:145] = 0", "undefined"),
        ("a2", "asc_set_l13d_padding (uint64_t)0x3c00", "disputed"),
    ],
)
def test_findings(product, calls, code):
    assert only_finding(HEAD + calls, product).code == code


@pytest.mark.parametrize("product", ["a2", "a3", "950"])
def test_an_empty_config_may_be_set(product):
    assert not findings("asc_l13d_fmatrix_config shape;\nasc_set_l13d_fmatrix(shape);", product)
