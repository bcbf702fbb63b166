from pathlib import Path

from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built


def test_a_program_for_the_newer_c_api_gets_its_results(compiler, tmp_path):
    built = build(Sources([str(Path(__file__).with_name("newer.asc"))], []), Product.A950, tmp_path)
    recording = record_built(built, tmp_path / "t.asm", Run([]))
    assert recording.ok and not recording.findings
    assert "v = asc_loadalign in + 64 * i" in (tmp_path / "t.asm").read_text()
