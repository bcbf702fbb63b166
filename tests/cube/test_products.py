import numpy as np
import pytest
from cube.kernels import mmad
from cube.layouts import call, declare, left, nibbles, nz, values, zn, zz
from harness import findings, passes, run_silently

RNG = np.random.default_rng(1)
FP4 = {"fp4x2_e2m1_t": [0, 0.5, 1, 1.5, 2, 3, 4, 6], "fp4x2_e1m2_t": [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75]}
# The codes of 1, 2 and -1.5.
NARROW = {
    "bfloat16_t": [0x3F80, 0x4000, 0xBFC0],
    "fp8_e4m3fn_t": [0x38, 0x40, 0xBC],
    "fp8_e5m2_t": [0x3C, 0x40, 0xBE],
    "hifloat8_t": [0x08, 0x10, 0x8C],
}


def coded(type_, *shape):
    """Random codes, and their values."""
    if type_ in FP4:
        codes = RNG.integers(0, 16, shape)
        return nibbles(codes), np.array(FP4[type_])[codes & 7] * np.where(codes & 8, -1, 1)
    choice = RNG.integers(0, 3, shape)
    return np.array(NARROW[type_], np.uint16 if type_ == "bfloat16_t" else np.uint8)[choice], np.array([1, 2, -1.5])[
        choice
    ]


def gives(product, text, want, total="float"):
    return run_silently(
        f".l0c {total} c0[{want.size}] = 100\n{text}.expect c0 = {values(nz(want, 16))} atol=0", product
    )


def operands(product, a, b):
    return declare("l0a", "a0", left(a, product)) + declare("l0b", "b0", zn(b))


@pytest.mark.parametrize(
    ("one", "other", "setup"),
    [
        *((type_, type_, "") for type_ in NARROW),
        ("fp8_e4m3fn_t", "fp8_e5m2_t", "asc_enable_hif8\nasc_enable_fp8\n"),
        ("fp8_e5m2_t", "fp8_e4m3fn_t", ""),
    ],
)
def test_narrow_floats(one, other, setup):
    (a_codes, a), (b_codes, b) = coded(one, 32, 40), coded(other, 40, 16)
    gives(
        "950", operands("950", a_codes, b_codes) + setup + mmad(32, 40, 16, a=f"({one}*)a0", b=f"({other}*)b0"), a @ b
    )


def test_fp8_is_read_as_hifloat8_on_request():
    (a_codes, a), (b_codes, b) = coded("hifloat8_t", 16, 32), coded("hifloat8_t", 32, 16)
    product = mmad(16, 32, 16, a="(fp8_e4m3fn_t*)a0", b="(fp8_e5m2_t*)b0")
    gives("950", operands("950", a_codes, b_codes) + "asc_enable_hif8\n" + product, a @ b)


def test_int4():
    a, b = RNG.integers(-8, 8, (32, 70)), RNG.integers(-8, 8, (70, 16))
    product = mmad(32, 70, 16, a="(int4b_t*)a0", b="(int4b_t*)b0", name="asc_mmad_s4")
    gives("a2", operands("a2", nibbles(a), nibbles(b.T).T) + product, a @ b, "int32_t")


def test_long_integer_sums_are_exact_and_saturate():
    text = ".l0a int8_t a0[16 * 4064] = 127\n.l0b int8_t b0[16 * 4064] = -127\n.l0c int32_t c0[256]\n"
    text += mmad(16, 4063, 16) + f".expect c0 = {-127 * 127 * 4063}\n.l0c int32_t c1[256] = -2100000000\n"
    run_silently(text + mmad(16, 4063, 16, c="c1", clear=False) + ".expect c1 = -2147483648", "a2")


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize(("bias", "clear"), [(False, False), (True, False), (True, True)])
def test_where_the_sum_starts(product, bias, clear):
    a, b = RNG.integers(-5, 5, (32, 16)).astype(np.float16), RNG.integers(-5, 5, (16, 32)).astype(np.float16)
    text = operands(product, a, b) + ".bt float bias[32] @ 0 = iota(1)\n" + mmad(32, 16, 32, bias=bias, clear=clear)
    gives(product, text, a @ b + (0 if clear else np.arange(1, 33) if bias else 100))


@pytest.mark.parametrize("product", ["a2", "950"])
def test_biases_anywhere_in_their_table(product):
    a, b = RNG.integers(-5, 5, (2, 16, 16)).astype(np.float16)
    text = operands(product, a, b) + ".bt float table[64] @ 0 = iota(0)\n"
    text += "asc_mmad c0, a0, b0, 16, 16, 16, 0, false, true, false, bias=128\n"
    gives(product, text, a @ b + np.arange(32, 48))


