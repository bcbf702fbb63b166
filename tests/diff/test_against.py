import json

import numpy as np
import pytest
from click.testing import CliRunner
from device_logs import record

import ascsim
from asc_isa.families.system.dump import DUMP
from asc_isa.params import PointerType
from cli.main import main

X = np.random.default_rng(0).uniform(1, 2, (2, 3, 64)).astype(np.float32)
KERNEL = """.product a2
.gm float x[384]
.core vector 0..2
.ub float t[64]
.ub float u[64]
.for i in 0..3
  asc_copy_gm2ub_sync t, x + block_idx * 192 + i * 64, 256
  asc_dump t, 1, 64
  asc_add_sync u, t, t, 64
  asc_dump u, 2, 64
.end
"""


def device():
    return {(core, turn, desc): X[core, turn] * desc for core in (0, 1) for turn in range(3) for desc in (1, 2)}


@pytest.fixture
def replay(tmp_path):
    def replay(records, text=KERNEL, **options):
        if isinstance(records, dict):
            records = "".join(record(desc, v, f"AIV Block {core}") for (core, _, desc), v in records.items())
        (tmp_path / "dev.log").write_text(records)
        return ascsim.run(text=text, inputs={"x": X} if text is KERNEL else {}, against=tmp_path / "dev.log", **options)

    return replay


def statuses(result):
    return [point["status"] for point in result.to_json()["dump_points"]]


def test_a_faithful_log_agrees(replay):
    result = replay(device())
    assert not result.findings and statuses(result) == ["agree"] * 12


def test_the_earliest_point_is_reported_although_its_core_runs_last(replay):
    records = device()
    for key in ((0, 2, 1), (1, 1, 2), (1, 2, 1), (1, 2, 2)):
        records[key][7] += 1e-3
    result = replay(records)
    (finding,) = result.findings
    assert (finding.code, finding.line, finding.mismatched, finding.first_index) == ("mismatch", 10, 1, 7)
    assert "desc=2,core=aiv1,occurrence=1" in finding.message
    assert [related.line for related in finding.related] == [9, 8]
    assert "desc=1,core=aiv1,occurrence=1" in finding.related[1].message
    assert statuses(result).count("differ") == 4
    assert replay(records, atol=2e-3).ok


def test_records_and_calls_without_a_partner_are_listed(replay):
    records = device()
    records[5, 0, 1] = records.pop((1, 2, 2))
    result = replay(records)
    assert result.ok and [finding.severity for finding in result.findings] == ["warning", "note"]
    assert statuses(result)[-2:] == ["not in the dump", "not in the trace"]


@pytest.mark.parametrize(
    "log", [record(9, X[0, 0]), record(1, [1] * 64, dtype="int32"), record(1, X[0, 0], position="GM")]
)
def test_comparing_nothing_fails(replay, log):
    result = replay(log)
    assert not result.ok and "nothing in" in result.findings[0].message


def test_a_dump_sees_earlier_calls_that_are_still_queued_and_counts_from_its_buffer(replay):
    text = """.product a2
    .ub int32_t t[16] = 0
    asc_sync_wait PIPE_MTE2, PIPE_V, 0
    asc_duplicate t, 7, 16
    asc_dump t + 8, 1, 8
    asc_sync_notify PIPE_MTE2, PIPE_V, 0
    """
    (finding,) = replay(record(1, [7, 7, 0, 7, 7, 7, 7, 7], dtype="int32"), text).findings
    assert (finding.first_index, finding.mismatched, finding.related[0].line) == (10, 1, 4)


def test_undefined_elements_are_an_error_and_are_not_compared(replay):
    text = ".product a2\n.ub float t[16]\nasc_duplicate_sync t, 7, 8\nasc_dump t, 1, 16"
    (finding,) = replay(record(1, [7] * 8 + [3] * 8), text).findings
    assert (finding.code, finding.severity, finding.line) == ("undefined", "error", 4)


def test_cores_of_a_mixed_launch_and_later_launches(replay):
    launch = ".launch\n.core cube 0\nasc_dump x, 1, 1\n.core vector 0..2\nasc_dump x + 1 + sub_block_idx, 1, 1\n"
    text = f".product a2\n.gm float x[3] = iota(0)\n{launch}.host\n.set x = iota(3)\n{launch}"
    cores = ["AIC Block 0", "AIV Block 0", "AIV Block 1"] * 2
    assert (
        statuses(replay("".join(record(1, [v], c, position="GM") for v, c in enumerate(cores)), text)) == ["agree"] * 6
    )


def test_every_pass_of_a_register_loop_is_dumped(replay):
    text = """.product 950
    .ub float t[2048] = iota(0)
    .reg vector_float v
    .vf
    .for i in 0..32
      asc_loadalign v, t + 64 * i
      asc_dump_reg v, 1, 2
    .end
    .end
    """
    log = "".join(record(1, [64 * i, 64 * i + 1], position="REG") for i in range(32))
    assert statuses(replay(log, text)) == ["agree"] * 32


def test_every_overload_shows_its_elements(replay):
    lines, log = [".product 950"], ""
    directives = {"GM": "GM", "UB": "UB", "L1": "L1", "L0C": "L0C", "BT": "BIAS", "FB": "FIXBUF"}
    printed = {"half": "float16", "float": "float32", "fp8_e8m0_t": "float8_e8m0", "fp8_e5m2_t": "float8_e5m2"}
    printed["fp8_e4m3fn_t"] = "float8_e4m3fn"
    overloads = list(DUMP.overloads())
    for desc, overload in enumerate(overloads):
        source, dtype = overload.params[0].type, overload.types[0].name
        space = str(source.space) if isinstance(source, PointerType) else None
        lines.append(f".{space} {dtype} b{desc}[4] = 1" if space else f".reg {source} b{desc} = 1")
        lines.append(f"{overload.name} b{desc}, {desc}, 2")
        core = "AIC Block 0" if space in ("L1", "L0C", "BT", "FB") else "AIV Block 0"
        log += record(desc, [1, 1], core, printed.get(dtype, dtype.removesuffix("_t")), directives.get(space, "REG"))
    assert statuses(replay(log, "\n".join(lines))) == ["agree"] * len(overloads)


def test_going_back_for_why_pairs_nothing_twice(replay, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    replay(device())
    (tmp_path / "k.asm").write_text(KERNEL)
    X.tofile("x.bin")
    arguments = "run k.asm --load x=x.bin --against dev.log --why u[3] --json"
    answer = json.loads(CliRunner().invoke(main, arguments.split()).stdout)
    assert [point["status"] for point in answer["dump_points"]] == ["agree"] * 12


def test_a_race_behind_a_register_loop_does_not_hide_an_undefined_dump(replay):
    text = """.product 950
    .ub float t[512] = 1
    .ub float u[16]
    .reg vector_float v
    .for i in 0..8
      asc_loadalign v, t + 64 * i
    .end
    u[0] = 1
    asc_sync
    t[0] = 2
    asc_loadalign v, t
    asc_dump u, 1, 16
    """
    result = replay(record(1, [1] * 16), text)
    assert [(f.code, f.severity) for f in result.findings] == [("race", "warning"), ("undefined", "error")]
    assert statuses(result) == ["agree"]
