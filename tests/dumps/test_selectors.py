from pathlib import Path

import numpy as np
import pytest

from asc_isa.dtypes import F16, F32, I8
from ascsim.dumps import DumpError, read_dump, read_selection, read_tensor

HERE = Path(__file__).parent
NOISY = "samples/dumptensor_noisy.log"


@pytest.mark.parametrize(
    ("selector", "index"),
    [("3", 3), ("index=3", 3), ("desc=31,core=1", 2), ("desc=30, core=AIV1, occurrence=1", 4), ("desc=0x1f,core=0", 5)],
)
def test_selectors(selector, index):
    assert read_tensor(f"{NOISY}:{selector}", base=HERE).index == index


def test_a_core_kind_selects_its_cores():
    assert read_tensor("samples/dumptensor_block.log:core=aic", base=HERE).desc == 8
    assert [tensor.index for tensor in read_selection(f"{NOISY}:core=aiv0", HERE).tensors] == [1, 3, 5]


@pytest.mark.parametrize("name", [NOISY, "samples/tprint_npu.log", "samples/dump_workspace.bin", "frameworks/tree.pt"])
def test_each_tensor_is_picked_by_its_own_selector(name):
    for tensor in read_dump(HERE / name).tensors:
        assert read_tensor(f"{HERE / name}:{tensor.selector}").index == tensor.index


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("", "names 6 tensors"),
        (":desc=31", "names 2 tensors(?s:.*)log:desc=31,core=aiv0,occurrence=0"),
        (":desc=9", "no tensor matches 'desc=9'(?s:.*)log:desc=30,core=aiv1,occurrence=1"),
        (":6", "no tensor matches"),
        (":tag=1", "'tag' is not a selector key"),
        ("x:0", "cannot read it"),
    ],
)
def test_no_single_match_lists_the_choices(selector, message):
    with pytest.raises(DumpError, match=message):
        read_tensor(NOISY + selector, base=HERE)


def test_colons_in_paths_and_names(tmp_path):
    (tmp_path / "C:").mkdir()
    np.savez(tmp_path / "C:" / "a.npz", **{"x:0": [1], "0": [2], "y": [3], "\x1b[2J": [4]})
    (tmp_path / "C:" / "a.npz:y").write_bytes(b"\x09")
    picked = [read_tensor(f"C:/a.npz:{name}", I8, tmp_path).listed() for name in ("x:0", "0", "index=0", "y")]
    assert picked == [[1], [2], [1], [9]]
    with pytest.raises(DumpError) as error:
        read_tensor("C:/a.npz", base=tmp_path)
    assert "\x1b" not in str(error.value)


def test_only_an_untyped_tensor_takes_the_type():
    assert read_tensor("samples/raw_float16.bin", F16, HERE).dtype is F16
    assert read_tensor("samples/golden_float32.npy", F16, HERE).dtype is F32
    assert read_tensor("samples/tprint_cpu.log:1", I8, HERE).stored.tolist() == [34, -54, -65, -18]
    with pytest.raises(DumpError, match=r"line 1: it holds -1\.7632, which is not a int8_t"):
        read_tensor("samples/tprint_cpu.log:0", I8, HERE)


def test_a_tensor_carries_the_problems_of_its_file():
    assert "out of dump space" in read_tensor("samples/dumptensor_dumphead.log:0", base=HERE).problems[0]
