"""Batches give the same memories, registers and findings as a register loop that runs pass by pass."""

import random

import pytest
from both_paths import assert_same, outcome, run_fast, run_in_full

from ascsim.inputs import prepare
from ascsim.traces import open_program
from assembler.lowering.core_cache import CoreCacheEntry

HEAD = """
.product 950
.gm float out[1024], ones[64] = 1
.ub float x[1024] = random(1, -9, 9)
.ub float y[1024] = random(2, -9, 9)
.ub float z[1024] = 0
.ub float partly[1024]
.reg vector_float a = 1, b = iota(0), c = 3
.reg vector_half h = 0
.reg vector_bool every, some, live = 0xff
.reg addr_reg at
.var uint32_t left
.var __ubuf__ float* p
asc_copy_gm2ub_sync partly, out, 32
every = asc_create_mask_b32 PAT_ALL
some = asc_create_mask_b32 PAT_M3
"""


def body(rng, conditions=("i < 7",)):
    """Mostly independent passes; now and then a carried register, a shared address or an undefined source."""
    lines, ready = ["live = asc_update_mask_b32 left", "at = asc_update_addr_reg_b32 64"], []

    def source():
        return rng.choice(ready if ready and rng.random() < 0.95 else "abc")

    def place(buffers):
        offsets = ["64 * i"] * 12 + ["0", "64 * i + 64", "32 * i", "64 * (i * 5 % 12)", "704 - 64 * i", "128 * i"]
        offsets += ["64 * ((int)k % 2) + 64 * i"] * 3
        return f"{rng.choice(buffers)} + {rng.choice(offsets)}"

    for step in range(rng.randint(2, 5)):
        to, mask = rng.choice("abc"), rng.choice(["every", "every", "some", "live"])
        loads = [f"asc_loadalign {to}, {place('xxyyz')}"] * 8
        loads += [f"asc_loadalign {to}, x, at", f"asc_loadalign {to}, {place(['partly'])}"]
        loads += [f"asc_loadalign_postupdate {to}, p, 64", f"asc_duplicate_scalar {to}, i + k"]
        computes = [
            f"asc_{rng.choice(['add', 'mul', 'max', 'sub'])} {to}, {source()}, {source()}, {mask}",
            f"asc_add_scalar {to}, {source()}, {rng.choice(['2', 'k', 'i'])}, {mask}",
            f"asc_reduce_sum {to}, {source()}, {mask}",
            f"asc_float2half_rn h, {source()}, {mask}\nasc_half2float {to}, h, {mask}",
            f"asc_gt_scalar live, {source()}, 0, every\nasc_select {to}, {source()}, {source()}, live",
        ]
        lines.append(rng.choice(loads if step < 1 or rng.random() < 0.3 else computes))
        if rng.random() < 0.15:
            condition = rng.choice(conditions)
            lines[-1] = f".if {condition}\n{lines[-1]}\n.else\nasc_loadalign {to}, {place('y')}\n.end"
        ready.append(to)
    for _ in range(rng.choice([1, 1, 1, 2])):
        lines.append(f"asc_storealign {place('zzzx')}, {source()}, {rng.choice(['every', 'every', 'some', 'live'])}")
    return "\n".join(lines)


def program(rng):
    passes = body(rng, ["k % 2", "k % 2", "i < 7"])
    loop = f"left = {rng.choice([768, 700, 300])}\np = y\n.vf\n.for i in 0..12\n{passes}\n.end\n.end\n"
    step = loop + "asc_sync\n" * (rng.random() < 0.85) + "asc_copy_ub2gm_sync out, z, 4096\n"
    steps = f".for k in 0..3\n{step}.end\n" if rng.random() < 0.5 else ".const k = 2\n" + step * 3
    return HEAD + steps + ".expect z = 0\n.expect c = 0"


def prepared(text):
    return prepare(open_program(None, text), {})


def was_batched(text):
    """Returns whether any passes ran at once, after checking that this changes nothing."""
    fast = run_fast(machine := prepared(text))
    assert_same(outcome(fast), outcome(run_in_full(machine)))
    return fast.has_batched


@pytest.mark.parametrize("seeds", [range(start, start + 25) for start in range(0, 75, 25)], ids=str)
def test_batched_passes_change_nothing(seeds):
    batched = sum(was_batched(program(random.Random(seed))) for seed in seeds)
    assert batched >= 4, "too few of these programs are batched to test anything"


def loop(*lines):
    return "\n".join([".vf", ".for i in 0..12", *lines, ".end", ".end"])


def thrice(*lines):
    return "\n".join([".for k in 0..3", *lines, ".end"])


