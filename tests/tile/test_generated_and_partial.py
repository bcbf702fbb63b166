import numpy as np
import pytest
from ub_tiles import BOTH, blank, check, codes, expect, given, numbers

TMP = ".tile Vec float tmp[1, 512]"


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("dtype", [np.int16, np.uint32])
def test_sequences(product, dtype):
    up, down = np.array([range(200, 340)], dtype), np.array([range(200, 60, -1)], dtype)
    tiles = [blank(name, up, (1, 144)) for name in "abc"]
    calls = "TCI a, 200", "TCI b, 200, descending=1", "TCI c, 200, tmp"
    check(product, *tiles, TMP, *calls, expect("a", up), expect("b", down), expect("c", up))


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_only_the_scalar_unit_of_a2_counts_in_floats(dtype):
    offsets = np.arange(2080).astype(dtype)[None]
    tiles = [blank(name, offsets) for name in "ab"]
    calls = "TCI a, 0.5", "TCI b, 0.5, descending=1"
    check("a2", *tiles, *calls, expect("a", dtype(0.5) + offsets), expect("b", dtype(0.5) - offsets))
    assert codes("950", *tiles, calls[0]) == ["unsupported-product"]
    assert codes("a2", *tiles, TMP, "TCI a, 0.5, tmp") == ["no-overload"]


@pytest.mark.parametrize(("product", "first", "notes"), [("a2", -5, ["disputed", "stale-state"]), ("950", 5, [])])
def test_descending_with_tmp(product, first, notes):
    lines = ".tile Vec int32_t t[1, 8]", TMP, "TCI t, 5, tmp, descending=1", f".expect t = iota({first}, -1)"
    assert codes(product, *lines) == notes


def test_the_scalar_unit_writes_a_plain_sequence():
    lines = ".gm int32_t out[1, 8]", ".tile Vec int32_t t[1, 8]", "TCI t, 0"
    assert codes("a2", *lines, "TSTORE out, t") == ["race"]
    check("a2", *lines, "set_flag PIPE_S, PIPE_MTE3, 0", "wait_flag PIPE_S, PIPE_MTE3, 0", "TSTORE out, t")


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("diagonal", [-9, -2, 0, 3, 40])
def test_triangles(product, diagonal):
    ones = np.ones((6, 13), np.float16)
    calls = f"TTRI a, {diagonal}", f"TTRI b, {diagonal}, isUpperOrLower=1"
    results = expect("a", np.tril(ones, diagonal)), expect("b", np.triu(ones, diagonal))
    check(product, blank("a", ones, (6, 128)), blank("b", ones, (6, 128)), *calls, *results)


@pytest.mark.parametrize(("product", "row"), [("a2", "1, 1, 7..."), ("950", "1, 1, 1, 1, 7...")])
def test_a_triangle_of_the_950_passes_the_valid_columns(product, row):
    tiles = ".tile Vec float all[1, 8] @ 0 = 7", ".tile Vec float t[1, 8] @ 0 valid=[1, 2]"
    check(product, *tiles, "TTRI t, 3", f".expect all = [{row}]")


def philox(counter, key, rounds):
    a, b, c, d = (counter >> shift & 0xFFFFFFFF for shift in (0, 32, 64, 96))
    for _ in range(rounds):
        (high0, low0), (high1, low1) = divmod(a * 0xD2511F53, 2**32), divmod(c * 0xCD9E8D57, 2**32)
        a, b, c, d = high1 ^ b ^ key[0], low1, high0 ^ d ^ key[1], low0
        key = (key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32
    return [a, b, c, d]


def test_random_bits_start_with_the_known_answer_of_philox():
    lines = ".tile Vec uint32_t t[1, 8]", "TRANDOM t, [0, 0], [0, 0, 0, 0]"
    check("950", *lines, ".expect t[0:4] = [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]")


@pytest.mark.parametrize(("cols", "per_row", "rounds"), [(256, 64, 10), (266, 74, 7)])
def test_the_counter_carries_and_advances_by_row(cols, per_row, rounds):
    rows = [[philox(2**64 - 3 + r * per_row + c, (1, 2), rounds) for c in range(67)] for r in range(2)]
    want = np.array(rows, np.uint32).reshape(2, -1)[:, :cols]
    call = f"TRANDOM t, [1, 2], [0xfffffffd, 0xffffffff, 0, 0], Rounds={rounds}"
    check("950", blank("t", want, (2, 272)), call, expect("t", want))


SMALLER = [(5, 13), (3, 13), (5, 6), (2, 9), (0, 13)]


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("part", SMALLER)
@pytest.mark.parametrize(
    ("name", "function"), [("ADD", np.add), ("MUL", np.multiply), ("MAX", np.maximum), ("MIN", np.minimum)]
)
def test_partial_arithmetic(product, part, name, function):
    big, small = numbers((5, 13), np.float16), numbers(part, np.float16, seed=1)
    want, both = big.copy(), np.s_[: part[0], : part[1]]
    want[both] = function(big[both], small)
    tiles = given("big", big, (5, 32)), (given if small.size else blank)("small", small, (5, 16))
    results = blank("a", big, (5, 32)), blank("b", big, (5, 48))
    calls = f"TPART{name} a, big, small", f"TPART{name} b, small, big"
    check(product, *tiles, *results, *calls, expect("a", want), expect("b", want))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("part", SMALLER[:4])
@pytest.mark.parametrize(("name", "beats"), [("MAX", np.greater), ("MIN", np.less)])
def test_partial_choice(product, part, name, beats):
    big, small = numbers((5, 13), np.float32, high=4), numbers(part, np.float32, high=4, seed=1)
    of_big, of_small = numbers((5, 13), np.uint32, seed=2), numbers(part, np.uint32, seed=3)
    value, index = big.copy(), of_big.copy()
    for at in np.ndindex(part):
        if beats(small[at], big[at]):
            value[at], index[at] = small[at], of_small[at]
    tiles = [given(n, array, (5, 16)) for n, array in zip("abij", (big, small, of_big, of_small))]
    tiles += [blank("d", value, (5, 16)), blank("k", index, (5, 16))]
    check(product, *tiles, f"TPARTARG{name} d, a, b, k, i, j", expect("d", value), expect("k", index))


@pytest.mark.parametrize(("product", "found"), [("a2", ["overlap"]), ("950", [])])
def test_a2_copies_over_a_narrower_source_that_is_dst(product, found):
    tiles = ".tile Vec float d[2, 8] @ 0", ".tile Vec float s[2, 8] @ 0 valid=[2, 3] = 1", ".tile Vec float b[2, 8] = 2"
    assert codes(product, *tiles, "TPARTADD d, b, s") == found


@pytest.mark.parametrize(
    ("product", "call", "code"),
    [
        ("a2", "TRANDOM u, [0, 0], [0, 0, 0, 0]", "unsupported-product"),
        ("950", "TRANDOM u, [0, 0], [0, 0, 0, 0], Rounds=8", "range"),
        ("a2", "TCI u, 0", "constraint"),
        ("a2", "TPARTADD u, u, u", "unsupported-product"),
        ("950", "TPARTADD u, wide, high", "constraint"),
        ("950", "TPARTARGMAX u, u, u, u, u, u", "no-overload"),
    ],
)
def test_refusals(product, call, code):
    tiles = [f".tile Vec uint32_t {t}" for t in ("u[2, 8]", "wide[2, 8] valid=[1, 8]", "high[2, 8] valid=[2, 1]")]
    assert codes(product, *tiles, call) == [code]
