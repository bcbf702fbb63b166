"""Vector functions are rolled up while the program runs, so that their passes are batched."""

from pathlib import Path

import pytest

from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built
from interpreter.run.batch_run import Batch

SOURCE = Path(__file__).parent / "kernels" / "loops.asc"


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    sources = Sources([str(SOURCE)], [f"-I{SOURCE.parent / 'include'}"])
    return build(sources, Product.A950, tmp_path_factory.mktemp("loops"))


def test_the_live_run_and_the_replay_both_batch_every_inner_loop(built, tmp_path, monkeypatch, runs_needed):
    batches, run = [], Batch.run
    monkeypatch.setattr(Batch, "run", lambda self, lines: batches.append(self) or run(self, lines))
    recording = record_built(built, tmp_path / "loops.asm", Run(["0"]))
    assert recording.ok and not recording.findings
    assert runs_needed == [False]
    assert len(batches) == 2 * 4 * 3
    assert len(set(batches)) < len(batches) / 2, "a function that recurs is not planned again"


@pytest.mark.parametrize(
    ("fault", "label", "code"),
    [(1, "misaligned", "alignment"), (2, "outside", "out-of-bounds"), (3, "crash", "diverged")],
)
def test_a_fault_in_a_late_pass_is_found_at_its_line(built, tmp_path, fault, label, code):
    line = next(at for at, text in enumerate(SOURCE.read_text().splitlines(), 1) if text.endswith(f"// {label}"))
    recording = record_built(built, tmp_path / "loops.asm", Run([str(fault)]))
    assert recording.stopped
    assert [(finding.code, finding.source.line) for finding in recording.findings] == [(code, line)]


@pytest.mark.parametrize(
    ("fault", "codes"), [(4, ["undefined"]), (5, ["undefined"]), (6, ["undefined"]), (7, ["constraint"]), (8, [])]
)
def test_a_function_does_not_inherit_the_registers_of_an_earlier_one(built, tmp_path, runs_needed, fault, codes):
    recording = record_built(built, tmp_path / "loops.asm", Run([str(fault)]))
    assert sorted({finding.code for finding in recording.findings}) == codes and runs_needed == [True]
