import numpy as np
import pytest
from harness import findings, only_finding, passes, run_silently

from asc_isa.numerics import pack_nibbles

SYNC = "pipe_barrier PIPE_ALL"
RANDOM = np.random.default_rng(7)
A, B = RANDOM.integers(-3, 4, (17, 33)), RANDOM.integers(-3, 4, (33, 17))
TYPES = [
    *((product, name, name) for product in ("a2", "950") for name in ("int8_t", "half", "bfloat16_t", "float")),
    *(("950", f"float8_{a}_t", f"float8_{b}_t") for a in ("e4m3", "e5m2") for b in ("e4m3", "e5m2")),
    ("950", "hifloat8_t", "hifloat8_t"),
]


def listed(array):
    return np.ravel(array).tolist()


@pytest.mark.parametrize(("product", "left", "right"), TYPES)
@pytest.mark.parametrize("name", ["TMATMUL", "TGEMV"])
def test_products_plain_accumulated_and_with_a_bias(product, left, right, name):
    a, shape = (A, [64, 96]) if name == "TMATMUL" else (A[:1], [1, 512])
    total, result = a @ B, "int32_t" if left == "int8_t" else "float"
    trace = f"""
        .tile Left {left} a{shape} valid={list(a.shape)} compact=Normal = {listed(a)}
        .tile Right {right} b[64, 64] valid=[33, 17] compact=Normal = {listed(B)}
        .tile Bias {result} bias[1, 32] valid=[1, 17] = iota(5)
        .tile Acc {result} c[64, 64] valid={list(total.shape)} compact=Normal
        {name} c, a, b
        .expect c = {listed(total)}
        {SYNC}
        {name}_ACC c, c, a, b
        .expect c = {listed(2 * total)}
        {SYNC}
        {name}_BIAS c, a, b, bias
        .expect c = {listed(total + np.arange(5, 22))}
    """
    passes(trace, product)


@pytest.mark.parametrize("name", ["float8_e4m3_t", "float4_e2m1x2_t"])
@pytest.mark.parametrize("m", [1, 32])
def test_mx_products_from_global_memory(name, m):
    a, b = RANDOM.integers(0, 3, (m, 128)), RANDOM.integers(0, 3, (128, 64))
    a_scale, b_scale = RANDOM.integers(-2, 3, (m, 4)), RANDOM.integers(-2, 3, (4, 64))
    total = (a * 2.0 ** a_scale.repeat(32, 1)) @ (b * 2.0 ** b_scale.repeat(32, 0))
    is_packed, call = "x2" in name, "TGEMV_MX" if m == 1 else "TMATMUL_MX"
    k = 1024 if m == 1 else 128

    def declared(values):
        """By the codes of 0, 1 and 2."""
        codes = pack_nibbles(values.astype("u1") * 2) if is_packed else np.array([0, 0x38, 0x40], "u1")[values]
        return f'{list(codes.shape)} = hex("{codes.tobytes().hex()}")'

    trace = f"""
        .gm {name} a{declared(a)}
        .gm {name} b{declared(b)}
        .gm uint8_t ea[{m * 4}] = {listed(a_scale + 127)}
        .gm uint8_t eb[256] = {listed(b_scale.T + 127)}
        .view va = (fp8_e8m0_t*)ea {"shape=[1, 4]" if m == 1 else "shape=[32, 2, 2] layout=MX_A_ND"}
        .view vb = (fp8_e8m0_t*)eb shape=[64, 2, 2] layout=MX_B_DN
        .tile Mat {name} a1[{m}, {k}] valid=[{m}, 128] layout={"ND" if m == 1 else "NZ"}
        .tile Mat {name} b1[128, 64] layout=NZ
        .tile Mat fp8_e8m0_t sa1[{m}, 4] layout=ZZ fractal=32
        .tile Mat fp8_e8m0_t sb1[4, 64] layout=NN fractal=32
        .tile Left {name} a0[{m}, {k}] @ 1024 valid=[{m}, 128]
        .tile Right {name} b0[128, 64]
        .tile ScaleLeft fp8_e8m0_t sa[{m}, 4]
        .tile ScaleRight fp8_e8m0_t sb[4, 64]
        .tile Bias float bias[1, 64] = 3
        .tile Acc float c[{max(m, 16)}, 64] valid=[{m}, 64]
        TGET_SCALE_ADDR sa, a0
        TLOAD a1, a
        TLOAD b1, b
        TLOAD sa1, va
        TLOAD sb1, vb
        {SYNC}
        TMOV a0, a1
        TMOV b0, b1
        TMOV sa, sa1
        TMOV sb, sb1
        {SYNC}
        {call} c, a0, sa, b0, sb
        .expect c = {listed(total)}
        {SYNC}
        {call} c, a0, sa, b0, sb, bias
        {SYNC}
        {call} c, c, a0, sa, b0, sb
        .expect c = {listed(2 * total + 3)}
    """
    assert not findings(trace, "950")