@pytest.mark.parametrize("product", ["a2", "950"])
def test_one_row_is_a_plain_vector(product):
    a, b = RNG.integers(-5, 5, 50).astype(np.float16), RNG.integers(-5, 5, (50, 32)).astype(np.float16)
    text = declare("l0a", "a0", a) + declare("l0b", "b0", zn(b)) + ".l0c float c0[512] = 0\n" + mmad(1, 50, 32)
    first, second = (values(half) for half in np.split(a @ b, 2))
    passes(
        text
        + f".expect c0[0:16] = {first} atol=0\n.expect c0[256:272] = {second} atol=0\n"
        + ".expect c0[16:32] = 0 #~ undefined",
        product,
    )


def test_the_950_can_keep_one_row_in_fractals():
    a, b = np.pad(RNG.integers(1, 5, (1, 32)), ((0, 15), (0, 0))).astype(np.float16), np.ones((32, 16), np.float16)
    gives("950", operands("950", a, b) + mmad(1, 32, 16, switch=True), a @ b)


def test_float_rows_may_be_padded_to_16():
    a, b = RNG.integers(-5, 5, (32, 48)).astype(np.float32), RNG.integers(-5, 5, (36, 16)).astype(np.float32)
    gives("a2", operands("a2", a, b) + mmad(32, 36, 16, switch=True), a[:, :36] @ b)


@pytest.mark.parametrize(
    ("product", "setup", "given", "want"),
    [
        ("a2", "asc_enable_hf32", 1 + 2**-12, 1),
        ("a2", "asc_enable_hf32", 1 + 3 * 2**-12, 1 + 2**-10),
        ("a2", "asc_enable_hf32", 1 + 2**-11, 1 + 2**-11),
        ("950", "asc_enable_hf32", 1 + 2**-11, 1),
        ("a2", "asc_enable_hf32\nasc_enable_hf32_trans 1", -1 - 2**-12, -1 - 2**-11),
        ("a2", "asc_enable_hf32\nasc_set_fp32_mode", 1 + 2**-12, 1 + 2**-12),
    ],
)
def test_hf32(product, setup, given, want):
    text = f".l0a float a0[128] = {given!r}\n.l0b float b0[128] = 1\n{setup}\n" + mmad(16, 1, 16)
    gives(product, text, np.full((16, 16), want))


def test_saturation_mode():
    text = ".l0a float a0[128] = 3e38\n.l0b float b0[128] = 1\n.l0c float c0[256]\n.var int64_t word\n"
    text += (
        mmad(16, 8, 16)
        + ".expect c0 = inf\nword = asc_get_ctrl()\nasc_set_ctrl word & ~(1 << 48)\nasc_sync_pipe PIPE_M\n"
    )
    run_silently(text + mmad(16, 8, 16) + ".expect c0 = bits(0x7f7fffff)", "a2")


@pytest.mark.parametrize(
    ("one", "other"),
    [("fp4x2_e1m2_t", "fp4x2_e2m1_t"), ("fp4x2_e2m1_t", "fp4x2_e2m1_t"), ("fp8_e4m3fn_t", "fp8_e5m2_t")],
)
def test_mx_scales(one, other):
    (a_codes, a), (b_codes, b) = coded(one, 32, 128), coded(other, 48, 128)
    powers = {"a": RNG.integers(-2, 3, (32, 4)), "b": RNG.integers(-2, 3, (48, 4))}
    text = ".l0a uint8_t before[1024]\n" + operands("950", a_codes, b_codes.T)
    for side, power in powers.items():
        # The scales that are wanted start one row and one column of blocks in.
        text += declare("l1", f"{side}1", zz(np.pad(power + 127, ((16, 0), (2, 0))).astype(np.uint8), 2))
        text += call(
            f"asc_copy_l12l0{side}_mx_sync",
            f"addr({side}0) / 16",
            f"(fp8_e8m0_t*){side}1",
            1,
            1,
            len(power) // 16,
            2,
            3,
            2,
        )
    text += mmad(32, 128, 48, a=f"({one}*)a0", b=f"({other}*)b0", name="asc_mmad_mx")
    gives("950", text, (a * 2.0 ** powers["a"].repeat(32, 1)) @ (b * 2.0 ** powers["b"].repeat(32, 1)).T)


def test_sparse():
    a, kept = RNG.integers(-9, 9, (16, 128)).astype(np.int8), RNG.integers(-9, 9, (32, 32, 2)).astype(np.int8)
    places = np.sort(RNG.permuted(np.broadcast_to(np.arange(4), (32, 32, 4)), axis=2)[..., :2])
    whole = np.zeros((32, 32, 4), np.int64)
    np.put_along_axis(whole, places, kept, axis=2)
    indices = nibbles(places[..., 0] | (places[..., 1] - 1) << 2)
    text = declare("l0a", "a0", zz(a)) + ".l0b int8_t before[512]\n.l0b int8_t b0[2048]\n"
    text += declare("l1", "b1", np.pad(nz(kept.reshape(32, 64)), (512, 0)))
    text += declare("l1", "index", np.pad(nz(indices, 8), (128, 0)).view(np.int8))
    text += "asc_copy_l12l0b_sparse_sync b0, b1, index, 1, 4\nasc_mmad_sparse c0, a0, b0, 16, 128, 32, 0, false, true\n"
    gives("a2", text, a @ whole.reshape(32, 128).T, "int32_t")


