"""The vector calls of the C++ API. All cases of a product, and all faulty calls, share one program."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from cpp_api.vector_950_cases import ON_950
from cpp_api.vector_cases import EVERYWHERE, INPUTS, ON_A2

from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SLOT = 2048  # bytes of `out`
C_TYPES = {"f4": "float", "f2": "half", "i2": "int16_t", "i4": "int32_t", "u4": "uint32_t", "u1": "uint8_t"}
CASES = {Product.A2: EVERYWHERE | ON_A2, Product.A950: EVERYWHERE | ON_950}

# A warning lets the kernel go on, so one run finds them all.
WARNINGS = {
    "Add(OUT(float), a, b, 100, 1, {});": "range",
    "Compare(out, a, b, CMPMODE::LT, 100);": "constraint",
    "Select(OUT(float), bits, a, b, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);": "constraint",
    "Transpose(OUT(half), g, spare, {1, 1, 8, 8, TransposeType::TRANSPOSE_ND2ND_B16});": "constraint",
    "Transpose(OUT(half), g, bits, {1, 2, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC});": "out-of-bounds",
    "Extract(OUT(half), n[224], g, 1);": "disputed",
}
ERRORS = {
    "Abs(OUT(float), a, -1);": "range",
    "Abs(OUT(float), a[1], 8);": "alignment",
    "Cast(OUT(int32_t), a, RoundMode::CAST_NONE, 8);": "no-overload",
    "Cast(OUT(int8_t), a, RoundMode::CAST_RINT, 8);": "no-overload",
    "Select(OUT(float), bits, a, 1.0f, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);": "constraint",
    "GatherMask(OUT(float), a, 0, false, 0, {}, kept);": "range",
    "Gather(many, a, offsets, 0, 20000);": "range",
    "Scatter(OUT(float), a, offsets, 0, 8);": "unsupported-product",
    "AddDeqRelu(OUT(half), k, k, 8);": "constraint",
    "Transpose(OUT(half), g, spare, {1, 2, 3, 3, TransposeType::TRANSPOSE_NCHW2NHWC});": "alignment",
}
WARNINGS_ON_950 = {
    "Compare<float, uint8_t, false>(out, a, b, CMPMODE::LT, MASK_PLACEHOLDER, 1, {});": "constraint",
    "ShiftRight(OUT(int32_t), k, 3, 64, 1, {}, true);": "constraint",
    "SetDeqScale(1.0f, -3, true);": "disputed",
}
ERRORS_ON_950 = {
    "Abs(OUT(float), a[1], 8);": "alignment",
    "Cast(OUT(int32_t), a, RoundMode::CAST_NONE, 8);": "no-overload",
    "Cast(OUT(int8_t), a, RoundMode::CAST_RINT, 8);": "no-overload",
    "Cast(OUT(half), k, RoundMode::CAST_NONE, 8);": "constraint",
    "Add(out, bits, bits, 8, 1, {});": "no-overload",
    "Interleave(OUT(half), SPARE(half), g, h, 7);": "range",
}
FAULTS = {
    product: [warnings, *({call: code} for call, code in errors.items())]
    for product, warnings, errors in ((Product.A2, WARNINGS, ERRORS), (Product.A950, WARNINGS_ON_950, ERRORS_ON_950))
}


@pytest.fixture(scope="module")
def built_for(compiler, tmp_path_factory):
    @cache
    def built(product):
        folder = tmp_path_factory.mktemp("vector")
        starts = np.cumsum([0, *(values.nbytes for values in INPUTS.values())])
        faults = FAULTS[product]
        parts = {
            "inputs": [
                f"auto {name} = load<{C_TYPES[values.dtype.str[1:]]}>(data + {start}, {values.size});"
                for start, (name, values) in zip(starts, INPUTS.items())
            ],
            "cases": [f"BEGIN({at}) {code} END({at})" for at, (code, _) in enumerate(CASES[product].values())],
            "faults": [f"if (fault == {at}) {{ {call} THEN }}" for at, calls in enumerate(faults) for call in calls],
        }
        for name, lines in parts.items():
            (folder / f"{name}.inc").write_text("\n".join(lines) + "\n")
        source = shutil.copy(Path(__file__).parent / "kernels" / "vector.asc", folder)
        return build(Sources([str(source)], []), product, folder)

    return built


@pytest.fixture
def record(built_for, tmp_path, monkeypatch):
    """Without automatic synchronisation, so that a barrier or an event that a call lacks is a race."""
    monkeypatch.chdir(tmp_path)
    Path("data").write_bytes(b"".join(values.tobytes() for values in INPUTS.values()))
    return lambda product, *arguments: record_built(built_for(product), Path("t.asm"), Run(arguments, auto_sync=False))


@pytest.mark.parametrize("product", CASES, ids=str)
def test_every_family_gives_what_numpy_does(record, product):
    recording = record(product)
    assert [str(finding) for finding in recording.findings if finding.severity != "note"] == []
    assert recording.ok
    for got, (name, (_, expected)) in zip(np.fromfile("results", "u1").reshape(-1, SLOT), CASES[product].items()):
        got = got.view(expected.dtype)
        wanted = np.pad(expected.ravel(), (0, got.size - expected.size))
        np.testing.assert_allclose(got, wanted, rtol=1e-6 if expected.dtype == "f4" else 0, err_msg=name)


@pytest.mark.parametrize(("product", "number"), [(each, at) for each in FAULTS for at in range(len(FAULTS[each]))])
def test_a_fault_is_found_at_its_line(record, product, number):
    findings = record(product, str(number)).findings
    lines = [Path(f.source.file).read_text().splitlines()[f.source.line - 1] for f in findings]
    found = {line.split("{ ", 1)[1].removesuffix(" THEN }"): f.code for line, f in zip(lines, findings)}
    assert found == FAULTS[product][number]
    assert {f.severity for f in findings} == {"error" if number else "warning"}
