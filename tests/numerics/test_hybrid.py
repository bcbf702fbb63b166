import math

import exact
import numpy as np
import pytest

from asc_isa.dtypes import F16, HIF8, I32, Rounding
from asc_isa.numerics import convert, decode, encode, round_to_integral


def hybrid_value(value, source_bits, compared_bits):
    """The rule worked on the bits of the normalised significand, before overflow."""
    if value == 0 or not math.isfinite(value):
        return value
    fraction, exponent = math.frexp(abs(value))
    significand, exponent = int(fraction * 2**source_bits), exponent - 1
    if exponent < -23:
        return 0.0
    kept_bits = 0 if exponent == -23 else 1 + sum(abs(exponent) < bound for bound in (4, 8, 16))
    kept, dropped = divmod(significand, 1 << source_bits - kept_bits)
    leading = dropped >> source_bits - kept_bits - compared_bits
    if abs(exponent) < 4:
        threshold = 1 << compared_bits - 1
    else:
        threshold = significand % 2**14 if compared_bits == 14 else significand % 2 * 2 + 1
    return math.copysign(math.ldexp(kept + (leading >= threshold), exponent + 1 - kept_bits), value)


@pytest.mark.parametrize("saturate", [False, True])
def test_every_half(saturate):
    stored = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    expected = exact.codes_of([hybrid_value(value, 11, 2) for value in stored.tolist()], HIF8, saturate=saturate)
    assert (convert(stored, F16, HIF8, Rounding.HYBRID, saturate) == expected).all()


@pytest.mark.parametrize("saturate", [False, True])
def test_floats_around_the_threshold(saturate):
    rng = np.random.default_rng(8)
    bits = rng.integers(100 << 23, 146 << 23, 3000) | rng.integers(0, 2, 3000) << 31
    # Low bits that repeat the leading dropped ones put the comparison on its edge.
    edges = [bits >> 14 << 14 | (bits >> shift) % 2**14 for shift in (7, 8, 9, 10)]
    bits = np.concatenate([bits, bits >> 22 << 22, *edges, [0, 1, 0x7F7FFFFF, 0xFF800000, 0x7F800001]])
    values = bits.astype(np.uint32).view(np.float32)
    expected = exact.codes_of([hybrid_value(value, 24, 14) for value in values.tolist()], HIF8, saturate=saturate)
    assert (encode(values, HIF8, Rounding.HYBRID, saturate) == expected).all()


def test_an_exact_float_reaches_its_threshold_of_zero_but_an_exact_half_does_not():
    assert decode(encode(np.array([8, 16], np.float32), HIF8, Rounding.HYBRID), HIF8).tolist() == [8, 20]
    assert decode(encode(np.array([8, 16], np.float16), HIF8, Rounding.HYBRID), HIF8).tolist() == [8, 16]


def test_hybrid_rounding_is_refused_where_it_is_not_defined():
    with pytest.raises(NotImplementedError, match="half and float"):
        encode(np.ones(2), HIF8, Rounding.HYBRID)
    for dtype in (F16, I32):
        with pytest.raises(ValueError, match="hifloat8_t"):
            encode(np.ones(2, np.float32), dtype, Rounding.HYBRID)
    with pytest.raises(ValueError, match="hifloat8_t"):
        round_to_integral(np.ones(2), Rounding.HYBRID)
