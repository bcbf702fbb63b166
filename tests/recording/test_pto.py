"""Recording kernels that are written with PTO."""

from pathlib import Path

import numpy as np
import pytest

import ascsim
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record, record_built

SOURCE = Path(__file__).parent / "kernels" / "tiles.cpp"
EXAMPLE = Path(__file__).parents[2] / "traces" / "row_softmax.cpp"
GIVEN = np.arange(256, dtype=np.float32).reshape(16, 16)


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    return build(Sources([str(SOURCE)]), None, tmp_path_factory.mktemp("tiles"))


def line_with(text):
    return next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


def lines_of(trace):
    return {line.strip() for line in trace.read_text().splitlines()}


def test_the_example_keeps_its_names_and_replays_with_other_inputs(compiler, tmp_path):
    trace = tmp_path / "softmax.asm"
    recording = record(Sources([str(EXAMPLE)]), None, trace, Run())
    assert recording.ok and not recording.findings
    assert {
        ".core vector 0..2",
        ".tile Vec float rows[16, 104] @ 0x0 valid=[16, 100]",
        ".tile Vec float per_row[16, 1] @ 0x4000 layout=DN",
        ".view in = x shape=[16, 100]",
        "TLOAD rows, in + 6400 * block_idx + 1600 * i",
    } <= lines_of(trace)
    x = np.random.default_rng(1).normal(size=(128, 100)).astype(np.float32)
    result = ascsim.run(trace, inputs={"x": x}, strict=True)
    assert result.ok and np.allclose(result["y"].reshape(x.shape), np.exp(x) / np.exp(x).sum(1, keepdims=True))


def test_dynamic_shapes_events_options_and_scalars(built, tmp_path):
    trace = tmp_path / "operands.asm"
    recording = record_built(built, trace, Run(["operands"]))
    assert recording.ok and not recording.findings
    assert {"TADDS whole_2, whole, 2", "TSTORE target, values, atomicType=AtomicAdd"} <= lines_of(trace)
    expected = np.ones((16, 16), np.float32)
    expected[:3, :5] += GIVEN[:3, :5] // 2 + 2
    expected[3, :8] = [*GIVEN[1, :5], -1.5, -1.5, -1.5]
    assert np.array_equal(ascsim.run(trace)["out"], expected.ravel())


def test_each_kind_of_core_runs_its_own_copy_and_they_share_a_fifo(built, tmp_path):
    trace = tmp_path / "square.asm"
    recording = record_built(built, trace, Run(["square"]))
    assert recording.ok and not recording.findings
    assert {".core cube 0", ".core vector 0..2", "TPOP pipe, share, Split=TILE_UP_DOWN"} <= lines_of(trace)
    assert np.array_equal(ascsim.run(trace)["out"], (GIVEN @ GIVEN).ravel())


def test_internals_that_kernels_use(built, tmp_path):
    trace = tmp_path / "internals.asm"
    recording = record_built(built, trace, Run(["internals"]))
    assert recording.ok and not recording.findings
    assert f".tile Vec float row[1, 16] @ {192 * 1024 - 256:#x} valid=[1, 8] dynamic_cols=true" in lines_of(trace)
    assert ascsim.run(trace)["out"][:9].tolist() == [0, 2, 4, 6, 8, 5, 6, 7, 1]


def test_a_tile_stays_put_where_another_form_updates_its_operand(built, tmp_path):
    trace = tmp_path / "merge.asm"
    assert record_built(built, trace, Run(["merge"])).ok
    assert (ascsim.run(trace)["out"] == 3).all()


def test_a_core_s_own_storage_starts_as_zeros(built, tmp_path):
    trace = tmp_path / "storage.asm"
    assert record_built(built, trace, Run(["storage"])).ok
    assert ascsim.run(trace)["out"][0] == 0


def test_scalar_work_that_only_the_cube_core_s_copy_has_runs_there(built, tmp_path):
    trace = tmp_path / "scalar.asm"
    assert record_built(built, trace, Run(["scalar"])).ok
    assert ".core cube 0" in lines_of(trace) and ascsim.run(trace)["out"][0] == 7


def test_the_program_outlives_a_load_into_the_next_tile_which_the_replay_reports(built, tmp_path):
    recording = record_built(built, tmp_path / "overrun.asm", Run(["overrun"]))
    errors = [(each.code, each.source.line) for each in recording.findings if each.severity == "error"]
    assert not recording.stopped and errors == [("out-of-bounds", line_with("TLOAD(upper, source)"))]


@pytest.mark.parametrize(
    ("mistake", "code", "text"),
    [
        (0, "race", "TSTORE(target, tile)"),
        (2, "constraint", "TLOAD(tile, source)"),
        (3, "no-overload", "TADD(tile, tile, halves)"),
    ],
    ids=["no flag", "no address", "wrong type"],
)
def test_a_mistake_is_found_at_its_line_of_the_source(built, tmp_path, mistake, code, text):
    recording = record_built(built, tmp_path / "faulty.asm", Run([str(mistake)]))
    errors = [(each.code, each.source.line) for each in recording.findings if each.code != "diverged"]
    assert not recording.ok and errors == [(code, line_with(text))]


def test_a_tile_that_overhangs_ub_is_a_warning_and_the_access_an_error(built, tmp_path):
    recording = record_built(built, tmp_path / "faulty.asm", Run(["1"]))
    assert [(each.severity, each.code, each.source.line) for each in recording.findings] == [
        ("warning", "out-of-bounds", line_with("// places it")),
        ("error", "out-of-bounds", line_with("TLOAD(tile, source)")),
    ]


def test_simt_is_refused_only_when_it_is_called(built, tmp_path):
    recording = record_built(built, tmp_path / "threads.asm", Run(["threads"]))
    assert [(each.code, each.source.line) for each in recording.findings] == [
        ("not-simulated", line_with("cce::async_invoke"))
    ]
