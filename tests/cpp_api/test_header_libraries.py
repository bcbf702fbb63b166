"""C++ that the vendor's compiler takes and g++ does not, and the user's macros beside our headers."""

from pathlib import Path

import numpy as np

from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "header_library.cpp"


def test_a_library_in_the_manner_of_catlass_builds_and_runs_on_both_kinds_of_core(compiler, tmp_path, capfd):
    built = build(Sources([str(SOURCE)], ["-DN=3", "-DT=float"]), Product.A2, tmp_path)
    recording = record_built(built, tmp_path / "t.asm", Run([]))
    assert recording.ok and {finding.code for finding in recording.findings} == {"undefined"}
    assert any("event's id" in finding.message for finding in recording.findings)
    described, numbers, *cores = capfd.readouterr().out.splitlines()
    assert described == "10 -1 -5 20"
    halves = np.float16([2049, -65504, 2**-24, 3 / 7])
    np.testing.assert_array_equal(np.float32(numbers.split()), [*halves, 1 + 2**-7])
    assert sorted(cores) == ["cube 7168", "vector 9"]
