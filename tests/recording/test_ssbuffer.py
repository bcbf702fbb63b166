"""`__ssbuf__` pointers in a recorded program."""

from pathlib import Path

import pytest

import ascsim
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "ssbuffer.asc"


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    return build(Sources([str(SOURCE)], []), Product.A950, tmp_path_factory.mktemp("ssbuffer"))


@pytest.mark.parametrize("way", ["0: signals", "1: polling"])
def test_letters_reach_the_cube_core_of_their_block(built, tmp_path, way):
    recording = record_built(built, tmp_path / "t.asm", Run([way]))
    assert recording.ok and not recording.findings
    received = ascsim.run(tmp_path / "t.asm")["received"].reshape(2, 16)
    assert received[:, :6].tolist() == [list(range(6)), list(range(100, 106))]


@pytest.mark.parametrize(
    ("way", "code"), [("2: flag too early", "race"), ("3: unsent", "undefined"), ("4: past the end", "out-of-bounds")]
)
def test_faults_are_found(built, tmp_path, way, code):
    assert {finding.code for finding in record_built(built, tmp_path / "t.asm", Run([way])).findings} == {code}
