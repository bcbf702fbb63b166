import numpy as np
import pytest
from cube.kernels import after, one_matrix, store
from cube.layouts import declare, nz, values
from harness import findings, passes, run_silently

RESULT = np.arange(20 * 48, dtype=np.float32).reshape(20, 48) % 101 - 50
BOTH = ("a2", "950")


def stored(product, calls, type_="float", size=RESULT.size, result=RESULT):
    text = f".gm {type_} c[{size}] = 77\n" + declare("l0c", "c0", nz(result, 16)) + one_matrix(product)
    return run_silently(text + calls, product)["c"]


def in_columns(matrix, width):
    return np.concatenate([matrix[:, first : first + width].ravel() for first in range(0, matrix.shape[1], width)])


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("n", [7, 32, 35])
def test_nd_keeps_the_rest_of_each_row(product, n):
    want = np.where(np.arange(48) < n, RESULT, 77)
    np.testing.assert_array_equal(stored(product, store(product, 20, n, stride=48)), want.ravel())


@pytest.mark.parametrize("step", [1, 2])
def test_dn(step):
    calls = f"asc_set_l0c2gm_channel_para {step} << 48\n" + store(
        "950", 20 // step, 35, stride=20 // step, pitch=32, layout="DN"
    )
    want = RESULT[::step, :35].T.ravel()
    np.testing.assert_array_equal(stored("950", calls, size=want.size), want)


@pytest.mark.parametrize(
    ("product", "setter"), [("a2", "asc_set_l0c_copy_params 3, 2, 320"), ("950", "asc_set_l0c2gm_nz2nd 3, 32, 320")]
)
def test_several_matrices(product, setter):
    np.testing.assert_array_equal(stored(product, f"{setter}\n" + store(product, 20, 16)), in_columns(RESULT, 16))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize(
    ("type_", "size", "width", "changed"),
    [
        ("float", 4, 16, {}),
        ("float", 4, 8, {"split_en": True}),
        ("half", 2, 16, {"quant_pre": "F322F16"}),
        ("int8_t", 1, 32, {"quant_pre": "QF322B8_PRE"}),
    ],
)
def test_nz_fractals_split_and_merge(product, type_, size, width, changed):
    stride = 20 * width if product == "950" else 20 * width * size // 32
    calls = "asc_set_l0c_copy_prequant quant(1, signed=true)\n" + store(
        product, 20, 48, stride=stride, layout="NZ", **changed
    )
    np.testing.assert_array_equal(stored(product, calls, type_), in_columns(RESULT, width))


GIVEN = [-6, 0, 3, 5, 300]
HALVED = "[-3, 0, 1.5, 2.5, 150]"


@pytest.mark.parametrize("per_column", [False, True])
@pytest.mark.parametrize(
    ("mode", "source", "target", "want"),
    [
        ("DEQF16", "int32_t", "half", HALVED),
        ("QS322BF16_PRE", "int32_t", "bfloat16_t", HALVED),
        ("REQ8", "int32_t", "int8_t", "[-2, 1, 3, 3, 127]"),
        ("QF322B8_PRE", "float", "int8_t", "[-2, 1, 3, 3, 127]"),
        ("QF322F16_PRE", "float", "half", HALVED),
        ("QF322BF16_PRE", "float", "bfloat16_t", HALVED),
        ("QF322F32_PRE", "float", "float", HALVED),
        ("QF322FP8_PRE", "float", "fp8_e4m3fn_t", "[-3, 0, 1.5, 2.5, 144]"),
        ("QF322HIF8_PRE", "float", "hifloat8_t", "[-3, 0, 1.5, 2.5, 160]"),
        ("QF322HIF8_PRE_HYBRID", "float", "hifloat8_t", "[-3, 0, 1.5, 2.5]"),
    ],
)
def test_each_quantisation(mode, source, target, want, per_column):
    word, n = "quant(0.5, offset=1, signed=true)", want.count(",") + 1
    setup = (
        f".fb uint64_t words[16] @ 256 = {word}\nasc_set_l0c2gm_config 0, 2, false"
        if per_column
        else f"asc_set_l0c_copy_prequant {word}"
    )
    text = f".gm {target} c[{n}]\n.l0c {source} c0[5] = {GIVEN}\n{setup}\n" + one_matrix("950")
    run_silently(text + store("950", 1, n, quant_pre="V" * per_column + mode) + f".expect c = {want}", "950")


