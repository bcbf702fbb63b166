"""Where the products differ from each other, or from the obvious formula."""

import numpy as np
import pytest
from harness import passes, run_silently
from tile_harness import control, f16, f32, gives, i16, i32

BOTH = pytest.mark.parametrize("product", ["a2", "950"])
TMP = ".tile Vec float tmp[8, 512]"
INF, NAN, BIG = np.inf, np.nan, 2.0**24  # BIG + 1 rounds back to BIG


def u8(*values):
    return np.array(values, np.uint8)


def i64(*values):
    return np.array(values, np.int64)


def with_ones(length, big_at, *ones_at):
    row = np.zeros(length, np.float32)
    row[big_at], row[list(ones_at)] = BIG, 1
    return row


@pytest.mark.parametrize(
    ("row", "on_a2", "on_950"),
    [
        (with_ones(8, 0, 2, 3), 2, 2),  # neighbours meet first
        (with_ones(8, 0, 1, 2), 0, 0),
        (with_ones(128, 0, 1, 65), 2, 0),  # A2 adds whole repeats first; the 950 sums each one
        (with_ones(128, 0, 64, 65), 0, 2),
        (with_ones(256, 0, 128, 192), 2, 0),  # a tree of repeats, against one after the other
        (with_ones(320, 128, 0, 256), 2, 0),  # an odd repeat joins the first pair
        (with_ones(640, 0, 256, 512), 2, 0),  # an odd pair joins the last
        (with_ones(260, 128, 0, 256), 2, 0),  # the rest of the row joins the first
    ],
)
def test_the_order_of_a_row_sum(row, on_a2, on_950):
    gives("a2", "TROWSUM dst, src, tmp", f32(BIG + on_a2), src=row, before=TMP)
    gives("950", "TROWSUM dst, src, tmp", f32(BIG + on_950), src=row, before=TMP)


@pytest.mark.parametrize(("layout", "extra"), [("[64, 1] layout=DN", 2), ("[64, 8] valid=[64, 1]", 0)])
def test_a2_sums_some_whole_tiles_block_by_block(layout, extra):
    rows = np.tile(with_ones(128, 0, 64, 65), 64)
    run_silently(f"""
        .product a2
        .tile Vec float src[64, 128] = hex("{rows.tobytes().hex()}")
        .tile Vec float tmp[64, 128]
        .tile Vec float dst{layout}
        TROWSUM dst, src, tmp
        .expect dst = {BIG + extra}
    """)


def test_the_order_of_a_column_sum():
    src = f32([BIG, 1, 0], [1, 0, 0], [1, BIG, 1], [0, 0, 0], [0, 1, 1])
    src[0, 2] = BIG
    gives("a2", "TCOLSUM dst, src", f32(BIG, BIG, BIG), src=src)
    gives("950", "TCOLSUM dst, src", f32(BIG + 2, BIG, BIG), src=src)
    gives("a2", "TCOLSUM dst, src, tmp, true", f32(BIG, BIG + 2, BIG), src=src, before=TMP)
    gives("950", "TCOLSUM dst, src, tmp, true", f32(BIG, BIG, BIG + 2), src=src, before=TMP)


@BOTH
@pytest.mark.parametrize("cols", [1, 64, 65, 200, 449])
def test_rows_of_any_length(product, cols):
    src = np.random.default_rng(cols).integers(-9, 9, (3, cols)).astype(np.float32)
    for name in ("SUM", "MAX", "MIN", "ARGMAX", "ARGMIN"):
        expected = getattr(src, name.lower())(1, keepdims=True).astype(np.int32 if "ARG" in name else np.float32)
        gives(product, f"TROW{name} dst, src, tmp", expected, src=src, before=TMP, columns=["dst"])


def test_nan_in_a_search():
    row = np.zeros(130, np.float32)
    row[[3, 5, 70]] = NAN, 9, 4
    gives("a2", "TROWARGMAX dst, src, tmp", i32(3), src=row, before=TMP)
    gives("950", "TROWARGMAX dst, src, tmp", i32(70), src=row, before=TMP)
    src = f32([NAN, 1, 2], [5, NAN, 2], [6, 3, 1], [0, 0, 0])
    gives("a2", "TCOLARGMAX dst, src, tmp", i32(3, 3, 0), src=src, before=TMP)
    gives("950", "TCOLARGMAX dst, src, tmp", i32(0, 2, 0), src=src, before=TMP)


