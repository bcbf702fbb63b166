import inspect
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import ascsim
from asc_isa import registry

DATA = np.arange(128, dtype=np.int32)


def next_line():
    return inspect.currentframe().f_back.f_lineno + 1


def shifting():
    k = ascsim.Recorder(product="a2")
    x, y = k.gm("x", DATA), k.gm("y", dtype="int32", shape=64)
    t = k.ub("t", dtype="int32", shape=64)
    k.asc_copy_gm2ub_sync(t, x + 64, 256)
    k.asc_shiftleft_sync(t, t, 2, count=64)
    k.asc_copy_ub2gm_sync(y, t, 256)
    return k


def test_runs_and_takes_other_inputs():
    k = shifting()
    assert np.array_equal(k.run()["y"], DATA[64:] * 4)
    assert np.array_equal(k.run({"x": DATA + 1})["y"], DATA[64:] * 4 + 4)


def test_saved_trace_replays_after_its_folder_is_moved(tmp_path):
    (tmp_path / "a").mkdir()
    shifting().save(tmp_path / "a" / "my shift.asm")
    shutil.move(tmp_path / "a", tmp_path / "b")
    assert np.array_equal(ascsim.run(tmp_path / "b" / "my shift.asm")["y"], DATA[64:] * 4)


def test_data_is_taken_when_it_is_declared():
    data, k = DATA.copy(), ascsim.Recorder()
    k.gm("x", data)
    data[:] = 0
    assert np.array_equal(k.run()["x"], DATA)


def test_error_is_raised_at_the_call_and_the_call_is_left_out():
    k = shifting()
    t = k.ub("u", dtype="int16", shape=16)
    with pytest.raises(ascsim.AssemblyError) as caught:
        line = next_line()
        k.asc_shiftleft(t, t, 17, 16)
    (finding,) = caught.value.findings
    assert (finding.code, finding.source) == ("range", ("test_recorder.py", line))
    assert k.run().ok


def test_race_names_both_python_lines():
    k = ascsim.Recorder()
    x, t = k.gm("x", DATA), k.ub("t", 0, "int32", 64)
    first = next_line()
    k.asc_copy_gm2ub(t, x, 256)
    k.asc_shiftleft(t, t, 1, 64)
    (race,) = k.run().findings
    assert (race.code, race.source.line, race.related[0].source.line) == ("race", first + 1, first)


def test_registers_results_and_vector_functions():
    k = ascsim.Recorder("950")
    x, y = k.ub("x", np.arange(256, dtype=np.float16)), k.ub("y", -1, "half", 128)
    v = k.reg("v", "half")
    with k.vf():
        low = k.asc_create_mask_b16("PAT_H")
        k.asc_loadalign_downsample(v, x)
        k.asc_storealign(y.cast("int16"), v.cast("int16"), low)
    k.expect(y[:64], np.arange(0, 128, 2, dtype=np.float16))
    k.expect(y[64:], -1)
    assert k.run().findings == []


def test_python_may_branch_on_data_and_the_replay_knows():
    k = ascsim.Recorder()
    flag, out = k.gm("flag", np.array([3], np.int32)), k.gm("out", 0, "int32", 4)
    count = flag[0]
    if count > 2:
        out[1] = count * 10
    assert k.run()["out"].tolist() == [0, 30, 0, 0]
    assert k.run({"flag": [4]})["out"].tolist() == [0, 40, 0, 0]
    assert [finding.code for finding in k.run({"flag": [1]}).findings] == ["diverged"]


def test_cores_know_their_number():
    k = ascsim.Recorder()
    out = k.gm("out", dtype="int32", shape=(4, 8))
    for number in k.cores(4):
        assert (k.asc_get_block_idx(), k.asc_get_block_num()) == (number, 4)
        t = k.ub("t", dtype="int32", shape=8)
        k.asc_duplicate_sync(t, number, 8)
        k.asc_copy_ub2gm(out + 8 * number, t, 32)
    assert k.run()["out"][:, 0].tolist() == [0, 1, 2, 3]


def test_tiles_and_their_valid_region():
    k = ascsim.Recorder()
    raw = k.ub("raw", np.arange(16, dtype=np.float32), address=0)
    t = k.tile("t", "Vec", "float", (2, 8), address=0)
    t.assign(valid=[2, 2])
    k.expect(t, [0, 1, 8, 9])
    k.expect(raw[8:9], 8)
    assert k.run().findings == []