@pytest.mark.parametrize(("product", "unit"), [("a2", 128), ("950", 64)])
def test_each_column_has_its_word_from_l1(product, unit):
    scales = np.arange(48, dtype=np.float32) / 4
    calls = declare("l1", "words", scales.view(np.uint32).astype(np.uint64)) + ".fb uint64_t table[48] @ 128\n"
    calls += f"asc_copy_l12fb table, words, 1, {48 * 8 // unit}, 0, 0\nasc_set_l0c2gm_config 0, 1, false\n"
    got = stored(product, calls + store(product, 20, 48, quant_pre="VDEQF16"), "half", result=RESULT.astype(np.int32))
    np.testing.assert_array_equal(got, (RESULT * scales).astype(np.float16).ravel())


@pytest.mark.parametrize(
    ("product", "relu", "setter", "slope"),
    [
        ("a2", 1, "", 0),
        ("a2", 2, "asc_set_l0c2gm_lrelu_alpha (half)0.25", 0.25),
        ("950", 2, "asc_set_l0c2gm_lrelu_alpha 0.5f", 0.5),
        ("950", 2, "asc_set_l0c2gm_relu_alpha 124 << 23", 0.125),
    ],
)
def test_relu(product, relu, setter, slope):
    got = stored(product, f"{setter}\n" + store(product, 20, 48, quant_pre="F322F16", relu_pre=relu), "half")
    np.testing.assert_array_equal(got, np.where(RESULT < 0, RESULT * slope, RESULT).ravel())


@pytest.mark.parametrize(("keeps", "want"), [(1, np.inf), (0, 65504)])
def test_the_control_register_decides_on_overflow(keeps, want):
    calls = f".var int64_t word\nword = asc_get_ctrl()\nasc_set_ctrl word & ~(1 << 48) | {keeps} << 48\n"
    assert stored("950", calls + store("950", 1, 1, quant_pre="F322F16"), "half", 1, np.float32([[1e6]])) == want


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("n", [35, 48])
def test_atomic_add(product, n):
    calls = "asc_set_atomic_add_float\n" + store(product, 20, n) * 2 + "asc_set_atomic_none"
    np.testing.assert_array_equal(stored(product, calls, size=20 * n), RESULT[:, :n].ravel() * 2 + 77)


@pytest.mark.parametrize("product", BOTH)
def test_to_l1(product):
    text = ".l1 half c[960]\n" + declare("l0c", "c0", nz(RESULT, 16))
    text += store(product, 20, 48, to="l1", stride=320 if product == "950" else 20, layout="NZ", quant_pre="F322F16")
    run_silently(text + f".expect c = {values(in_columns(RESULT, 16))}", product)


@pytest.mark.parametrize(
    ("changed", "parts"),
    [
        ({"sub_blockid": 1}, [None, RESULT[:, :32]]),
        ({"dual_dst_ctl": 1}, np.split(RESULT[:, :32], 2)),
        ({"dual_dst_ctl": 2}, np.split(RESULT[:, :32], 2, axis=1)),
    ],
)
def test_to_the_vector_cores(changed, parts):
    text = ".ub float c[640]\n.core cube 0\n" + declare("l0c", "c0", nz(RESULT, 16)) + one_matrix("950")
    text += store("950", 20, 32, to="ub", stride=parts[1].shape[1], **changed) + "asc_sync_block_arrive PIPE_FIX, 0\n"
    for core, part in enumerate(parts):
        text += f".core vector {core}\nasc_sync_block_wait PIPE_S, 0\n"
        text += ".expect c[0:1] = 0 #~ undefined\n" if part is None else f".expect c[0:{part.size}] = {values(part)}\n"
    passes(text, "950")


def test_a_vector_core_must_wait_for_its_data():
    text = ".gm float out[256]\n.ub float c[256] = 0\n.core cube 0\n.l0c float c0[256] = 1\n" + one_matrix("950")
    passes(text + store("950", 16, 16, to="ub") + ".core vector 0\nasc_copy_ub2gm out, c, 1024 #~ race", "950")


