"""`ascsim.compile`: kernels and host functions that are called from Python."""

import ctypes
import os
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from click.testing import CliRunner

import ascsim
from ascsim.launching import dlpack
from ascsim.testing import assert_clean
from cli.main import main

SOURCE = Path(__file__).parent / "kernels" / "kernels.cpp"
KEY = 10**19


def line_of(label):
    return next(at for at, line in enumerate(SOURCE.read_text().splitlines(), 1) if line.endswith(f"// {label}"))


@pytest.fixture(scope="module")
def program(compiler):
    return ascsim.compile(SOURCE, product="a2", defines={"ELEMENT": "float"})


def rows(shape=(4, 64), dtype=np.float32, seed=0):
    x, y = np.random.default_rng(seed).integers(-99, 99, (2, *shape)).astype(dtype)
    return x, y, np.zeros(shape, dtype)


@pytest.mark.parametrize("shape", [(4, 64), (1, 8), (7, 512)])
def test_other_shapes_need_no_compiler(program, shape, monkeypatch):
    monkeypatch.setattr("ascsim.recording.building.toolchain.output_of", None)
    x, y, z = rows(shape)
    result = program.add[shape[0]](x, y, z, length=shape[1])
    assert_clean(result)
    assert np.array_equal(z, x + y) and np.array_equal(result["z"], z)


def test_an_instance_of_a_template(program):
    x, y, z = rows(dtype=np.float16)
    assert_clean(program["sum<half>"][4](x, y, z, 64))
    assert np.array_equal(z, x + y)
    with pytest.raises(TypeError, match="`y` points at half, and the array holds float32"):
        program["typed::sum<half>"][4](x, y.astype(np.float32), z, 64)


def test_a_host_function_launches_and_returns(program):
    x, y, z = rows()
    result = program.add_twice(None, x, y, z, np.array(x.shape))
    assert_clean(result)
    assert np.array_equal(z, x + 2 * y)
    assert (result.launches, result.returned) == (2, -7)


