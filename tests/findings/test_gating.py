"""What a team needs in order to gate on findings: one for each source line, a way to accept it, and SARIF."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import ascsim
from cli.main import main

HEAD = ".product a2\n.gm float x[64] = 1\n.ub float t[64]\n"
RACE = HEAD + "asc_copy_gm2ub t, x, 256\nasc_abs t, t, 64"
SOURCE = ["void step() {", "    DataCopy(t, x, 64);", "    Abs(t, t, 64); /* <b> */", "}", "void all() { step(); }"]
PASS = """.loc "k.asc" 2 from "k.asc" 5
asc_copy_gm2ub t, x, 256
.loc "k.asc" 3 from "k.asc" 5
asc_abs t, t, 64
asc_sync
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.asm").write_text(HEAD + 3 * PASS)
    write_source()


def write_source(line=0, comment="", encoding="utf-8", end="\n"):
    lines = [text + (comment if number == line else "") for number, text in enumerate(SOURCE, 1)]
    Path("k.asc").write_bytes(end.join(lines).encode(encoding))


def invoke(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    return result.exit_code, result.stdout


def test_the_terminal_and_the_page_show_a_source_line_once_and_json_each_time():
    status, shown = invoke("run", "k.asm", "--html", "k.html")
    page = Path("k.html").read_text()
    assert status == 1 and shown.count("error[race]") == page.count("error[race]") == 1
    for text in (shown, page):
        assert "3 findings of" in text and "3 errors at 1 source line" in text
        assert "Abs(t, t, 64);" in text and "DataCopy(t, x, 64);" in text
        assert "called from k.asc:5: void all() { step(); }" in text
    assert "<b>" not in page
    assert len(json.loads(invoke("run", "k.asm", "--json")[1])["findings"]) == 3


def test_a_source_that_is_gone_or_is_no_source_is_not_quoted():
    Path("k.asc").rename("secret.txt")
    Path("other.asm").write_text(Path("k.asm").read_text().replace("k.asc", "secret.txt"))
    for trace in ("k.asm", "other.asm"):
        status, shown = invoke("run", trace)
        assert status == 1 and "called from" in shown and "Abs(" not in shown


def test_a_code_is_accepted_and_counted():
    status, shown = invoke("run", "k.asm", "--allow", "undefined,race", "--strict")
    assert status == 0 and shown.splitlines() == ["ok: ran on a2; 3 accepted"]
    report = json.loads(invoke("run", "k.asm", "--allow", "race", "--json")[1])
    assert report["ok"] and not report["findings"] and [each["line"] for each in report["accepted"]] == [7, 12, 17]
    assert invoke("run", "k.asm", "--allow", "undefined")[0] == 1
    assert len(ascsim.run("k.asm", allow="race").accepted) == 3


def test_a_misspelt_code_is_refused():
    assert invoke("run", "k.asm", "--allow", "rcae")[0] == 2
    with pytest.raises(ValueError, match="did you mean `race`"):
        ascsim.run("k.asm", allow=["races"])


@pytest.mark.parametrize("line", [3, 5])
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gbk", "\r\n")])
def test_a_comment_in_the_source_accepts_its_line_and_what_it_calls(line, encoding, end):
    write_source(line, "  // 已经检查过了 ascsim: allow(race)", encoding, end)
    result = ascsim.run("k.asm", strict=True)
    assert result.ok and not result.findings and len(result.accepted) == 3


def test_a_comment_in_the_trace_accepts_only_its_own_statement():
    result = ascsim.run(text=RACE + " # ascsim: allow(race)\nasc_copy_ub2gm x, t, 256")
    assert ([each.line for each in result.accepted], [each.line for each in result.findings]) == ([5], [6])
    assert ascsim.run(text=RACE.replace("asc_abs t, t, 64", "asc_abs(t, t,\n 64) // ascsim: allow(race)")).ok


@pytest.mark.parametrize(("code", "said"), [("race", "no such finding"), ("rac", "did you mean `race`")])
def test_a_comment_that_accepts_nothing_gets_a_note(code, said):
    write_source(4, f" // ascsim: allow({code})")
    note = ascsim.run("k.asm").findings[-1]
    assert (note.code, note.severity, note.source) == ("unused-allow", "note", ("k.asc", 4))
    assert said in invoke("run", "k.asm")[1]


def test_a_comment_gets_no_note_where_its_finding_was_not_looked_for():
    text = RACE + " # ascsim: allow(race)"
    assert ascsim.check(text=text) == ascsim.run(text=text, checks=False).findings == []


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("asc_copy_gm2ub t, x + 32, 256", "out-of-bounds"),
        ("asc_sync_wait PIPE_V, PIPE_S, EVENT_ID0", "deadlock"),
        (".var __ubuf__ float* p\nasc_abs t, p, 64", "undefined"),
    ],
)
def test_an_error_that_stops_the_run_cannot_be_accepted(line, code):
    result = ascsim.run(text=f"{RACE}\n{line} # ascsim: allow({code})", allow=["race", code])
    assert not (result.ok or result.finished)
    assert [each.code for each in result.findings] == [code] and [each.code for each in result.accepted] == ["race"]


def test_an_error_of_assembling_cannot_be_accepted():
    Path("bad.asm").write_text(HEAD + "asc_abs t + 1, t, 8")
    assert (
        invoke("check", "bad.asm", "--allow", "alignment")[0]
        == invoke("run", "bad.asm", "--allow", "alignment")[0]
        == 2
    )


def sarif_of(*words):
    status, _ = invoke(words[0], "--sarif", "out.sarif", *words[1:])
    log = json.loads(Path("out.sarif").read_text())
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {each["ruleId"] for each in run["results"]}
    return status, run


def place_of(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical.get("region", {}).get("startLine")


def test_sarif_puts_a_finding_at_its_source_line():
    status, run = sarif_of("run", "k.asm")
    (result,) = run["results"]
    assert (status, result["level"], result["occurrenceCount"], result["suppressions"]) == (1, "error", 3, [])
    assert place_of(result["locations"][0]) == ("k.asc", 3) and place_of(result["relatedLocations"][0]) == ("k.asc", 2)
    assert [place_of(frame["location"]) for frame in result["stacks"][0]["frames"]] == [("k.asc", 3), ("k.asc", 5)]
    assert sarif_of("run", "k.asm", "--allow", "race")[1]["results"][0]["suppressions"]


@pytest.mark.parametrize("command", ["run", "check"])
def test_sarif_is_written_for_a_trace_that_does_not_assemble(command):
    Path("a b.asm").write_text(HEAD + "asc_abs t, t, {")
    status, run = sarif_of(command, "a b.asm")
    assert status == 2 and place_of(run["results"][0]["locations"][0]) == ("a%20b.asm", 4)


def test_sarif_says_that_a_program_or_a_command_failed(compiler):
    for words in (("record", "missing.asc"), ("exec", "--", "false")):
        status, run = sarif_of(*words)
        assert status and not run["invocations"][0]["executionSuccessful"]


def test_a_sarif_file_that_cannot_be_written_is_an_error():
    status, shown = invoke("run", "k.asm", "--sarif", "missing/out.sarif")
    assert status == 2 and "cannot write missing/out.sarif" in shown and "error[race]" in shown