@BOTH
@pytest.mark.parametrize("cols", [16, 21])
def test_a_block_for_each_row_repeats_along_it(product, cols):
    whole, blocks = np.arange(2 * cols, dtype=np.float32).reshape(2, cols), np.arange(16).reshape(2, 8) * 100
    before = ".tile Vec float b[2, 8] = iota(0, 100)"
    spread = np.tile(blocks, 3)[:, :cols].astype(np.float32)
    gives(product, "TROWEXPANDSUB dst, a, b", whole - spread, a=whole, before=before)
    gives(product, "TROWEXPANDSUB dst, b, a", spread - whole, a=whole, before=before)


@BOTH
def test_either_source_may_be_the_repeated_one(product):
    whole = f32([1, 2, 4], [8, 16, 32])
    gives(product, "TROWEXPANDDIV dst, c, a", f32([8, 4, 2], [4, 2, 1]), a=whole, c=f32([8], [32]), columns=["c"])
    gives(product, "TCOLEXPANDSUB dst, r, a", f32([0, 0, -1], [-7, -14, -29]), a=whole, r=f32(1, 2, 3))


def test_a2_spreads_one_row_into_blocks():
    run_silently("""
        .product a2
        .ub float raw[64] @ 0
        .tile Vec float dst[8, 8] @ 0
        .tile Vec float src[1, 8] = iota(1)
        TROWEXPAND dst, src
        .expect raw[7:64:8] = iota(1)
    """)


def test_integer_quotients_and_remainders():
    a, b = i32(-7, 7, -7, -(2**31)), i32(2, -2, -2, -1)
    gives("950", "TDIV dst, a, b", i32(-3, -3, 3, -(2**31)), a=a, b=b)
    gives("950", "TFMOD dst, a, b", i32(-1, 1, -1, 0), a=a, b=b)
    gives("950", "TREM dst, a, b, tmp", i32(1, -1, -1, 0), a=a, b=b, before=TMP)
    gives("a2", "TDIVS dst, a, 2", i32(-3, 3), a=a[:2])
    gives("950", "TDIV dst, a, b", i32(-1), ["disputed"], a=i32(1), b=i32(0))


def test_64_bit_division_as_in_the_device_tests():
    a, b = i64(-(2**63), -7, 7, 2**63 - 1), i64(-1, 3, -3, 0)
    gives("950", "TDIV dst, a, b", i64(-(2**63), -2, -2, 0), a=a, b=b)
    gives("950", "TREM dst, a, b, tmp", i64(0, -1, 1, 0), a=a, b=b, before=TMP)
    gives("950", "TSHL dst, a, b", i64(2, 1 << 40), a=i64(1, 1), b=i64(65, 40))


def test_a2_converts_the_sources_of_an_integer_remainder_in_place():
    expected = {"dst": i32(1, -1, 1), "a": i32(-7, 7, 2**24), "b": f32(2, -2, 3).view(np.int32)}
    gives("a2", "TREM dst, a, b, tmp", expected, a=i32(-7, 7, 2**24 + 1), b=i32(2, -2, 3), before=TMP)


@BOTH
def test_float_remainders_take_a_sign(product):
    a, b = f32(-7.5, 7.5), f32(2, -2)
    gives(product, "TREM dst, a, b, tmp", f32(0.5, -0.5), a=a, b=b, before=TMP)
    gives(product, "TFMOD dst, a, b", f32(-1.5, 1.5), a=a, b=b)


def test_high_precision_is_exact():
    gives("950", "TFMODS dst, a, 3", f32(0), a=f32(2**30))
    gives("950", "TFMODS dst, a, 3, PrecisionType=HIGH_PRECISION", f32(1), a=f32(2**30))
    gives("950", "TDIVS dst, a, 4", f32(0), a=f32(2.0**-126))
    gives("950", "TDIVS dst, a, 4, PrecisionType=HIGH_PRECISION", f32(2.0**-128), a=f32(2.0**-126))


@BOTH
def test_special_powers(product):
    base, exp = f32(-2, -2, -2, 0, 0, NAN, -1), f32(3, 2, 0.5, 2, -1, 0, INF)
    tmp = ".tile Vec float tmp[1, 8] valid=[1, 7]"
    gives(product, "TPOW dst, b, e, tmp", f32(-8, 4, NAN, 0, INF, 1, 1), b=base, e=exp, before=tmp, tolerance="ulp=4")
    base, exp = i16(2, -1, -1, 1, 0, -3, 3), i16(-1, -3, -2, -5, 0, 3, 11)
    gives(product, "TPOW dst, b, e, tmp", i16(0, -1, 1, 1, 1, -27, 3**11 - 3 * 2**16), b=base, e=exp, before=tmp)


