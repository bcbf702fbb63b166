"""Transposing, sorting and merging, against NumPy and plain Python, on A2 and on the 950."""

import heapq

import numpy as np
import pytest
from harness import passes, run_silently

on_both = pytest.mark.parametrize("product", ["a2", "950"])


def through_ub(data, lines, product):
    """Runs `lines` with these bytes in `a` and zeros in `b`, and returns `b` in the same type."""
    size = data.nbytes
    text = [f".gm uint8_t x[{size}]", f".gm uint8_t y[{size}]", f".ub uint8_t a[{size}]", f".ub uint8_t b[{size}] = 0"]
    text += [f"asc_copy_gm2ub_sync a, x, {size}", *lines, "asc_sync", f"asc_copy_ub2gm y, b, {size}"]
    return run_silently("\n".join(text), product, x=data.view(np.uint8).ravel())["y"].view(data.dtype)


def address_lists(src_step):
    return [
        f"__ubuf__ uint8_t* to[16] = {{{', '.join(f'b + {32 * i}' for i in range(16))}}};",
        f"__ubuf__ uint8_t* from[16] = {{{', '.join(f'a + {src_step * i}' for i in range(16))}}};",
        "asc_set_va_reg(VA0, to); asc_set_va_reg(VA1, to + 8);",
        "asc_set_va_reg(VA2, from); asc_set_va_reg(VA3, from + 8);",
    ]


@on_both
def test_transpose(product):
    x = np.arange(256, dtype=np.uint16)
    transposed = through_ub(x, ["asc_transpose (uint16_t*)b, (uint16_t*)a"], product)
    np.testing.assert_array_equal(transposed, x.reshape(16, 16).T.ravel())


def test_transpose_in_place():
    passes(".product a2\n.ub int16_t x[256] = iota(0)\nasc_transpose x, x\n.expect x[16:32] = iota(1, 16)")


@on_both
@pytest.mark.parametrize("bits", [16, 32])
def test_nchw_to_nc1hwc0(product, bits):
    planes = np.arange(16 * 4 * 256 // bits, dtype=f"u{bits // 8}").reshape(16, -1)
    result = through_ub(planes, [*address_lists(128), f"asc_transto5hd_b{bits} VA0, VA2, 4, 16, 1"], product)
    np.testing.assert_array_equal(result, planes.T.ravel())


def test_half_blocks_and_the_strides_of_a_single_repeat():
    x = np.random.default_rng(4).integers(0, 256, (32, 32), np.uint8)
    expected = np.zeros_like(x)
    expected[2:18, :16] = x[1:17, 16:].T
    result = through_ub(x, [*address_lists(32), "asc_transto5hd_b8 VA0, VA2, 1, 2, 1, false, true"], "a2")
    np.testing.assert_array_equal(result, expected.ravel())


def test_brcb_with_the_vendors_numbers_and_with_gaps():
    x = np.arange(1, 513, dtype=np.uint16)
    packed = through_ub(x, ["asc_brcb (uint16_t*)b, (uint16_t*)a, 1, 8, 2"], "a2")
    np.testing.assert_array_equal(packed[:256], np.repeat(x[:16], 16))
    spaced = through_ub(x, ["asc_brcb (uint16_t*)b, (uint16_t*)a, 2, 16, 2"], "a2").reshape(16, 2, 16)
    assert (spaced[:, 0] == x[:16, None]).all()
    assert not spaced[:, 1].any()


def records_of(pairs, dtype):
    records = np.zeros(len(pairs), {"names": ["score", "index"], "formats": [dtype, "u4"], "offsets": [0, 4]})
    records["score"], records["index"] = zip(*pairs)
    return records.view(np.uint32)


def downwards(pairs):
    return sorted(pairs, key=lambda pair: -pair[0])


@on_both
@pytest.mark.parametrize(("name", "dtype"), [("half", "f2"), ("float", "f4")])
def test_bitsort(product, name, dtype):
    scores = np.random.default_rng(5).choice([-np.inf, -2, -0.0, 0, 1e-7, 3, np.inf], 64).astype(dtype)
    data = np.zeros(128, np.uint32)
    data[:64], data[64:].view(dtype)[:64] = np.arange(70000, 70064), scores
    result = through_ub(data, [f"asc_bitsort ({name}*)b, ({name}*)(a + 256), (uint32_t*)a, 2"], product)
    pairs = list(zip(scores, data[:64]))
    np.testing.assert_array_equal(result, records_of(downwards(pairs[:32]) + downwards(pairs[32:]), dtype))


@pytest.mark.parametrize("suspends", [False, True])
@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize(("name", "dtype", "product"), [("half", "f2", "a2"), ("float", "f4", "950")])
def test_merge(name, dtype, product, count, suspends):
    random, lengths = np.random.default_rng(count), [9, 5, 11, 7]
    lists = [downwards((random.integers(-6, 6), 100 * i + j) for j in range(n)) for i, n in enumerate(lengths)]
    merged = list(heapq.merge(*lists[:count], key=lambda pair: -pair[0]))
    if suspends:
        merged = merged[: min(merged.index(pairs[-1]) for pairs in lists[:count]) + 1]
    sources = ", ".join(f"({name}*)(a + {8 * sum(lengths[:i])})" for i in range(4))
    lines = [f"asc_mrgsort4_sync ({name}*)b, [{sources}], 1, 9, 5, 11, 7, {int(suspends)}, {2**count - 1}"]
    if suspends and product == "a2":
        lines += ["uint16_t taken[4];", "asc_get_vms4_sr(taken);"]
        lines += [f".assume taken[{i}] == {sum(index // 100 == i for _, index in merged)}" for i in range(4)]
    result = through_ub(records_of([pair for pairs in lists for pair in pairs], dtype), lines, product)
    np.testing.assert_array_equal(result, records_of(merged + [(0, 0)] * (32 - len(merged)), dtype))


def test_an_undefined_index_travels_with_its_score():
    passes("""
        .product a2
        .ub float score[32] = iota(0)
        .ub uint32_t index[32]
        .ub float y[64]
        asc_duplicate_sync index, 7, 31
        asc_bitsort y, score, index, 1
        .expect y[0:64:2] = iota(31, -1)
        .expect y[3:64:2] = bits(7)
        .expect y[1:2] = 0  #~ undefined
    """)
