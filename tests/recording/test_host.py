"""The host's copies, streams and events. One build serves all the tests."""

from pathlib import Path

import numpy as np
import pytest

import ascsim
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "host.asc"
LINES = {line.rpartition("// ")[2]: at for at, line in enumerate(SOURCE.read_text().splitlines(), 1)}
OTHER = np.arange(256, dtype=np.float32)[::-1] + 0.5


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    return build(Sources([str(SOURCE)], []), Product.A2, tmp_path_factory.mktemp("host"))


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "host.asm"


def summary(findings):
    return [(each.severity, each.code, each.source.line) for each in findings]


@pytest.mark.parametrize("scenario", ["every_way_to_wait", "round_trips", "rows", "answers", "halves"])
def test_a_right_host_passes_its_own_check_without_a_finding(built, trace, scenario):
    recording = record_built(built, trace, Run([scenario]))
    assert (recording.status, recording.findings) == (0, [])


@pytest.mark.parametrize(
    ("scenario", "later", "earlier"),
    [
        ("two_streams", "load", "store"),
        ("default_stream", "load", "store"),
        ("no_wait", "result", "store"),
        ("upload_elsewhere", "load", "upload"),
        ("free_device", "free_device", "load"),
    ],
)
def test_a_race_in_global_memory_names_both_lines(built, trace, scenario, later, earlier):
    recording = record_built(built, trace, Run([scenario]))
    assert (recording.status, summary(recording.findings)) == (0, [("error", "race", LINES[later])])
    assert recording.findings[0].related[0].source.line == LINES[earlier]


@pytest.mark.parametrize(
    ("scenario", "later", "copy"),
    [
        ("free_pinned", "free_pinned", "upload"),
        ("write_pinned", "write_pinned", "upload"),
        ("library_writes_pinned", "library_writes_pinned", "upload"),
        ("read_pinned", "read_pinned", "download"),
        ("pinned_on_two_streams", "upload", "download"),
    ],
)
def test_a_race_in_pinned_memory_names_the_copy(built, trace, scenario, later, copy):
    findings = record_built(built, trace, Run([scenario])).findings
    assert summary(findings) == [("error", "race", LINES[later])]
    assert findings[0].message.endswith(f"host.asc:{LINES[copy]}")


@pytest.mark.parametrize(
    ("scenario", "severity", "code", "label"),
    [
        ("destroyed", "error", "constraint", "destroyed"),
        ("wait_first", "error", "not-simulated", "wait_first"),
        ("graph", "error", "not-simulated", "graph"),
        ("past_padding", "error", "out-of-bounds", "block"),
        ("copy_undefined", "warning", "undefined", "store"),
    ],
)
def test_other_findings(built, trace, scenario, severity, code, label):
    assert summary(record_built(built, trace, Run([scenario])).findings) == [(severity, code, LINES[label])]


def test_reading_the_padding_is_a_warning(built, trace):
    recording = record_built(built, trace, Run(["padding"]))
    overruns = [each for each in summary(recording.findings) if each[1] == "out-of-bounds"]
    assert overruns == [("warning", "out-of-bounds", LINES[label]) for label in ("block", "scalar", "padded")]
    assert recording.status == 0


def test_a_device_copy_follows_other_inputs(built, trace):
    assert record_built(built, trace, Run(["copy"])).ok
    result = ascsim.run(trace, inputs={"staging": OTHER})
    assert not result.findings
    assert np.array_equal(result["y"], 2 * OTHER)


def test_an_upload_over_other_inputs_is_a_warning(built, trace):
    assert not record_built(built, trace, Run(["warm_up"])).findings
    findings = ascsim.run(trace, inputs={"x": OTHER}).findings
    assert summary(findings) == [("warning", "overwritten-input", LINES["upload"])]