def test_in_place_a2_multiplies_by_the_reciprocal():
    by_reciprocal = f32(5) * (f32(1) / f32(3))
    assert by_reciprocal != f32(5) / f32(3)
    gives("a2", "TDIVS dst, dst, 3", by_reciprocal, dst=f32(5))
    gives("950", "TDIVS dst, dst, 3", f32(5) / f32(3), dst=f32(5))


def test_a2_subtracts_a_scalar_through_float():
    gives("a2", f"TSUBS dst, a, {2**24 + 1}", i32(-(2**24)), ["disputed"], a=i32(0))
    gives("950", f"TSUBS dst, a, {2**24 + 1}", i32(-(2**24) - 1), a=i32(0))


@BOTH
def test_the_control_register_makes_arithmetic_saturate(product):
    gives(product, "TADD dst, a, a", f16(INF), a=f16(60000))
    gives(product, "TADD dst, a, a", f16(65504), a=f16(60000), before=control(48, False))
    gives(product, "TMULS dst, a, 2", i16(-5536), a=i16(30000))
    gives(product, "TMULS dst, a, 2", i16(32767), a=i16(30000), before=control(53))
    gives(product, "TCOLSUM dst, a", i16(32767), a=i16([30000], [30000]), before=control(53))


@BOTH
def test_six_conversions_wrap_unless_told_otherwise(product):
    src = i32(40000, -40000)
    gives(product, "TCVT dst, src, CAST_RINT", i16(-25536, 25536), src=src)
    gives(product, "TCVT dst, src, CAST_RINT, ON", i16(32767, -32768), src=src)
    gives(product, "TCVT dst, src, CAST_RINT, OFF, NeedSetCtrl=false", i16(32767, -32768), src=src)
    gives(product, "TCVT dst, src, CAST_RINT, ON, NeedSetCtrl=false", i16(-25536, 25536), src=src, before=control(59))
    gives(product, "TCVT dst, src, CAST_NONE", i32(2**31 - 1, -1, 0), src=f32(3e9, -1.9, NAN))


@BOTH
@pytest.mark.parametrize(
    ("source", "target", "large", "wrapped"), [("half", "int8_t", 200, 56), ("float", "int16_t", 40000, 25536)]
)
def test_wrapping_as_in_the_device_tests(product, source, target, large, wrapped):
    run_silently(f"""
        .product {product}
        .tile Vec {source} src[1, 32] = [-inf, inf, nan, -{large}, {large}, 0...]
        .tile Vec {target} dst[1, 32]
        {TMP}
        TCVT dst, src, tmp, CAST_TRUNC, OFF
        .expect dst = [0, -1, 0, {wrapped}, -{wrapped}, 0...]
    """)


@BOTH
def test_narrowing_a_float(product):
    src = f32(2048.5, 2051)
    gives(product, "TCVT dst, src, CAST_NONE", f16(2048, 2052), src=src)
    gives(product, "TCVT dst, src, CAST_ODD", f16(2050, 2050), src=src)
    gives(product, "TCVT dst, src, CAST_FLOOR", f32(2048, 2051), src=src)
    gives(product, "TCVT dst, src, CAST_RINT", f16(INF), ["disputed"], src=f32(1e5))
    gives(product, "TCVT dst, src, CAST_RINT", f16(65504), src=f32(1e5), before=control(48, False))


def test_rows_of_nibbles():
    run_silently("""
        .product a2
        .ub uint8_t raw[64] @ 0 = 9
        .tile Vec int4b_t dst[2, 32] @ 0 valid=[2, 2]
        .tile Vec half src[2, 16] valid=[2, 2] = [1, -2, 100, -100]
        TCVT dst, src, CAST_RINT
        .expect raw[0:2] = [0xE1, 9]
        .expect raw[32:34] = [0x87, 9]
    """)
    run_silently("""
        .product 950
        .ub uint8_t raw[64] @ 0 = 9
        .tile Vec float4_e2m1x2_t dst[2, 64] @ 0 valid=[2, 3]
        .tile Vec bfloat16_t src[2, 16] valid=[2, 3] = [1, -2, 3, 6, 0.5, 3]
        TCVT dst, src, CAST_RINT
        .expect raw[0:32] = [0xC2, 0...]
        .expect raw[32:64] = [0x17, 0...]
    """)


