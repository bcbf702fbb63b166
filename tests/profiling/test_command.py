"""`ascsim profile` with the inputs and outputs that users bring."""

import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import ascsim
from ascsim.profiling import timeline
from cli.main import main

KERNEL = """.product a2
.gm float x[8192] = 1
.launch first
.core vector 0..3
.ub float t[8192]
asc_copy_gm2ub t, x, 32768
asc_sync
asc_exp t, t, 8192
"""
OUTPUTS = ["--html", "new/k.html", "--timeline", "new/k.json", "--csv", "new/csv"]


@pytest.fixture(autouse=True)
def in_folder_with_trace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.asm").write_text(KERNEL)


def profile(*words):
    return CliRunner().invoke(main, ["profile", *words], catch_exceptions=False)


def refusal(*words):
    """Returns the first finding, which the terminal and JSON must both give."""
    shown, as_json = profile(*words), profile(*words, "--json")
    answer = json.loads(as_json.stdout)
    assert shown.exit_code == as_json.exit_code == 2 and not answer["ok"]
    assert f"error[{answer['findings'][0]['code']}]" in shown.output
    return answer["findings"][0]


def test_every_output_says_that_it_is_an_estimate():
    shown = profile("k.asm", *OUTPUTS)
    texts = [Path("new", name).read_text("utf-8") for name in ("k.html", "k.json", "csv/PipeUtilization.csv")]
    for text in [shown.stdout, profile("k.asm", "--json").stdout, *texts]:
        assert "estimate" in text and "under 20" in text


def test_the_csv_has_the_vendors_columns_in_their_order_and_a_folder_for_each_launch():
    ascsim.profile(text=KERNEL + ".launch second\n.core cube 0\nasc_sync\n").save_csv("out")
    expected = ["block_id", "sub_block_id"]
    for kind, pipes in (("aic", "cube scalar mte1 mte2 mte3 fixpipe"), ("aiv", "vec scalar mte2 mte3")):
        expected += [f"{kind}_time(us)", f"{kind}_total_cycles"]
        expected += [f"{kind}_{pipe}_{figure}" for pipe in pipes.split() for figure in ("time(us)", "ratio")]
    for number, cores in enumerate([["vector0"] * 3, ["cube0"]]):
        heading, *rows = csv.reader(Path(f"out/{number}/PipeUtilization.csv").read_text().splitlines())
        assert heading == [*expected, "note"] and [row[1] for row in rows] == cores


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (None, "file"),
        ("asc_nothing 1", "unknown-instruction"),
        ("asc_sync_wait PIPE_V, PIPE_S, EVENT_ID0", "deadlock"),
    ],
)
def test_a_trace_that_cannot_run_leaves_no_files(text, code):
    if text:
        Path("bad.asm").write_text(text)
    assert refusal("bad.asm", *OUTPUTS)["code"] == code and not Path("new").exists()


@pytest.mark.parametrize("text", ["", ".gm float x[8] = 1\n.host\n.expect x = 1\n", ".launch idle\n.core vector 0\n"])
def test_a_trace_without_calls_takes_no_time(text):
    Path("k.asm").write_text(text)
    assert "makes a call" in profile("k.asm").stdout
    assert json.loads(profile("k.asm", *OUTPUTS, "--json").stdout)["duration_us"] == 0
    assert json.loads(Path("new/k.json").read_text())["traceEvents"] == []
    assert "makes a call" in Path("new/k.html").read_text("utf-8")
    assert Path("new/csv/PipeUtilization.csv").read_text().startswith("block_id,")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--html", "./k.asm"], "is an input"),
        (["--timeline", "link"], "is an input"),
        (["--load", "x=x.bin", "--html", "x.bin"], "is an input"),
        (["--html", "same", "--timeline", "same"], "the file of --html"),
        (["--timeline", "."], "it is a folder"),
        (["--csv", "k.asm"], "Not a directory"),
        (["--html", "n" * 300], "too long"),
    ],
)
def test_a_place_that_will_not_do_is_refused_before_the_work(words, reason, monkeypatch):
    Path("link").symlink_to("k.asm")
    monkeypatch.setattr("ascsim.profiling.profile.profile", None)
    assert reason in refusal("k.asm", *words)["message"] and Path("k.asm").read_text() == KERNEL


def test_a_timeline_past_its_limit_is_refused_and_fewer_blocks_fit(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_CALLS", 6)
    finding = refusal("k.asm", *OUTPUTS)
    assert finding["code"] == "limit" and "9 calls" in finding["message"] and "--show-blocks" in finding["help"]
    assert sorted(path.name for path in Path("new").iterdir()) == ["csv", "k.html"]
    assert profile("k.asm", *OUTPUTS, "--show-blocks", "0,last").exit_code == 0
    events = json.loads(Path("new/k.json").read_text())["traceEvents"]
    cores = {event["args"]["name"] for event in events if event["name"] == "process_name"}
    assert cores == {"vector core 0 (estimate)", "vector core 2 (estimate)"}
    assert "2 of the 3 cores" in Path("new/k.html").read_text("utf-8")
    assert refusal("k.asm", *OUTPUTS, "--show-blocks", "3")["code"] == "range"


@pytest.mark.parametrize("words", [["--clock", "nan"], ["--cores", "0"], ["--show-blocks", "0"], ["k.asm"]])
def test_flags_that_make_no_sense_are_refused(words):
    assert profile("k.asm", *words).exit_code == 2


def test_ctrl_c_keeps_the_earlier_file(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(timeline, "report_progress", interrupt)
    Path("k.json").write_text("earlier")
    assert profile("k.asm", "--timeline", "k.json").exit_code == 130
    assert Path("k.json").read_text() == "earlier" and len(list(Path().iterdir())) == 2


def test_long_and_odd_names_fit_a_terminal_of_80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    name = "\x1b[2J" + "核函数" * 20 + ".asm"
    Path(name).write_text(KERNEL.replace("8192\n", f"8192  # \x1b[31m{'long ' * 40}\n"))
    shown = profile(name, *OUTPUTS)
    assert shown.exit_code == 0 and "\x1b" not in shown.stdout
    whole_paths = ("  -->",)  # so that they can be clicked
    lines = [line for line in shown.stdout.splitlines() if not line.startswith(whole_paths)]
    assert max(len(line) + sum(character in "核函数" for character in line) for line in lines) <= 80
