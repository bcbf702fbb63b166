import json
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from cli.main import main

ROOT = Path(__file__).parent.parent.parent
SAMPLES = ROOT / "tests/dumps/samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())["files"]


def ascsim(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert status in (None, result.exit_code), result.output
    return result.output


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", EXPECTED)
def test_show_gives_the_tensors_of_every_sample(name):
    saved = [(SAMPLES / name).read_bytes()]
    if name.endswith((".log", ".txt")):
        saved += [saved[0].replace(b"\n", b"\r\n"), re.sub(rb"(?m)^(?=.)", b"[2026-01-05 10:20:30.123] ", saved[0])]
    for data in saved:
        Path(name).write_bytes(data)
        options = ["--dtype", "float16"] * name.startswith("raw")
        tensors = json.loads(ascsim("show", name, "--json", *options))["tensors"]
        for key in ("desc", "core", "dtype", "shape", "values"):
            assert [tensor[key] for tensor in tensors] == [tensor[key] for tensor in EXPECTED[name]["tensors"]]
        assert all(tensor["selector"] in ascsim("show", name, *options) for tensor in tensors)


def test_show_names_problems_and_asks_for_a_type():
    assert "cut off" in ascsim("show", SAMPLES / "dumptensor_noisy.log")
    assert "--dtype" in ascsim("show", SAMPLES / "raw_float16.bin", status=2)


def test_diff_statuses_and_json():
    np.save("b.npy", np.float32([1, 2, 3, 4]))
    np.float32([1, 2, np.nan, 4.5]).tofile("a.bin")
    assert json.loads(ascsim("diff", "b.npy", "b.npy", "--json"))["statistics"][0]["compared"] == 4
    answer = json.loads(ascsim("diff", "a.bin", "b.npy", "--atol", 1, "--shape", "2x2", "--json", status=1))
    (finding,) = answer["findings"]
    assert (answer["ok"], answer["product"]) == (False, None)
    assert [finding[key] for key in ("code", "mismatched", "first_index", "related")] == ["mismatch", 1, 2, []]
    assert finding["statistics"]["first"] == [{"index": 2, "actual": "nan", "expected": 3}]
    assert json.loads(ascsim("diff", "a.bin", "none.bin", "--json", status=2))["findings"][0]["code"] == "file"
    ascsim("diff", "a.bin", "b.npy", "--shape", "2,-2", status=2)
    ascsim("diff", "a.bin", "b.npy", "--html", "no/such/folder.html", status=2)


def test_run_takes_tolerances_only_with_something_to_compare():
    Path("t.asm").write_text(".gm float z[2] = 1")
    np.float32([1, 1.0005]).tofile("z.bin")
    ascsim("run", "t.asm", "--expect", "z=z.bin", status=1)
    for options in (["--rtol", 1e-3], ["--ulp", 5000], ["--preset", "pto"], ["--ratio", 0.5]):
        ascsim("run", "t.asm", "--expect", "z=z.bin", *options)
        ascsim("run", "t.asm", *options, status=2)
    assert "--expect" in ascsim("run", "t.asm", "--against", "z.bin", status=2)


def test_the_map_shows_where():
    expected = np.ones((4, 128), np.int32)
    actual = expected.copy()
    actual[1, 4:7] = 2
    np.savez("both.npz", a=actual, e=expected)
    rows = re.findall(r"row \d (.*)", ascsim("diff", "both.npz:a", "both.npz:e", status=1))
    assert rows[-4:] == ["." * 64, "..#+" + "." * 60, "." * 64, "." * 64]


def test_names_stay_text_on_the_terminal_and_in_the_page():
    name = "<script>\x1b[2J[red]"
    for file, value in (("a.npz", 1), ("b.npz", 2)):
        np.savez(file, **{name: np.full(40, value), "y": np.ones(2)})
    for shown in (ascsim("diff", "a.npz", "b.npz", "--html", "p.html", status=1), ascsim("show", "a.npz")):
        assert "\x1b" not in shown and "[red]" in shown
    tags, parser, page = [], HTMLParser(), Path("p.html").read_text(encoding="utf-8")
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.feed(page)
    assert "svg" in tags and not {"script", "src", "href"} & set(tags) and "&lt;script&gt;" in page
