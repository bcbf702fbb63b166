"""Runs the cases of kernels/array_cases/, for the libraries that reduce, quantise, sort and rearrange arrays.

One program for each chip has them all, since compiling takes longer than running.
"""

import struct
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import ascsim

FOLDER = Path(__file__).parent / "kernels" / "array_cases"
PRODUCTS = ["a2", "950"]
_RECORD = struct.Struct("64s8I4I2I")  # as `Case` in bench.h


class Case(NamedTuple):
    name: str
    numbers: tuple
    inputs: tuple
    outputs: tuple  # what is expected; masked elements may hold anything
    rtol: float = 0


@cache
def _program(product):
    return ascsim.compile(FOLDER / "cases.asc", product=product, auto_sync=False)


def _filled(values, length):
    return [*values, *[0] * (length - len(values))]


def launch(product, cases):
    """Returns the recording, whose buffer `out` has each case's outputs in turn."""
    records = b"".join(
        _RECORD.pack(
            case.name.encode(),
            *_filled(case.numbers, 8),
            *_filled([array.nbytes for array in case.inputs], 4),
            *_filled([array.nbytes for array in case.outputs], 2),
        )
        for case in cases
    )
    given = np.frombuffer(b"".join(array.tobytes() for case in cases for array in case.inputs), np.uint8).copy()
    out = np.zeros(sum(array.nbytes for case in cases for array in case.outputs), np.uint8)
    return _program(product).run_cases(np.frombuffer(records, np.uint8).copy(), len(cases), given, out)


def _findings(recording):
    """Returns the errors and warnings, apart from those about copying out the undefined padding of an output."""
    return [
        finding
        for finding in recording.findings
        if finding.severity != "note" and (finding.code, Path(finding.source.file).name) != ("undefined", "cases.asc")
    ]


def check(product, cases):
    """Each case must give its outputs, as defined data, and without any finding."""
    cases = list(cases)
    recording = launch(product, cases)
    assert recording.ok and not _findings(recording), _findings(recording)
    out, undefined, at = recording["out"], recording.undefined("out"), 0
    for case in cases:
        for expected in case.outputs:
            label, counts = f"{case.name} {case.numbers}", ~np.ma.getmaskarray(expected).ravel()
            got = out[at : at + expected.nbytes].view(expected.dtype)[counts]
            wanted = np.ma.getdata(expected).ravel()[counts]
            assert not undefined[at : at + expected.nbytes].reshape(expected.size, -1)[counts].any(), label
            if case.rtol:
                np.testing.assert_allclose(got, wanted, case.rtol, err_msg=label)
            else:
                np.testing.assert_array_equal(got.view(f"u{got.itemsize}"), wanted.view(f"u{got.itemsize}"), label)
            at += expected.nbytes


def codes(product, cases):
    """Returns the codes of the errors and warnings, each of which must name a line of the cases' own source."""
    findings = _findings(launch(product, cases))
    assert all(Path(finding.source.file).parent == FOLDER for finding in findings), findings
    return [finding.code for finding in findings]


def padded(matrix, multiple, fill=None):
    """Lengthens each row to a multiple, with `fill` or with masked elements."""
    widths = [(0, 0)] * (matrix.ndim - 1) + [(0, -matrix.shape[-1] % multiple)]
    if fill is not None:
        return np.pad(matrix, widths, constant_values=fill)
    return np.ma.array(np.pad(matrix, widths), mask=np.pad(np.zeros(matrix.shape, bool), widths, constant_values=True))


def numbers(rng, shape, dtype, low=-100, high=100):
    is_integer = np.issubdtype(dtype, np.integer)
    return (rng.integers(low, high, shape) if is_integer else rng.uniform(low, high, shape)).astype(dtype)
