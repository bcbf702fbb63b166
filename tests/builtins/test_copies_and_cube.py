"""The builtins of the copies and of the cube, called from C++. A case returns its kernel's input and output."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from cube.layouts import nibbles, nz, unrolled, zn, zz

from asc_isa.builtins.mapping import BuiltinCall
from asc_isa.builtins.registry import overloads_named
from asc_isa.faults import Fault
from asc_isa.products import Product
from ascsim.recording.building.declarations import Declarations

SOURCE = Path(__file__).parent / "kernels" / "copies_and_cube.asc"


def random(shape, dtype, low=-4, high=5):
    return np.random.default_rng(np.prod(shape)).integers(low, high, shape).astype(dtype)


def laid_at(*parts):
    """Returns bytes with each array at its offset, and zeros between them."""
    memory = bytearray(max(offset + array.nbytes for offset, array in parts))
    for offset, array in parts:
        memory[offset : offset + array.nbytes] = array.tobytes()
    return np.frombuffer(memory, np.uint8)


def spaced(rows, stride):
    return laid_at(*((stride * number, row) for number, row in enumerate(rows)))


def blocks():
    data = random((3, 96), np.uint8, 1, 256)
    return data, spaced(data[:, :64], 9 * 32)


def padded():
    data = random((2, 8), np.uint16, 1, 999)
    return data, spaced(np.pad(data[:, :5], ((0, 0), (3, 4)), constant_values=0x1234), 29)


def product():
    a, b, bias = random((16, 48), np.float16), random((48, 32), np.float16), random(32, np.float32, -99, 99)
    second = np.maximum(a @ np.vstack([b[:16, :16], b[:16, 16:], b[16:32, :16]]) + bias[16:], 0).astype(np.float16)
    return laid_at((0, a), (2048, b), (8192, bias)), laid_at((0, a @ b + bias), (2048, spaced(second, 48)))


def quantised():
    a, b = random((16, 32), np.int8), random((32, 32), np.int8)
    scales, sums = 2.0 ** random(32, np.float32, -2, 3), a.astype(int) @ b
    words = np.pad(scales.astype(np.float32).view(np.uint32).astype(np.uint64), (0, 32))
    as_bytes = np.clip(np.rint(sums / 4), 0, 255).astype(np.uint8)
    return laid_at((0, a), (512, b), (1536, words)), laid_at((0, (sums * scales).astype(np.float16)), (1024, as_bytes))


def convolution():
    image, filters = random((3, 5, 8), np.float32), random((48, 16), np.float32)
    matrix = unrolled(image, (2, 3), pads=((0, 2), (1, 0)), fill=1.5)
    return laid_at((0, image), (1024, zn(filters))), matrix @ filters


def loops():
    data = random((3, 3, 100), np.uint8, 1, 256)
    return data, spaced(data[:, :2, :32].swapaxes(0, 1).reshape(6, 32), 40)


def dimensions():
    data = random((5, 3), np.uint16, 100, 999)
    return data, np.pad(data.T, ((2, 1), (1, 2)), constant_values=77)


def through_ub():
    data = random((16, 16), np.float16)
    row = np.pad(data.view(np.uint16)[0, :10], (2, 4), constant_values=0x0505)
    sums = data.T @ np.full((16, 16), 2, np.float32)
    parts = (0, row), (32, np.full(16, 2, np.float16)), (64, sums.astype(np.float16)), (576, np.maximum(sums, 0))
    return data, laid_at(*parts)


def scaled():
    exponents = random((2, 16, 2), int, -2, 3)
    left, right = 2.0**exponents
    return (exponents + 127).astype(np.uint8), (32 * left @ right.T).astype(np.float32)


def into_l1():
    data, ones = random((6, 512), np.uint8, 1, 256), np.ones(48, np.float16)
    widened = np.pad(data[0, :16].reshape(2, 8), ((0, 0), (0, 24)), constant_values=7)
    return data, laid_at((0, data[5]), (512, spaced([ones, ones], 256)), (1024, data[2]), (1536, spaced(widened, 64)))


def four_bits():
    a, b = random((16, 64), np.int32, -8, 8), random((64, 64), np.int32, -8, 8)
    return laid_at((0, nibbles(b)), (2048, nibbles(a))), a @ b


def sparse():
    a, kept = random((16, 64), np.int8), random((32, 16), np.int8)
    b = np.zeros((16, 4, 16), int)
    b[:, ::3] = kept.reshape(16, 2, 16)
    indices = np.full(128, 0b10_00_10_00, np.uint8)  # the second of a pair counts from the second row
    return laid_at((0, zz(a)), (1024, zn(kept)), (1536, indices)), nz((a @ b.reshape(64, 16)).astype(np.float16))


EVERYWHERE = [blocks, padded, product, quantised, convolution]
CASES = {"a2": [*EVERYWHERE, into_l1, four_bits, sparse], "950": [*EVERYWHERE, loops, dimensions, through_ub, scaled]}


@pytest.mark.usefixtures("compiler")
@pytest.mark.parametrize("chip", CASES)
def test_each_kernel_gives_what_numpy_does(chip, tmp_path):
    for case in CASES[chip]:
        case()[0].tofile(tmp_path / f"{case.__name__}.in")
    command = [
        sys.executable,
        "-c",
        "from cli.main import main; main()",
        "record",
        SOURCE,
        "--product",
        chip,
        "--strict",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for case in CASES[chip]:
        got, want = np.fromfile(tmp_path / f"{case.__name__}.out", np.uint8), laid_at((0, case()[1]))
        np.testing.assert_array_equal(got, np.pad(want, (0, len(got) - len(want))), case.__name__)


@pytest.mark.parametrize(
    ("name", "product", "operand", "value"),
    [
        ("copy_gm_to_cbuf_multi_nd2nz_b16", Product.A2, "sid", 1),
        ("copy_gm_to_ubuf_align_v2", Product.A950, "l2_cache_mode", 3),
        ("copy_matrix_cc_to_ub", Product.A950, "wino_post_en", 1),
        ("copy_matrix_cc_to_gm", Product.A2, "xt", 1 << 62),  # only the 950 has NZ to DN
        ("load_cbuf_to_ca", Product.A2, "hw_wait", 1),
        ("mad", Product.A950, "config", 1 << 40),
        ("set_fpc", Product.A2, "config", 1 << 16),
        ("set_nd_para", Product.A2, "config", 1 << 48),
    ],
)
def test_an_operand_that_is_not_modelled_is_refused(name, product, operand, value):
    overload = next(
        o for o in overloads_named(name) if product in o.products and operand in o.types_by_name and not o.refused
    )
    with pytest.raises(Fault, match=f"`{operand}`") as raised:
        overload.instruction.lower(BuiltinCall(overload, product, lambda asked: value if asked == operand else 0))
    assert raised.value.code == "not-simulated"


def test_inc_and_dec_are_the_programs_own_unless_it_loads_fractals():
    def text(name):
        return Declarations([name], {name, "inc", "dec"}, Product.A2).text()

    assert "addr_cal_mode_t" not in text("copy_gm_to_ubuf")
    assert "enum addr_cal_mode_t" in text("load_cbuf_to_cb_transpose")
