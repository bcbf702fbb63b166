"""Aligned loads and stores, masks and address registers."""

import numpy as np
import pytest
from harness import findings, only_finding, passes
from reg_harness import ALL, Coded, Mask, Memory, any_bits, check, lanes, some_lanes, trace_of

from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, E5M2, E8M0, F16, F32, HIF8, I4, I8, I16, I32, I64, U8, U16, U32

B8 = (I8, U8, I4, E2M1, E1M2, E8M0, E5M2, E4M3, HIF8)
B16 = (I16, U16, F16, BF16)
WAYS = ("none", "elements", "register", "postupdate")


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def _addressed(way, name, operands, dtype, unit=None):
    """Lines that work 64 bytes into `ub`. `operands` has places for the pointer and the offset."""
    step, unit = 64 // dtype.size, unit or dtype.size
    if way == "postupdate":
        return f""".var __ubuf__ {dtype}* p = ub + {step}
            {name}_postupdate {operands.format("p", f", {96 // unit}")}
            .var int64_t moved = addr(p) - addr(ub)
            .expect moved = 160"""
    if way == "register":
        return f""".reg addr_reg at
            at = asc_update_addr_reg_b16 16, index=[2]
            {name} {operands.format("ub", ", at")}"""
    return f"{name} " + (
        operands.format("ub", f", {64 // unit}") if way == "elements" else operands.format(f"ub + {step}", "")
    )