def test_the_saved_trace_keeps_shapes_and_takes_other_inputs(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, y, z = rows()
    result = program.add[4](x, y, z, 64)
    x[:] = 0  # too late for the trace
    result.save_trace("saved/add.asm")
    assert np.array_equal(ascsim.run("saved/add.asm")["z"], z)
    assert np.array_equal(ascsim.run("saved/add.asm", inputs={"x": y})["z"], 2 * y)
    why = CliRunner().invoke(main, ["run", "saved/add.asm", "--why", "z[3, 7]"])
    assert why.exit_code == 0 and f"kernels.cpp:{line_of('racing') + 2}" in why.output


def test_arguments_may_share_memory(program):
    x, y, _ = rows()
    expected = x + y
    assert_clean(program.add[4](x, y, x, 64))
    assert np.array_equal(x, expected)
    ramp = np.arange(8, dtype=np.uint8)
    assert program.copy_bytes[1](ramp[1:6], ramp[3:], 5).ok
    assert ramp.tolist() == [0, 1, 2, 1, 2, 1, 2, 1]


def test_a_race_is_the_text_of_the_failure(program):
    result = program.hasty_add[4](*rows(), 64)
    assert not result.ok and {(each.code, each.source.line) for each in result.findings} == {
        ("race", line_of("racing"))
    }
    with pytest.raises(AssertionError, match=rf"(?s)error\[race\].*kernels.cpp:{line_of('racing')}"):
        assert_clean(result)


def test_an_overrun_is_found(program):
    assert "out-of-bounds" in {each.code for each in program.add[5](*rows(), 64).findings}


def test_numbers_of_every_kind(program, capsys):
    out = np.zeros(6)
    result = program.numbers[1](out, np.int64(-5), 2**63, 0.1, 0.1, True, ctypes.c_int(1))
    assert out.tolist() == [-5, 2**63, np.float32(0.1), np.float16(0.1), 1, 1]
    assert result.output == capsys.readouterr().out == "6 numbers\n"


class Extent(ctypes.Structure):
    _fields_ = (("first", ctypes.c_int16), ("step", ctypes.c_double))


def tiling(**changes):
    extents = [{"first": 0, "step": 0}, Extent(-3, 0.25)]
    return {"flag": 1, "rows": 2**40, "extents": extents, "scale": 1.5, "low": 5, "high": -9, "extra": None, **changes}


@pytest.mark.parametrize("kernel", ["by_value", "by_pointer"])
def test_a_struct_as_a_dict_or_bytes(program, kernel):
    packed = struct.pack("<B7xQ16xh6xdeHxxxxQ", 1, 2**40, -3, 0.25, 1.5, 5 | (-9 & 127) << 3, 0)
    for given, extra in [(tiling(), -1), (packed, -1), (tiling(extra=np.float32([8])), 8)]:
        out = np.zeros(8)
        assert program[kernel][1](out, given, tiling_key=KEY).ok
        assert out.tolist() == [1, 2**40, -3, 0.25, 1.5, 5, -9, extra]


def test_the_tiling_key_chooses_the_branch(program):
    out = np.zeros(8)
    assert program.by_pointer[1](out, tiling(), tiling_key=1).ok and not out.any()


@pytest.mark.parametrize("extent", [Extent(1, 2.5), {"step": 2.5, "first": 1}])
def test_a_pointer_to_a_struct(program, extent):
    out = np.zeros(1)
    assert program.step_of[1](out, extent).ok and out[0] == 2.5


class Tensor:
    """Exports an array as another library does. NumPy exports no bfloat16 or fp8, so the type's code is patched."""

    def __init__(self, array, code=None, device=1):
        self.array, self.code, self.device = array, code, device

    def __dlpack__(self):
        capsule = (self.array.view(f"u{self.array.itemsize}") if self.code else self.array).__dlpack__()
        tensor = dlpack._contents_of_capsule(capsule, b"dltensor").contents
        tensor.code, tensor.device_type = self.code or tensor.code, self.device
        return capsule


@pytest.mark.parametrize(
    ("dtype", "code"), [(np.int16, None), (ml_dtypes.bfloat16, 4), (ml_dtypes.float8_e4m3fn, 10), (np.uint8, None)]
)
def test_tensors_through_dlpack(program, dtype, code):
    x, _, z = rows((2, 3), dtype)
    result = program.copy_bytes[1](Tensor(x, code), Tensor(z, code), x.nbytes)
    assert result.ok and z.tobytes() == x.tobytes()
    assert (result["to"].dtype, result["to"].shape) == (dtype, (2, 3))


X = np.zeros((4, 64), np.float32)
OUT = np.zeros(8)
WRONG_CALLS = [
    (lambda p: p.add[4](X, X, X), TypeError, "no argument for `length`"),
    (lambda p: p.add[4](X, X, X, 1, 2), TypeError, "takes 4 arguments, not 5"),
    (lambda p: p.add[4](X, X, X, 1, x=X), TypeError, "gets `x` twice"),
    (lambda p: p.add[4](X, X, X, 6.5), TypeError, "`length` is uint32_t, and takes an integer"),
    (lambda p: p.add[4](X, X, X, -1), ValueError, "`length` is uint32_t, which cannot hold -1"),
    (lambda p: p.add[4](X, [1.0], X, 1), TypeError, "`y` is a pointer"),
    (lambda p: p.add[4](X, 4096, X, 1), TypeError, "`y` is a pointer"),
    (lambda p: p.add[4](X, X.T, X, 1), ValueError, "`y` is not contiguous"),
    (lambda p: p.add[4](X, Tensor(X[:, ::2]), X, 1), ValueError, "`y` is not contiguous"),
    (lambda p: p.add[4](X, Tensor(X, device=2), X, 1), TypeError, "`y` is on a device"),
    (lambda p: p.add[4](X, X.astype(">f4"), X, 1), ValueError, "`y` is big-endian"),
    (lambda p: p.add[4](X, X.astype(object), X, 1), TypeError, "`y` holds object"),
    (lambda p: p.add[4](X + 1, X, X.tobytes(), 64), ValueError, "writes to `z`, which is read-only"),
    (lambda p: p.add(X, X, X, 1), TypeError, "number of blocks"),
    (lambda p: p.add[0], ValueError, "`blocks` must be at least 1"),
    (lambda p: p.add_twice[1], TypeError, "is a host function"),
    (lambda p: p.ad, AttributeError, "the program has: add,"),
    (lambda p: p["sum"], KeyError, "is a template"),
    (lambda p: p.by_value[1](OUT, b"1234"), ValueError, "`tiling` is Tiling, which needs 64 bytes, not 4"),
    (lambda p: p.by_value[1](OUT, 5), TypeError, "`tiling` is the struct Tiling"),
    (lambda p: p.step_of[1](OUT, bytes(10)), ValueError, r"`extent` is Extent\*, which needs 16 bytes"),
    (lambda p: p.by_pointer[1](OUT, tiling(row=1)), ValueError, "no field `row`; did you mean `rows`"),
    (
        lambda p: p.by_pointer[1](OUT, {"scale": 1, "low": 1, "high": 1, "extents": []}),
        ValueError,
        "lacks `flag`, `rows`",
    ),
    (lambda p: p.by_pointer[1](OUT, {"nothing": 1}), ValueError, "`tiling` fits no struct"),
    (lambda p: p.by_pointer[1](OUT, tiling(low=8)), ValueError, "`tiling.low` has 3 bits"),
    (lambda p: p.by_pointer[1](OUT, tiling(extents=[{}] * 3)), ValueError, "`tiling.extents` has 2 elements"),
]


@pytest.mark.parametrize(("call", "error", "message"), WRONG_CALLS)
def test_a_wrong_call_names_the_parameter(program, call, error, message):
    with pytest.raises(error, match=message):
        call(program)


def children():
    return [each for task in Path("/proc/self/task").iterdir() for each in (task / "children").read_text().split()]


@pytest.mark.parametrize(("how", "reason"), [(0, "SIGSEGV"), (1, "ended in a kernel"), (2, "the time was up")])
def test_a_crash_or_a_hang_leaves_nothing_behind(program, how, reason):
    before, out = (children(), len(os.listdir("/proc/self/fd"))), np.zeros(1, np.int32)
    result = program.misbehave[1](out, how, timeout=0.3 if how == 2 else None)
    assert not result.ok and result.findings and out[0] == 0
    with pytest.raises(AssertionError, match=reason):
        assert_clean(result)
    assert (children(), len(os.listdir("/proc/self/fd"))) == before


def test_launches_from_threads(program):
    def is_right(seed):
        x, y, z = rows(seed=seed)
        return program.add[4](x, y, z, 64).ok and np.array_equal(z, x + y)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_right, range(8)))
