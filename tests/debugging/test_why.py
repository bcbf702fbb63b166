import json
import random
from textwrap import dedent

import numpy as np
import pytest
from click.testing import CliRunner

from asc_isa.dtypes import F32
from asc_isa.products import Space
from asc_isa.values import Pointer
from ascsim.debugging.fold_shortcut import FoldShortcut
from ascsim.debugging.influence import Influence
from cli.main import main
from interpreter.plans import regions
from interpreter.plans.effects import Plan


@pytest.fixture
def why(tmp_path):
    def ask(text, place, *flags):
        (tmp_path / "k.asm").write_text(dedent(text).lstrip("\n"))
        result = CliRunner().invoke(main, ["run", str(tmp_path / "k.asm"), "--json", "--why", place, *flags])
        return json.loads(result.stdout)["why"][0]

    return ask


def ends(node):
    """Where the chain stops, and why."""
    below = [*node.get("from", ()), *node.get("reads", ())]
    return {end for each in below for end in ends(each)} if below else {(node["kind"], node["place"], node["line"])}


def spine(link):
    """Place, first value and line, down the first source of each line."""
    origin = link["from"][0]
    return [
        (link["place"], link["values"][0], origin.get("line")),
        *(spine(origin["reads"][0]) if "reads" in origin else ()),
    ]


ADD = """
    .gm float x[128] = iota(1)
    .gm float z[128]
    .ub float a[64]
    .ub float b[64] = 10
    .for i in 0..2
      .loc "add.asc" 7
      asc_copy_gm2ub_sync a, x + 64 * i, 256
      .loc "add.asc" 8
      asc_add_sync a, a, b, 64
      asc_copy_ub2gm_sync z + 64 - 64 * i, a, 256
    .end
"""


@pytest.mark.parametrize("flags", [(), ("--log",), ("--no-checks",)])
def test_follows_the_right_pass_through_a_reused_buffer(why, flags):
    answer = why(ADD, "z[70]", *flags)
    assert spine(answer) == [("z[70]", 17, 10), ("a[6]", 17, 9), ("a[6]", 7, 7), ("x[6]", 7, 1)]
    assert ends(answer) == {("input", "x[6]", 1), ("input", "b[6]", 4)}
    assert answer["from"][0]["source"] == {"file": "add.asc", "line": 8}


def test_crosses_launches_and_sees_the_hosts_writes(why):
    text = """
        .gm float x[16] = iota(1)
        .gm float y[16]
        .gm float z[16]
        .core vector 0..2
        .ub float a[8]
        asc_copy_gm2ub_sync a, x + 8 * block_idx, 32
        asc_copy_ub2gm_sync y + 8 * block_idx, a, 32
        .host
        .set y[10] = 99
        .launch
        .ub float b[16]
        asc_copy_gm2ub_sync b, y, 64
        asc_copy_ub2gm_sync z, b, 64
    """
    assert ends(why(text, "z[9:11]")) == {("input", "x[9]", 1), ("input", "y[10]", 9)}


def test_a_queued_call_reads_what_was_there_when_it_ran(why):
    text = """
        .gm float x[64] = iota(1)
        .ub float a[64] = 0
        .ub float b[64]
        asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0
        asc_add b, a, a, 64
        asc_copy_gm2ub a, x, 256
        asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
    """
    answer = why(text, "b[2]")
    assert spine(answer) == [("b[2]", 6, 5), ("a[2]", 3, 6), ("x[2]", 3, 1)]
    assert answer["from"][0]["reads"][1]["from"][0]["kind"] == "repeated"


def test_ends_at_bytes_that_nothing_wrote(why):
    answer = why(ADD.replace("x + 64 * i, 256", "x + 64 * i, 128"), "z[127]")
    assert answer["values"] == [None]
    assert ends(answer) == {("unwritten", "a[63]", 0), ("input", "b[63]", 4)}


def test_goes_through_variables(why):
    text = """
        .gm float x[8] = iota(1)
        .gm float z[8]
        .var float s
        .var float t
        s = x[2]
        t = s * 2
        s = x[5]
        z[0] = t
    """
    assert spine(why(text, "z[0]")) == [("z[0]", 6, 8), ("t", 6, 6), ("s", 3, 5), ("x[2]", 3, 1)]
    assert spine(why(text, "s")) == [("s", 6, 7), ("x[5]", 6, 1)]


