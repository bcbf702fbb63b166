import struct

import numpy as np
import pytest

from asc_isa.dtypes import BF16, F16, I8, I32, U8
from asc_isa.products import Product
from interpreter.meanings.shared.fixpipe import Fixpipe


def word(scale, offset=0, signed=False):
    return struct.unpack("<I", struct.pack("<f", scale))[0] | (offset & 0x1FF) << 37 | signed << 46


def test_requantising_rounds_ties_to_even_then_adds_the_offset_and_saturates():
    values = np.array([-100000, -556, -548, -10, -6, 6, 10, 464, 472], np.int32)
    got = Fixpipe(Product.A2, I8)(values, word(0.25, 10, True))
    assert got.tolist() == [-128, -128, -127, 8, 8, 12, 12, 126, 127]


def test_the_product_saturates_to_nine_bits_before_a_negative_offset():
    assert Fixpipe(Product.A2, U8)(np.float32([1000, 150, 50]), word(1, -100)).tolist() == [155, 50, 0]


def test_a_scale_keeps_ten_bits_of_its_fraction():
    assert Fixpipe(Product.A2, F16)(np.int32([1024]), word(1 + 2**-10 - 2**-20)).tolist() == [1024]


def test_each_column_has_its_word():
    words = np.array([word(1, 0, True), word(-2, 1, True)], np.uint64)
    assert Fixpipe(Product.A950, I8)(np.float32([[3, 3], [-4, -4]]), words).tolist() == [[3, -5], [-4, 9]]


@pytest.mark.parametrize(("product", "want"), [(Product.A2, [25, 32768]), (Product.A950, [100, 65504])])
def test_only_a2_shifts_first(product, want):
    shift_by_two = word(1) | 1 << 36 | 1 << 32
    assert Fixpipe(product, F16)(np.int32([100, 1 << 30]), shift_by_two).tolist() == want


def test_relu_looks_at_the_sign_before_scaling():
    assert Fixpipe(Product.A2, F16, relu=True)(np.int32([-3, 3]), word(-2)).tolist() == [0, -6]
    assert Fixpipe(Product.A2, I32, relu=True)(np.int32([-3, 2**31 - 1])).tolist() == [0, 2**31 - 1]


def test_a_slope_replaces_the_scale_of_negative_values():
    assert Fixpipe(Product.A950, F16)(np.int32([-8, 8]), word(2), word(0.25)).tolist() == [-2, 16]


def test_a_cast_rounds_ties_to_even():
    assert Fixpipe(Product.A2, F16)(np.float32([2049, 2051, 1e6])).tolist() == [2048, 2052, np.inf]
    assert Fixpipe(Product.A2, BF16)(np.float32([257, 259])).tolist() == [0x4380, 0x4382]