def test_the_tables_can_be_read_back():
    text = "asc_set_l0c2gm_config 3, 5, true\n.var uint64_t x\n"
    for name, want in (("relu", 3), ("prequant", 5), ("unitflag", 1)):
        text += f"x = asc_get_l0c2gm_{name}()\n.expect x = {want}\n"
    run_silently(text, "a2")


HEAD = ".gm float c[4096]\n.ub float u[4096]\n.l0c float c0[4096] = 1\n"
BYTES = {"dst": "(int8_t*)c", "quant_pre": "QF322B8_PRE"}
PER_COLUMN = BYTES | {"quant_pre": "VQF322B8_PRE"}
UB = {"dst": "u", "to": "ub"}
UNDESCRIBED = "clip_relu_pre quant_post relu_post clip_relu_post eltwise_op eltwise_antq_en c0_pad_en broadcast_en"


@pytest.mark.parametrize(
    ("product", "setup", "changed", "code"),
    [
        ("a2", "", {"n": 4096}, "range"),
        ("a2", "", {"m": 8193}, "range"),
        ("a2", "", {"quant_pre": 0x3F800000}, "range"),
        ("a2", "", {"unit_flag_ctl": 1}, "range"),
        ("a2", "", {"quant_pre": "QF322F32_PRE"}, "unsupported-product"),
        ("a2", "", {"dst": "(half*)c"}, "constraint"),
        ("a2", "", {"quant_pre": "DEQF16", "dst": "(half*)c"}, "constraint"),
        ("a2", "", {"split_en": True}, "constraint"),
        ("a2", "", {"layout": "NZ", "n": 24}, "alignment"),
        ("a2", "", BYTES, "constraint"),
        ("a2", "asc_set_l0c_copy_prequant quant(inf)", BYTES, "range"),
        ("a2", ".fb uint64_t words[16] = 0x2000", PER_COLUMN, "range"),
        ("a2", "", PER_COLUMN, "undefined"),
        ("a2", "", {"relu_pre": 2}, "constraint"),
        ("a2", "", {"relu_pre": 3}, "undefined"),
        ("a2", "", {"stride": 8}, "overlap"),
        ("a2", "", {"dst": "(int16_t*)c", "src": "(int32_t*)c0", "quant_pre": "DEQS16"}, "not-simulated"),
        ("a2", "asc_set_l0c_copy_params 2, 0, 1", {}, "range"),
        ("a2", "asc_set_l0c_copy_params 65535, 1, 1", {"m": 8192}, "limit"),
        ("950", "", {"l2_cache_ctl": 3}, "range"),
        ("950", "", {"layout": "DN"}, "constraint"),
        ("950", "", {"nz2dn_en": True}, "constraint"),
        ("950", "asc_set_l0c2gm_channel_para 2 << 48", {"layout": "DN", "unit_flag_ctl": 3}, "constraint"),
        ("950", "", {"dst": "(void*)c", "quant_pre": "QF322S4_PRE"}, "constraint"),
        ("950", "", {"dst": "(int32_t*)c", "src": "(int32_t*)c0", "relu_pre": 2}, "not-simulated"),
        ("950", "", UB | {"stride": 20}, "alignment"),
        ("950", "", UB | {"sub_blockid": 1}, "constraint"),
        ("950", ".core cube 0", UB, "constraint"),
        ("950", ".core cube 0", UB | {"dual_dst_ctl": 2}, "constraint"),
        *(("950", "", {name: 1}, "not-simulated") for name in UNDESCRIBED.split()),
    ],
)
def test_findings(product, setup, changed, code):
    text = (
        f"{HEAD}{setup}\n"
        + ("" if "params" in setup else one_matrix(product))
        + store(product, **{"m": 16, "n": 16} | changed)
    )
    assert [finding.code for finding in findings(text, product)] == [code]


def test_nd_needs_its_register():
    (finding,) = findings(HEAD + after("M", "FIX") + store("a2", 16, 16), "a2")
    assert "asc_set_l0c_copy_params" in finding.help
