import subprocess
import sys
from pathlib import Path

import en_dtypes
import ml_dtypes
import numpy as np
import pytest
from exact import MODES

from asc_isa.dtypes import BF16, BOOL, DTYPES, E4M3, E5M2, E8M0, F16, F32, F64, HIF8, I32, U8
from asc_isa.numerics import convert, decode, dtype_of_numpy, encode, to_numpy, ulp_distance


@pytest.mark.parametrize("source", ["f2", "f4", "f8", ">f4", "i4", "i8", "u8", "?", ml_dtypes.bfloat16], ids=str)
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_the_layout_of_an_array_does_not_matter(dtype, source):
    values = (np.arange(48).reshape(6, 8) * 37.3).astype(source)
    values.flags.writeable = False
    strided = values.T[::2, ::-1]
    for mode in MODES:
        expected = encode(np.array(strided, np.float64, order="C"), dtype, mode, True)
        assert expected.shape == (4, 3 if dtype.packed else 6)
        stored = encode(strided, dtype, mode, True)
        np.testing.assert_array_equal(stored, expected, strict=True)
        single = encode(strided[0, 0], dtype, mode, True)
        assert isinstance(single, np.ndarray)
        assert single.shape == ((1,) if dtype.packed else ())
        assert decode(single, dtype).flat[0] == decode(stored[::-1], dtype)[-1, 0]
        assert ulp_distance(single, single, dtype).sum() == 0
        assert decode(encode(values[:, :0], dtype, mode), dtype).shape == (6, 0)


@pytest.mark.parametrize("dtype", [U8, I32, F32, F64], ids=str)
def test_native_types_are_not_copied(dtype):
    stored = np.ones(4, dtype.storage)
    assert decode(stored, dtype) is stored
    assert encode(stored, dtype) is stored
    assert to_numpy(stored, dtype) is stored


def test_half_is_not_copied_into_half():
    stored = np.ones(4, np.float16)
    assert encode(stored, F16) is stored
    assert convert(stored, F16, F16) is stored


def test_integers_are_values_even_in_the_type_that_stores_the_codes():
    assert encode(np.array([1], np.uint16), BF16).tolist() == [0x3F80]
    assert encode(np.array([1], np.uint8), E4M3).tolist() == [0x38]


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_users_get_the_type_that_they_would_pass(dtype):
    stored = encode(np.array([1, 1]), dtype)
    array = to_numpy(stored, dtype)
    if dtype.packed or dtype is HIF8:
        np.testing.assert_array_equal(array, stored, strict=True)
    else:
        assert array.astype(np.float64).tolist() == [1, 1]
        assert dtype_of_numpy(array.dtype) is dtype


def test_any_nonzero_byte_is_true():
    assert to_numpy(np.array([0, 1, 2], np.uint8), BOOL).view(np.uint8).tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("numpy_type", "dtype"),
    [
        (">f2", F16),
        (">i4", I32),
        (ml_dtypes.float8_e5m2, E5M2),
        (en_dtypes.hifloat8, HIF8),
        (en_dtypes.float8_e8m0, E8M0),
    ]
    + [(other, None) for other in ("c8", "U3", "V", "O", "m8[s]", ml_dtypes.float8_e4m3, ml_dtypes.int4)],
    ids=str,
)
def test_dtype_of_numpy(numpy_type, dtype):
    assert dtype_of_numpy(np.dtype(numpy_type)) is dtype


def test_importing_leaves_ml_dtypes_alone():
    program = "import sys, asc_isa.numerics; sys.exit('ml_dtypes' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2]).returncode == 0
