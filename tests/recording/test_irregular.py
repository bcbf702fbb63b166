"""A kernel that goes by its data gets a short trace, and runs only once unless a replay could find something."""

import os
from pathlib import Path

import pytest

import ascsim
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.live import processor
from ascsim.recording.live.live_core import LiveCore
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "irregular.asc"


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    return build(Sources([str(SOURCE)]), Product.A2, tmp_path_factory.mktemp("irregular"))


def test_bags_of_rows_are_one_loop_with_a_branch(built, tmp_path, runs_needed):
    recording = record_built(built, tmp_path / "t.asm", Run(["0"]))
    assert recording.ok and not recording.findings and runs_needed == [False]
    text = (tmp_path / "t.asm").read_text()
    assert text.count("asc_mul_scalar") <= 2 and ".core vector 0..3\n" in text and ".if " in text
    result = ascsim.run(tmp_path / "t.asm")
    assert not result.findings and (result["y"] == recording["y"]).all()
    assert [each.code for each in ascsim.run(tmp_path / "t.asm", inputs={"table": result["table"] + 1}).findings] == [
        "diverged"
    ]


@pytest.mark.parametrize(
    ("way", "auto_sync", "codes"),
    [
        (1, True, {"out-of-bounds"}),
        (2, True, {"undefined"}),
        (3, True, {"race"}),
        (4, True, set()),
        (4, False, {"race"}),
        (5, True, {"race"}),
    ],
    ids=["overrun", "undefined", "raw pointers", "automatic synchronisation", "without that", "two streams"],
)
def test_the_replay_runs_wherever_it_has_something_to_find(built, way, auto_sync, codes, runs_needed):
    recording = record_built(built, None, Run([str(way)], auto_sync=auto_sync))
    assert recording.status == 0 and {each.code for each in recording.findings} == codes
    assert runs_needed == [bool(codes)]


def test_the_program_waits_only_for_calls_that_may_write_what_it_loads(built, runs_needed, monkeypatch):
    batches, issue = [], LiveCore.issue_batch
    monkeypatch.setattr(LiveCore, "issue_batch", lambda self: batches.append(self) or issue(self))
    recording = record_built(built, None, Run(["6"]))
    assert recording.ok and not recording.findings and runs_needed == [False]
    assert len(batches) < 20, "not one for each of the 128 ids"


def test_a_kernel_that_takes_many_turns_stays_on_one_processor_only_while_it_runs(built, monkeypatch):
    chosen, choose, before = [], os.sched_setaffinity, os.sched_getaffinity(0)
    monkeypatch.setattr(os, "sched_setaffinity", lambda who, some: chosen.append(len(some)) or choose(who, some))
    monkeypatch.setattr(processor, "_LONGEST_QUICK_ROUND", 1)
    assert record_built(built, None, Run(["0"])).ok
    assert chosen == [1, len(before)] and os.sched_getaffinity(0) == before
