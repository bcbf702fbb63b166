"""Runs the manual: its traces, its Python, and its commands against the output and exit status that it shows.

A command must exit with 0, unless `$ echo $?` follows it with another status.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import passes

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(language):
    return [
        pytest.param(page, block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S))
    ]


@pytest.fixture
def in_checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "traces", tmp_path / "traces")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("FORCE_COLOR", raising=False)


@pytest.mark.parametrize(("page", "trace"), blocks("asm"))
def test_traces(page, trace):
    passes(trace)


@pytest.mark.parametrize(("page", "program"), blocks("python"))
def test_python(page, program, in_checkout):
    names = {}
    exec(program, names)
    for name, test in names.items():
        if name.startswith("test_"):
            test()


@pytest.mark.parametrize(("page", "transcript"), blocks("console"))
def test_commands(page, transcript, in_checkout, monkeypatch):
    if page.name == "hunt.md":
        monkeypatch.chdir("traces/hunt")
    if "ascsim record" in transcript and not (shutil.which("c++") or os.environ.get("CI")):
        pytest.skip("recording needs a C++ compiler")
    commands = re.findall(r"^\$ ascsim (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d+)\n)?", transcript, re.M)
    assert commands
    for command, output, status in commands:
        arguments = [sys.executable, "-c", "from cli.main import main; main()", *shlex.split(command)]
        done = subprocess.run(arguments, capture_output=True, text=True)
        assert (done.stdout, done.returncode) == (output, int(status or 0)), done.stderr


def anchors(page):
    text = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"