LOADS = {
    "_downsample": ((*B8, *B16), lambda x, i, n: x[2 * i]),
    "": ((U8, F16, F32, I64), lambda x, i, n: x[i]),
    "_upsample": ((I4, BF16), lambda x, i, n: x[i // 2]),
    "_unpack": ((I8, F16, I32), lambda x, i, n: 0 if i % 2 else x[i // 2]),
    "_unpack4": ((I8, E2M1), lambda x, i, n: 0 if i % 4 else x[i // 4]),
    "_brc_elem": ((E4M3, F16, F32), lambda x, i, n: x[0]),
    "_brc_datablock": ((U8, F16, F32), lambda x, i, n: x[i % (n // 8)]),
    "_brc_elem2datablock": ((I16, F32), lambda x, i, n: x[i // (n // 8)]),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("mode", "dtype"), [(mode, t) for mode, (types, _) in LOADS.items() for t in types], ids=str)
def test_loads(rng, mode, dtype, way):
    ub, count = any_bits(rng, dtype, 576).view(f"u{dtype.size}"), 256 // dtype.size
    loaded = np.array([LOADS[mode][1](ub[64 // dtype.size :], i, count) for i in range(count)], ub.dtype)
    calls = _addressed(way, f"asc_loadalign{mode}", "v, {}{}", dtype)
    assert check(calls, {"v": Coded(dtype, loaded), "ub": Memory(dtype, ub)}, ub=Memory(dtype, ub)) == []


@pytest.mark.parametrize(
    ("older", "loaded"),
    [("brc", [0] * 128), ("brc_v2", [*range(16)] * 8), ("brc_postupdate_v3", np.arange(128) // 16)],
)
def test_older_spellings_work_with_a_note(older, loaded):
    ub = Memory(I16, np.arange(128, dtype=np.int16))
    assert check(f"asc_loadalign_{older} v, ub, 0", {"v": np.array(loaded, np.int16)}, ub=ub) == ["deprecated"]


@pytest.mark.parametrize("way", WAYS)
def test_deinterleaving_load(rng, way):
    ub = any_bits(rng, I32, 576)
    calls = _addressed(way, "asc_loadalign_deintlv", "a, b, {}{}", I32)
    check(calls, {"a": ub[16::2], "b": ub[17::2]}, ub=Memory(I32, ub))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("mode", "bit"), [("", lambda i: i), ("_upsample", lambda i: i // 2), ("_downsample", lambda i: 2 * i)]
)
def test_mask_loads_count_bytes(rng, mode, bit, way):
    ub = any_bits(rng, U32)
    word = int.from_bytes(ub.tobytes()[64:], "little")
    loaded = Mask(np.array([word >> bit(i) & 1 for i in range(256)], bool))
    check(_addressed(way, f"asc_loadalign{mode}", "m, {}{}", U32, 1), {"m": loaded}, ub=Memory(U32, ub))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("is_tail", [False, True])
@pytest.mark.parametrize(
    ("mode", "dtype", "kept"),
    [
        ("", U8, 1),
        ("", BF16, 2),
        ("", F32, 4),
        ("_pack", U16, 1),
        ("_pack", F32, 2),
        ("_pack", I64, 4),
        ("_pack_quarter", I32, 1),
    ],
    ids=str,
)
def test_stores_write_only_enabled_lanes(rng, mode, dtype, kept, is_tail, way):
    ub, v, count = any_bits(rng, U8, 320), any_bits(rng, U8), 256 // dtype.size
    enabled = np.arange(count) < 13 if is_tail else rng.random(count) < 0.5
    after = ub.copy()
    for lane in np.flatnonzero(enabled):
        after[64 + lane * kept :][:kept] = v[lane * dtype.size :][:kept]
    calls = _addressed(way, f"asc_storealign{mode}", "{}, v{}, m", dtype)
    before, after = (Memory(dtype, data.view(dtype.storage)) for data in (ub, after))
    check(calls, {"ub": after}, ub=before, v=Coded(dtype, v), m=lanes(enabled, rng))


def test_packing_store_of_the_vendors_example():
    v = np.resize(np.array([0x3210, 0x7654, 0xBA98, 0xFEDC], np.uint16), 128)
    stored = Memory(U16, np.resize(np.array([0x5410, 0xDC98], np.uint16), 64))
    check("asc_storealign_pack ub, v, m", {"ub": stored}, v=v, m=ALL)


@pytest.mark.parametrize("way", WAYS)
def test_store_of_lane_0(way):
    after = np.where(np.arange(64) == 32, 5, 0).astype(np.int16)
    calls = _addressed(way, "asc_storealign_1st", "{}, v{}", I16)
    check(calls, {"ub": Memory(I16, after)}, ub=Memory(I16, 0 * after), v=np.arange(5, 133, dtype=np.int16))


@pytest.mark.parametrize("way", WAYS[:3])
def test_interleaving_store(way):
    after = np.maximum(np.arange(-16, 128, dtype=np.int32), 0)
    calls = _addressed(way, "asc_storealign_intlv", "{}, a, b{}", I32)
    check(calls, {"ub": Memory(I32, after)}, ub=Memory(I32, 0 * after), a=after[16::2], b=after[17::2])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("mode", "step"), [("", 1), ("_pack", 2)])
def test_mask_stores_count_bytes(rng, mode, step, way):
    bits, after = rng.random(256) < 0.5, np.zeros(128, np.uint8)
    after[64 : 64 + 32 // step] = np.packbits(bits[::step], bitorder="little")
    after = after.view(np.uint16)
    calls = _addressed(way, f"asc_storealign{mode}", "{}, m{}", U16, 1)
    check(calls, {"ub": Memory(U16, after)}, ub=Memory(U16, 0 * after), m=Mask(bits))


def test_block_load_takes_a_whole_block_for_any_lane_and_skips_the_others():
    ub, enabled = np.arange(1, 65, dtype=np.int32), np.isin(np.arange(64), (7, 8, 19))
    loaded = np.concatenate([ub[8:16], ub[32:40], ub[56:64], np.zeros(40, np.int32)])
    check("asc_loadalign v, ub, 3, 1, m", {"v": loaded}, ub=Memory(I32, ub), m=lanes(enabled))
    check("asc_loadalign v, ub, 3, 60000, m", {"v": 0 * ub}, ub=Memory(I32, ub), m=lanes(np.zeros(64, bool)))


def test_block_store_and_its_post_update(rng):
    v, (enabled, m), after = np.arange(1, 65, dtype=np.int32), some_lanes(rng, 64), np.zeros(128, np.int32)
    after.reshape(8, 2, 8)[:] = (v * enabled).reshape(8, 1, 8)
    calls = """.var __ubuf__ int32_t* p = ub
        asc_storealign_postupdate p, v, 2, 1, m
        asc_storealign p, v, 2, 0, m"""
    check(calls, {"ub": Memory(I32, after)}, ub=Memory(I32, 0 * after), v=v, m=m)


@pytest.mark.parametrize("bits", [8, 16, 32])
def test_mask_patterns(bits):
    count = 2048 // bits
    lane = np.arange(count)
    firsts = {"ALL": count, "ALLF": 0, "H": count // 2, "Q": count // 4}
    firsts |= {f"VL{n}": n for n in (1, 2, 3, 4, 8, 16, 32, 64, 128)}
    patterns = {name: lane < n for name, n in firsts.items()} | {"M3": lane % 3 == 0, "M4": lane % 4 == 0}
    calls = "\n".join(f"m{name} = asc_create_mask_b{bits} PAT_{name}" for name in patterns)
    check(calls, {f"m{name}": lanes(enabled) for name, enabled in patterns.items()})


def test_update_mask_counts_down_as_in_the_vendors_example():
    calls = """.var uint32_t left = 320
        a = asc_update_mask_b16 left
        .expect left = 192
        b = asc_update_mask_b16 left
        c = asc_update_mask_b16 left
        .expect left = 0
        d = asc_update_mask_b16 left"""
    check(calls, {name: lanes(np.arange(128) < n) for name, n in zip("abcd", (128, 128, 64, 0))})


@pytest.mark.parametrize(("dtype", "part"), [(U16, 15), (U32, 30)], ids=str)
def test_masks_from_one_bit_for_each_lane(rng, dtype, part):
    v, count = any_bits(rng, dtype), 256 // dtype.size
    word = int.from_bytes(v.tobytes(), "little") >> part * count
    spread = Mask(np.array([word >> (i // dtype.size) & 1 for i in range(256)], bool))
    calls = f"asc_copy a, v, {part}\nasc_init\nb = asc_get_mask_spr_b{dtype.bits}"
    check(calls, {"a": spread, "b": ALL}, v=v)


def test_address_registers_follow_the_enclosing_loops_outermost_first():
    passes("""
        .product 950
        .reg addr_reg at
        .for i in 5..8
          .for j in 0..6 step 2
            at = asc_update_addr_reg_b32 100, 7
          .end
        .end
        .expect at = (2 * 100 + 2 * 7) * 4
        at = asc_create_iter_reg_b8 1000, 100, 10, 1, index=[1, 2, 3, 4]
        .expect at = 1234
    """)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("asc_loadalign_downsample v, ub + 8", "alignment"),
        ("asc_loadalign_downsample v, ub, 8", "alignment"),
        ("asc_loadalign_downsample v, ub, (addr_reg)16", "alignment"),
        ("asc_loadalign_downsample_postupdate v, ub, 8", "alignment"),
        ("asc_loadalign_downsample v, ub, 1 << 31", "range"),
        ("asc_loadalign_downsample v, ub, 16", "out-of-bounds"),
        ("asc_loadalign_downsample v, ub, -16", "out-of-bounds"),
        ("asc_loadalign_downsample (vector_float)v, (float*)ub", "no-overload"),
        ("asc_loadalign_downsample v, (int16_t*)ub", "no-overload"),
        ("asc_loadalign_downsample v, (__gm__ half*)0", "no-overload"),
        ("asc_loadalign_brc_elem v, (half*)((int8_t*)ub + 1)", "alignment"),
        ("asc_loadalign_brc_elem2datablock v, ub + 4", "alignment"),
        ("asc_loadalign_upsample m, (uint32_t*)ub, 8", "alignment"),
        ("asc_loadalign m, (uint32_t*)ub, 16", "alignment"),
        ("asc_loadalign_postupdate m, (uint32_t*)ub", "not-simulated"),
        ("asc_loadalign_deintlv v, v, ub", "overlap"),
        ("asc_storealign ub + 1, v, m", "alignment"),
        ("asc_storealign ub, v, 1, m", "alignment"),
        ("asc_storealign ub + 144, v, m", "out-of-bounds"),
        ("asc_copy m, (vector_uint16_t)v, 16", "range"),
        ("m = asc_get_mask_spr_b16", "undefined"),
        ("asc_update_addr_reg_b16 128", "constraint"),
        (".reg vector_bool unset\nasc_storealign ub, v, unset", "undefined"),
    ],
)
def test_refusals(line, code):
    ub = Memory(F16, np.zeros(256, np.float16))
    assert only_finding(trace_of(line, ub=ub, v=np.zeros(128, np.float16), m=ALL)).code == code


def test_finer_alignments_are_accepted():
    ub = np.arange(128, dtype=np.int16)
    calls = (
        "asc_loadalign_brc_elem a, ub + 1, 2\nasc_loadalign_brc_elem2datablock b, ub + 8\nasc_storealign_1st ub + 5, a"
    )
    expect = {"a": 0 * ub + 3, "b": 8 + ub // 16, "ub": Memory(I16, np.where(ub == 5, ub - 2, ub))}
    check(calls, expect, ub=Memory(I16, ub))


def test_only_the_950_has_registers():
    text = ".ub half ub[256]\n.reg vector_half v\nasc_loadalign_downsample v, ub"
    assert {finding.code for finding in findings(text, "a2")} == {"unsupported-product"}


def test_downsample_says_that_its_pointer_was_never_set():
    finding = only_finding("vector_int8_t dst;\n__ubuf__ int8_t* src;\nasc_loadalign_downsample(dst, src);")
    assert "src" in finding.message and "set" in finding.message


def test_downsample_drops_undefined_odd_elements_and_keeps_even_ones():
    passes("""
        .product 950
        .ub half ub[256]
        .reg vector_half ones = 1, v
        .reg vector_bool even = 0x11
        asc_storealign ub, ones, even
        asc_loadalign_downsample v, ub
        .expect v[0:64] = 1
        .expect v[64:65] = 1  #~ undefined
    """)
