"""Packaged operators, and the tests that are written for the vendor's CPU twin."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import ascsim
from asc_isa.faults import Fault
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, Translation, build
from ascsim.recording.building.per_unit import binutils, rename_symbols
from ascsim.recording.building.toolchain import Compiler
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "operator.cpp"


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    sources = Sources([str(SOURCE)], ["-include", str(SOURCE.with_name("operator_tiling.h"))])
    return build(sources, Product.A2, tmp_path_factory.mktemp("operator"))


def line_of(label):
    return next(at for at, text in enumerate(SOURCE.read_text().splitlines(), 1) if text.endswith(f"// {label}"))


def test_each_key_reads_its_tiling_data_and_the_trace_has_what_the_host_wrote(built, tmp_path, capfd):
    x = np.array([5, -7, 0, 9, 100, 0, 2, 1], np.int32)
    x.tofile(tmp_path / "x.bin")
    recording = record_built(built, tmp_path / "t.asm", Run(["keys", str(tmp_path / "x.bin")]))
    assert recording.ok and not recording.findings and not recording.remarks
    *rows, keys = [list(map(int, line.split())) for line in capfd.readouterr().out.splitlines()]
    changed_by_host = np.where(np.arange(8) == 2, -1, 1000 * x)
    np.testing.assert_array_equal(rows, [3 * x + 10, x + 20, 3 * x + 20, 1000 * x, changed_by_host + 20])
    assert keys == [3 | 1 << 8 | 4 << 9 | 1 << 13, 6 << 9]

    text = (tmp_path / "t.asm").read_text()
    assert ".set y[2:3] = -1" in text and text.count(".launch affine") == 5
    (tmp_path / "t.asm").write_text(text.replace("asc_mul_scalar", "asc_add_scalar"))
    assert "mismatch" in {finding.code for finding in ascsim.run(tmp_path / "t.asm").findings}


def test_the_cores_are_those_of_the_mode_or_else_of_the_kernels_type_for_its_key(built, tmp_path, capfd):
    recording = record_built(built, tmp_path / "t.asm", Run(["cores"]))
    wanted = "cube10  cube11 vector11 vector11  cube12 vector12  cube20 vector20  vector33 vector33"
    assert capfd.readouterr().out.split() == wanted.split()
    assert {(finding.severity, finding.source.line) for finding in recording.findings} == {
        ("warning", line_of("roll call"))
    }
    host_pointer, wrong_mode = (finding.message for finding in recording.findings)
    assert "`more` points at the host's memory" in host_pointer
    assert "1 cube and 1 vector cores on a chip" in wrong_mode


def test_the_workspace_argument_is_the_users_alone(built, tmp_path, capfd):
    assert record_built(built, tmp_path / "t.asm", Run(["workspace"])).ok
    assert capfd.readouterr().out.split() == ["0", "7", *"000000"]


def test_a_constant_table_is_a_buffer_of_the_trace(built, tmp_path, capfd):
    recording = record_built(built, tmp_path / "t.asm", Run(["table"]))
    assert recording.ok and not recording.findings
    assert capfd.readouterr().out.split() == [str(number**2) for number in range(8)]
    assert " table[" in (tmp_path / "t.asm").read_text()


@pytest.mark.parametrize(
    ("test", "label", "code"),
    [
        ("small", "store", "out-of-bounds"),
        ("other struct", "other struct", "not-simulated"),
        ("host overrun", "host overrun", "out-of-bounds"),
        ("freed", "freed", "out-of-bounds"),
        ("freed twice", "freed twice", "out-of-bounds"),
        ("undeclared", "undeclared", "range"),
        ("threads", "threads", "not-simulated"),
    ],
)
def test_a_fault_is_found_at_its_line(built, tmp_path, test, label, code):
    recording = record_built(built, tmp_path / "t.asm", Run([test]))
    assert [(finding.code, finding.source.line) for finding in recording.findings] == [(code, line_of(label))]


def translated(tmp_path, body, name="op.cpp"):
    source = tmp_path / name
    source.write_text(f'#include "ascsim/cpp/operator/operator.h"\n__global__ void op(GM_ADDR t) {{ {body} }}\n')
    translation = Translation(Compiler("gnu++17"), Sources([str(source)]))
    return translation.plain_sources(translation.preprocess(Product.A950))[0]


def test_tiling_data_has_the_registered_struct(compiler, tmp_path):
    assert "mine::Plan plan;" in translated(tmp_path, "REGISTER_TILING_DEFAULT(mine::Plan); GET_TILING_DATA(plan, t);")
    with pytest.raises(Fault, match=r"op.cpp:2: `GET_TILING_DATA` does not know"):
        translated(tmp_path, "GET_TILING_DATA(plan, t);")


def test_gcc_gets_a_templates_own_trait_by_its_address(compiler, tmp_path):
    text = translated(tmp_path, "static constexpr CastTrait even = {}; Cast<half, float, even>(a, b); use(a, even);")
    assert ("float, *&even>" in text) != Compiler("gnu++17").is_clang and "use(a, even)" in text


@pytest.mark.parametrize(("name", "wanted"), [("op.cpp", "use(27);"), ("op.asc", "use(DT_BF16);")])
def test_the_numbers_of_types_are_macros_only_in_an_operators_build(compiler, tmp_path, name, wanted):
    assert wanted in translated(tmp_path, "use(DT_BF16);", name)


def test_the_cube_cores_copy_of_a_source_registers_no_test(compiler, tmp_path):
    copy = tmp_path / "copy.o"
    source = "void* MakeAndRegisterTestInfo(int); void* registered = MakeAndRegisterTestInfo(1);"
    subprocess.run(["c++", "-xc++", "-c", "-", "-o", copy], input=source, text=True, check=True)
    rename_symbols([copy], tmp_path)
    needed = binutils("nm", "--undefined-only", str(copy))
    assert "ascsim_skip_test" in needed and "MakeAndRegisterTestInfo" not in needed
