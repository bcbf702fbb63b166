"""The numbers of the vendor's pages precision_conversion.md, rounding_mode.md and Cast.md.

Left out: their examples that round to an integer on the way to a float type, such as half 1.75 to bfloat16 2, which
contradict the same pages' rules.
"""

from math import inf, nan

import numpy as np
import pytest

from asc_isa.dtypes import BF16, E2M1, E4M3, E8M0, F16, F32, F64, I4, I8, I16, I32, I64, U8, U16, U32, Rounding
from asc_isa.numerics import convert, decode, encode, round_to_integral

PAGE_ORDER = [Rounding[name] for name in ("NEAREST_EVEN", "DOWN", "UP", "NEAREST_AWAY", "ZERO", "ODD")]


def cast(value, source, target, mode=Rounding.NEAREST_EVEN, saturate=True):
    stored = encode(np.array([value, value]), source)
    return decode(convert(stored, source, target, mode, saturate), target)[0].item()


@pytest.mark.parametrize(
    ("source", "target", "value", "lower", "upper", "takes_upper"),
    [
        (I16, F16, 2**12 + 2, 2**12, 2**12 + 4, "00110"),
        (F16, I4, 1.5, 1, 2, "10110"),
        (F16, I8, 127.5, 127, 127, "10110"),
        (F16, U8, 1.75, 1, 2, "10110"),
        (F16, I16, 127.5, 127, 128, "10110"),
        (F16, I32, -1.5, -2, -1, "00101"),
        (BF16, E2M1, 2.5, 2, 3, "00110"),
        (BF16, F16, 2.90573e-06, 48 * 2**-24, 49 * 2**-24, "10110"),
        (BF16, I32, 64.5, 64, 65, "00110"),
        (I32, F32, 2**25 + 3, 2**25, 2**25 + 4, "10110"),
        (F32, I16, 2**22 + 0.5, 32767, 32767, "00110"),
        (F32, F16, 0.5 + 2**-12, 0.5, 0.5 + 2**-11, "001101"),
        (F32, BF16, 0.5 + 2**-9 + 2**-11, 0.5, 0.5 + 2**-8, "10110"),
        (F32, I32, 2**22 + 0.5, 2**22, 2**22 + 1, "00110"),
        (F32, I64, 2**22 + 0.5, 2**22, 2**22 + 1, "00110"),
        (I64, F32, 2**35 + 2**12 + 2**11, 2**35 + 2**12, 2**35 + 2**13, "10110"),
        (I64, F64, 2**61 + 2**9 + 2**8, 2**61 + 2**9, 2**61 + 2**10, "10110"),
        (F64, F32, 2**35 + 2**12 + 2**11, 2**35 + 2**12, 2**35 + 2**13, "10110"),
        (F64, BF16, 2**35 + 2**28 + 2**27, 2**35 + 2**28, 2**35 + 2**29, "10110"),
    ],
    ids=str,
)
def test_each_mode(source, target, value, lower, upper, takes_upper):
    for mode, flag in zip(PAGE_ORDER, takes_upper):
        assert cast(value, source, target, mode) == (upper if flag == "1" else lower), mode


@pytest.mark.parametrize(
    ("source", "target", "value", "plain", "saturated"),
    [
        (I32, I8, 511, -1, 127),
        (I32, I8, -256, 0, -128),
        (I32, U8, 256, 0, 255),
        (I32, U16, 2**31 - 1, 65535, 65535),
        (I16, I4, 32767, -1, 7),
        (U32, I16, 2**32 - 1, -1, 32767),
        (I64, I32, 2**31, -(2**31), 2**31 - 1),
        (F16, U8, 257.0, 1, 255),
        (F16, U8, -inf, 0, 0),
        (F32, I16, inf, 32767, 32767),
        (F32, I16, nan, 0, 0),
        (F32, F16, 70000.0, inf, 65504.0),
        (F32, F16, -70000.0, -inf, -65504.0),
        (F32, F16, inf, inf, 65504.0),
        (F32, F16, nan, nan, 0.0),
        (F32, E4M3, inf, nan, 448.0),
        (BF16, E2M1, -inf, -6.0, -6.0),
        (BF16, E2M1, nan, 0.0, 0.0),
        (BF16, E8M0, -inf, 2.0**127, 2.0**127),
        (BF16, E8M0, nan, nan, nan),
    ],
    ids=str,
)
def test_values_out_of_range(source, target, value, plain, saturated):
    assert repr(cast(value, source, target, saturate=False)) == repr(plain)
    assert repr(cast(value, source, target)) == repr(saturated)


def test_rounding_within_a_float_type():
    assert [round_to_integral(np.array(0.5), mode).item() for mode in PAGE_ORDER[:5]] == [0, 0, 1, 1, 0]
    assert round_to_integral(np.array([1.5, 2.5, 3.5]), Rounding.ODD).tolist() == [1, 3, 3]
