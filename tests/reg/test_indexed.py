import numpy as np
import pytest
from harness import only_finding
from reg_harness import ALL, Coded, Memory, any_bits, check, lanes, some_lanes, trace_of

from asc_isa.dtypes import E4M3, F16, F32, I8, I16, I32, U8, U16, U32


@pytest.fixture
def rng():
    return np.random.default_rng(11)


@pytest.mark.parametrize(
    ("dtype", "index_type", "result"),
    [(F16, U16, F16), (F32, U32, F32), (I16, U32, I16), (E4M3, U16, E4M3), (I8, U16, I16), (U8, U16, U16)],
    ids=str,
)
def test_gather_ignores_the_indices_of_disabled_lanes(rng, dtype, index_type, result):
    count, ub = 256 // index_type.size, any_bits(rng, dtype, 1024).view(f"u{dtype.size}")
    (enabled, m), index = some_lanes(rng, count), rng.integers(0, len(ub), count)
    gathered = np.array([ub[i] if on else 0 for i, on in zip(index, enabled)], index_type.storage)
    index = np.where(enabled, index, index_type.high).astype(index_type.storage)
    check("asc_gather v, ub, index, m", {"v": Coded(result, gathered)}, ub=Memory(dtype, ub), index=index, m=m)


def test_gather_does_not_extend_the_sign_as_in_the_vendors_example():
    ub, index = Memory(I8, np.array([40, -40], np.int8)), np.arange(128, dtype=np.uint16) % 2
    check("asc_gather v, ub, index, m", {"v": np.resize(np.int16([40, 216]), 128)}, ub=ub, index=index, m=ALL)


@pytest.mark.parametrize(("dtype", "index_type"), [(I8, U8), (I16, U16), (I32, U32)], ids=str)
def test_gather_within_a_register_wraps(rng, dtype, index_type):
    v, index = any_bits(rng, dtype), any_bits(rng, index_type)
    check("asc_gather v, v, index", {"v": np.array([v[int(i) % len(v)] for i in index])}, v=v, index=index)


def test_gather_of_blocks(rng):
    ub, index = any_bits(rng, I16, 33 * 32), np.full(64, 1, np.uint32)
    index[:8] = 32 * np.array([3, 1, 2, 3, 4, 5, 6, 32])
    blocks, enabled = ub.reshape(33, 16)[index[:8] // 32], np.arange(64) % 3 != 1
    expect = {"a": blocks.ravel(), "b": (blocks * enabled[:8, None]).ravel()}
    calls = "asc_gather_datablock a, ub, index\nasc_gather_datablock b, ub, index, m"
    check(calls, expect, ub=Memory(I16, ub), index=index, m=lanes(enabled, rng))


@pytest.mark.parametrize(("operands", "notes"), [("ub, v", []), ("v, ub", ["deprecated"])])
@pytest.mark.parametrize(("dtype", "index_type"), [(I8, U16), (I16, U16), (I32, U32)], ids=str)
def test_scatter(rng, dtype, index_type, operands, notes):
    count, ub, v = 256 // index_type.size, any_bits(rng, dtype, 1024), any_bits(rng, dtype)
    (enabled, m), after = some_lanes(rng, count), ub.copy()
    index = (rng.permutation(len(ub))[:count] * enabled).astype(index_type.storage)
    for lane in np.flatnonzero(enabled):
        after[index[lane]] = v[lane * len(v) // count]
    given = {"ub": Memory(dtype, ub), "v": v, "index": index, "m": m}
    assert check(f"asc_scatter {operands}, index, m", {"ub": Memory(dtype, after)}, **given) == notes


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("asc_gather v, ub + 1, index, m", "alignment"),
        ("asc_gather v, ub + 8, index, m", "out-of-bounds"),
        ("asc_scatter ub + 8, v, index, m", "out-of-bounds"),
        ("asc_gather_datablock v, ub, index", "alignment"),
        (".reg vector_uint32_t same = 5\nasc_scatter ub, v, same, m", "constraint"),
        (".reg vector_uint32_t unset\nasc_gather v, ub, unset, m", "undefined"),
    ],
)
def test_refusals(line, code):
    v = np.arange(64, dtype=np.int32)
    assert only_finding(trace_of(line, ub=Memory(I32, v), v=v, index=v.view(np.uint32), m=ALL)).code == code
