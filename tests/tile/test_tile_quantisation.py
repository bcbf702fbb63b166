import math

import ml_dtypes
import numpy as np
import pytest
from ub_tiles import BOTH, blank, check, codes, data, expect, given, numbers


def column(name, values):
    return given(name, values, (8, 1), "layout=DN")


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize(("name", "function"), [("ADD", np.add), ("SUB", np.subtract)])
@pytest.mark.parametrize(("source", "target"), [("f4", "f2"), ("f2", "i1"), ("i2", "i1")])
def test_narrowed_sums(product, name, function, source, target):
    a, b = ((numbers((3, 20), float, -400, 400, seed) / 4).astype(source) for seed in (0, 1))
    exact = np.maximum(function(a.astype(float), b), 0)
    want = (exact if target == "f2" else np.minimum(np.rint(exact), 127)).astype(target)
    tiles = given("a", a, (3, 32)), given("b", b, (3, 48)), blank("d", want, (3, 32))
    check(product, *tiles, f"T{name}RELUCONV d, a, b", expect("d", want))


@pytest.mark.parametrize(("product", "found"), [("a2", ["undefined"]), ("950", ["disputed"])])
def test_a_dequantised_sum_spoils_its_sources_only_on_a2(product, found):
    a, b = numbers((3, 16), "i4", -9000, 9000), numbers((3, 16), "i4", -9000, 9000, 1)
    want = np.maximum((a + b) * 0.375, 0).astype("f2")
    lines = given("a", a), given("b", b), blank("t", a), blank("d", want), "TADDDEQRELU d, a, b, 0.375, t"
    assert codes(product, *lines, expect("d", want), expect("a", a)) == found


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("dtype", ["i1", "i2"])
def test_dequantise(product, dtype):
    source, scale, offset = numbers((3, 20), dtype, -99), numbers((3, 1), "f4", 1) / 8, numbers((3, 1), "f4", seed=1)
    want = ((source.astype(float) - offset) * scale).astype("f4")
    tiles = given("s", source, (3, 32)), column("k", scale), column("o", offset), blank("d", want, (3, 24))
    check(product, *tiles, "TDEQUANT d, s, k, o", expect("d", want))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("tmp", ["", ", tmp"])
@pytest.mark.parametrize(("kind", "dtype", "low"), [("SYM", "i1", -128), ("ASYM", "u1", 0)])
def test_quantise_to_integers_in_place(product, tmp, kind, dtype, low):
    source, scale = numbers((3, 32), "f4", -300, 300), np.array([[0.5], [0.25], [2]], "f4")
    offset = np.array([[10], [0.5], [100]], "f4") * (kind == "ASYM")
    want = np.clip(np.rint(source * scale + offset), low, low + 255).astype(dtype)
    tiles = given("s", source, at=0), blank("d", want, at=0), column("k", scale), column("o", offset)
    call = f"TQUANT d, s, k{tmp}{', o' * (kind == 'ASYM')}, quant_type=INT8_{kind}"
    check(product, *tiles, blank("tmp", source), call, expect("d", want))


def to_mx(matrix, bits, rule):
    """Codes and exponents for groups along the rows."""
    kind, most = (ml_dtypes.float8_e4m3fn, 448) if bits == 8 else (ml_dtypes.float4_e2m1fn, 6)
    groups = matrix.astype(float).reshape(-1, 32)
    peaks = np.abs(groups).max(1)
    if rule == "Nv":
        powers = [math.ceil(math.log2(peak / most)) for peak in peaks]
    else:
        powers = [math.floor(math.log2(peak)) - math.floor(math.log2(most)) for peak in peaks]
    values = np.clip(groups / 2.0 ** np.array(powers)[:, None], -most, most).astype(kind).view("u1")
    return values.reshape(matrix.shape), (np.array(powers) + 127).astype("u1").reshape(len(matrix), -1)


FORMATS = [("f4", 8), ("f2", 8), (ml_dtypes.bfloat16, 8), ("f2", 4), (ml_dtypes.bfloat16, 4)]


@pytest.mark.parametrize(("dtype", "bits"), FORMATS)
@pytest.mark.parametrize("rule", ["Ocp", "Nv"])
@pytest.mark.parametrize("shape", ["flat", "rows", "columns", "pairs"])
def test_mx(dtype, bits, rule, shape):
    source = (np.random.default_rng(0).lognormal(0, 2, (64, 64)) * np.resize([1, -1, 1], (64, 64))).astype(dtype)
    if shape in ("flat", "rows"):
        values, exponents = to_mx(source, bits, rule)
        exponents = exponents.reshape(1, -1) if shape == "flat" else exponents
    else:
        values, exponents = (result.T for result in to_mx(source.T, bits, rule))
        exponents = exponents.T.reshape(1, -1) if shape == "pairs" else exponents
    options = f"grp_axis={int(shape in ('flat', 'rows'))}, interleave={int(shape == 'pairs')}"
    options += f", mx_alg={rule}Mx{'Fp8E4M3' if bits == 8 else 'Fp4E2M1'}"
    if shape == "flat":
        options = f"quant_type={'MXFP8' if bits == 8 else 'MXFP4_E2M1'}, scale_alg={rule}"
    check(
        "950",
        f".tile Vec {'int8_t' if bits == 8 else 'float4_e2m1x2_t'} d[64, 64]",
        given("s", source),
        blank("e", exponents, (len(exponents), max(32, exponents.shape[1]))),
        *(blank(name, source[:4]) for name in ("peaks", "scales")),
        f"TQUANT d, s, e, peaks, scales, {options}",
        expect("d", values if bits == 8 else values[:, ::2] | values[:, 1::2] << 4),
        expect("e", exponents),
    )


MX_TILES = [f".tile Vec {t}" for t in ("uint8_t d[1, 96]", "uint8_t e[1, 32]", "half m[1, 16]", "half k[1, 16]")]


@pytest.mark.parametrize(("rule", "of_infinity"), [("OCP", 247), ("NV", 254)])
def test_mx_of_infinity_nan_and_cleared_padding(rule, of_infinity):
    source = np.array([[-np.inf] * 32 + [np.nan] + [1] * 31 + [0] * 5], "f2")
    lines = f".tile Vec half s[1, 96] valid=[1, 69] = {data(source)}", *MX_TILES
    results = (
        f".expect e[0:3] = [{of_infinity}, 255, 0]",
        ".expect d[0:96:32] = [0xfe, 0x7f, 0]",
        ".expect d[33] = 0x7f",
    )
    check("950", *lines, f"TQUANT d, s, e, m, k, quant_type=MXFP8, scale_alg={rule}", *results)


@pytest.mark.parametrize(
    ("product", "call", "code"),
    [
        ("a2", "TQUANT d, s, e, m, k, quant_type=MXFP8", "unsupported-product"),
        ("950", "TQUANT d, s, e, m, k, quant_type=MXFP4_E2M1", "no-overload"),
        ("950", "TQUANT d, s, e, m, k, e, quant_type=MXFP8", "not-simulated"),
        ("950", "TQUANT d, s, e, m, k, grp_axis=0, mx_alg=OcpMxFp8E4M3, interleave=true", "alignment"),
        ("950", "TQUANT d, s, e, m, k, quant_type=MXFP8\n.expect e[0] = 0", "undefined"),
        ("950", "TADDRELUCONV d, s, s", "no-overload"),
    ],
)
def test_findings(product, call, code):
    assert codes(product, ".tile Vec half s[1, 96]", *MX_TILES, call) == [code]
