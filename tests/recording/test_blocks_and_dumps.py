"""A recording of only some blocks, its dump points, and its profile."""

from pathlib import Path

import pytest

import ascsim
from asc_isa.products import Product
from ascsim.blocks import BlockChoice
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    source = Path(__file__).parent / "kernels" / "blocks.asc"
    return build(Sources([str(source)]), Product.A2, tmp_path_factory.mktemp("blocks"))


def test_only_the_chosen_blocks_run_and_their_trace_says_so(built, tmp_path, capfd):
    recording = record_built(built, tmp_path / "t.asm", Run(["2"], only_blocks=BlockChoice.of("1,last")))
    assert [line for line in capfd.readouterr().out.splitlines() if "after" in line] == ["after 1 of 6", "after 5 of 6"]
    assert recording.ok and recording.status == 1 and "does not count" in recording.how_it_ended()[0]
    replay = ascsim.run(tmp_path / "t.asm", strict=True)
    assert replay.ok and replay.findings[0].message == "4 of the 6 blocks of `add_step` are left out"
    assert replay["x"][::8].tolist() == [1, 3, 1, 1, 1, 3]


def test_blocks_that_wait_for_each_other_are_refused(built):
    recording = record_built(built, None, Run(["2", "barrier"], only_blocks=BlockChoice.of(0)))
    assert not recording.ok and any("wait for each other" in each.message for each in recording.findings)


def test_a_recordings_output_is_the_reference_for_the_next(built, tmp_path, capfd):
    assert record_built(built, None, Run(["2"])).ok
    (log := tmp_path / "old.log").write_text(capfd.readouterr().out)
    assert log.read_text().splitlines()[:3] == [
        "[AIV Block 0] DumpTensor: desc=5, addr=0x0, data_type=float32, position=UB, dump_size=2",
        "[3.000000, 3.000000]",
        "after 0 of 6",
    ]
    assert len(record_built(built, None, Run(["2"], against=log)).to_json()["dump_points"]) == 6
    (finding,) = record_built(built, None, Run(["2.5"], against=log)).findings
    assert (finding.code, finding.related[0].source.line) == ("mismatch", 21)
    assert record_built(built, None, Run(["2.5"], against=log, tolerances={"atol": 1})).ok


def test_a_shape_lays_out_what_is_printed_and_is_read_back(built, tmp_path, capfd):
    assert record_built(built, None, Run(["-2"])).ok
    (log := tmp_path / "old.log").write_text(capfd.readouterr().out)
    printed = [line.replace("-1.000000", "x") for line in log.read_text().splitlines()[3:14] if "desc" not in line]
    assert printed == [
        *("[[[x,x,x]],", "[[x,x,x]]]"),
        *("shape is [2, 1, 3], dumpSize is 8, dumpSize is greater than shapeSize.", "[[[x,x,x]],", "[[x,x,x]]]"),
        *("shape is [2, 1, 3], dumpSize is 4, data is not enough.", "[[[x,x,x]],", "[[x,-,-]]]"),
    ]
    again = record_built(built, tmp_path / "t.asm", Run(["-2"], against=log))
    assert [(each["status"], each["remark"]) for each in again.to_json()["dump_points"]] == [("agree", "")] * 9
    other = record_built(built, None, Run(["-3"], against=log)).to_json()["dump_points"]
    assert [point["mismatched"] for point in other if point["desc"] != 5] == [6, 6, 4]


def test_a_recording_has_the_profile_of_its_trace(built, tmp_path):
    recording = record_built(built, tmp_path / "t.asm", Run(["2"]))
    assert recording.profile(clock_ghz=1).to_json() == ascsim.profile(tmp_path / "t.asm", clock_ghz=1).to_json()


def test_ascendc_dump_0_silences_the_kernel_and_not_the_host(compiler, tmp_path, capfd):
    source = Path(__file__).parent / "kernels" / "dumps_off.asc"
    recording = ascsim.record(source, tmp_path / "t.asm", product="a2")
    assert recording.ok and capfd.readouterr().out == "the host has 4\n"
    assert "asc_dump" not in (tmp_path / "t.asm").read_text()
