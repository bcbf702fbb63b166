import numpy as np
import pytest

import ascsim

RNG = np.random.default_rng(5)
GOLD = RNG.normal(size=64 * 96).astype(np.float16)
NOISE = RNG.normal(9, 1, size=GOLD.size).astype(np.float16)
AT = np.arange(GOLD.size)


def patterns(actual, expected=GOLD, **options):
    (finding,) = ascsim.diff(actual, expected, **options).findings
    return {pattern["name"]: pattern["message"] for pattern in finding.to_json()["patterns"]}


def nz(matrix):
    return matrix.reshape(len(matrix), -1, 16).transpose(1, 0, 2).ravel()


PLANTED = {
    "the last 24 elements": (np.where(AT[::-1] < 24, NOISE, GOLD), {"tail"}),
    "one block in 2 is wrong: 96 elements": (np.where(AT // 96 % 2 == 1, NOISE, GOLD), {"blocks"}),
    "5 elements in every 32": (np.where(AT % 32 < 5, 0, GOLD), {"blocks", "zeros"}),
    "expected[i - 3]": (np.r_[NOISE[:3], GOLD[:-3]], {"shifted"}),
    "expected[i + 16]": (np.r_[GOLD[:100], GOLD[116:316], GOLD[300:]], {"shifted"}),
    "transposed, as a 64 x 96": (GOLD.reshape(64, 96).T.ravel(), {"transposed"}),
    "each 16 x 16": (GOLD.reshape(-1, 16, 16).transpose(0, 2, 1).ravel(), {"transposed"}),
    "NZ order, as a 64 x 96": (nz(GOLD.reshape(64, 96)), {"nz"}),
    "within 1 ULP": ((GOLD.view(np.uint16) ^ (RNG.random(GOLD.size) < 0.1)).view(np.float16), {"ulp"}),
    "is nan": (np.where((AT > 99) & (AT < 200), np.nan, GOLD), {"constant"}),
}


@pytest.mark.parametrize("words", PLANTED)
def test_a_planted_pattern_is_named_until_one_element_breaks_it(words):
    actual, names = PLANTED[words]
    found = patterns(actual)
    assert set(found) == names and any(words in message for message in found.values())
    spoilt = actual.copy()
    spoilt[1931] = 77
    assert not patterns(spoilt)


def test_patterns_show_through_a_tolerance():
    rough = (GOLD.reshape(64, 96).T.ravel() * 1.002).astype(np.float16)
    assert set(patterns(rough, rtol=0.01)) == {"transposed"}


def test_a_shape_gives_the_tail_of_each_row_and_the_side_in_nz():
    assert "each row" in patterns(np.where(AT % 96 >= 90, NOISE, GOLD), shape=[64, 96])["tail"]
    assert "`expected` is `actual`" in patterns(GOLD, nz(GOLD.reshape(64, 96)), shape=[64, 96])["nz"]


def test_signs_of_zeros():
    assert set(patterns(np.float32([1, -0.0, 2]), np.float32([1, 0, 2]))) == {"signed-zero"}


def test_a_ramp_that_is_off_by_a_constant_is_not_called_shifted():
    ramp = np.arange(1000, dtype=np.int32)
    assert not patterns(ramp + 3, ramp)


@pytest.mark.parametrize("values", [4, 100, 1 << 20])
def test_random_damage_gets_no_pattern(values):
    rng = np.random.default_rng(values)
    for _ in range(60):
        size = int(rng.choice([256, 1000, 4096]))
        expected = rng.integers(1, values + 1, size, np.int32)
        actual, where = expected.copy(), rng.choice(size, rng.integers(24, size), replace=False)
        actual[where] = rng.integers(1, values + 1, len(where))
        assert not patterns(actual, expected)


KERNEL = """
.product a2
.gm float x[1024] = random(1, 1, 2)
.gm float z[1024] = 5
.core vector 0..4
.ub float t[64]
.for i in 0..{passes}
  asc_copy_gm2ub_sync t, x + block_idx * 256 + i * 64, 256
  asc_copy_ub2gm_sync z + block_idx * 256 + i * 64, t, 256
.end
"""


def test_a_replay_knows_cores_passes_and_what_was_never_written():
    x = ascsim.run(text=KERNEL.format(passes=4))["x"]

    def named(expected, passes=4):
        (finding,) = ascsim.run(text=KERNEL.format(passes=passes), expect={"z": expected}).findings
        found = finding.to_json()
        return {p["name"]: p["message"] for p in found["patterns"]}, [related["line"] for related in found["related"]]

    at = np.arange(1024)
    assert named(np.where(at // 256 == 2, -x, x)) == ({"core": "only the share of vector core 2 is wrong"}, [9])
    assert named(np.where(at == 600, -x, x)) == ({}, [9])
    assert (
        "`expected` holds the data of the previous pass" in named(np.where(at // 64 == 5, np.roll(x, 64), x))[0]["pass"]
    )
    found, lines = named(x, passes=3)
    assert (set(found), lines) == ({"blocks", "never-written"}, [4])