def test_every_instruction_has_a_signature_and_help():
    k = ascsim.Recorder()
    assert list(inspect.signature(k.asc_shiftleft_sync).parameters) == ["dst", "src", "distance", "count"]
    assert "bit width" in k.asc_shiftleft.__doc__
    for name in filter(str.isidentifier, registry.names()):
        method = getattr(k, name)
        assert method.__doc__ and inspect.signature(method) is not None


@pytest.mark.parametrize("operand", ["a\n.host", np.zeros((2, 2)), None])
def test_what_is_no_operand_is_refused(operand):
    with pytest.raises((TypeError, ValueError)):
        ascsim.Recorder().asc_sync_pipe(operand)


def test_the_example(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["add.py", str(tmp_path / "add.asm")])
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(Path(__file__).parent.parent / "traces" / "add.py"))
    assert not stop.value.code
    assert ascsim.run(tmp_path / "add.asm").findings == []


def test_a_save_that_fails_leaves_the_earlier_data(tmp_path):
    k = ascsim.Recorder()
    k.gm("x", DATA)
    (tmp_path / "k.x.npy").write_text("old")
    (tmp_path / "k.asm").mkdir()
    with pytest.raises(OSError, match="cannot write"):
        k.save(tmp_path / "k.asm")
    assert (tmp_path / "k.x.npy").read_text() == "old"


def test_a_number_may_stand_before_a_handle():
    k = ascsim.Recorder()
    n = k.var("n", "int32", 3)
    assert [int(each) for each in (7 % n, 6 & n, 4 | n, 5 ^ n, 64 >> n)] == [1, 2, 7, 6, 8]


def test_no_two_saved_traces_share_a_data_file(tmp_path):
    names = ["k.asm", "k", "k.v1", "k.v2", "k.v1.asm", "k.txt", "k.x.asm", "k.expected.asm", "a b.asm", "a_b.asm"]
    for number, name in enumerate(names):
        k = ascsim.Recorder()
        for buffer in ("x", "y", "expected"):
            k.expect(k.gm(buffer, np.full(4, number, np.int32))[0:4], np.full(4, number, np.int32))
        k.save(tmp_path / name)
    assert len(list(tmp_path.glob("*.npy"))) == 6 * len(names) and (tmp_path / "k.x.npy").exists()
    for number, name in enumerate(names):
        result = ascsim.run(tmp_path / name)
        assert result.ok and result["x"].tolist() == result["y"].tolist() == [number] * 4


def test_loops_over_cores_rows_and_loaded_values_are_rolled_up():
    rng = np.random.default_rng(0)
    table, ids = rng.random((50, 8), np.float32), rng.integers(0, 50, 120, np.int32)
    scales = rng.random(120, np.float32)
    k = ascsim.Recorder()
    rows, chosen, y = k.gm("table", table), k.gm("ids", ids), k.gm("y", dtype="float", shape=(120, 8))
    for core in k.cores(3):
        row = k.ub("i", dtype="float", shape=8)
        for at in range(40 * core, 40 * core + 40):
            k.asc_copy_gm2ub_sync(row, rows + chosen[at] * 8, 32)
            k.asc_mul_scalar_sync(row, row, scales[at], 8)
            k.asc_copy_ub2gm_sync(y + 8 * at, row, 32)
    lines = [line.strip() for line in k.text.splitlines() if ".loc" not in line]
    assert len(lines) < 20 and ".for j in 0..40" in lines and "r0 = ids[40 * block_idx + j]" in lines
    result = ascsim.run(text=k.text, inputs={"table": table, "ids": ids[::-1].copy()})
    assert not result.findings and np.array_equal(result["y"], table[ids[::-1]] * scales[:, None])


def test_results_that_are_still_needed_keep_their_values_in_a_rolled_loop():
    k = ascsim.Recorder()
    x, y = k.gm("x", np.arange(40, dtype=np.int32) ** 2), k.gm("y", np.zeros(40, np.int32))
    first = before = x[3]
    for at in range(40):
        now = x[at]
        if int(now) % 3:
            y[at] = now - before + first
        before = now
    k.print(y[0:1])
    y[0] = before
    expected = [39**2, *(2 * at - 1 + 9 if at % 3 else 0 for at in range(1, 40))]
    assert ".for" in k.text and k.run()["y"].tolist() == expected
