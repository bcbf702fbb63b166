import json
import os
import signal

import pytest
from click.testing import CliRunner

from ascsim.debugging.session import Session
from ascsim.inputs import prepare
from ascsim.traces import open_program
from cli.debugger.prompt import completions
from cli.main import main
from interpreter.history.history import History
from interpreter.run import driver

TRACE = """\
.gm float x[32] = iota(1)
.gm float z[32]
.core vector 0..2
.ub float a[8]
.var int32_t n = 0
.for i in 0..2
  .loc "src/twice.asc" 20
  asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0
  asc_add a, a, a, 8
  .loc "src/twice.asc" 21
  asc_copy_gm2ub a, x + 16 * block_idx + 8 * i, 32
  asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
  asc_sync
  asc_copy_ub2gm_sync z + 16 * block_idx + 8 * i, a, 32
  n = n + 1
.end
.host
.expect z[0:2] = [2, 5]
.print z[31]
"""


@pytest.fixture
def trace(tmp_path):
    (tmp_path / "k.asm").write_text(TRACE)
    return str(tmp_path / "k.asm")


@pytest.fixture
def debug(trace):
    def run_prompt(*commands, status=0):
        """The answer to each command."""
        result = CliRunner().invoke(main, ["debug", trace], "\n".join(commands), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return [answer.partition("\n")[2] for answer in result.stdout.split("(ascsim) ")[1:]]

    return run_prompt


@pytest.mark.parametrize(
    ("where", "line"), [("14", 14), ("10", 11), ("twice.asc:21", 11), ("ASC_ADD", 9), ("k.asm:9", 9)]
)
def test_a_breakpoint_stops_before_its_line_in_both_directions(debug, where, line):
    _, there, _, back = debug(f"break {where}", "continue", "step", "reverse-continue")
    assert f"-> {line} | " in there and back == there


def test_a_watchpoint_stops_after_the_change_and_before_it_going_back(debug):
    _, after, value, before, undefined = debug("watch z[25]", "c", "print z[25]", "rc", "p z[25]")
    assert "z[25] = 52; before it: ?" in after and "-> 15 | " in after and "[25] 52" in value
    assert "-> 14 | " in before and "vector core 1" in before and "[25] ?" in undefined


def test_a_variable_can_be_watched(debug):
    *_, second, registers = debug("step", "watch n", "c", "c", "regs")
    assert "n = 2; before it: 1" in second and ["n", "2"] in [row.split() for row in registers.splitlines()]


def test_it_stops_at_a_finding_each_time_that_it_passes(debug):
    first, end, back, _, again = debug("c", "c", "rc", "back 9", "step 500", status=1)
    assert "error[mismatch]" in first and "-> 19 | " in first
    assert "[31] 64" in end and "the run has ended; 1 error" in end
    assert back == again == first


def test_pipes_and_cores(debug):
    stepped, pipes, released, _, other = debug("step 4", "pipes", "step 2", "core 1", "print a")
    assert "PIPE_V waits for EVENT_ID0" in stepped and "queued on PIPE_V" in stepped
    assert "waits on line 8 for EVENT_ID0 from PIPE_MTE2 to PIPE_V; queued behind it: line 9" in pipes
    assert "(queued until now)" in released and "a[0:8] = 2, 4, 6" in released
    assert "vector core 1" in other and "[0] ? ? ?" in other


def test_why_leaves_the_run_where_it_was(debug):
    _, _, there, why, where = debug("b 15", "c", "where", "why z[2]", "where")
    assert "x[2] = 3" in why and "src/twice.asc:20" in why and where == there


def test_bad_commands_are_refused_and_the_conversation_goes_on(debug):
    bad = ["stpe", "wh z", "step -1", "step 0", "back", "b 99", "b no.asc:1", "b twice.asc:5", "b asc_mul", "print"]
    bad += ["p z[99]", "p z[", "p n", "p 1/0", "w z[2:2]", "why z[2:2]", "why 1", "core 7", "d 4", "l 99", "regs 1"]
    *refusals, listing = debug(*bad, "list", status=2)
    assert [command for command, answer in zip(bad, refusals) if not answer.startswith("error: ")] == []
    assert "-> 5 | .var int32_t n = 0" in listing


def test_completion(trace):
    session = Session(History(prepare(open_program(trace), {})))
    assert completions(session, "", "re") == ["regs", "reverse-continue"]
    assert completions(session, "b ", "asc_a") == ["asc_add"]
    assert completions(session, "print ", "z") == ["z"]


def test_the_log_keeps_json_to_one_object(trace):
    result = CliRunner().invoke(main, ["run", trace, "--log", "--json"])
    assert [finding["code"] for finding in json.loads(result.stdout)["findings"]] == ["mismatch"]
    assert "z[24:32] = 50, 52, 54" in result.stderr and "n = 2" in result.stderr


@pytest.mark.parametrize("command", ["run", "debug"])
def test_ctrl_c_says_where_the_run_was(trace, monkeypatch, command):
    monkeypatch.setattr(driver, "report_progress", lambda *_: os.kill(os.getpid(), signal.SIGINT))
    result = CliRunner().invoke(main, [command, trace], "continue")
    assert result.exit_code == 130 and f"interrupted at {trace}:" in result.stderr


@pytest.mark.parametrize(
    ("text", "flags", "code"),
    [
        (".gm int32_t g[16] = 0\n.core vector 0\ng[0] = 1", ["--pedantic"], "[stale-cache]"),
        (".core vector 0..4\nSYNCALL", ["--cores", "1"], "[deadlock]"),
    ],
)
def test_the_debugger_takes_the_conditions_of_a_run(tmp_path, text, flags, code):
    (tmp_path / "k.asm").write_text(f".product a2\n{text}\n")
    plain, strict = (
        CliRunner().invoke(main, ["debug", str(tmp_path / "k.asm"), *given], "continue") for given in ([], flags)
    )
    assert code in strict.output and code not in plain.output
