"""Tensors in text that no device wrote itself: TileLang's dumps, PyTorch's and NumPy's prints, and tables."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import ascsim
from asc_isa.dtypes import BF16, BOOL, F32, I64
from ascsim.dumps import DumpError, Precision
from cli.main import main

VALUES = np.random.default_rng(0).standard_normal((3, 20)).astype(np.float32)


def agrees(tmp_path, text, array):
    (tmp_path / "x.txt").write_text(text)
    return ascsim.diff(tmp_path / "x.txt", array).ok


def table(array, **options):
    np.savetxt(text := io.StringIO(), array, **options)
    return text.getvalue()


@pytest.mark.parametrize("printer", [repr, str])
@pytest.mark.parametrize("precision", [8, 3])
@pytest.mark.parametrize("array", [VALUES, VALUES * 1e-9, VALUES.astype(np.float16), VALUES.astype(np.float64) / 3])
def test_numpys_prints_are_compared_at_their_precision(tmp_path, printer, precision, array):
    with np.printoptions(precision=precision):
        text = f"step 1 [0] done\nresult = {printer(array)}\n"
    wrong = array.copy()
    wrong[1, 1] *= 1.05
    assert agrees(tmp_path, text, array) and not agrees(tmp_path, text, wrong)


def test_short_numbers_of_numpys_are_not_taken_for_rounded(tmp_path):
    assert not agrees(tmp_path, "[0.5  0.25 1.  ]", np.float32([0.5, 0.251, 1]))


@pytest.mark.parametrize(
    ("text", "dtype", "shape", "values", "precision"),
    [
        (
            "tensor([[1., 2.],\n        [3., -inf]], grad_fn=<AddBackward0>)",
            F32,
            (2, 2),
            [1, 2, 3, -np.inf],
            Precision(8),
        ),
        ("x: tensor([0.1235, 2.0000], device='npu:0',\n  dtype=torch.bfloat16)", BF16, (2,), [0.1235, 2], Precision(4)),
        ("tensor([1.0000e-05, 2.5000e+03])", F32, (2,), [1e-5, 2500], Precision(5, significant=True)),
        ("tensor(-3)", I64, (), [-3], None),
        ("tensor([ True, False])", BOOL, (2,), [1, 0], None),
        ("array([1, 2, ..., 5], shape=(5,))", I64, (5,), [1, 2, None, None, 5], None),
        ("tensor([1, 2,  ..., 9])", I64, None, [1, 2], None),
        ("tensor([[1, 2],\n [3, 4", None, None, [1, 2, 3], None),
    ],
)
def test_a_printed_tensor_keeps_only_what_is_certain(read, text, dtype, shape, values, precision):
    (tensor,) = read(text).tensors
    assert (tensor.dtype, tensor.shape, tensor.listed(), tensor.precision) == (dtype, shape, values, precision)
    assert bool(tensor.problems) == (shape is None or None in values)


@pytest.mark.parametrize(
    ("options", "unseen"),
    [
        ({}, 0),
        ({"fmt": "%.3f", "delimiter": ",", "header": "a, b"}, 1e-5),
        ({"fmt": "%.2e", "delimiter": "\t", "newline": "\r\n"}, 1e-5),
        ({"fmt": "%g", "delimiter": ";"}, 0),
    ],
)
def test_a_table_is_compared_at_its_precision(tmp_path, options, unseen):
    text, near, wrong = table(VALUES, **options), VALUES.copy(), VALUES.copy()
    near[0, 0] += unseen
    wrong[2, 19] += 2000 * unseen or 1e-5
    assert agrees(tmp_path, text, near) and not agrees(tmp_path, text, wrong)


@pytest.mark.parametrize(
    ("form", "scale", "precision"),
    [
        ("%.3f", 1, Precision(3)),
        ("%.4f", 100, Precision(4)),
        ("%.6f", 1e-4, Precision(6)),  # the smallest come back as 1.2e-05
        ("%.2e", 1, Precision(3, significant=True)),
        ("%g", 1, Precision(6, significant=True)),
    ],
)
def test_a_table_keeps_its_precision_without_its_trailing_zeros(tmp_path, read, form, scale, precision):
    values = np.maximum(VALUES * np.float32(scale), 0)
    text = "".join(",".join(f"{float(form % value):.15g}" for value in row) + "\n" for row in values)
    assert read(text, "x.csv").tensors[0].precision == precision
    assert agrees(tmp_path, text, values) and not agrees(tmp_path, text, values * np.float32(1.02))


@pytest.mark.parametrize("text", ["0.25 0.75 1.25 2\n", "1 2 0.01\n", "0.1 0.2 0.35 1.3\n", "101 202 0.1\n"])
def test_short_numbers_of_a_table_are_not_taken_for_rounded(read, text):
    assert read(text, "x.txt").tensors[0].precision == Precision(6, significant=True)


def test_a_table_that_is_cut_off_loses_its_last_number(read):
    text = table(VALUES)
    for cut in (3, 30, 60):
        (tensor,) = read(text[:-cut], "x.txt").tensors
        assert "cut off" in tensor.problems[0] and tensor.listed() == VALUES.ravel()[: 59 - cut // 25].tolist()
    with pytest.raises(DumpError, match="line 2 of its table has 1 numbers"):
        read("1 2\n3\n4 5\n", "x.txt")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.csv", "0.333,0.667,\n1.000,1.333,\n"),
        ("x.txt", "0.333,0.667,\n1.000,1.333,\n"),
        ("x.csv", '"0.333","0.667"\n"1.000","1.333"\n'),
        ("x.csv", "0.333;0.667;\n;;\n1.000;1.333;\n;;\n"),
    ],
)
def test_a_table_may_come_from_a_spreadsheet(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    thirds = np.float32([[1, 2], [3, 4]]) / 3
    assert ascsim.diff(tmp_path / name, thirds).ok and not ascsim.diff(tmp_path / name, thirds + 0.001).ok


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#DIV/0!,2.5\n3.5,4.5\n5.5,6.5\n", "line 1 of its table has `#DIV/0!`"),
        ("1.5 2.5\n3.5 #N/A\n", "line 2 of its table has `#N/A`"),
        ("a,b\n1.5,2.5\n", "line 1 of its table has `a`"),
        ("1.5,2.5\n,4.5\n", "line 2 of its table has an empty cell"),
        ('1.5\n""\n2.5\n', "line 2 of its table has an empty cell"),
        ("1,5;2,5\n3,5;4,5\n", "line 1 of its table has `1,5`"),
        ("1,5\t2,5\n3,5\t4,5\n", "line 1 of its table has `1,5`"),
    ],
)
def test_a_cell_that_is_no_number_is_named(read, text, said):
    with pytest.raises(DumpError, match=said):
        read(text, "x.csv")


TILELANG = """=== DumpTensor [desc=4] UB tile, dumpSize=2 ===
=== [TPRINT Tile] Data Type: int32, Layout: ND, TileType: Vec ===
  Shape: [1, 2], Valid Shape: [1, 2]
       1        2

