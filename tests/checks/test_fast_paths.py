"""Batches and shortcuts give the same memories, registers and findings as the full path, one call at a time."""

import random

import numpy as np
import pytest

from ascsim.inputs import prepare
from ascsim.traces import open_program
from assembler.lowering.core_cache import Sharing
from interpreter.run.driver import run_through

HEAD = """
.product 950
.gm float out[1024]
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


def body(rng):
    """Mostly independent passes; now and then a carried register, a shared address or an undefined source."""
    lines, ready = ["live = asc_update_mask_b32 left", "at = asc_update_addr_reg_b32 64"], []

    def source():
        return rng.choice(ready if ready and rng.random() < 0.95 else "abc")

    def place(buffers):
        offsets = ["64 * i"] * 12 + ["0", "64 * i + 64", "32 * i", "64 * (i * 5 % 12)", "704 - 64 * i", "128 * i"]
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
        ready.append(to)
    for _ in range(rng.choice([1, 1, 1, 2])):
        lines.append(f"asc_storealign {place('zzzx')}, {source()}, {rng.choice(['every', 'every', 'some', 'live'])}")
    return "\n".join(lines)


def program(rng):
    loop = f"left = {rng.choice([768, 700, 300])}\np = y\n.vf\n.for i in 0..12\n{body(rng)}\n.end\n.end\n"
    step = loop + "asc_sync\n" * (rng.random() < 0.85) + "asc_copy_ub2gm_sync out, z, 4096\n"
    steps = f".for k in 0..3\n{step}.end\n" if rng.random() < 0.5 else ".const k = 2\n" + step * 3
    return HEAD + steps + ".expect z = 0\n.expect c = 0"


def outcome(text, is_fast):
    machine = prepare(open_program(None, text), {})
    if is_fast:
        run_through(machine)
    else:
        machine.watchers.append(lambda executed: None)
        machine.run()
    memories = [
        {str(key): (memory.data.tobytes(), memory.known.tobytes()) for key, memory in core.memories.items()}
        for core in machine.kernel_cores
    ]
    findings = [finding.to_json() for finding in machine.report.findings]
    return machine.has_batched, (findings, machine.steps, memories, np.array(machine.gm.stretches[0].data).tobytes())


@pytest.mark.parametrize("seeds", [range(start, start + 25) for start in range(0, 75, 25)], ids=str)
def test_batched_passes_change_nothing(seeds):
    batched = 0
    for seed in seeds:
        text = program(random.Random(seed))
        was_batched, at_once = outcome(text, is_fast=True)
        assert at_once == outcome(text, is_fast=False)[1], seed
        batched += was_batched
    assert batched >= 5, "too few of these programs are batched to test anything"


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
    shared = outcome(text, is_fast=True)[1]
    monkeypatch.setattr(Sharing, "keep", lambda self, shape: None)
    assert shared == outcome(text, is_fast=False)[1]


def tails(rng):
    """Calls that recur while their buffers turn undefined and defined again."""

    def call():
        to, one, other = (f"{rng.choice('abc')} + {rng.choice([0, 32])}" for _ in range(3))
        count, at = rng.choice([8, 20, 32]), rng.choice(["0", "32", "32 * (i % 4)"])
        return rng.choice(
            [
                f"asc_add_sync {to}, {one}, {other}, {count}",
                f"asc_shiftleft_sync {to}, {one}, 0, {count}",
                f"asc_duplicate_sync {to}, 1, {count}",
                f"asc_copy_gm2ub_sync {to}, g + {at}, {count // 8 * 32}",
                f"asc_copy_ub2gm_sync g + {at}, {one}, {count // 8 * 32}",
            ]
        )

    calls = [call() for _ in range(8)]
    lines = [".gm int32_t g[128]", ".set g[0:80] = 1", ".ub int32_t a[64] = 2, b[64], c[64]", ".const i = 1"]
    for _ in range(5):
        chosen = rng.choices(calls, k=4)
        lines += [".for i in 0..4", *chosen, ".end"] if rng.random() < 0.5 else chosen * 3
    return "\n".join([*lines, *(f".expect {name} = 0" for name in "abcg")])


@pytest.mark.parametrize("seed", range(40))
def test_shortcuts_change_nothing(seed):
    text = tails(random.Random(seed))
    assert outcome(text, is_fast=True) == outcome(text, is_fast=False)
