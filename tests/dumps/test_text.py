"""Text records beyond the samples: damage, noise and precision."""

import json
import re

import numpy as np
import pytest

from asc_isa.dtypes import BF16, F32, I16, U8
from ascsim import Limits
from ascsim.dumps import DumpError, Precision

LOGGER = "[INFO] RUNTIME(42,demo):2026-03-01-09:15:02.101.118 [printf.cc:1] "


def header(size, dtype="int32", block=0):
    return f"[AIV Block {block}] DumpTensor: desc=1, addr=0x0, data_type={dtype}, position=UB, dump_size={size}\n"


def nested(array):
    return re.sub(r"\],", "],\n", json.dumps(array.tolist(), separators=(",", ":"))) + "\n"


@pytest.mark.parametrize("shape", [(3,), (1, 1), (1, 3), (3, 1), (2, 1, 2), (1, 2, 1, 3), (2, 3, 2, 2)])
def test_brackets_give_the_shape(read, shape):
    array = np.arange(np.prod(shape)).reshape(shape)
    dump = read(header(array.size) + nested(array))
    assert (dump.tensors[0].shape, dump.tensors[0].listed(), dump.problems) == (shape, array.ravel().tolist(), ())


@pytest.mark.parametrize("noise", ["42", "[7, 8]", "[1/2] Linking", "offsets 7, 8, 9,", "[AIV Block 0/2] 7", "-", ""])
@pytest.mark.parametrize("body", [["[1, 2, ", "3, 4]"], ["[[1,2],", "[3,4]]"]])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_foreign_lines_are_skipped(read, noise, body, place):
    dump = read(header(4) + "\n".join([*body[:place], noise, *body[place:]]) + "\n")
    assert (dump.tensors[0].listed(), dump.problems) == ([1, 2, 3, 4], ())


@pytest.mark.parametrize(
    ("body", "values", "problem"),
    [
        ("", [], "cut off after 0 of 6"),
        ("[1, 2, 3", [1, 2], "cut off after 2 of 6"),
        ("[1, 2, \n5, 6]", [1, 2], "ambiguous: it has 4 values instead of 6"),
        ("[1, 2, \n9, 9, \n3, 4, 5, 6]", [1, 2], "ambiguous: it has 8 values"),
        ("[1, \n2, 3, 4, Warning\n5, \n", [1], "cut off after 1 of 6"),
        ("[[1,2],\n[3],\n[4,5,6]]", [1, 2], "uneven brackets"),
        ("[1, 2, ..., 6]", [1, 2, None, None, None, 6], "stands for 3 of its 6"),
        ("[1, 2, …]", [1, 2, None, None, None, None], "stands for 4 of its 6"),
        ("[1, ..., 3, ..., 6]", [1], "partial"),
        ("[[1,2],\n...\n[5,6]]", [1, 2], "partial"),
        ("[1, 2, 3, 4, 5.5, 99999999999]", [1, 2, 3, 4, None, None], "are not int32_t"),
    ],
)
def test_damaged_records_keep_only_what_is_certain(read, body, values, problem):
    dump = read(header(6) + body)
    (tensor,) = dump.tensors
    assert tensor.listed() == values
    assert (tensor.size, tensor.stored.size) == (6, 6)
    assert (~tensor.missing).sum() == sum(value is not None for value in values)
    assert dump.problems[0].startswith("line 1: ")
    assert problem in dump.problems[0]


def test_records_whose_lines_are_mixed_are_not_guessed(read):
    dump = read(header(2) + header(2, block=1) + "[1, 2]\n[3, 4]\n")
    assert [tensor.listed() for tensor in dump.tensors] == [[], []]
    assert "mixed" in dump.problems[1]


def test_a_damaged_header_is_named(read):
    dump = read(header(2) + "[1, \nDumpTensor: desc=2, addr=\n3]\n")
    assert dump.tensors[0].listed() == [1]
    assert "line 3: a DumpTensor header is cut off" in dump.problems[0]


def test_absurd_sizes_take_no_memory(read):
    (tensor,) = read(header(10**15) + "shape is [999999999, 999999999], dumpSize is 2, data\n[[1,2,").tensors
    assert (tensor.size, tensor.shape, tensor.cut_off) == (2, None, 2)


def test_a_log_past_the_limit_is_refused(read):
    for log in (header(900) + "[" + "1, " * 899 + "1]", (header(1) + "[1]\n") * 50, header(1) + "\n" * 900):
        with Limits(memory=200_000).in_force(), pytest.raises(DumpError, match=r"past the limit.*--max-memory"):
            read(log)
        assert read(log).tensors


def test_64_bit_integers_are_exact(read):
    dump = read(header(2, "uint64") + f"[{2**64 - 1}, 1]\n" + header(1, "int64") + f"[{-(2**63) + 1}]\n")
    assert [tensor.stored.tolist() for tensor in dump.tensors] == [[2**64 - 1, 1], [-(2**63) + 1]]
    assert dump.tensors[0].precision is None


@pytest.mark.parametrize(("name", "dtype"), [("DT_FLOAT", F32), ("DT_BF16", BF16), ("DT_INT16", I16), ("DT_X", None)])
def test_old_type_names(read, name, dtype):
    dump = read(f"DumpTensor: desc=1, addr=20, data_type={name}, position=3\n[1, 2]\n")
    assert (dump.tensors[0].dtype, dump.tensors[0].listed(), bool(dump.problems)) == (dtype, [1, 2], dtype is None)


