"""From C++ to the source line: a recorded kernel, against made-up device logs with each pattern planted."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from device_logs import record

import ascsim
from cli.main import main

SOURCE = Path(__file__).with_name("planted.asc")
LINES = {text.rpartition("// ")[2]: number for number, text in enumerate(SOURCE.read_text().splitlines(), 1)}
AT = np.arange(1024)
X = np.float32([64 + (i * i * 31 + i) % 8191 / 128 for i in range(6144)]).reshape(2, 3, 1024)
RIGHT = 2 * X
JUNK = np.random.default_rng(0).uniform(-9, -1, 1024)

# What the second pass of each core holds, given what it should, and the pass before; and the lines to blame.
PLANTED = {
    "tail": (lambda z, _: np.where(AT >= 1000, JUNK, z), ["tail"]),
    "blocks": (lambda z, _: np.where(AT // 8 % 16 == 2, JUNK, z), ["body"]),
    "shifted": (lambda z, _: np.r_[JUNK[:8], z[:-8]], ["body", "tail"]),
    "transposed": (lambda z, _: z.reshape(32, 32).T.ravel(), ["body", "tail"]),
    "nz": (lambda z, _: z.reshape(32, 4, 8).transpose(1, 0, 2).ravel(), ["body", "tail"]),
    "zeros": (lambda z, _: np.where(AT // 100 == 3, 0, z), ["body"]),
    "pass": (lambda z, before: np.where(AT < 300, before, z), ["body"]),
    "ulp": (lambda z, _: np.where(JUNK < -8, np.nextafter(z, np.float32(0)), z), ["body", "tail"]),
}


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    if not shutil.which("c++"):
        pytest.skip("recording needs a C++ compiler")
    path = tmp_path_factory.mktemp("planted") / "planted.asm"
    result = CliRunner().invoke(main, ["record", str(SOURCE), "--product", "a2", "-o", str(path)])
    assert result.exit_code == 0, result.output
    return path


def findings(trace, doubled=RIGHT, first=X[0, 0, :64]):
    log = trace.with_name("device.log")
    with log.open("w") as file:
        for core in (0, 1):
            file.write(record(0, first, f"AIV Block {core}", position="GM"))
            for turn in range(3):
                file.write(record(1, X[core, turn], f"AIV Block {core}"))
                file.write(record(2, doubled[core, turn], f"AIV Block {core}"))
    return ascsim.run(trace, against=log).to_json()["findings"]


def outline(finding):
    lines = [entry["source"]["line"] for entry in (finding, *finding["related"])]
    return [pattern["name"] for pattern in finding["patterns"]], lines


def test_a_faithful_log_agrees(trace):
    assert not findings(trace)


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_pattern_and_its_source_lines(trace, name):
    plant, authors = PLANTED[name]
    doubled = RIGHT.copy()
    for core in (0, 1):
        doubled[core, 1] = plant(RIGHT[core, 1], RIGHT[core, 0])
    (finding,) = findings(trace, doubled)
    assert outline(finding) == ([name], [LINES[mark] for mark in ("doubled", *authors, "loaded")])
    assert "desc=2,core=aiv0,occurrence=1" in finding["message"]


def test_one_core(trace):
    doubled = RIGHT.copy()
    doubled[1] = JUNK
    (finding,) = findings(trace, doubled)
    assert outline(finding) == (["core"], [LINES[mark] for mark in ("doubled", "body", "tail", "loaded")])
    assert "vector core 1" in finding["patterns"][0]["message"]


def test_other_inputs_were_never_written(trace):
    (finding,) = findings(trace, first=JUNK[:64])
    assert [pattern["name"] for pattern in finding["patterns"]] == ["never-written"]
    assert finding["source"]["line"] == LINES["input"]
