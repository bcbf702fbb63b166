"""Programs that go wrong. One build serves all the tests."""

import os
from pathlib import Path

import numpy as np
import pytest

import ascsim
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.live import polling
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "faults.asc"


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    sources = Sources([str(SOURCE)], [f"-I{SOURCE.parent / 'include'}"])
    return build(sources, Product.A2, tmp_path_factory.mktemp("faults"))


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "faults.asm"


def line_of(label):
    return next(at for at, line in enumerate(SOURCE.read_text().splitlines(), 1) if line.endswith(f"// {label}"))


def replayed(trace):
    try:
        return ascsim.run(trace).findings
    except ascsim.AssemblyError as error:
        return error.findings


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("narrow", "range"),
        ("bounds", "out-of-bounds"),
        ("deadlock", "deadlock"),
        ("refused", "not-simulated"),
        ("product", "unsupported-product"),
        ("null", "out-of-bounds"),
        ("huge", "out-of-bounds"),
        ("blocks", "range"),
        ("overread", "out-of-bounds"),
        ("crash", "diverged"),
        ("poll", "diverged"),
    ],
)
def test_the_trace_ends_at_the_fault_and_replays_to_it(built, trace, monkeypatch, fault, code):
    monkeypatch.setattr(polling, "MOST_IDLE_POLLS", 50)
    recording = record_built(built, trace, Run([fault]))
    assert not recording.ok and recording.stopped
    assert [(finding.code, finding.source.line) for finding in recording.findings] == [(code, line_of(fault))]
    assert replayed(trace) == recording.findings
    text = trace.read_text()
    assert ("asc_copy_gm2ub_sync tile, x, 256" in text) == (fault != "blocks")
    assert ("asc_add_sync" in text) == (fault in ("deadlock", "overread"))


@pytest.mark.parametrize(("fault", "code"), [("peek", "constraint"), ("freed", "out-of-bounds")])
def test_the_host_misuses_a_device_pointer(built, trace, fault, code):
    recording = record_built(built, trace, Run([fault]))
    assert [finding.code for finding in recording.findings] == [code] and not recording.ok
    assert fault == "freed" or recording.findings[0].line == line_of(fault)


def test_a_raw_address_in_the_stack_is_a_warning(built, trace):
    recording = record_built(built, trace, Run(["stack"]))
    assert recording.status == 0
    assert [each.source.line for each in recording.findings if each.code == "not-simulated"] == [line_of("stack")]


def test_a_slight_overrun_is_reported_though_the_program_goes_on_as_on_a_chip(built, trace):
    recording = record_built(built, trace, Run(["slight"]))
    assert (recording.ok, recording.status) == (False, 0)
    assert [(each.code, each.source.line) for each in recording.findings] == [("out-of-bounds", line_of("slight"))]


def test_a_program_is_stopped_when_its_time_is_up(built, trace):
    recording = record_built(built, trace, Run(["endless"], timeout=0.3))
    assert not recording.ok and "the time was up" in recording.stopped
    assert replayed(trace) == recording.findings


def test_leaving_from_inside_a_kernel_is_no_success(built, trace):
    recording = record_built(built, trace, Run(["exit"]))
    assert not recording.ok and "ended in a kernel" in recording.stopped


def test_the_programs_own_failure_counts(built, trace):
    recording = record_built(built, trace, Run(["wrong"]))
    assert (recording.ok, recording.status, recording.findings) == (False, 3, [])


def test_what_the_host_read_before_it_went_on_is_assumed(built, trace):
    x = np.float32([5] + [0] * 63)
    assert record_built(built, trace, Run(["once"])).ok
    assert ascsim.run(trace, inputs={"x": x})["x"][0] == 10
    assert record_built(built, trace, Run(["again"])).launches == 3
    assert ascsim.run(trace)["x"][0] == 16
    assert [finding.code for finding in ascsim.run(trace, inputs={"x": x}).findings] == ["diverged"]


def test_the_programs_children_end_with_it(built, trace):
    reading, writing = os.pipe()
    assert record_built(built, trace, Run(["child"], stdout=writing)).ok
    os.close(writing)
    with open(reading) as output:
        assert output.read() == "forked\n"  # this would wait for ever if the child still held the pipe