OPERANDS = """
.tile Left half a[16, 16] = 1
.tile Right half b[16, 16] = 1
.tile Acc float c[16, 16] = 100
.tile Acc float other[16, 16] = 200
.gm float out[16, 16]
"""


def test_the_device_accumulates_in_place():
    assert only_finding(OPERANDS + "TMATMUL_ACC c, other, a, b\n.expect c = 116").code == "disputed"
    passes(OPERANDS + "TMATMUL_ACC c, a, b\n.expect c = 116")


def test_phases_order_a_product_and_its_store():
    passes(OPERANDS + "TMATMUL c, a, b, Phase=Final\nTSTORE out, c, Phase=Final\n.expect out = 16")
    passes(OPERANDS + "TMATMUL c, a, b\nTSTORE out, c  #~ race")


def test_a_tile_with_spare_fractals_gets_a_note():
    trace = OPERANDS + ".tile Right half wide[32, 64] valid=[32, 16] = 1\n.tile Left half deep[16, 32] = 1\n"
    finding = only_finding(trace + "TMATMUL c, deep, wide")
    assert (finding.code, finding.severity) == ("constraint", "note")


@pytest.mark.parametrize(
    ("product", "lines", "code"),
    [
        ("a2", "TMATMUL c, b, a", "no-overload"),
        ("a2", ".tile Acc int32_t i[16, 16]\nTMATMUL i, a, b", "no-overload"),
        ("a2", "a.valid = [0, 16]\nTMATMUL c, a, b", "range"),
        ("a2", ".tile Bias float rows[2, 16]\nTMATMUL_BIAS c, a, b, rows", "range"),
        ("a2", "TMATMUL_MX c, a, a, b, b", "unsupported-product"),
        ("950", ".tile Left half zz[16, 16] layout=ZZ\nTMATMUL c, zz, b", "constraint"),
    ],
)
def test_refusals(product, lines, code):
    assert only_finding(OPERANDS + lines, product).code == code


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize("mode", ["A_AUTO", "B_MANUAL"])
def test_a_convolution(product, mode):
    image, weights = RANDOM.integers(-2, 3, (2, 5, 6, 16)), RANDOM.integers(-2, 3, (2, 3, 2, 32, 16))
    padded = np.pad(image, ((0, 0), (1, 2), (0, 1), (0, 0)), constant_values=2)
    expected = sum(
        np.einsum("bhwc,bnc->hwn", padded[:, y : y + 6 : 2, 2 * x : 2 * x + 5], weights[:, y, x])
        for y in range(3)
        for x in range(2)
    )
    trace = f"""
        .gm half x[{image.size}] = {listed(image)}
        .gm half w[{weights.size}] = {listed(weights)}
        .gm float y[15, 32]
        .view images = x shape=[1, 2, 5, 6, 16] layout=NC1HWC0
        .view filters = w shape=[2, 3, 2, 32, 16] layout=FRACTAL_Z
        .tile Mat half map[1, 2, 5, 6, 16] layout=NC1HWC0 fmap_h=5 fmap_w=6 filter_h=3 filter_w=2 channel_size=32
        .tile Mat half w1[2, 3, 2, 32, 16] layout=FRACTAL_Z
        .tile Left half a[16, 96] valid=[15, 96]
        .tile Right half b[96, 32]
        .tile Acc float c[16, 32] valid=[15, 32] = 0
        map.pad_list = [0, 1, 1, 2]
        map.pad_value = 2
        map.stride_h = 2
        map.dilation_w = 2
        map.dst_stride = 1
        SETFMATRIX map, FmatrixMode=FMATRIX_{mode}
        SET_IMG2COL_RPT map, FmatrixMode=FMATRIX_{mode}
        SET_IMG2COL_PADDING map, FmatrixMode=FMATRIX_{mode}
        TLOAD map, images
        TLOAD w1, filters
        .for k in 0..192 step 96
          {SYNC}
          TIMG2COL a, map, 0, k, FmatrixMode=FMATRIX_{mode}
          TEXTRACT b, w1, k, 0
          {SYNC}
          TMATMUL_ACC c, a, b
        .end
        {SYNC}
        TSTORE y, c
    """
    np.testing.assert_array_equal(run_silently(trace, product)["y"], expected.reshape(15, 32))
