import tracemalloc

import ml_dtypes
import numpy as np
import pytest

import ascsim
from asc_isa.dtypes import DTYPES
from ascsim.rendering.page import page
from interpreter.compare.criteria import PRESETS
from interpreter.compare.elements import CHUNK


def floats(size, seed=0):
    return np.random.default_rng(seed).uniform(1, 2, size).astype(np.float32)


def changed(array, where, value):
    array = array.copy()
    array[where] = value
    return array


def log(path, values, dtype="float32", size=None, end="]"):
    header = f"[AIV Block 0] DumpTensor: desc=1, addr=0x0, data_type={dtype}, position=UB"
    path.write_text(f"{header}, dump_size={size or len(values)}\n[{', '.join(f'{v:f}' for v in values)}{end}\n")
    return path


def test_one_wrong_element_in_a_million_fails_unless_a_ratio_allows_it():
    expected = floats(1_000_000)
    actual = changed(expected, 777_777, 9)
    (finding,) = ascsim.diff(actual, expected, rtol=1e-3).findings
    assert (finding.severity, finding.mismatched, finding.first_index) == ("error", 1, 777_777)
    allowed = ascsim.diff(actual, expected, ratio=1e-6)
    assert allowed.ok and [(f.severity, f.mismatched) for f in allowed.findings] == [("note", 1)]
    assert not ascsim.diff(actual, expected, ratio=9e-7).ok


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32, np.int16])
def test_figures_agree_with_numpy_across_chunks(dtype):
    rng = np.random.default_rng(1)
    expected = rng.uniform(50, 200, 2 * CHUNK + 77).astype(dtype)
    a = expected.astype(np.float64) + rng.normal(0, 3, len(expected)) * (rng.random(len(expected)) < 0.3)
    actual = a.astype(dtype)
    a, e = actual.astype(np.float64), expected.astype(np.float64)
    (figures,) = ascsim.diff(actual, expected, rtol=2**-7, atol=0.5).statistics
    wrong = np.flatnonzero(~np.isclose(a, e, 2**-7, 0.5))
    assert figures["mismatched"] == len(wrong)
    assert [first["index"] for first in figures["first"]] == wrong[:8].tolist()
    steps = np.abs(actual.view(f"i{actual.itemsize}").astype(int) - expected.view(f"i{actual.itemsize}"))
    for key, errors in (("worst_absolute", abs(a - e)), ("worst_relative", abs(a - e) / e), ("worst_ulp", steps)):
        assert figures[key] == {"error": errors.max(), "index": errors.argmax()}
    assert figures["cosine"] == pytest.approx(a @ e / np.linalg.norm(a) / np.linalg.norm(e), abs=1e-12)


def test_special_values():
    nan, inf = np.nan, np.inf
    actual, expected = np.float32([-nan, inf, -0.0, inf, nan, 1]), np.float32([nan, inf, 0, -inf, 1, inf])
    assert ascsim.diff(actual, expected).mismatched == 4
    (figures,) = ascsim.diff(actual, expected, rtol=1e30, ulp=2**70).statistics
    assert [first["index"] for first in figures["first"]] == [3, 4, 5]
    assert (figures["nan"], figures["inf"]) == ({"actual": 2, "expected": 1}, {"actual": 2, "expected": 3})


def test_64_bit_integers_are_exact():
    (figures,) = ascsim.diff(np.int64([2**62 + 1]), np.int64([2**62]), atol=0.5).statistics
    assert figures["first"] == [{"index": 0, "actual": 2**62 + 1, "expected": 2**62}]


ONES = np.ones(10_000, np.float32)


@pytest.mark.parametrize(
    ("preset", "expected", "passing", "failing"),
    [
        ("examples", ONES, changed(ONES, 0, 9), changed(ONES, slice(2), 1.00001)),
        ("examples-loose", ONES, changed(ONES + 0.0019, slice(10), 9), changed(ONES, slice(11), 1.0021)),
        ("pto", ONES * 100, changed(ONES * 100.09, slice(10), 9), changed(ONES * 100, slice(11), 100.11)),
        ("pto", ONES / 1e4, changed(ONES / 1e4, slice(1000), 0), changed(ONES / 1e4, slice(1001), 0)),
        ("cann", ONES, changed(ONES, slice(100), 1.009), changed(ONES, slice(101), 1.002)),
        ("cann", ONES, ONES + 0.0009, changed(ONES, 0, 1.02)),
        ("cann", ONES, ONES, changed(ONES, 0, np.nan)),
        ("cann-mere", ONES, changed(ONES, 0, 1.001), changed(ONES, 0, 1.002)),
        ("cann-mere", ONES, ONES + 1e-4, ONES + 2e-4),
        ("msprobe", ONES, ONES + 0.0009, changed(ONES, 0, 1.0011)),
        ("msprobe", ONES / 1e4, ONES / 2e4, -ONES / 1e4),
    ],
)
def test_presets_at_their_limits(preset, expected, passing, failing):
    assert ascsim.diff(passing, expected, preset=preset).ok
    (finding,) = ascsim.diff(failing, expected, preset=preset).findings
    assert finding.severity == "error" and finding.mismatched and finding.first_index == 0


