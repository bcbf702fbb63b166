"""What the tile instructions of the vector unit refuse, and what they leave undefined or unordered."""

import pytest
from harness import findings, passes

TILES = """
    .tile Vec float a[8, 128] @ 0 = 1
    .tile Vec float later[8, 128] @ 512
    .tile Vec half narrow[8, 256] @ 0 valid=[8, 128]
    .tile Vec float b[8, 128] @ 8192 = 2
    .tile Vec float c[8, 128] = 3
    .tile Vec float tmp[8, 128] = 0
    .tile Vec float part[8, 128] valid=[4, 128] = 1
    .tile Vec float other_part[8, 128] valid=[4, 128] = 1
    .tile Vec float empty[8, 128] valid=[0, 128]
    .tile Vec float thin[8, 8] = 1
    .tile Vec float wide[8, 256] valid=[8, 128] = 1
    .tile Vec float turned[8, 128] layout=DN = 1
    .tile Vec float column[8, 1] layout=DN = 1
    .tile Vec float row[1, 128] = 1
    .tile Vec float high[8, 128] @ 184 * 1024 = 1
    .tile Vec int32_t ints[8, 128] = 1
    .tile Vec int32_t more[8, 128] = 1
    .tile Vec int32_t places[1, 128]
    .tile Vec int64_t longs[1, 68] = 1
    .tile Vec int8_t bytes[1, 288] = 1
    .tile Vec uint8_t bits[8, 32] = 0
    .tile Vec uint8_t long_bits[1, 64] = 0
    .tile Vec bfloat16_t brain[1, 16] = 1
    .tile Vec half halves[1, 192] = 1
    .tile Vec int4b_t nibbles[1, 192]
"""


@pytest.mark.parametrize(
    ("product", "call", "code"),
    [
        ("a2", "TADD brain, brain, brain", "unsupported-product"),
        ("a2", "TDIV ints, ints, ints", "unsupported-product"),
        ("950", "TCVT nibbles, halves, CAST_RINT", "unsupported-product"),
        ("950", "TEXP ints, ints", "no-overload"),
        ("a2", "TADD a, b, ints", "no-overload"),
        ("a2", "TCVT bytes, a, CAST_RINT", "no-overload"),
        ("a2", "TCMP ints, a, b, EQ", "no-overload"),
        ("a2", "TCOLARGMAX ints, a, tmp", "constraint"),
        ("a2", "TCOLARGMAX places, a, ints", "no-overload"),
        ("950", "TPOWS brain, brain, 2, tmp", "no-overload"),
        ("a2", "TADD a, b, turned", "constraint"),
        ("950", "TADD a, b, part", "constraint"),
        ("a2", "TMULS turned, a, 2", "constraint"),
        ("a2", "TMULS part, a, 2", "constraint"),
        ("950", "TMULS part, a, 2", None),
        ("a2", "TMULS empty, empty, 2", "range"),
        ("a2", "TADD empty, empty, empty", None),
        ("a2", "TROWSUM turned, a, tmp", "constraint"),
        ("a2", "TROWSUM column, part, tmp", "constraint"),
        ("950", "TROWSUM column, empty, tmp", "range"),
        ("a2", "TROWSUM column, a, thin", "constraint"),
        ("950", "TROWSUM column, a, thin", None),
        ("a2", "TROWSUM column, a, a", None),
        ("a2", "TCOLSUM thin, a", "constraint"),
        ("a2", "TCOLSUM row, a, thin, true", "constraint"),
        ("a2", "TROWEXPAND part, column", "constraint"),
        ("a2", "TROWEXPANDADD a, b, c", "constraint"),
        ("a2", "TROWEXPANDADD a, b, thin, tmp", "constraint"),
        ("950", "TROWEXPANDADD a, b, thin, tmp", None),
        ("a2", "TCOLEXPANDADD a, b, thin", "constraint"),
        ("a2", "TPRELU a, b, c, bits", "constraint"),
        ("a2", "TPRELU part, other_part, other_part, bits", None),
        ("a2", "TREM a, b, c, tmp", "constraint"),
        ("950", "TCMPS bits, bytes, 1, EQ", "constraint"),
        ("950", "TADD later, a, b", "overlap"),
        ("950", "TADD a, later, b", None),
        ("a2", "TCVT narrow, a, CAST_RINT", None),
        ("a2", "TCVT a, narrow, CAST_RINT", "overlap"),
        ("a2", "TRECIP a, a", "overlap"),
        ("950", "TRECIP a, a", None),
        ("a2", "TANDS ints, ints, 1", "overlap"),
        ("a2", "TXOR ints, more, more, ints", "overlap"),
        ("950", "TXOR ints, ints, more, ints", None),
        ("a2", "TFMOD a, a, b", "overlap"),
        ("a2", "TPOW a, a, b, tmp", "overlap"),
        ("a2", "TROWPROD column, a, a", "overlap"),
        ("a2", "TROWEXPANDADD high, a, column", "overlap"),
        ("a2", "TROWEXPANDADD high, a, column, tmp", None),
        ("950", "TADDS longs, longs, 1", "not-simulated"),
        ("950", "TADD longs, longs, longs", None),
        ("950", "TCMP bits, a, wide, EQ", "not-simulated"),
        ("950", "TSEL a, ints, b, c, tmp", "not-simulated"),
        ("950", "TSEL bytes, long_bits, bytes, bytes, tmp", "not-simulated"),
        ("a2", "TCVT nibbles, halves, CAST_RINT", "not-simulated"),
        *(("a2", f"{name} a, b, c, c", "not-simulated") for name in ("TADDC", "TSUBC", "TADDSC", "TSUBSC")),
    ],
)
def test_rules(product, call, code):
    assert [finding.code for finding in findings(f"{TILES}    {call}", product)] == ([code] if code else [])


