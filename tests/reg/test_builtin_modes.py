"""The modes and instructions that only the compiler's builtins reach."""

from fractions import Fraction

import numpy as np
import pytest
from harness import findings
from reg_harness import ALL, Coded, Memory, any_bits, check, control, lanes, numbers, some_lanes, trace_of

from asc_isa.dtypes import BF16, F16, F32, I4, I16, I32, U8, U16, U32


def as_bfloat16(values):
    """Of values that it holds exactly."""
    return Coded(BF16, (np.asarray(values, np.float32).view(np.uint32) >> 16).astype(np.uint16))


def codes(calls, **given):
    return [finding.code for finding in findings(trace_of(calls, **given))]


@pytest.mark.parametrize(
    ("call", "dtype", "function"),
    [
        ("asc_add d, a, b, m", F32, np.add),
        ("asc_max d, a, b, m", F16, np.maximum),
        ("asc_xor d, a, b, m", U8, np.bitwise_xor),
        ("asc_shiftright_scalar d, a, 3, m", I16, lambda a, b: a >> 3),
        ("asc_duplicate_scalar d, 7, m", I32, lambda a, b: np.full_like(a, 7)),
        ("asc_duplicate d, a, m", F32, lambda a, b: np.full_like(a, a[0])),
        ("asc_floor d, a, m", F32, lambda a, b: np.floor(a)),
    ],
)
def test_merging_keeps_the_disabled_lanes(call, dtype, function):
    rng = np.random.default_rng(1)
    a, b, d = (numbers(rng, dtype) for _ in range(3))
    enabled, m = some_lanes(rng, len(a))
    check(f"{call}, merging=true", {"d": np.where(enabled, function(a, b), d)}, a=a, b=b, d=d, m=m)


def test_merging_leaves_undefined_only_the_lanes_that_it_keeps():
    calls = """.reg vector_float d
        .ub float out[64]
        asc_add d, a, a, m, merging=true
        asc_storealign out, d, every
        asc_sync
        .expect out[{}] = 2"""
    given = {"a": np.ones(64, np.float32), "m": lanes(np.arange(64) < 5), "every": ALL}
    assert codes(calls.format("0:5"), **given) == []
    assert codes(calls.format("5:6"), **given) != []


@pytest.mark.parametrize("dtype", [I16, U16, I32, U32])
def test_integer_products_accumulate_and_remainders_follow_the_divisor(dtype):
    rng = np.random.default_rng(2)
    a, b, d = (any_bits(rng, dtype) for _ in range(3))
    b |= 1
    sums = [dtype.wrap(int(x) * int(y) + int(z)) for x, y, z in zip(a, b, d)]
    rests = [int(x) % int(y) for x, y in zip(a, b)]
    expected = {"d": np.array(sums, dtype.storage), "r": np.array(rests, dtype.storage)}
    check("vmula d, a, b, m\nvmod r, a, b, m", expected, a=a, b=b, d=d, m=ALL)


def test_a_float_product_accumulates_with_one_rounding():
    a = np.full(64, 1 + 2**-12, np.float32)
    exact = Fraction(float(a[0])) ** 2 - 1
    assert float(a[0] * a[0] - 1) != exact
    check("vmula d, a, a, m", {"d": np.full(64, float(exact), np.float32)}, a=a, d=-np.ones(64, np.float32), m=ALL)


def test_what_no_source_defines_is_refused():
    zeros = np.zeros(64, np.int32)
    assert codes("vmod a, a, a, m", a=zeros, m=ALL) == ["not-simulated"]
    assert codes(control([53]) + "vmula a, a, a, m", a=zeros, m=ALL) == ["not-simulated"]


def test_bfloat16_where_the_c_api_lacks_it():
    a, b = np.arange(128) % 9 - 4, np.arange(128) % 5
    expected = {"least": as_bfloat16(np.minimum(a, 1)), "differ": lanes(a != b), "d": as_bfloat16(3 * a + b)}
    calls = "vmins least, a, 1, m\nvcmp_ne differ, a, b, m\nvmadd d, a, b, m"
    check(calls, expected, a=as_bfloat16(a), b=as_bfloat16(b), d=as_bfloat16([3] * 128), m=ALL)


def test_bfloat16_to_the_nearest_half_has_no_note():
    values = np.arange(128) * 2.0**-26  # subnormal as half, so that they are rounded
    assert check("vcvt_bf162f16_rn d, a, m", {"d": values.astype(np.float16)}, a=as_bfloat16(values), m=ALL) == []


def test_int16_to_int4_saturates_into_one_byte_of_four():
    a = (np.arange(128) % 23 - 11).astype(np.int16)
    nibbles, packed = np.clip(a, -8, 7).astype(np.uint8) & 15, np.zeros(256, np.uint8)
    packed[1::4] = nibbles[::2] | nibbles[1::2] << 4
    check("vcvt_s162s4_sat_v2 d, a, m", {"d": Coded(I4, packed)}, a=a, m=ALL)


def test_an_unaligned_register_serves_one_stream_at_a_time():
    start, load, store = ".reg vector_align u\n", "asc_loadunalign_pre u, x + 1\n", "asc_storeunalign x, u, a, 3\n"
    given = {"x": Memory(F32, np.zeros(128, np.float32)), "a": np.ones(64, np.float32)}
    assert codes(start + load + store, **given) == []
    assert codes(start + load + store + "asc_loadunalign a, u, x + 1", **given) == ["constraint"]


def test_the_count_of_squeezed_bytes_is_stored():
    calls = "asc_clear_ar_spr\nasc_squeeze_with_status a, a, m\nsprsts count + 1\nasc_sync"
    before, after = (Memory(U32, np.array([9, count, 9], np.uint32)) for count in (9, 22 * 4))
    check(calls, {"count": after}, a=np.ones(64, np.float32), m=lanes(np.arange(64) % 3 == 0), count=before)
