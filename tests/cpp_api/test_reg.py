"""The C++ API's `Reg` namespace, which only the 950 has."""

import re
from pathlib import Path

import numpy as np
import pytest
from reg_api_cases import CASES, Roughly
from register_cases import INPUT, floats

import ascsim
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "reg.asc"
ROW = 512


def block(case):
    keep = "keep(row, d, all);" if re.match(r"(MaskReg|\w+<\w+>) d\b", case) else ""
    return f"{{ {case} {keep} }} row += ROW_BYTES;\n"


@pytest.fixture(scope="module")
def record(compiler, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reg")
    (folder / "cases.h").write_text("".join(map(block, CASES)))
    (folder / "x.bin").write_bytes(INPUT)
    built = build(Sources([str(SOURCE)], [f"-I{folder}"]), None, folder)

    def record(is_faulty):
        path = folder / f"reg_{is_faulty:d}.asm"
        record_built(built, path, Run([str(folder / "x.bin"), f"{is_faulty:d}"]))
        return path

    return record


@pytest.fixture(scope="module")
def trace(record):
    return record(is_faulty=False)


@pytest.fixture(scope="module")
def rows(trace):
    result = ascsim.run(trace)
    assert list(result.findings) == []
    return result["y"].reshape(-1, ROW)


@pytest.mark.parametrize(("number", "case"), list(enumerate(CASES)), ids=list(CASES))
def test_a_call_gives_what_numpy_does(rows, number, case):
    expected = CASES[case]
    if isinstance(expected, Roughly):
        found = rows[number].view(expected.values.dtype)[: len(expected.values)]
        np.testing.assert_allclose(found, expected.values, rtol=expected.tolerance)
    else:
        expected = np.ravel(expected)
        assert rows[number].tobytes() == expected.tobytes().ljust(ROW, b"\0"), rows[number].view(expected.dtype)


def test_a_loop_takes_its_count_down_and_moves_its_pointer(rows):
    assert np.array_equal(rows[-4:-2].view(np.float32).ravel(), np.pad(2 * floats[:250], (0, 6)))


def test_the_count_of_squeezed_bytes_is_read(rows):
    assert rows[-1].view(np.int64)[-1] == 22 * 4


def test_a_loop_stays_one_and_its_registers_keep_their_names(trace):
    text = trace.read_text()
    assert len(re.findall(r"asc_add twice, given, given, tail\b", text)) == 1
    assert re.search(r"offset = asc_update_addr_reg_b32 64, index=\[\w+\]", text)


def test_the_rules_are_findings_at_the_users_line(record):
    lines = SOURCE.read_text().splitlines()
    findings = ascsim.run(record(is_faulty=True)).findings
    found = {(each.severity, each.code, lines[each.source.line - 1].partition("// ")[2]) for each in findings}
    assert found == {
        ("warning", "constraint", "warns if `first` is not 0"),
        ("warning", "constraint", "warns"),
        ("warning", "constraint", "fails"),
        ("error", "constraint", "fails"),
    }