def echo(size, body, part_length):
    parts = [body[start : start + part_length] for start in range(0, len(body), part_length)]
    lines = [header(size).strip() + ".", *(f"DumpTensor (Part{n}):{part}" for n, part in enumerate(parts, 1))]
    return [LOGGER + line + "\n" for line in lines]


@pytest.mark.parametrize("part_length", range(7, 14))
def test_the_loggers_copy_counts_once_and_serves_alone(read, part_length):
    array = np.arange(100, 112).reshape(4, 3)
    first, *rest = echo(12, nested(array).strip(), part_length)
    for log in (header(12) + first + nested(array) + "".join(rest), first + "".join(rest)):
        dump = read(log * 2)
        assert [(t.occurrence, t.shape, t.listed()) for t in dump.tensors] == [
            (n, (4, 3), list(range(100, 112))) for n in (0, 1)
        ]
        assert not dump.problems


def test_a_copy_with_no_original_is_named(read):
    dump = read(header(1, block=1) + "[5]\n" + "".join(echo(1, "[6]", 9)))
    assert "line 3: only the logger's copy" in dump.problems[0]


def test_one_log_may_hold_several_formats(read):
    dump = read("TPRINT 1x1\n       7\n" + header(1) + "[5]\n")
    assert [(tensor.line, tensor.listed()) for tensor in dump.tensors] == [(1, [7]), (3, [5])]


def test_tprint_of_an_nz_tensor_with_two_decimals(read):
    log = "=== [TPRINT GlobalTensor] Data Type: float32, Layout: NZ ===\n  Logical Shape: [2, 2]\n"
    (tensor,) = read(log + "    1.25     -inf\nWarning: slow\n     nan    -0.00\n").tensors
    assert (tensor.shape, str(tensor.listed()), tensor.precision) == ((2, 2), "[1.25, -inf, nan, -0.0]", Precision(2))


def test_tprint_rows_after_a_damaged_one_are_not_moved_up(read):
    (tensor,) = read("TPRINT 3x2\n 1 2\n 3 4Warning\n 5 6\n").tensors
    assert (tensor.listed(), tensor.shape) == ([1, 2], (3, 2))


def test_msdebug_commands(read):
    dump = read(
        "(msdebug) memory read -m GM -f uint8_t[] 0x20 -s 4 -c 1 # bytes\n0x00000020: {0x00 0x10\n0x7f 0xff}\n"
        "(msdebug) p x\n(int) $0 = 5\n"
        "(msdebug) x -f float32[] -m UB 0 -c 2 -s 8\n0x00000000: {1.25 2.75}\n0x00000010: {3 4}\n"
        "(msdebug) x -m UB -f hex 0\n0x00000000: 0x00000001\n"
    )
    first, second = dump.tensors
    assert (first.dtype, first.position, first.address, first.listed()) == (U8, "GM", 32, [0, 16, 127, 255])
    assert (second.listed(), second.precision) == ([1.25, 2.75], Precision(6, significant=True))
    assert "line 9: this read shows no values" in dump.problems[0]
    assert "the row at 0x10 is damaged or out of place" in dump.problems[1]


def test_decoded_txt_takes_its_facts_from_its_name_and_folder(read, tmp_path):
    (tmp_path / "3" / "index_7").mkdir(parents=True)
    name = "3/index_7/core_3_index_7_loop_2.txt"
    (tensor,) = read("[[1.5,2.0],\n[-3.0,-]]", name).tensors
    assert (tensor.dtype, tensor.shape, tensor.listed()) == (None, (2, 2), [1.5, 2, -3, None])
    assert (tensor.physical_core, tensor.desc, tensor.occurrence, tensor.precision) == (3, 7, 2, None)
    (tmp_path / "index_dtype.json").write_text('{"7": "bfloat16"}')
    assert read("1.5,2.0,", name).tensors[0].dtype is BF16
    assert "index_dtype.json says bfloat16_t" in read("1.5,2.0009765625,", name).problems[0]


@pytest.mark.parametrize("text", ["1,5\n2,5\n", "1 2 3\n", "1,2,3\n", "[1.0, 2.0]\n"])
def test_other_lists_of_numbers_are_not_taken_for_a_decoded_txt(read, text):
    dump = read(text, "values.txt")
    assert dump.format in ("table", "numpy-text") and bool(dump.problems) == text.startswith("1,5")


@pytest.mark.parametrize("text", ["1,,2,\n", ";"])
def test_a_table_with_gaps_is_refused(read, text):
    with pytest.raises(DumpError, match=r"it is text|an empty cell"):
        read(text, "values.txt")


@pytest.mark.parametrize(
    ("precision", "form"), [(Precision(6), "%f"), (Precision(2), "%.2f"), (Precision(6, True), "%g")]
)
def test_rounding_is_that_of_printf(precision, form):
    random = np.random.default_rng(1)
    halves = np.arange(0, 1 << 16, 7, dtype=np.uint16).view(np.float16)
    floats = random.integers(0, 1 << 32, 4000, dtype=np.uint32).view(np.float32)
    ties = (np.arange(2000) + 0.5) / 10**precision.digits
    for values in (halves, floats, ties.reshape(2, -1).T):
        expected = [repr(float(form % value)) for value in values.ravel().tolist()]
        assert [repr(value) for value in precision.round(values).ravel().tolist()] == expected
