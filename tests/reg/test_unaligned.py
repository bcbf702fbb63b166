"""Unaligned loads and stores, and squeezed streams."""

import numpy as np
import pytest
from harness import findings
from reg_harness import ALL, Mask, Memory, any_bits, check, lanes, some_lanes, trace_of

from asc_isa.dtypes import I16, I32, I64, U8, U16, U32

REGISTERS = """.reg vector_load_unalign ahead
    .reg vector_store_unalign tail
    .reg addr_reg at
    .var __ubuf__ int32_t* p = x + 4
    .var __ubuf__ int32_t* q = y + 3
"""
X = np.arange(1, 257, dtype=np.int32)
Y = np.zeros(256, np.int32)


def _with(start, values, into=Y):
    after = into.copy()
    after[start : start + len(values)] = values
    return Memory(I32, after)


def _check(calls, expect, **given):
    return check(REGISTERS + calls, expect, x=Memory(I32, X), y=Memory(I32, Y), **given)


def _errors(calls):
    text = trace_of(REGISTERS + calls, x=Memory(I32, X), y=Memory(I32, Y), v=X[:64], m=ALL)
    return [finding.code for finding in findings(text) if finding.severity != "note"]


def test_one_load_and_one_store():
    assert _check("asc_load v, x + 5\nasc_store y + 3, v, 13", {"v": X[5:69], "y": _with(3, X[5:18])}) == []
    assert _check("asc_store y + 1, v", {"y": _with(1, X[:64])}, v=X[:64]) == ["disputed"]


@pytest.mark.parametrize(
    "calls",
    [
        """asc_loadunalign_pre ahead, p
        .for i in 0..2
          asc_loadunalign_postupdate v, ahead, p, 64
          asc_storeunalign_postupdate q, tail, v, 64
        .end
        asc_storeunalign_post_postupdate q, tail, 0""",
        """asc_loadunalign_pre ahead, p
        .for i in 0..2
          asc_loadunalign v, ahead, p + 64 * i
          asc_storeunalign q + 64 * i, tail, v, 64
        .end
        asc_storeunalign_post q, tail, 128""",
        """.for i in 0..2
          at = asc_update_addr_reg_b32 64
          asc_loadunalign_pre ahead, p, at
          asc_loadunalign_postupdate v, ahead, p, at, 0
          asc_storeunalign_postupdate q, tail, v, at
        .end
        asc_storeunalign_post q, tail, at""",
    ],
    ids=["pointers", "offsets", "address register"],
)
def test_a_stream_is_copied(calls):
    assert _check(calls, {"v": X[68:132], "y": _with(3, X[4:132])}) == []


def test_the_tail_waits_in_the_register_as_in_the_vendors_example():
    _check("asc_storeunalign y + 2, tail, v, 64", {"y": _with(2, X[:62])}, v=X[:64])


def test_a_load_takes_its_first_bytes_from_the_register():
    calls = "asc_loadunalign_pre ahead, x + 5\nasc_storealign x, zero, m\nasc_loadunalign v, ahead, x + 5"
    _check(calls, {"v": np.concatenate([X[5:8], Y[:56], X[64:69]])}, zero=Y[:64], m=ALL)


def test_inc_moves_the_address_register_by_elements():
    calls = """at = (addr_reg)4
        asc_loadunalign_pre ahead, x, at
        asc_loadunalign_postupdate v, ahead, x, at, 10
        asc_loadunalign_postupdate v, ahead, x, at, 10
        .expect at = 84"""
    _check(calls, {"v": X[11:75]})