LOAD, STORE = "asc_loadalign a, x + 64 * i", "asc_storealign z + 64 * i, a, every"
CASES = {
    "a copy races with the first pass alone": ["asc_copy_gm2ub x, ones, 256", loop(LOAD, STORE)],
    "each pass loads what the one before stored": [loop(LOAD, "asc_storealign x + 64 * i + 64, a, every")],
    "a later copy races with the first pass alone": [loop(LOAD, STORE), "asc_copy_ub2gm out, z, 256"],
    "the target was undefined": [loop(LOAD, STORE.replace("z", "partly")), "asc_sync", ".expect partly[0:768] = 0"],
    "the source turns undefined": [
        thrice(loop(LOAD, STORE), "asc_sync", "asc_copy_ub2ub_sync x, partly + 64, 256"),
        ".expect z = 0",
    ],
    "the target turns undefined": [
        thrice("asc_copy_ub2ub_sync z, partly + 64, 256", loop(LOAD, STORE), "asc_sync"),
        ".expect z = 0",
    ],
    "the passes swap two buffers": [
        loop(LOAD, "asc_loadalign b, z + 64 * i", STORE, "asc_storealign x + 64 * i, b, every")
    ],
    "the mask changes": [
        thrice(loop(LOAD, STORE.replace("every", "some")), "asc_sync", "some = asc_create_mask_b32 PAT_M4")
    ],
    "a setting changes": [
        ".ub half big[1536] = 60000, sums[3, 1536] = 0",
        "every = asc_create_mask_b16 PAT_ALL",
        thrice(
            ".var __ubuf__ half* row = &sums[0, 0]",
            loop("asc_loadalign h, big + 128 * i", "asc_add h, h, h, every", "asc_storealign row + 128 * i, h, every"),
            "asc_sync",
            "asc_set_ctrl 0",
        ),
    ],
    "one pass has something to report": [
        ".ub int32_t divisors[768] = iota(-70)",
        ".reg vector_int32_t n, q",
        loop("asc_loadalign n, divisors + 64 * i", "asc_div q, n, n, every"),
    ],
    "the result is one pass off": [loop(LOAD, STORE), "asc_sync", ".expect z[64:704] = random(1, -9, 9)"],
    "a wait blocks the pipe": [
        "asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0",
        loop(LOAD, STORE),
        "asc_copy_gm2ub x, out, 256",
        "asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0",
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_a_batch_notices(case):
    assert was_batched("\n".join([HEAD, loop(LOAD), "asc_sync", *CASES[case]])) or "races" in case


@pytest.mark.parametrize(
    ("lines", "is_batched"),
    [
        ([LOAD, "asc_add c, c, a, some"], True),
        ([LOAD, "asc_max b, a, b, every", "asc_mul c, c, b, every", STORE.replace(" a,", " c,")], True),
        ([LOAD, "asc_axpy c, a, 0.5, some", "asc_gt_scalar some, a, 0, every"], False),
        ([LOAD, "asc_gt_scalar some, a, -8, every", "asc_and live, live, some, every"], True),
        ([LOAD, STORE.replace(" a,", " c,"), "asc_add c, c, a, every"], False),  # it stores the sum of the pass before
        ([LOAD, "asc_add c, c, a, every", "asc_add c, c, b, every"], False),
    ],
)
def test_a_call_that_accumulates_takes_its_passes_in_turn(lines, is_batched):
    assert was_batched("\n".join([HEAD, thrice(loop(*lines), "asc_sync")])) == is_batched


def test_an_accumulator_must_start_defined():
    assert not was_batched("\n".join([HEAD, ".reg vector_float sum", loop(LOAD, "asc_add sum, sum, a, every")]))


def test_a_scalar_load_holds_no_batch_back():
    assert was_batched("\n".join([HEAD, ".load z[0] = 0", loop(LOAD, STORE)]))
    assert not was_batched("\n".join([HEAD, ".store z[0] = 1", loop(LOAD, STORE)]))


def on_three_cores(rng):
    """They differ in what their names, their variables and their masks stand for."""
    head, declarations = HEAD.split(".ub", 1)
    differences = [
        ".if block_idx == 1\n.ub float first[64]\n.end",
        ".if block_idx == 2\n.var int32_t first = 1\n.end",
        "",
    ]
    later = [
        ".if block_idx == 1\nsome = asc_create_mask_b32 PAT_M4\n.end",
        ".if block_idx == 2\nasc_set_ctrl 0\n.end",
        "",
    ]
    shift = rng.choice(["0", "block_idx / 2"])
    scale = rng.choice([".const k = 2", f".const k = {shift}", f".var int32_t k = {shift}", ".const k = -0.0"])
    lines = body(rng).replace("64 * i", "offset") if rng.random() < 0.5 else body(rng)
    loop = f"left = 768 - 68 * block_idx\np = y\n.vf\n.for i in 0..12\n.const offset = 64 * i\n{lines}\n.end\n.end"
    parts = [head, ".core vector 0..3", rng.choice(differences), f".ub{declarations}", rng.choice(later), scale, loop]
    return "\n".join([*parts, "asc_sync", ".expect z = 0", ".expect c = 0"])


@pytest.mark.parametrize("seed", range(40))
def test_cores_that_share_statements_and_plans_change_nothing(seed, monkeypatch):
    text = on_three_cores(random.Random(seed))
    shared = outcome(run_fast(prepared(text)))
    monkeypatch.setattr(CoreCacheEntry, "keep", lambda *arguments: None)
    assert_same(shared, outcome(run_in_full(prepared(text))))
