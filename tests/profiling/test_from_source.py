"""A program gets the same estimate straight from its source as from its recording, however that is asked for."""

import json
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import ascsim
from asc_isa.products import Product
from ascsim.recording import profiled_program
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built
from cli.main import main

SOURCE = str(Path(__file__).parent / "kernels" / "exponentials.asc")
PASSES = "100"  # the launches then take between 20 and 200 µs


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    return build(Sources([SOURCE]), Product.A2, tmp_path_factory.mktemp("exponentials"))


@pytest.fixture(autouse=True)
def built_once(built, monkeypatch):
    monkeypatch.setattr(profiled_program, "building", lambda *_: nullcontext(built))


def by_command(*words):
    done = CliRunner().invoke(main, ["profile", "--json", *map(str, words)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


@pytest.mark.parametrize(("mode", "computes"), [("plain", False), ("counted", True), ("checked", True)])
def test_it_computes_only_where_results_decide_what_runs(built, tmp_path, mode, computes):
    from_source = by_command(SOURCE, "--", PASSES, mode)
    assert ("computed nothing" not in from_source["estimate"]) == computes
    assert "input" not in from_source["estimate"]
    assert [launch["name"] for launch in from_source["launches"]] == ["exponentials", "fill", "exponentials"]
    recording = record_built(built, tmp_path / "k.asm", Run([PASSES, mode]))
    from_trace = by_command(tmp_path / "k.asm")
    assert from_trace == ascsim.profile(tmp_path / "k.asm").to_json() == recording.profile().to_json()
    assert from_source["launches"] == from_trace["launches"]


def test_a_long_program_that_fails_without_results_is_said_to(monkeypatch):
    monkeypatch.setattr(profiled_program, "_COMPUTED_AFTER_FAILURE_US", 1)
    assert "later launches are missing" in by_command(SOURCE, "--", PASSES, "checked")["estimate"]


def test_a_count_from_a_missing_input_gets_a_note():
    notes = by_command(SOURCE, "--", PASSES, "unread")["estimate"]
    assert "from `count` is 0" in notes and "failed to open count.bin" in notes


def test_a_program_with_too_many_calls_is_refused_at_its_first_run(monkeypatch):
    monkeypatch.setattr("interpreter.timing.log_limit._BYTES_FOR_A_CALL", 1 << 24)
    monkeypatch.setattr(profiled_program, "_with_data", None)
    done = CliRunner().invoke(main, ["profile", "--json", SOURCE, "--", "100000000", "plain"], catch_exceptions=False)
    (finding,) = json.loads(done.stdout)["findings"]
    assert (done.exit_code, finding["code"]) == (2, "limit") and "more than 128 calls" in finding["message"]


def test_a_program_that_crashes_gets_no_estimate():
    done = CliRunner().invoke(main, ["profile", SOURCE], catch_exceptions=False)
    assert done.exit_code == 2 and "stopped before the end" in done.stdout


def test_a_launch_from_python_gives_what_the_command_does(tmp_path):
    launched = ascsim.compile(SOURCE, "a2").exponentials[2](np.int32([5] * 8), -1)
    launched.save_trace(tmp_path / "k.asm")
    expected = by_command(tmp_path / "k.asm", "--clock", 1.5, "--cores", 1, "--bandwidth", 0.5)
    actual = launched.profile(clock_ghz=1.5, cores=1, bandwidth=0.5).to_json()
    assert actual["duration_us"] == expected["duration_us"] and actual["chip"] == expected["chip"]
    assert actual["launches"][0]["lines"] == expected["launches"][0]["lines"]
