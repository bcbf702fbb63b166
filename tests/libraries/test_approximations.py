"""A mismatch names the library calls that had a hand in it, if their arithmetic is not the vendor's."""

import numpy as np
import pytest
from harness import findings

import ascsim

TRACE = """.product a2
.gm float y[64]
.gm float z[64]
.ub float a[64] = 1
.ub float b[64] = 2
approximated (uint8_t*)a, 128
asc_add_sync a, a, b, 64
asc_copy_ub2gm y, a, 256
asc_copy_ub2gm z, b, 256
"""
CALL = 6


def blamed(finding):
    return [note.line for note in finding.related if "library call" in note.message]


@pytest.mark.parametrize(
    ("place", "lines"), [("y", [CALL]), ("y[31:33]", [CALL]), ("y[32:64]", []), ("z", [])], ids=str
)
def test_only_elements_that_depend_on_the_call_name_it(place, lines):
    (finding,) = findings(f"{TRACE}.expect {place} = 9")
    assert (finding.code, blamed(finding)) == ("mismatch", lines)


def test_a_golden_names_it_too_even_without_the_checks():
    (finding,) = ascsim.run(text=TRACE, checks=False, expect={"y": np.zeros(64, np.float32)}).findings
    assert blamed(finding) == [CALL]


def test_a_long_run_is_not_followed_and_says_so(monkeypatch):
    monkeypatch.setattr("ascsim.approximations._MOST_STEPS_FOLLOWED", 2)
    (finding,) = findings(f"{TRACE}.expect z = 9")
    assert "may have had a hand" in finding.related[-1].message


def test_right_results_get_no_word_of_it():
    assert findings(f"{TRACE}.expect y = 3") == []


def test_scratch_space_is_undefined_afterwards():
    (finding,) = findings(".product a2\n.ub float a[64] = 1\noverwrite_scratch (uint8_t*)a, 32\n.expect a = 1")
    assert finding.code == "undefined" and "a[0:8]" in finding.message