@BOTH
@pytest.mark.parametrize(("mode", "bits"), {"EQ": 2, "NE": 13, "LT": 1, "LE": 3, "GT": 4, "GE": 6}.items())
def test_comparisons(product, mode, bits):
    src = f32(1, 2, 3, NAN, 1, 2, 3, NAN)
    gives(product, f"TCMPS dst, src, 2, {mode}", u8(bits * 17), src=src)
    gives(product, f"TCMP dst, src, two, {mode}", u8(bits * 17), src=src, two=np.full(8, 2, np.float32))


def test_a2_only_tests_int32_for_equality():
    gives("a2", "TCMPS dst, src, 1, LT", u8(2), ["disputed"], src=i32(*range(8)))


@BOTH
def test_a_ragged_comparison_selects_silently(product):
    passes(
        """
        .tile Vec float x[2, 16] valid=[2, 5] = iota(-3)
        .tile Vec uint8_t positive[2, 32] valid=[2, 1]
        .tile Vec uint8_t tmp[1, 32]
        TCMPS positive, x, 0, GT
        TSELS x, positive, x, tmp, 9
        .expect x = [9, 9, 9, 9, 1, 2, 3, 4, 5, 6]
        """,
        product,
    )


def test_the_950_clears_the_rest_of_16_mask_bytes():
    run_silently("""
        .product 950
        .tile Vec uint8_t bits[1, 32] = 0xFF
        .tile Vec float x[1, 8] valid=[1, 3] = 1
        TCMPS bits, x, 1, EQ
        .expect bits[0:16] = [7, 0...]
        .expect bits[16:32] = 0xFF
    """)


@pytest.mark.parametrize(("product", "last"), [("a2", 5), ("950", 1)])
def test_a2_fills_bytes_in_pairs(product, last):
    text = f"""
        .ub int8_t raw[64] @ 0 = 1
        .tile Vec int8_t t[32, 2] @ 0 valid=[3, 2] layout=DN
        TEXPANDS t, 5
        .expect raw[32:37] = [5, 5, 5, {last}, 1]
    """
    run_silently(text, product)


@BOTH
def test_a_scalar_works_on_a_column(product):
    gives(product, "TMULS dst, dst, 3", f32([3], [6]), dst=f32([1], [2]), columns=["dst"])


def test_a2_rounds_a_product_of_halves_before_it_adds():
    near_one = 1 + 2**-10  # its square is 1 + 2**-9 + 2**-20
    gives("a2", f"TAXPY dst, a, {near_one}", f16(0), dst=f16(-1 - 2**-9), a=f16(near_one))
    gives("a2", "TMULADDDST dst, a, a", f16(0), dst=f16(-1 - 2**-9), a=f16(near_one))
    gives("a2", "TAXPY dst, a, 4097", f32(0), dst=f32(-16785408), a=f32(4097))  # the product needs 25 bits
    gives("950", f"TAXPY dst, a, {near_one}", f16(2**-20), dst=f16(-1 - 2**-9), a=f16(near_one))


def test_the_950_rounds_a_product_of_half_tiles_as_its_device_tests_do():
    gives("950", "TMULADDDST dst, a, a", f16(0), dst=f16(-1 - 2**-9), a=f16(1 + 2**-10), notes=["disputed"])


def test_the_950_divides_by_a_subnormal_half():
    gives("950", "TRECIP dst, a", f16(2**15), a=f16(2**-15))


@BOTH
def test_an_and_of_halves_takes_their_bits(product):
    gives(product, "TAND dst, a, b", f16(1, 2), a=f16(-1.5, 3), b=f16(1, -2))


@pytest.mark.parametrize("product", ["a2", "950"])
def test_the_spare_rows_of_a_spread_column_are_not_used(product):
    expected = np.arange(16).reshape(2, 8) * np.arange(3, 11)[:2, None]
    trace = f"""
        .tile Vec float a[2, 8] = iota(0)
        .tile Vec float column[8, 1] layout=DN = iota(3)
        TROWEXPANDMUL a, a, column  #~ constraint
        .expect a = {expected.ravel().tolist()}
    """
    passes(trace, product)
