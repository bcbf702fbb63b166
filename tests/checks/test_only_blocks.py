"""`--only-blocks` compares what the chosen blocks wrote, and neither trusts nor blames the rest."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import ascsim
from cli.main import main

HEAD = ".product a2\n.gm float x[256] = iota(0)\n.gm float y[256] = -1\n.gm float z[256]\n"


def launch(target, source, offset="64 * block_idx", before_store=""):
    return f""".launch k blocks=4
.core vector 0..4
.ub float t[64]
asc_copy_gm2ub_sync t, {source} + {offset}, 256
asc_add_scalar_sync t, t, 1, 64
{before_store}
asc_copy_ub2gm_sync {target} + 64 * block_idx, t, 256
"""


def run(text, blocks, **options):
    return ascsim.run(text=HEAD + text, only_blocks=blocks, **options)


def faults(result):
    return [finding.code for finding in result.findings if finding.severity != "note"]


@pytest.mark.parametrize("target", ["y", "z"])
@pytest.mark.parametrize("blocks", ["0, last", [3, 0], (np.int64(0), "last")])
def test_only_what_they_wrote_is_compared(target, blocks):
    result = run(launch(target, "x") + f".host\n.expect {target} = iota(1)", blocks, strict=True)
    assert result.ok and [finding.message for finding in result.findings] == [
        "2 of the 4 blocks of `k` are left out",
        f"128 of the 256 elements of `{target}` are compared",
    ]
    assert result.undefined(target).reshape(4, 64).all(axis=1).tolist() == [False, True, True, False]


def test_a_wrong_result_of_theirs_is_found():
    expected = np.arange(1, 257, dtype=np.float32)
    expected[[70, 200]] = 0
    (mismatch,) = [each for each in run(launch("y", "x"), "3", expect={"y": expected}).findings if each.comparison]
    assert (mismatch.mismatched, mismatch.first_index) == (1, 200)


def test_a_buffer_that_only_other_blocks_write_is_not_compared():
    text = launch("z", "x") + ".core vector 2\nasc_copy_ub2gm_sync y, t, 256\n.host\n.expect y[0:64] = iota(129)"
    assert run(text, None).ok and faults(run(text, 0)) == []


@pytest.mark.parametrize(("offset", "compared"), [("64 * block_idx", 64), ("64 * (3 - block_idx)", 0)])
def test_a_later_launch_is_compared_as_far_as_its_inputs_are_known(offset, compared):
    result = run(launch("y", "x") + launch("z", "y", offset), 0, expect={"z": np.arange(2, 258, dtype=np.float32)})
    assert faults(result) == [] and result.findings[-1].message.startswith(f"{compared} of the 256")


def test_an_atomic_sum_lacks_the_others_and_is_not_compared():
    text = launch("y", "x", "0", "asc_set_atomic_add_float").replace("y + 64 * block_idx", "y")
    text += "asc_set_atomic_none\n.host\n.expect y[0:2] = [3, 7]"
    assert run(text, None, strict=True).ok and faults(run(text, 0)) == []


@pytest.mark.parametrize(
    "text",
    [
        launch("y", "x", before_store="asc_sync_inter_arrive PIPE_V, 0\nasc_sync_inter_wait PIPE_S, 0"),
        launch("y", "x") + ".launch\n.core vector 0..4\n.var float v\nv = y[255 - block_idx]",
        launch("y", "x") + ".host\n.assume y = iota(1)",
    ],
    ids=["barrier", "scalar", "host"],
)
def test_a_kernel_that_depends_on_other_blocks_is_refused(text):
    result = run(text, 0)
    assert run(text, None).ok and faults(result) == ["not-simulated"] and not result.finished


def test_a_block_keeps_its_cube_core_and_both_vector_cores():
    text = """.launch blocks=2
.core cube 0..2
asc_sync_block_arrive PIPE_FIX, 0
.core vector 0..4
asc_sync_block_wait PIPE_S, 0
.ub float t[64] = 5
asc_copy_ub2gm_sync z + 64 * (2 * block_idx + sub_block_idx), t, 256
"""
    result = run(text, "last")
    assert result.ok and result.undefined("z").tolist() == [True] * 128 + [False] * 128


def test_all_blocks_chosen_is_an_ordinary_run():
    assert run(launch("y", "x"), "0,1,2,last").findings == []


@pytest.mark.parametrize("words", [["9"], ["first"], ["-1"], [""], ["0", "--no-checks"]], ids=str)
def test_a_choice_that_cannot_be_run_is_refused(words, tmp_path):
    (tmp_path / "k.asm").write_text(HEAD + launch("y", "x"))
    result = CliRunner().invoke(main, ["run", str(tmp_path / "k.asm"), "--json", "--only-blocks", *words])
    assert result.exit_code == 2 and json.loads(result.stdout)["findings"][0]["help"]


def test_a_timeout_ends_a_run_and_keeps_what_it_found():
    text = HEAD + ".ub float t[64] = 1\nasc_abs t, t, 64\nasc_abs t, t, 64\n.for i in 0..90000000\nasc_sync\n.end"
    result = ascsim.run(text=text, timeout=0.3, allow="limit")
    assert faults(result) == ["race", "limit"] and not result.finished


def test_a_timeout_ends_assembling_too():
    with pytest.raises(ascsim.AssemblyError, match="the time was up"):
        ascsim.run(text=HEAD, timeout=1e-9)
