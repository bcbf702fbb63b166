"""The maths library against NumPy, and its findings. Without auto-sync, so its own steps must be ordered."""

from pathlib import Path

import numpy as np
import pytest
from libraries.maths_cases import cases_for

import ascsim
from ascsim.testing import assert_clean

SOURCE = Path(__file__).with_name("maths.cpp")
SLOT = 2048


@pytest.fixture(scope="module", params=["a2", "950"])
def built(request, tmp_path_factory):
    folder, cases = tmp_path_factory.mktemp("maths"), cases_for(request.param)
    lines = [f"CASE({case.result_type}, {case.source_type}, ({case.sizing or 0}), {case.call})" for case in cases]
    (folder / "cases.h").write_text("\n".join(lines))
    return ascsim.compile(SOURCE, request.param, include=[folder], auto_sync=False), cases, request.param


def in_slot(array):
    return array.tobytes().ljust(SLOT, b"\0")


def test_values_with_the_least_scratch_space(built):
    program, cases, _ = built
    given = b"".join(b"".join(map(in_slot, case.sources)).ljust(3 * SLOT, b"\0") for case in cases)
    results = np.zeros((len(cases), SLOT), np.uint8)
    assert_clean(program.run_cases(np.frombuffer(given, np.uint8).copy(), results, np.zeros(len(cases), np.uint32)))
    for case, result in zip(cases, results):
        got, beyond = np.split(result.view(case.expected.dtype), [len(case.expected)])
        label = f"{case.call} of {case.source_type}"
        assert not beyond.any(), label
        if got.dtype.kind in "biu":
            np.testing.assert_array_equal(got, case.expected, label)
        else:
            got, expected = got.astype(float), case.expected.astype(float)
            np.testing.assert_allclose(got, expected, case.tolerance, case.tolerance, err_msg=label)


def misuse(program, fatal):
    """Returns each finding's severity and code, and the comment on its line."""
    result = program.misuse[1](np.zeros(3 * SLOT, np.uint8), np.zeros(SLOT, np.uint8), fatal)
    lines = SOURCE.read_text().splitlines()
    return {
        (finding.severity, finding.code, lines[finding.source.line - 1].partition("// ")[2])
        for finding in result.findings
        if finding.severity != "note"
    }


def test_findings(built):
    program, _, product = built
    expected = {("warning", "overlap", "works in place"), ("warning", "range", "large angle")}
    if product == "a2":
        spoilt_by_reuse = ("warning", "undefined", "")
        expected |= {("warning", "race", "no barrier behind `Log`"), spoilt_by_reuse}
    assert misuse(program, 0) == expected


@pytest.mark.parametrize("built", ["a2"], indirect=True)
@pytest.mark.parametrize(
    ("fatal", "code", "label"),
    [
        (1, "out-of-bounds", "little scratch"),
        (2, "alignment", "ragged rows"),
        (3, "no-overload", "integers"),
        (4, "unsupported-product", "only on the 950"),
        (5, "overlap", "fails in place"),
        (6, "overlap", "shifted"),
        (7, "overlap", "scratch in the source"),
    ],
)
def test_refusals(built, fatal, code, label):
    assert misuse(built[0], fatal) == {("error", code, label)}
