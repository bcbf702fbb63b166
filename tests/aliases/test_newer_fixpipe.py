"""The fixpipe's newer forms and modes, against NumPy."""

import numpy as np
import pytest

import ascsim

M, N = 16, 80
SUMS = np.arange(M * N).reshape(M, N) % 41 - 20


def in_l0c(dtype):
    fractals = SUMS.reshape(M, N // 16, 16).swapaxes(0, 1)
    return f".l0c {dtype} c[{M * N}] = {fractals.ravel().tolist()}\n"


def stored(product, text, dtype):
    result = ascsim.run(text=f".product {product}\n{text}")
    assert [finding.code for finding in result.findings if finding.severity != "note"] == []
    return np.asarray(result["out"]).view(dtype)


def copy(target, stride, mode, relu="NONE", layout="ND"):
    flags = f"false, {str(layout == 'ND').lower()}, {str(layout == 'DN').lower()}, false"
    return (
        "asc_set_l0c_copy_nz_para 1, 0, 0\nasc_set_l0c_copy_channel_para 1\n"
        f"asc_copy_l0c2gm ({target}*)out, c, {N}, {M}, {stride}, {M}, NORMAL_FIRST_VICTIM, DISABLE, "
        f"{mode}, {relu}, {flags}\n"
    )


@pytest.mark.parametrize(("source", "mode"), [("int32_t", "REQ4"), ("float", "QF322S4_PRE")])
@pytest.mark.parametrize("layout", ["ND", "DN", "NZ"])
def test_four_bit_results(source, mode, layout):
    values = np.clip(np.rint(SUMS * 0.5) - 2, -8, 7).astype(np.int64)
    padded = np.pad(values, ((0, 0), (0, 128 - N))).reshape(M, 2, 64).swapaxes(0, 1)
    stride, laid_out = {"ND": (N, values), "DN": (M, values.T), "NZ": (M * 64, padded)}[layout]
    low, high = (laid_out.ravel() & 15).reshape(-1, 2).T
    text = f".gm uint8_t out[{low.size}]\n{in_l0c(source)}asc_set_l0c_copy_prequant 0.5, 512 - 2, true\n"
    assert (stored("950", text + copy("int4b_t", stride, mode, layout=layout), np.uint8) == low + 16 * high).all()


def test_a_slope_for_each_column():
    slopes = np.arange(N) / 8
    text = (
        f".gm half out[{M * N}]\n.l1 float slopes[{N}] = {slopes.tolist()}\n{in_l0c('int32_t')}"
        f"asc_copy_l12fb (__fbuf__ void*)(0x10000 + 128), slopes, 1, {N * 4 // 64}, 0, 0\nasc_sync\n"
        "asc_set_l0c_copy_config 2, 0, false\nasc_set_l0c_copy_prequant 3, 0, false\n"
    )
    out = stored("950", text + copy("half", N, "DEQF16", "VECTOR"), np.float16)
    assert (out.reshape(M, N) == SUMS * np.where(SUMS < 0, slopes, 3)).all()


def test_a_slope_for_each_column_on_a2():
    slopes = np.arange(96) / 8  # three bursts of 128 bytes
    text = (
        f".gm half out[{M * N}]\n.l1 float slopes[96] = {slopes.tolist()}\n{in_l0c('float')}"
        "asc_copy_l12fb (__fbuf__ void*)(0x10000 + 128), slopes, 1, 3, 0, 0\nasc_sync\n"
        "asc_set_l0c_copy_config 2, 0, false\nasc_set_l0c_copy_params 1, 0, 0\n"
        f"asc_copy_l0c2gm out, c, {N}, {M}, {N}, {M}, 0, F322F16, 3, false, true\n"
    )
    assert (stored("a2", text, np.float16).reshape(M, N) == SUMS * np.where(SUMS < 0, slopes[:N], 1)).all()


@pytest.mark.parametrize("setter", ["relu", "lrelu"])
def test_one_slope(setter):
    text = f".gm half out[{M * N}]\n{in_l0c('float')}asc_set_l0c_copy_{setter}_alpha (float)0.25\n"
    out = stored("950", text + copy("half", N, "F322F16", "SCALAR"), np.float16)
    assert (out.reshape(M, N) == np.where(SUMS < 0, SUMS / 4, SUMS)).all()


def test_int16_results_on_a2():
    text = (
        f".gm int16_t out[{M * N}]\n{in_l0c('int32_t')}asc_set_l0c_copy_params 1, 0, 0\n"
        f"asc_set_l0c_copy_prequant (uint64_t)1 << 32\n"
        f"asc_copy_l0c2gm out, c, {N}, {M}, {N}, {M}, 0, SHIFTS322S16, 0, false, true\n"
    )
    assert (stored("a2", text, np.int16).reshape(M, N) == SUMS // 4).all()
