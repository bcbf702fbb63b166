"""Reductions, histograms and rearrangement."""

import numpy as np
import pytest
from reg_harness import ALL, Coded, Mask, any_bits, check, control, lanes, numbers, some_lanes

from asc_isa.dtypes import F16, F32, I8, I16, I32, U8, U16, U32


@pytest.fixture
def rng():
    return np.random.default_rng(12)


def _leading(values, dtype):
    lanes = np.zeros(256 // dtype.size, dtype.storage)
    lanes[: len(values)] = values
    return lanes


def _tree(values):
    half = len(values) // 2
    return _tree(values[:half]) + _tree(values[half:]) if half else values[0]


@pytest.mark.parametrize(
    ("dtype", "total"), [(F16, F16), (F32, F32), (I16, I32), (U16, U32), (I32, I32), (U32, U32)], ids=str
)
def test_sums_follow_the_tree(rng, dtype, total):
    v, (enabled, m) = numbers(rng, dtype), some_lanes(rng, 256 // dtype.size)
    terms = np.where(enabled, v, 0).astype(dtype.storage if dtype.is_float else np.int64)
    groups = {"reduce_sum": 1, "reduce_sum_datablock": 8} | ({"pair_reduce_sum": len(v) // 2} if dtype.is_float else {})
    for name, count in groups.items():
        sums = np.array([_tree(group) for group in terms.reshape(count, -1)]).astype(total.storage)
        check(f"asc_{name} d, v, m", {"d": _leading(sums, total)}, v=v, m=m)


@pytest.mark.parametrize("best", [max, min])
@pytest.mark.parametrize("dtype", [I16, U16, F16, I32, U32, F32], ids=str)
def test_extremes(rng, dtype, best):
    v, (enabled, m) = np.tile(numbers(rng, dtype)[::2], 2), some_lanes(rng, 256 // dtype.size)
    bits = v.view(f"u{dtype.size}")
    winner = best(np.flatnonzero(enabled), key=v.__getitem__)
    whole = _leading([bits[winner], winner], {2: U16, 4: U32}[dtype.size])
    blocks = [best(block[on]) for block, on in zip(v.reshape(8, -1), enabled.reshape(8, -1))]
    calls = f"asc_reduce_{best.__name__} a, v, m\nasc_reduce_{best.__name__}_datablock b, v, m"
    check(calls, {"a": Coded(dtype, whole), "b": _leading(blocks, dtype)}, v=v, m=m)


def test_extremes_of_nan_zeros_and_no_lane():
    def found(value, index):
        return _leading([value, np.uint32(index).view(np.float32)], F32)

    calls = """asc_reduce_max a, nans, m
        asc_reduce_max b, zeros, m
        asc_reduce_min c, zeros, m
        asc_reduce_max d, nans, none
        asc_reduce_min_datablock e, (vector_int32_t)nans, none"""
    given = {"nans": _leading([1, np.inf, np.nan, np.nan], F32), "zeros": _leading([-0.0, -0.0], F32)}
    expect = {"a": found(np.nan, 2), "b": found(0, 2), "c": found(-0.0, 0), "d": found(-np.inf, 0)}
    check(calls, expect | {"e": _leading([I32.high] * 8, I32)}, m=ALL, none=lanes([False]), **given)


def test_half_reductions_saturate_in_that_mode():
    calls = control(clear_bits=[48]) + "asc_reduce_sum a, big, m\nasc_reduce_max b, infinite, m"
    given = {"big": np.full(128, 65504, np.float16), "infinite": np.full(128, np.inf, np.float16), "m": ALL}
    check(calls, dict.fromkeys("ab", _leading([65504], F16)), **given)


@pytest.mark.parametrize("half", [0, 1])
@pytest.mark.parametrize(("kind", "relation"), [("frequency", np.equal), ("cumulative", np.less_equal)])
def test_histograms_add_to_dst(rng, kind, relation, half):
    v, before, (enabled, m) = any_bits(rng, U8), any_bits(rng, U16), some_lanes(rng, 256)
    counts = np.array([relation(v[enabled], 128 * half + n).sum() for n in range(128)], np.uint16)
    check(f"asc_{kind}_histogram_bin{half} d, v, m", {"d": before + counts}, d=before, v=v, m=m)


@pytest.mark.parametrize("dtype", [I8, I16, I32], ids=str)
def test_interleaving_in_place(rng, dtype):
    both = any_bits(rng, dtype, 512)
    apart, together = {"a": both[::2], "b": both[1::2]}, dict(zip("ab", np.split(both, 2)))
    check("asc_intlv a, b, a, b", together, **apart)
    check("asc_deintlv a, b, a, b", apart, **together)


@pytest.mark.parametrize("group", [1, 2, 4])
def test_masks_interleave_in_groups(rng, group):
    both = rng.random((512 // group, group)) < 0.5
    apart = {"a": Mask(both[::2].ravel()), "b": Mask(both[1::2].ravel())}
    together = {name: Mask(bits.ravel()) for name, bits in zip("ab", np.split(both, 2))}
    check(f"asc_intlv_b{8 * group} a, b, a, b", together, **apart)
    check(f"asc_deintlv_b{8 * group} a, b, a, b", apart, **together)


@pytest.mark.parametrize(("name", "is_high"), [("_to_low", 0), ("_to_high", 1), ("", 0), ("_v2", 1)])
def test_pack(rng, name, is_high):
    a, b, m = any_bits(rng, U16), any_bits(rng, U32), rng.random(256) < 0.5

    def placed(half):
        return np.concatenate([np.zeros_like(half), half] if is_high else [half, np.zeros_like(half)])

    expect = {"x": placed(a.astype(np.uint8)), "y": placed(b.astype(np.uint16)), "m": Mask(placed(m[::2]))}
    notes = check(f"asc_pack{name} x, a\nasc_pack{name} y, b\nasc_pack{name} m, m", expect, a=a, b=b, m=Mask(m))
    assert set(notes) == (set() if "_to_" in name else {"deprecated"})


@pytest.mark.parametrize(("narrow", "wide"), [(U8, U16), (I8, I16), (U16, U32), (I16, I32)], ids=str)
def test_unpack(rng, narrow, wide):
    v, m = any_bits(rng, narrow), rng.random(256) < 0.5
    for name, values, bits in zip(("lower", "upper"), np.split(v, 2), np.split(m, 2)):
        expect = {"d": values.astype(wide.storage), "m": lanes(bits)}
        check(f"asc_unpack_{name} d, v\nasc_unpack_{name} m, m", expect, v=v, m=Mask(m))


@pytest.mark.parametrize("dtype", [I8, U16, I32], ids=str)
def test_unsqueeze(rng, dtype):
    enabled, m = some_lanes(rng, 256 // dtype.size)
    counts = np.array([enabled[:lane].sum() for lane in range(len(enabled))]).astype(dtype.storage)
    check("asc_unsqueeze d, m", {"d": counts}, m=m)
