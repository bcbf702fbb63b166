"""`.table`, `.load`, `.store`, `.yield` and `.report`, and the callers of a `.loc`."""

import numpy as np
import pytest
from harness import only_finding, passes, run_silently

TABLES = """
    .gm int32_t x[8] = iota(10)
    .gm int32_t y[8] = 0
    .table int32_t seen[8] = iota(10)
    .table int16_t at[3] = [6, 1, 2]
"""


def test_runs_load_and_store_slices_and_index_sets():
    text = f"""{TABLES}
    .for i in 0..2
      .load x[4 * i:4 * i + 4] = seen[4 * i:4 * i + 4]
    .end
    .load x[at] = [16, 11, 12]
    .load x[7] = seen[7]
    .store y[0:8:4] = seen[2:4]
    .store y[at[0:2]] = -1
    """
    assert run_silently(text)["y"].tolist() == [12, -1, 0, 0, 13, 0, -1, 0]
    finding = only_finding(text, x=np.int32([10, 11, 12, 13, 14, 0, 16, 17]))
    assert finding.code == "diverged" and "`x[5]`" in finding.found


def test_runs_are_checked_as_single_accesses_are():
    passes("""
        .gm float x[64] = 1
        .ub float t[64], u[8]
        .store u[0:8:2] = 2
        .load u[0:8:2] = 2
        .load u[0:8] = 2 if_defined
        .load u[0:8] = 2  #~ undefined
        asc_copy_gm2ub t, x, 128
        .store t[32:64] = 0
        .load t[31:33] = [1, 0]  #~ race
        .load x[60:65] = 1  #~ out-of-bounds
    """)


def test_every_store_of_a_run_stays_in_the_data_cache():
    passes("""
        .gm int32_t x[64] = 0
        .core vector 0
        .store x[0:32] = 1  #~ stale-cache
        asc_dcci_single x
        asc_sync_inter_arrive PIPE_MTE3, 0
        .core vector 1
        asc_sync_inter_arrive PIPE_MTE3, 0
        asc_sync_inter_wait PIPE_S, 0
        .load x[20] = 1
    """)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (".load x = 1", "syntax"),
        (".load x[2:] = 1", "syntax"),
        (".load x[4:2] = 1", "range"),
        (".load x[0:4] = seen", "range"),
        (".load x[0:3] = at", "constraint"),
        (".load x[0:4] = seen[6:10]", "out-of-bounds"),
        (".store seen[0:2] = 1", "syntax"),
        (".store x[at[1:1]] = 1", "range"),
        (".load x[seen] = 0", "out-of-bounds"),
        ("x[0] = seen", "no-overload"),
        (".print seen", "syntax"),
        ('.report error racy "no"', "unknown-name"),
        (".report error race", "syntax"),
    ],
)
def test_a_wrong_line(line, code):
    passes(f"{TABLES}\n    {line}  #~ {code}")


def test_only_a_yield_lets_the_other_cores_run():
    text = ".gm int32_t x[1] = 0\n.core vector 0\n.load x[0] = 0\n{}\n.load x[0] = {}\n"
    text += ".core vector 1\nx[0] = 5  #~ race"
    passes(text.format("", 0))
    passes(text.format(".yield", 5))


def test_a_reported_error_stops_the_run_unless_its_kind_does_not():
    passes("""
        .report warning out-of-bounds "first"  #~ out-of-bounds
        .report error race "second"  #~ race
        .report error not-simulated "third"  #~ not-simulated
        .report error range "never"
    """)
    finding = only_finding('.report error deadlock "no buffer is left" "free one"')
    assert (finding.message, finding.help) == ("no buffer is left", "free one")


def test_a_finding_names_the_callers():
    finding = only_finding('.loc "a.h" 3 from "a.h" 9 from "k.asc" 20\n.assume false')
    callers = [{"file": "a.h", "line": 9}, {"file": "k.asc", "line": 20}]
    assert finding.source == ("a.h", 3)
    assert finding.to_json()["source"] == {"file": "a.h", "line": 3, "callers": callers}