=== DumpTensor [desc=9] GM tensor, dtype=float16, dumpSize=3, dim=0 ===
  1.5000  -2.2500
  3.0000
"""


def test_tilelangs_dumps_have_their_tags(read):
    dump = read(TILELANG)
    assert [(each.desc, each.listed()) for each in dump.tensors] == [(4, [1, 2]), (9, [1.5, -2.25, 3])]
    assert not dump.problems and read(TILELANG[:-3]).tensors[1].listed() == [1.5, -2.25]


def invoke(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def test_a_log_of_a_fault_names_its_block_and_our_findings(tmp_path):
    log = Path(__file__).parent / "cases" / "device_fault.log"
    assert "block 2" in (shown := invoke("show", str(log)).stdout) and "look for `out-of-bounds`" in shown
    (tmp_path / "950.log").write_text(
        "tensor([1, 2])\nthe error is aivec error, core id is 7, error code = 340, pc start: 0x10, current: 0x30\n"
        "The extend info: errcode:(340) errorStr: The address for VEC to access UB is not aligned. subErrType: 0x4.\n"
    )
    report = json.loads(invoke("show", str(tmp_path / "950.log"), "--json").stdout)
    (fault,) = report["faults"]
    assert (fault["physical_core"], fault["block"], fault["look_for"]) == (7, None, ["alignment"]) and report["tensors"]


def test_explain_knows_the_devices_codes():
    assert "`deadlock`" in invoke("explain", "507014").stdout
    assert invoke("explain", "507015").stdout == invoke("explain", "ACL_ERROR_RT_AICORE_EXCEPTION").stdout
    assert invoke("explain", "507999").exit_code == 2
