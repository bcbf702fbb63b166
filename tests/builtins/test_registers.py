"""The 950's register builtins, called from C++."""

import re
from pathlib import Path

import numpy as np
import pytest
from register_cases import CASES, INPUT

import ascsim
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.building.declarations import Declarations
from ascsim.recording.record import Run, record_built

KERNELS = Path(__file__).parent / "kernels"
ROW = 512


def block(case):
    keep = "keep(row, d, all);" if re.match(r"(.*; )?vector_\w+ d\b", case) else ""
    return f"{{ {case} {keep} }} row += ROW_BYTES;\n"


@pytest.fixture(scope="module")
def rows(compiler, tmp_path_factory):
    folder = tmp_path_factory.mktemp("registers")
    (folder / "cases.h").write_text("".join(map(block, CASES)))
    (folder / "x.bin").write_bytes(INPUT)
    built = build(Sources([str(KERNELS / "registers.asc")], [f"-I{folder}"]), None, folder)
    assert record_built(built, folder / "registers.asm", Run([str(folder / "x.bin")])).ok
    result = ascsim.run(folder / "registers.asm")
    assert list(result.findings) == []
    return result["y"].reshape(-1, ROW)


@pytest.mark.parametrize(("number", "case"), list(enumerate(CASES)), ids=list(CASES))
def test_a_builtin_gives_what_numpy_does(rows, number, case):
    expected = np.ravel(CASES[case])
    assert rows[number].tobytes() == expected.tobytes().ljust(ROW, b"\0"), rows[number].view(expected.dtype)


def test_the_count_of_squeezed_bytes_is_read(rows):
    assert rows[-1].view(np.int64)[-1] == 22 * 4


@pytest.fixture(scope="module")
def with_pto(compiler, tmp_path_factory):
    return build(Sources([str(KERNELS / "pto_registers.cpp")]), None, tmp_path_factory.mktemp("pto_registers"))


def test_ptos_registers_are_the_compilers(with_pto, tmp_path):
    assert record_built(with_pto, tmp_path / "k.asm", Run(["0"])).ok
    assert np.array_equal(ascsim.run(tmp_path / "k.asm")["y"], np.arange(72) ** 2)


@pytest.mark.parametrize(("choice", "tag"), [("1", "MODE_MERGING"), ("2", "ROUND_H"), ("3", "BDINTLV")])
def test_a_tag_that_is_not_modelled_is_refused(with_pto, tmp_path, choice, tag):
    (finding,) = record_built(with_pto, tmp_path / "k.asm", Run([choice])).findings
    assert finding.code == "not-simulated" and tag in finding.message


@pytest.mark.parametrize("product", [Product.A2, Product.A950])
def test_the_names_of_tags_are_free_until_a_builtin_takes_them(product):
    text = Declarations({"asc_add"}, {"Mode", "BLK", "Pat"}, product).text()
    assert not re.search(r"\b(Mode|BLK|Pat)\b", text)