def test_text_is_compared_at_its_precision(tmp_path):
    exact = floats(30) / 1000
    text = log(tmp_path / "a.log", exact)
    assert ascsim.diff(text, exact).ok and ascsim.diff(exact, text).ok
    assert "6 decimals" in str(ascsim.diff(text, exact))
    assert ascsim.diff(text, changed(exact, 4, exact[4] + 2e-6)).findings[0].first_index == 4


def test_a_tolerance_is_not_spent_on_the_rounding_of_text(tmp_path):
    device = np.float32([0.0010004999])
    replay = np.nextafter(np.nextafter(device, 1, dtype=np.float32), 1, dtype=np.float32)
    text = log(tmp_path / "a.log", device)
    assert not ascsim.diff(text, replay).ok
    assert ascsim.diff(text, replay, ulp=2).ok and ascsim.diff(text, replay, rtol=1e-6).ok


def test_missing_cells_are_left_out_and_said_to_be(tmp_path):
    values = floats(20)
    cut = log(tmp_path / "a.log", values[:5], size=20, end=", ")
    result = ascsim.diff(cut, values)
    assert result.ok and result.statistics[0]["not_compared"] == 15
    assert "no value for 15 of 20" in str(result) and len(result.findings) == 2
    trace = '.gm float x[20]\n.expect x = file("a.log:desc=1")'
    run = ascsim.run(tmp_path / "t.asm", text=trace, inputs={"x": values})
    assert run.ok and any("no value for 15 of 20" in finding.message for finding in run.findings)
    assert not ascsim.run(tmp_path / "t.asm", text=trace, inputs={"x": changed(values, 3, 0)}).ok
    for text, inputs in (('.gm float x[20] = file("a.log")', {}), (".gm float x[20]", {"x": cut})):
        with pytest.raises(ascsim.AssemblyError, match="no value for 15"):
            ascsim.run(tmp_path / "t.asm", text=text, inputs=inputs)


def test_comparing_nothing_does_not_pass(tmp_path):
    empty = log(tmp_path / "a.log", [], size=4, end="-, -, -, -]")
    for pair in ((empty, floats(4)), (floats(0), floats(0))):
        with pytest.raises(ascsim.AssemblyError, match="nothing was compared"):
            ascsim.diff(*pair)
    assert not ascsim.run(text=".gm float x[4] = 0", expect={"x": empty}).ok


@pytest.mark.parametrize(
    ("actual", "expected", "options", "message"),
    [
        (bytes(8), bytes(8), {}, "--dtype"),
        (bytes(8), floats(4), {}, "would fit 4 elements of a 2-byte type"),
        (np.float16([1]), floats(1), {}, "holds float, not half"),
        (floats(4), floats(4), {"dtype": "flaot"}, "did you mean `float`"),
        (floats(4), floats(4), {"shape": [3, 2]}, "needs 6"),
        (floats(4), floats(4), {"rtol": float("nan")}, "finite"),
        (floats(4), floats(4), {"ratio": 1}, "below 1"),
        (floats(4), floats(4), {"preset": "can"}, "did you mean `cann`"),
        (floats(4), floats(4), {"preset": "pto", "rtol": 1}, "whole rule"),
        (np.uint8([44]), [300], {}, "holds int64_t"),
    ],
)
def test_refusals(actual, expected, options, message):
    with pytest.raises(ascsim.AssemblyError, match=message):
        ascsim.diff(actual, expected, **options)


def test_files_of_several_tensors_are_paired_by_name(tmp_path):
    np.savez(tmp_path / "a.npz", x=floats(4), y=floats(4), extra=floats(4))
    np.savez(tmp_path / "b.npz", y=floats(4, 1), x=floats(4))
    result = ascsim.diff(tmp_path / "a.npz", tmp_path / "b.npz")
    assert [(s["name"], s["mismatched"]) for s in result.statistics] == [("x", 0), ("y", 4)]
    assert [(f.code, f.severity) for f in result.findings] == [("mismatch", "error"), ("file", "error")]


def test_memory_does_not_grow_with_the_files(tmp_path):
    def peak(size):
        for name, seed in (("a.bin", 0), ("b.bin", 1)):
            np.random.default_rng(seed).integers(0, 1 << 14, size, np.uint16).tofile(tmp_path / name)
        tracemalloc.start()
        assert "map" in str(ascsim.diff(tmp_path / "a.bin", tmp_path / "b.bin", dtype="half"))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    small, large = peak(1 << 21), peak(1 << 23)
    assert large < 200e6 and large - small < (1 << 23) / 2


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_any_bits_give_a_report_and_equal_bits_pass(dtype):
    rng = np.random.default_rng(dtype.bits)
    for options in [{}, {"rtol": 0.1, "ulp": 1}, {"ratio": 0.5}, *({"preset": name} for name in PRESETS)]:
        shape = rng.choice([1, 2, 5, 16, 70], 2).tolist()
        expected = rng.integers(0, 256, shape[0] * shape[1] * dtype.size, np.uint8)
        actual = np.where(rng.random(len(expected)) < rng.random(), rng.integers(256), expected).astype(np.uint8)
        options |= {"dtype": dtype.name, "shape": None if dtype.packed else shape}
        assert ascsim.diff(expected.tobytes(), expected.tobytes(), **options).ok
        result = ascsim.diff(actual.tobytes(), expected.tobytes(), **options)
        assert result.ok or ("index" in str(result) and "<svg" in page("t", False, result.findings))
