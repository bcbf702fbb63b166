"""Every sample gives the tensors of expected.json, however it was saved."""

import json
from pathlib import Path

import numpy as np
import pytest

from asc_isa.dtypes import F16, dtype_named
from asc_isa.numerics import decode
from ascsim.dumps import DumpError, read_dump
from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.reader import read_opened

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())["files"]
TEXT_SAMPLES = [name for name in EXPECTED if name.endswith((".log", ".txt"))]


def spelled(values):
    return [None if value is None else repr(float(value)) for value in values]


def assert_as_expected(dump, name):
    assert dump.format == EXPECTED[name]["format"]
    assert len(dump.tensors) == len(EXPECTED[name]["tensors"])
    for tensor, expected in zip(dump.tensors, EXPECTED[name]["tensors"]):
        tensor = tensor.typed(F16) if dump.format == "raw" else tensor
        assert (tensor.desc, tensor.core) == (expected["desc"], expected["core"])
        assert tensor.dtype is dtype_named(expected["dtype"] or "")
        assert tensor.shape == (expected["shape"] and tuple(expected["shape"]))
        assert tensor.valid_shape == (expected.get("valid_shape") and tuple(expected["valid_shape"]))
        assert (tensor.position, tensor.address) == (expected.get("position"), expected.get("addr"))
        assert tensor.physical_core == expected.get("physical_core")
        assert (tensor.cut_off is not None) == expected.get("truncated", False)
        assert spelled(tensor.listed()) == spelled(expected["values"])


def prefixed(form):
    return lambda text: "".join(form.format(n + 95) + line for n, line in enumerate(text.splitlines(True))).encode()


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "stripped": lambda text: "\n".join(line.strip() for line in text.split("\n")).encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "upper case": lambda text: text.upper().encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "full width": lambda text: text.translate(str.maketrans(",:[]()=", "，：【】（）＝")).encode(),
    "full width in gbk": lambda text: text.replace(",", "，").encode("gbk"),
    "colour": lambda text: "".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in text.splitlines()).encode(),
    "date": prefixed("2026-03-01 09:15:02.{:03} "),
    "comma date": prefixed("2026-03-01 09:15:02,{:03} "),
    "iso": prefixed("2026-03-01T09:15:02.{:07}Z "),
    "bracketed": prefixed("[2026-03-01 09:15:02.{:03}] "),
    "time": prefixed("[09:15:02]"),
    "ts": prefixed("Mar  1 09:15:02 "),
    "epoch": prefixed("1772356502.{:06} "),
    "uptime": prefixed("[{:5}.123456] "),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name):
    assert_as_expected(read_dump(SAMPLES / name), name)


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_text_as_people_save_it(read, name, form):
    dump = read(SAVED_AS[form]((SAMPLES / name).read_text()), name)
    assert_as_expected(dump, name)
    assert len(dump.problems) == len(read_dump(SAMPLES / name).problems)


@pytest.mark.parametrize("prefix", ["[rank0]: ", "worker-1  | ", "2026-03-01 09:15:02,{:03} INFO run.py:12 - "])
@pytest.mark.parametrize("name", [name for name in TEXT_SAMPLES if name.endswith(".log")])
def test_any_prefix_is_learned_from_the_headers(read, name, prefix):
    assert_as_expected(read(prefixed(prefix)((SAMPLES / name).read_text())), name)


@pytest.mark.parametrize("name", [name for name in EXPECTED if not name.startswith("raw") and "_loop_" not in name])
@pytest.mark.parametrize("new_name", ["无 名", "x.bin"])
def test_format_comes_from_the_content(read, name, new_name):
    assert_as_expected(read((SAMPLES / name).read_bytes(), new_name), name)


def test_other_lines_may_be_in_gbk(read):
    name = "dumptensor_block.log"
    assert_as_expected(read(("编译完成\n" + (SAMPLES / name).read_text()).encode("gbk")), name)


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_true_values_round_to_the_printed_ones(name):
    for tensor, expected in zip(read_dump(SAMPLES / name).tensors, EXPECTED[name]["tensors"]):
        true = [float(value) for value in expected.get("stored", expected["values"]) if value is not None]
        rounded = tensor.precision.round(true).tolist() if tensor.precision else true
        assert spelled(rounded) == spelled(tensor.listed()[: len(true)])
        if tensor.dtype is F16:
            assert np.array_equal(decode(tensor.stored, F16)[: len(true)], true)


def test_problems_are_named_with_their_lines():
    problems = {name: read_dump(SAMPLES / name).problems for name in EXPECTED}
    assert {name: found for name, found in problems.items() if found} == {
        "dumptensor_block.log": (
            "line 12: 6 of its 12 cells were not dumped",
            "line 17: only 6 of 8 dumped values were printed, to fit shape [2, 3]",
        ),
        "dumptensor_dumphead.log": ("line 10: core aiv1 ran out of dump space, so its later records are absent",),
        "dumptensor_noisy.log": ("line 20: the record is cut off after 31 of 40 values",),
    }


@pytest.mark.parametrize("name", [*TEXT_SAMPLES, "asc_kernel_data_aiv_5.bin", "dump_workspace.bin"])
def test_a_file_cut_anywhere_never_gives_a_wrong_value(name):
    data = (SAMPLES / name).read_bytes()
    for length in range(57, len(data), 1 + len(data) // 300):
        try:
            dump = read_opened(DumpFile(Path(name), data[:length]))
        except DumpError:
            continue
        for tensor, expected in zip(dump.tensors, EXPECTED[name]["tensors"]):
            values = spelled(tensor.listed())
            assert values == spelled(expected["values"])[: len(values)], length
            # A flat .txt that is cut after a comma is a whole, shorter one.
            assert len(values) == len(expected["values"]) or tensor.problems or name.endswith(".txt"), length
