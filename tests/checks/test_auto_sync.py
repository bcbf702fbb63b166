"""The compiler's automatic synchronisation orders what the vendor's table lists, and nothing else."""

import pytest
from harness import findings, passes

HEAD = """
.product a2
.gm float x[64] = 1
.gm float y[64] = 0
.launch k {}
.core vector 0
.ub float a[64] = 1, b[64] = 2
.var float v
"""
WRITES = {"S": "a[0] = 3", "V": "asc_duplicate a, 3, 64", "MTE2": "asc_copy_gm2ub a, x, 256"}
READS = {"S": "v = a[0]", "V": "asc_add b, a, a, 64", "MTE3": "asc_copy_ub2gm y, a, 256"}
PAIRS = [(w, r, WRITES[w], READS[r]) for w in WRITES for r in READS if (w, r) != ("S", "S")]
PAIRS += [(r, w, READS[r], WRITES[w]) for w in WRITES for r in READS if r != "S"]
PAIRS += [("MTE2", "MTE2", WRITES["MTE2"], "asc_copy_gm2ub a, y, 256")]


def races(options, *lines):
    return [each for each in findings(HEAD.format(options) + "\n".join(lines)) if each.code == "race"]


@pytest.mark.parametrize(("first_pipe", "second_pipe", "first", "second"), PAIRS)
def test_pairs_of_pipes(first_pipe, second_pipe, first, second):
    is_covered = "S" in (first_pipe, second_pipe) or first_pipe == second_pipe == "V"
    assert races("", first, second)
    assert bool(races("auto_sync=true", first, second)) != is_covered
    assert races("auto_sync=true", '.loc "k" 1 raw', first, '.loc "k" 2', second)
    assert races("auto_sync=true", '.loc "k" 1', first, '.loc "k" 2 raw', second)


def test_what_the_scalar_unit_has_waited_for_is_done_for_later_calls():
    lines = "asc_add b, a, a, 64", "{}", "asc_copy_gm2ub a, x, 256"
    assert not races("auto_sync=true", "\n".join(lines).format("v = b[0]"))
    assert races("auto_sync=true", "\n".join(lines).format("v = y[0]"))  # no conflict, so no event


def test_it_holds_on_the_fast_path_and_not_on_a_cube_core():
    assert not races("auto_sync=true", ".for i in 0..9", "asc_add b, a, a, 64", "asc_add a, b, b, 64", ".end")
    passes("""
        .gm half x[16] = 1
        .launch k auto_sync=true
        .core cube 0
        .l1 half t[16] = 2
        .var half v
        asc_copy_l12gm x, t, 1, 1, 0, 0
        v = x[0]  #~ race
    """)
