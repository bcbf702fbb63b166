"""On-chip arrays, scalar accesses and call stacks in ordinary C++. One build serves all but the refusals."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import ascsim
from asc_isa.faults import Fault
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, Translation, build
from ascsim.recording.building.toolchain import Compiler
from ascsim.recording.record import Run, record_built
from cli.main import main

SOURCE = Path(__file__).parent / "kernels" / "language.asc"


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    sources = Sources([str(SOURCE)], [f"-I{SOURCE.parent / 'include'}"])
    return build(sources, Product.A2, tmp_path_factory.mktemp("language"))


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "t.asm"


def line_of(label):
    lines = SOURCE.read_text(encoding="utf-8").splitlines()
    return next(at for at, line in enumerate(lines, 1) if line.endswith(f"// {label}"))


def test_each_array_that_is_alive_has_bytes_of_its_own(built, trace):
    recording = record_built(built, trace, Run(["arrays"]))
    assert recording.ok and not recording.findings
    assert ascsim.run(trace)["输出"][:12].tolist() == [0, 1, 2, 3, 4, 5, 6, 123, 123, 256, 3, 3]


def test_extern_arrays_share_the_dynamic_ub(built, trace):
    recording = record_built(built, trace, Run(["dynamic", "170000"]))
    assert recording.ok and not recording.findings
    assert ascsim.run(trace)["x"][:6].tolist() == [1, 2, 256, 6, 512, 3]


@pytest.mark.parametrize(
    ("size", "code", "said"),
    [
        (0, "not-simulated", "after an `extern` one"),
        (160000, "out-of-bounds", "writes outside `rest`"),
        (190000, "out-of-bounds", "beside the launch's dynamic UB"),
        (200000, "out-of-bounds", "`rest` does not fit in UB"),
    ],
)
def test_the_size_of_dynamic_ub_counts(built, trace, size, code, said):
    finding = record_built(built, trace, Run(["dynamic", str(size)])).findings[0]
    assert finding.code == code and said in finding.message


@pytest.mark.parametrize(("arguments", "codes"), [([], {"stale-cache"}), (["through copies"], {"race", "stale-cache"})])
def test_a_core_that_polls_lets_the_others_run_and_has_its_own_variables(built, trace, arguments, codes):
    recording = record_built(built, trace, Run(["polling", *arguments]))
    assert recording.status == 0 and {finding.code for finding in recording.findings} == codes
    assert ascsim.run(trace)["x"][:48:16].tolist() == [5, 6, 7]


def test_a_scalar_loop_is_one_line_over_a_table(built, trace):
    assert record_built(built, trace, Run(["sums"])).ok
    lines = {line.strip() for line in trace.read_text().splitlines()}
    assert {
        ".load in[0:64] = in_loaded[64 * i:64 + 64 * i]",
        ".store out[0:64] = out_stored[64 * i:64 + 64 * i]",
    } <= lines
    x = np.arange(256, dtype=np.float32) ** 2 % 7
    assert np.array_equal(ascsim.run(trace)["x"], x.reshape(4, 64).cumsum(axis=1).ravel())
    x[130] += 1
    assert "`in[2]`" in ascsim.run(trace, inputs={"x": x}).findings[0].found


@pytest.mark.parametrize("code", ["undefined", "race"])
def test_a_run_of_loads_is_checked_and_its_finding_has_the_call_stack(built, trace, code):
    (finding,) = record_built(built, trace, Run(["faulty", code])).findings
    source = finding.to_json()["source"]
    assert finding.code == code and source["line"] == line_of("peek")
    assert source["callers"] == [{"file": str(SOURCE), "line": line_of(each)} for each in ("total", "caller")]
    assert f"called from {SOURCE}:{line_of('caller')}" in CliRunner().invoke(main, ["run", str(trace)]).stdout


@pytest.mark.parametrize(
    ("fault", "code"), [("neighbour", "out-of-bounds"), ("endless", "out-of-bounds"), ("library", "not-simulated")]
)
def test_a_faulty_scalar_access_is_found_at_its_line(built, trace, fault, code):
    findings = record_built(built, trace, Run(["faulty", fault])).findings
    assert [(finding.code, finding.source.line) for finding in findings] == [(code, line_of(fault))]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("struct S { static __ubuf__ float shared[8]; };", "`shared` is on the chip, and cannot be a static member"),
        ("void f() { __ssbuf__ int box[8]; }", "`box` is on the chip, and the vendor's compiler places nothing in SSB"),
        ("template <int I> __ubuf__ float each[8];", "`each` is on the chip, and cannot be a variable template"),
        (
            "template <int N, class T> __aicore__ void f() { T row[N]; }\nvoid g() { f<8, __ubuf__ float>(); }",
            "`row` is on the chip, and gets its address space from a template argument",
        ),
    ],
)
def test_an_array_that_cannot_be_placed_is_refused_by_name(compiler, tmp_path, text, said):
    (tmp_path / "k.asc").write_text(f"\n{text}")
    translation = Translation(Compiler("gnu++17"), Sources([str(tmp_path / "k.asc")]))
    with pytest.raises(Fault, match=f"k.asc:2: {said}"):
        translation.plain_sources(translation.preprocess(Product.A2))


def test_names_that_a_missing_header_would_have_brought_are_not_listed_if_we_have_them(compiler, tmp_path):
    (tmp_path / "k.asc").write_text('#include "kernel_moon.h"\nvoid f() { TPipe pipe; FlyToMoon(); }')
    done = CliRunner().invoke(main, ["record", str(tmp_path / "k.asc"), "-o", str(tmp_path / "k.asm"), "--json"])
    assert json.loads(done.stdout)["findings"][0]["message"] == "ascsim does not have `kernel_moon.h`, `FlyToMoon`"


def test_all_compile_errors_are_shown_and_the_vendors_names_are_listed_once(compiler, tmp_path):
    typos = "".join(f"typo{number} = blockDim;\n" for number in range(30))
    (tmp_path / "k.asc").write_text(f"int main() {{ int blockDim = 8;\n{typos} asc_sink(); aclrtFly(); asc_sink(); }}")
    done = CliRunner().invoke(main, ["record", str(tmp_path / "k.asc"), "-o", str(tmp_path / "k.asm"), "--json"])
    missing, errors = json.loads(done.stdout)["findings"]
    assert done.exit_code == 2 and "typo0" in errors["message"] and "typo29" in errors["message"]
    assert (missing["code"], missing["message"]) == ("not-simulated", "ascsim does not have `asc_sink`, `aclrtFly`")
