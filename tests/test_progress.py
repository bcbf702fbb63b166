"""Long work draws a bar on a terminal, on standard error alone, and leaves nothing of it behind."""

import os
import re
import signal
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from assembler import assemble
from cli import progress
from cli.main import main

LOOP = ".ub half x[4096] = 1\n.for i in 0..120000\nasc_duplicate x + 16 * (i % 2), 1, 16\n.end\n"
FLAT = ".ub half x[128] = 1\n" + "asc_duplicate_sync x, 1, 128\n" * 100


@pytest.fixture
def on_terminal(tmp_path, monkeypatch):
    """Calls a command with no delay before its bar. Returns its result, and each state of the terminal's line."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_REDRAW_SECONDS", 0)
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    start = progress.ProgressBar.__init__

    def start_on_terminal(bar):
        sys.stderr.isatty = lambda: True
        start(bar)

    monkeypatch.setattr(progress.ProgressBar, "__init__", start_on_terminal)
    (tmp_path / "loop.asm").write_text(LOOP)
    (tmp_path / "flat.asm").write_text(FLAT)
    np.save(tmp_path / "big.npy", np.zeros(1 << 21, np.uint8))

    def call(*arguments):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        return result, re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", result.stderr).split("\r")

    return call


@pytest.mark.parametrize(
    ("arguments", "stage"),
    [
        (["run", "flat.asm", "--json"], "running"),
        (["check", "loop.asm"], "checking a loop"),
        (["check", "flat.asm"], "assembling"),
        (["test", "flat.asm", "flat.asm"], "testing"),
        (["fmt", "--check", "flat.asm"], "formatting"),
        (["diff", "big.npy", "big.npy"], "comparing"),
    ],
)
def test_each_command_shows_its_work_and_wipes_the_bar(on_terminal, arguments, stage):
    result, states = on_terminal(*arguments)
    assert result.exit_code == 0 and "\r" not in result.stdout
    assert any(state.startswith(f"{stage} ") and "%" in state for state in states)
    assert result.stderr.endswith("\x1b[2K")  # erases the line


def test_a_short_command_does_not_import_rich(tmp_path):
    (tmp_path / "flat.asm").write_text(FLAT)
    script = "import atexit, sys, cli.main; atexit.register(lambda: print(*sys.modules)); cli.main.main()"
    output = subprocess.check_output([sys.executable, "-c", script, "run", tmp_path / "flat.asm"], text=True)
    assert "numpy" in output.split() and "rich" not in output.split()


def test_a_pipe_gets_no_bar(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    (tmp_path / "flat.asm").write_text(FLAT)
    assert CliRunner().invoke(main, ["run", str(tmp_path / "flat.asm")]).stderr == ""


def test_ctrl_c_before_the_run_says_how_far_assembling_was(on_terminal, monkeypatch):
    monkeypatch.setattr(assemble.Assembler, "finish", lambda self: os.kill(os.getpid(), signal.SIGINT))
    result, _ = on_terminal("run", "flat.asm")
    assert result.exit_code == 130 and "interrupted while assembling, at 100%" in result.stderr


def test_a_short_text_for_many_cores_shows_how_far_assembling_is(on_terminal, tmp_path):
    (tmp_path / "wide.asm").write_text(".core vector 0..100\n" + "asc_sync\n" * 100)
    _, states = on_terminal("check", "wide.asm")
    shares = [int(state.partition("%")[0][-3:]) for state in states if state.startswith("assembling")]
    assert shares == sorted(shares) and any(40 <= share <= 60 for share in shares)
