"""The commands as a user calls them: exit statuses, JSON, files and terminals."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from click.testing import CliRunner

import ascsim
from asc_isa.faults import Code
from cli.explanations import EXPLANATIONS
from cli.main import main

ROOT = Path(__file__).parent.parent
ADD = str(ROOT / "traces/add.asm")
RACE = str(ROOT / "traces/bugs/flag_names_wrong_pipe.asm")
WARNS = str(ROOT / "tests/checks/mask_never_set.asm")
REFUSED = str(ROOT / "traces/bugs/slice_inside_block.asm")
MISMATCH = str(ROOT / "tests/checks/counter_mode_left_on.asm")
COMMAND = [sys.executable, "-c", "from cli.main import main; main()"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for name in ("FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


def call(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def report(*arguments):
    return json.loads(call(*arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["run", ADD], 0),
        (["run", RACE], 1),
        (["run", RACE, "--no-checks"], 0),
        (["run", WARNS], 0),
        (["run", WARNS, "--strict"], 1),
        (["run", REFUSED], 2),
        (["run", "absent.asm"], 2),
        (["run", "."], 2),
        (["run", ADD, "--product", "310p"], 2),
        (["run", ADD, "--load", "x"], 2),
        (["run", ADD, "--load", "x=absent.bin"], 2),
        (["run", ADD, "--save", "w=out.bin"], 2),
        (["run", ADD, "--save", "z=no/such/folder.bin"], 2),
        (["run", ADD, "--print", "z["], 2),
        (["run", ADD, "--max-cores", "4"], 2),
        (["check", ADD, RACE], 0),
        (["check", ADD, REFUSED], 2),
        (["check", ADD, "--product", "all"], 2),
        (["test", str(ROOT / "traces/bugs")], 0),
        (["test", RACE, "--product", "950"], 1),
        (["isa", "asc_nothing"], 2),
        (["explain", "rase"], 2),
        (["--version"], 0),
    ],
)
def test_exit_status(arguments, status):
    assert call(*arguments).exit_code == status


def test_the_vendors_add_on_random_files():
    x, y = np.random.default_rng(1).standard_normal((2, 16384), np.float32)
    x.tofile("x.bin")
    y.tofile("y.bin")
    np.save("golden.npy", x + y)
    loads = ["--load", "x=x.bin", "--load", "y=y.bin"]
    assert (
        report("run", ADD, *loads, "--save", "z=z.bin", "--save", "x=x.npy", "--expect", "z=golden.npy")["findings"]
        == []
    )
    assert np.array_equal(np.fromfile("z.bin", np.float32), x + y) and np.array_equal(np.load("x.npy"), x)
    assert report("run", ADD, *loads, "--expect", "z=x.bin")["findings"][0]["mismatched"] == 16384


def test_json_of_a_finding_under_loc():
    Path("t.asm").write_text(
        '.ub half t[16]\n.loc "k.asc" 7\nasc_duplicate t, 1, 16\n.loc "k.asc" 9\n.expect t = [1, 1, nan...]'
    )
    found = report("run", "t.asm")
    (finding,) = found["findings"]
    assert (found["ok"], found["product"]) == (False, "a2")
    expected = {"code": "mismatch", "severity": "error", "file": "t.asm", "line": 5, "mismatched": 14, "first_index": 2}
    assert expected.items() <= finding.items() and finding["source"] == {"file": "k.asc", "line": 9}
    assert (finding["related"][0]["line"], finding["related"][0]["source"]["line"]) == (3, 7)


def test_check_of_several_products_names_each():
    found = report("check", ADD, "--product", "all")
    assert found["product"] is None and {finding["product"] for finding in found["findings"]} == {"950"}


def test_print():
    Path("t.asm").write_text(".gm float g[3] = [inf, 0.1, nan]\n.core vector 0..2\n.ub half t[2]\nt[0] = block_idx")
    printed = report("run", "t.asm", "--print", "g", "--print", "t")["printed"]
    assert [each["values"] for each in printed] == [["inf", float(np.float32(0.1)), "nan"], [0, None], [1, None]]
    assert re.search(r"inf +0\.1 +nan", call("run", "t.asm", "--print", "g").stdout)


def test_error_is_shown_as_a_compiler_does():
    Path("t.asm").write_text(".ub uint16_t x[16]\nasc_shiftleft x, x, 17, 3\n")
    assert call("run", "t.asm").stdout.splitlines()[:5] == [
        "error[range]: `distance` must not exceed the bit width of the element type",
        " --> t.asm:2:21",
        "2 | asc_shiftleft x, x, 17, 3",
        "  |                     ^^ found 17, but uint16_t has 16 bits",
        "  = help: use 0 to 16",
    ]


def test_mismatch_shows_values_bits_and_authors():
    shown = call("run", MISMATCH).stdout
    assert all(part in shown for part in ("236 of 256", "0x4000", "worst", "asc_copy_ub2gm y, t, 512", "counter mode"))


def test_isa():
    listed = {row["name"]: row["products"] for row in report("isa")}
    assert (listed["asc_duplicate_sync"], listed["asc_init"]) == (["a2", "a3"], ["a2", "a3", "950"])
    assert "asc_duplicate_sync" not in {row["name"] for row in report("isa", "--product", "950")}
    assert "bit width" in call("isa", "ASC_SHIFTLEFT").stdout


def test_every_code_is_explained():
    assert set(Code) == set(EXPLANATIONS)


def test_fmt_rewrites_in_place_but_leaves_a_trace_with_a_syntax_error():
    Path("good.asm").write_text("ASC_SYNC( );")
    Path("bad.asm").write_text("ASC_SYNC( ;")
    assert call("fmt", "--check", "good.asm").exit_code == 1
    assert call("fmt", "good.asm", "bad.asm").exit_code == 2
    assert (Path("good.asm").read_text(), Path("bad.asm").read_text()) == ("asc_sync\n", "ASC_SYNC( ;")


def test_run_that_stops_leaves_the_old_file():
    Path("y.bin").write_bytes(b"old")
    assert call("run", str(ROOT / "traces/bugs/block_copy_rounds_row_up.asm"), "--save", "y=y.bin").exit_code == 1
    assert Path("y.bin").read_bytes() == b"old" and os.listdir() == ["y.bin"]


def test_full_disk_leaves_the_old_file(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    Path("z.bin").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in call("run", ADD, "--save", "z=z.bin").stdout
    assert Path("z.bin").read_bytes() == b"old" and os.listdir() == ["z.bin"]


CLEAN = "# 加法\n.product a2\n.ub half t[16] = 0\nasc_duplicate(t, 1.5, count=16);\n.expect t[0:2] = [1.5, 2]\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("gbk"),
        CLEAN.replace(" ", "\t").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.translate(str.maketrans("(),;=[]:# ", "（），；＝【】：＃\u3000")).encode(),
        CLEAN.replace("asc_duplicate", "Asc_Duplicate").replace(".ub half", ".UB Half").rstrip().encode(),
    ],
)
def test_files_as_people_save_them(saved):
    Path("我的 trace.asm").write_bytes(saved)
    assert [(f["code"], f["line"], f["first_index"]) for f in report("run", "我的 trace.asm")["findings"]] == [
        ("mismatch", 5, 1)
    ]


def test_colour_only_when_wanted_and_text_stays_text(monkeypatch):
    Path("t.asm").write_text("oops  # [bold]\x1b[2J")
    assert "\x1b" not in call("run", "t.asm").stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    shown = call("run", "t.asm").stdout
    assert "\x1b[1;31m" in shown and "[bold]" in shown and "\x1b[2J" not in shown
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in call("run", "t.asm").stdout


def test_closed_pipe_ends_quietly():
    with subprocess.Popen([*COMMAND, "isa"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("arguments", "unwanted"), [(["--help"], {"numpy", "ml_dtypes"}), (["run", ADD], {"ml_dtypes", "rich"})]
)
def test_start_up_imports_only_what_it_needs(arguments, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0 and not unwanted & set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))


def test_inputs_are_never_changed_and_keep_their_type():
    x = np.arange(32).astype(ml_dtypes.bfloat16).reshape(2, 16)
    text = ".gm bfloat16_t x[2, 16]\n.ub bfloat16_t t[16] = -1\nasc_copy_ub2gm x, t, 32"
    out = ascsim.run(text=text, inputs={"x": x})["x"]
    assert (out.dtype, out[0, 5], out[1, 5], x[0, 5]) == (x.dtype, -1, 21, 5)


@pytest.mark.parametrize(
    ("inputs", "code"),
    [({"x": np.zeros(16384)}, "file"), ({"x": np.zeros(3, np.float32)}, "file"), ({"w": [1]}, "unknown-name")],
)
def test_input_that_does_not_fit(inputs, code):
    with pytest.raises(ascsim.AssemblyError) as caught:
        ascsim.run(ADD, inputs=inputs)
    assert [finding.code for finding in caught.value.findings] == [code]


@pytest.mark.parametrize(
    ("typed", "offered"), [("ru", "run"), ("isa asc_shiftl", "asc_shiftleft"), ("explain dead", "deadlock")]
)
def test_shell_completion(typed, offered):
    shell = {
        "_ASCSIM_COMPLETE": "bash_complete",
        "COMP_WORDS": f"ascsim {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert f"plain,{offered}\n" in CliRunner().invoke(main, env=shell, prog_name="ascsim").stdout


@pytest.mark.parametrize(
    ("arguments", "code"), [(["run", ADD, "--lod"], "syntax"), (["diff", "a"], "syntax"), (["test", "absent"], "file")]
)
def test_a_wrong_command_line_still_gives_json(arguments, code):
    result = call(*arguments, "--json")
    assert result.exit_code == 2
    assert [finding["code"] for finding in json.loads(result.stdout)["findings"]] == [code]


def test_what_is_no_array_is_refused_with_a_way_out():
    with pytest.raises(ascsim.AssemblyError, match="pass a NumPy array"):
        ascsim.run(ADD, inputs={"x": [[1], [2, 3]]})
    with pytest.raises(ascsim.AssemblyError, match="pass a NumPy array"):
        ascsim.diff([[1], [2, 3]], [1, 2, 3])


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_cpp_source_gets_one_error_and_a_trace_may_have_its_suffix(command):
    (finding,) = report(command, str(ROOT / "traces/rms_norm.cpp"))["findings"]
    assert finding["code"] == "syntax" and "ascsim.compile" in finding["help"]
    Path("calls.cpp").write_text("__ubuf__ half t[128];\nasc_duplicate(t, 1, 128);\n")
    assert call(command, "calls.cpp").exit_code == 0


def test_isa_tells_a_call_of_the_cpp_api_from_a_typo():
    assert "C++ API" in call("isa", "DataCopy").stdout
    assert "did you mean `asc_add`" in call("isa", "asc_addd").stdout