def test_an_undefined_float_spoils_only_its_row_or_column():
    passes(
        ".l0a half a0[256] @ 0\n.l0a half rows[240] @ 0 = 0\n.l0b half b0[256] @ 0\n.l0b half cols[240] @ 0 = 1\n"
        ".l0c float c0[256]\n"
        + mmad(16, 16, 16)
        + ".expect c0[0:15] = 0\n.expect c0[224:239] = 0\n"
        + ".expect c0[15:16] = 0 #~ undefined\n.expect c0[240:241] = 0 #~ undefined",
        "a2",
    )


@pytest.mark.parametrize(("value", "mark"), [(0, ""), (1, "#~ undefined")])
def test_an_undefined_integer_is_harmless_beside_a_zero(value, mark):
    text = f".l0a int8_t a0[512] = {value}\n.l0b int8_t b0[512]\n.l0c int32_t c0[256]\n"
    passes(text + mmad(16, 32, 16) + f".expect c0 = 0 {mark}", "a2")


HEAD = ".l0a half a0[4096] = 1\n.l0b half b0[4096] = 1\n.l0c float c0[4096] = 0\n"


@pytest.mark.parametrize(
    ("m", "n", "between", "races"),
    [(48, 48, "", True), (47, 64, "", True), (32, 80, "", False), (16, 16, "asc_sync_pipe PIPE_M\n", False)],
)
def test_small_dependent_products_need_a_barrier(m, n, between, races):
    found = findings(HEAD + mmad(m, 16, n) + between + mmad(m, 16, n, clear=False), "a2")
    assert [(finding.code, finding.severity) for finding in found] == [("race", "warning")] * races


@pytest.mark.parametrize("sizes", [(0, 16, 16), (16, 0, 16), (16, 16, 0)])
def test_an_empty_product_does_nothing(sizes):
    run_silently(HEAD.replace("= 0", "= 7") + mmad(*sizes) + ".expect c0 = 7", "a2")


FP8 = {"a": "(fp8_e5m2_t*)a0", "b": "(fp8_e5m2_t*)b0"}
INT4 = {"c": "(int32_t*)c0", "a": "(int4b_t*)a0", "b": "(int4b_t*)b0", "name": "asc_mmad_s4"}


@pytest.mark.parametrize(
    ("product", "calls", "code"),
    [
        ("a2", mmad(4096, 16, 16), "range"),
        ("a2", mmad(16, 16, 16, unit_flag=1), "range"),
        ("a2", mmad(16, 16, 16, c="c0 + 16"), "alignment"),
        ("a2", mmad(16, 16, 16, **FP8), "unsupported-product"),
        ("a2", mmad(16, 63, 16, **INT4), "alignment"),
        ("a2", mmad(16, 4095, 16), "out-of-bounds"),
        ("a2", "asc_mmad c0, a0, b0, 16, 16, 16, 0, 0, 0, false, true, false, true", "not-simulated"),
        ("a2", mmad(16, 48, 16, "(int32_t*)c0", "(int8_t*)a0", "(int8_t*)b0"), "disputed"),
        ("a2", "asc_enable_hf32_trans 2", "range"),
        ("950", "asc_mmad c0, a0, b0, 16, 16, 16, 0, 0, 0, false, false, false, true", "not-simulated"),
        ("950", mmad(16, 64, 16, **INT4), "not-simulated"),
        ("950", mmad(16, 32, 16, **FP8, name="asc_mmad_mx"), "alignment"),
        ("950", mmad(16, 64, 16, a=FP8["a"] + " + 512", b=FP8["b"], name="asc_mmad_mx"), "alignment"),
        ("950", mmad(16, 64, 16, **FP8, name="asc_mmad_mx") + ".expect c0[0:1] = 0", "undefined"),
        ("950", mmad(16, 16, 16, bias=True, clear=False) + ".expect c0[0:1] = 0", "undefined"),
    ],
)
def test_findings(product, calls, code):
    assert {finding.code for finding in findings(HEAD + calls, product)} == {code}


@pytest.mark.parametrize(("type_", "total"), [("half", "float"), ("int8_t", "int32_t")])
def test_vector_products_add_up(type_, total):
    text = f".l0a {type_} a0[32] = 2\n.l0b {type_} b0[512] = 3\n.l0c {total} c0[256]\n" + mmad(1, 32, 16)
    run_silently(text + "asc_sync_pipe PIPE_M\n" + mmad(1, 32, 16, clear=False) + ".expect c0[0:16] = 384", "a2")
