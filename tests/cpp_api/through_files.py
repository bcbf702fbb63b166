"""Runs the programs whose kernels read NAME.in and write NAME.out, in the current folder."""

from pathlib import Path

import numpy as np

from ascsim.recording.record import Run, record_built


def labelled_findings(recording):
    """Returns the code of each error and warning, with the comment that ends its line."""
    return [
        (finding.code, Path(finding.source.file).read_text().splitlines()[finding.source.line - 1].split("// ")[-1])
        for finding in recording.findings
        if finding.severity != "note"
    ]


def check_cases(program, cases):
    """Takes each kernel's input and the arrays in its output by their offsets. Returns the labelled warnings."""
    for name, (data, _) in cases.items():
        data.tofile(f"{name}.in")
    recording = record_built(program, Path("t.asm"), Run())
    assert recording.ok, recording.findings
    for name, (_, arrays) in cases.items():
        got = np.fromfile(f"{name}.out", np.uint8)
        wanted = np.zeros_like(got)
        for offset, array in arrays.items():
            wanted[offset : offset + array.nbytes] = np.frombuffer(array.tobytes(), np.uint8)
        np.testing.assert_array_equal(got, wanted, name)
    return labelled_findings(recording)