@pytest.mark.parametrize(
    ("call", "spoiled"),
    [
        ("TROWMAX column, a, tmp", "tmp"),
        ("TROWPROD column, a, tmp", "tmp"),
        ("TROWARGMAX ints, a, tmp", "tmp"),
        ("TCOLSUM row, a, tmp, true", "tmp"),
        ("TRSQRT a, a, tmp", "tmp"),
        ("TREMS a, b, 2, tmp", "tmp"),
        ("TPOWS a, b, 2, tmp", "tmp"),
        ("TSEL a, bits, b, c, tmp", "tmp"),
        ("TROWEXPANDMUL a, a, column, tmp", "tmp"),
        ("TROWEXPANDMUL a, a, column", "high"),
    ],
)
def test_only_a2_spoils_most_scratch_tiles(call, spoiled):
    passes(f"{TILES}    {call}\n    .expect {spoiled}[0:1] = 0 atol=1  #~ undefined", "a2")
    if "TCOLSUM" not in call:
        passes(f"{TILES}    {call}\n    .expect {spoiled}[0:1] = 0 atol=1", "950")


def test_undefined_elements_reach_only_their_own_results():
    passes("""
        .product 950
        .ub float first[8] @ 0 = 1
        .tile Vec float x[2, 8] @ 0
        .tile Vec float sums[8, 1] valid=[2, 1] layout=DN
        .tile Vec float y[2, 8]
        .tile Vec uint8_t mask[2, 32] valid=[2, 1] = [0xFF, 0x01]
        TROWSUM sums, x, x
        .expect sums[0:1] = 8
        .expect sums[1:2] = 8  #~ undefined
        TSELS y, mask, x, x, 1
        .expect y[9:16] = 1
        .expect y[8:9] = 1  #~ undefined
        TCMPS mask, x, 1, EQ
        .expect mask[0:1] = 0xFF
        .expect mask[1:2] = 0xFF  #~ undefined
    """)


def test_a2_needs_a_barrier_unless_the_call_ends_in_one():
    passes(f"{TILES}    TADD b, a, a\n    TEXP c, b  #~ race", "a2")
    passes(f"{TILES}    TADD b, a, a\n    TEXP c, b", "950")
    passes(f"{TILES}    TROWMAX column, a, tmp\n    TROWEXPANDSUB a, a, column", "a2")