@pytest.mark.parametrize("dtype", [U8, I16, I32, I64], ids=str)
def test_streams_of_any_pieces(dtype):
    rng = np.random.default_rng(dtype.size)
    x, counts = any_bits(rng, dtype, 4096), rng.integers(0, [3, 9, 256 // dtype.size + 1], (10, 3)).ravel()
    calls = f""".reg vector_load_unalign ahead
        .reg vector_store_unalign tail
        .reg vector_{dtype} v
        .var __ubuf__ {dtype}* p = x + 1
        .var __ubuf__ {dtype}* q = y + 3
        asc_loadunalign_pre ahead, p
    """
    for count in counts:
        calls += f"asc_loadunalign_postupdate v, ahead, p, {count}\nasc_storeunalign_postupdate q, tail, v, {count}\n"
    after = 0 * x
    after[3 : 3 + counts.sum()] = x[1 : 1 + counts.sum()]
    calls += "asc_storeunalign_post q, tail, 0"
    check(calls, {"y": Memory(dtype, after)}, x=Memory(dtype, x), y=Memory(dtype, 0 * x))


@pytest.mark.parametrize(("dtype", "width"), [(U16, 2), (U32, 4), (U8, 4)], ids=str)
def test_masks_are_stored_with_a_bit_for_each_lane(dtype, width):
    bits = np.random.default_rng(1).random(256) < 0.5
    calls = f""".reg vector_store_unalign tail
        .var __ubuf__ {dtype}* q = y
        .for i in 0..5
          asc_storeunalign_postupdate q, tail, m
        .end
        asc_storeunalign_post q, tail, 0"""
    stored = np.tile(np.packbits(bits[::width], bitorder="little"), 5).view(dtype.storage)
    check(calls, {"y": Memory(dtype, stored)}, m=Mask(bits))


def test_a_post_updating_flush_takes_either_reading_of_its_offset():
    store, after = "asc_storeunalign y, tail, v, 3\n", {"y": _with(0, X[:3])}
    assert _check(store + "asc_storeunalign_post_postupdate y + 3, tail, 8", after, v=X[:64]) == []
    assert _check(store + "asc_storeunalign_post_postupdate y, tail, 3", after, v=X[:64]) == ["disputed"]


@pytest.mark.parametrize("dtype", [U8, I16, I32], ids=str)
def test_squeeze(dtype):
    rng = np.random.default_rng(5)
    v, (enabled, m) = any_bits(rng, dtype), some_lanes(rng, 256 // dtype.size)
    check("asc_squeeze kept, v, m", {"kept": np.concatenate([v[enabled], 0 * v[~enabled]])}, v=v, m=m)


def test_squeezed_streams_go_on_after_a_flush_and_start_again_after_a_clear():
    few, none = lanes(np.arange(64) % 13 == 0), lanes(np.zeros(64, bool))
    step = "asc_squeeze_with_status kept, v, {}\nasc_storeunalign_postupdate {}, tail, kept\n".format
    calls = f"""asc_clear_ar_spr
        {step("few", "y + 1")}{step("none", "y + 1")}{step("m", "y + 1")}
        asc_storeunalign_post y + 1, tail
        {step("few", "y + 1")}
        asc_storeunalign_post y + 1, tail
        asc_sync
        .var int64_t total = asc_get_squeeze_status()
        .expect total = 74 * 4
        asc_clear_ar_spr
        {step("few", "y + 75")}
        asc_storeunalign_post y + 75, tail"""
    after = _with(1, np.concatenate([X[:64:13], X[:64], X[:64:13], X[:64:13]]))
    _check(calls, {"y": after}, v=X[:64], kept=Y[:64], few=few, none=none, m=ALL)


SQUEEZE = "asc_squeeze_with_status v, v, m\n"
STORE = "asc_storeunalign_postupdate y + 1, tail, v\n"
CLEAR = "asc_clear_ar_spr\n"


@pytest.mark.parametrize(
    ("calls", "code"),
    [
        ("asc_load v, (int32_t*)((int8_t*)x + 2)", "alignment"),
        ("asc_load v, x + 193", "out-of-bounds"),
        ("asc_store y, v, 0", "range"),
        ("asc_store y, v, 65", "range"),
        ("asc_storeunalign y, tail, v, 65", "range"),
        ("asc_loadunalign_pre ahead, x, (addr_reg)2", "alignment"),
        ("asc_storeunalign_postupdate (uint16_t*)y + 4, tail, m", "alignment"),
        ("asc_loadunalign v, ahead, x + 1", "constraint"),
        ("asc_loadunalign_pre ahead, x + 1\nasc_loadunalign v, ahead, x + 9", "constraint"),
        ("asc_storeunalign y, tail, v, 3\nasc_storeunalign y + 16, tail, v, 3", "constraint"),
        ("asc_storeunalign y, tail, v, 3\nasc_storeunalign_post y, tail, 0", "constraint"),
        ("asc_storeunalign y, tail, v, 3\nasc_storeunalign_post y, tail", "constraint"),
        (CLEAR + SQUEEZE + SQUEEZE, "constraint"),
        (CLEAR + STORE, "constraint"),
        (CLEAR + SQUEEZE + STORE + SQUEEZE + "asc_storeunalign_post y + 1, tail", "constraint"),
        (CLEAR + SQUEEZE + STORE + "asc_storeunalign_post y + 65, tail", "constraint"),
        (CLEAR + SQUEEZE + STORE + "asc_storeunalign_post y + 65, tail, 0", "constraint"),
        (SQUEEZE + STORE, "undefined"),
        (SQUEEZE + "asc_sync\n.var int64_t n = asc_get_squeeze_status()\n.expect n = 256", "undefined"),
        (CLEAR + SQUEEZE + "asc_get_squeeze_status", "race"),
    ],
)
def test_refusals(calls, code):
    assert _errors(calls) == [code]