def test_folds_a_long_accumulation(why):
    text = """
        .gm float x[400, 8] = 1
        .ub float a[8]
        .ub float sum[8] = 0
        .for i in 0..400
          asc_copy_gm2ub_sync a, x + 8 * i, 32
          asc_add_sync sum, sum, a, 8
        .end
    """
    earlier, latest = why(text, "sum[3]")["from"][0]["reads"]
    (fold,) = earlier["from"]
    assert (earlier["values"], fold["executions"], fold["lines"], fold["exact"]) == ([399], 2 * 399, [5, 6], True)
    assert ends(fold) == {("input", "x[3:3188:8]", 1), ("input", "sum[3]", 3)}
    assert ends(latest) == {("input", "x[3195]", 1)}


def accumulation(rng):
    """Chains through copies, lane-wise calls, global memory, a reduction and a variable, on a core or on two."""
    calls = [
        "asc_copy_gm2ub_sync a, x + 8 * i, 32",
        "asc_copy_gm2ub_sync b + 8 * (i % 8), x + 8 * (i * 7 % 40), 32",
        "asc_add_sync sum, sum, b + 8 * (i * 3 % 8), 8",
        "asc_mul_scalar_sync a, a, i, 8",
        "asc_copy_ub2gm_sync y + 8 * block_idx, sum, 32\nasc_copy_gm2ub_sync sum, y + 8 * block_idx, 32",
        ".if i % 16 == 5\nasc_repeat_reduce_sum a, b, 1, 1, 1, 8\nasc_sync\n.end",
        ".if i == 9\nv = a[1]\nasc_add_scalar_sync sum, sum, v, 8\n.end",
        "asc_add_sync b, a, b, 8",
    ]
    body = [*rng.sample(calls, 4), "asc_add_sync sum, sum, a, 8"]
    head = [".product a2", ".gm float x[320] = iota(1), y[16]", f".core vector 0..{rng.randint(1, 2)}", ".var float v"]
    head += [f".ub float a[8] = 2, sum[8] = 0, b[64]{rng.choice(['', ' = 1'])}", "asc_init"]
    return "\n".join([*head, ".for i in 0..40", *rng.sample(body, 5), ".end"])


@pytest.mark.parametrize("seed", range(8))
def test_the_shortcut_through_a_fold_changes_no_answer(why, seed, monkeypatch):
    def sorted_ends(node):
        below = {key: sorted(map(sorted_ends, node[key])) for key in ("from", "reads") if key in node}
        return repr(node | below)

    text = accumulation(random.Random(seed))
    quick = why(text, "sum[1]")
    monkeypatch.setattr(FoldShortcut, "is_spent", True)
    assert sorted_ends(quick) == sorted_ends(why(text, "sum[1]"))


def sources(compute, inputs, shape, element):
    wanted = np.zeros(shape, np.uint32)
    wanted[element] = 0xFFFFFFFF
    plan = Plan([], [regions.dense(Pointer(Space.UB, F32, 0), shape)], compute)
    found, is_exact = Influence().sources(plan, inputs, 0, wanted)
    assert is_exact
    return [np.argwhere(bits).tolist() for bits in found]


def test_perturbing_finds_the_row_and_the_column_of_a_product():
    a, b = np.random.default_rng(0).random((2, 16, 16), np.float32)
    assert sources(np.matmul, [a, b], (16, 16), (3, 5)) == [[[3, k] for k in range(16)], [[k, 5] for k in range(16)]]


def test_perturbing_finds_a_diagonal():
    a = np.random.default_rng(0).random((8, 8), np.float32)
    assert sources(lambda m: m.diagonal().sum(keepdims=True), [a], (1,), 0) == [[[k, k] for k in range(8)]]


def test_a_copy_by_the_host_is_followed_whatever_its_types_and_steps(why):
    text = """
        .gm int16_t x[16] = iota(100)
        .gm int32_t y[8]
        .gm int32_t z[4]
        .host
        .copy y[0:8:2] = x[8:16]
        .copy z = y[4:8]
    """
    pair = 114 + (115 << 16)
    assert spine(why(text, "z[2]")) == [("z[2]", pair, 6), ("y[6]", pair, 5), ("x[14:16]", 114, 1)]
    assert ends(why(text, "z[1]")) == {("unwritten", "y[5]", 0)}


@pytest.mark.parametrize("call", ["TMOV b, a", "TTRANS b, a, tmp", "TROWEXPAND b, a"])
def test_a_moved_value_is_shown_in_its_own_type(why, call):
    tiles = "".join(f".tile Vec float {name}[16, 16] = 2.5\n" for name in ("a", "b", "tmp"))
    answer = json.dumps(why(f".product a2\n{tiles}{call}", "b[1]"))
    assert '"a[' in answer and "uint32_t" not in answer
