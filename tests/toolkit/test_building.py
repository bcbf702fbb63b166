"""Builds the project beside this file once, and runs it in the ways that users do."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ascsim

ROOT = Path(__file__).parents[2]
ASCSIM = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r}); from cli.main import main; main()"]
OUTPUT = "4 4\n10 20\n"  # step() + 1 on both blocks; then the cube core's and the vector core's numbers


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def shell(folder, script, *options):
    return run(folder, *ASCSIM, "exec", *options, "--", "sh", "-c", script)


@pytest.fixture(scope="module")
def project(compiler, tmp_path_factory):
    if not shutil.which("cmake"):
        pytest.skip("it needs CMake")
    folder = shutil.copytree(Path(__file__).parent / "project", tmp_path_factory.mktemp("toolkit") / "a project")
    for script in ("cmake -B .", "make"):  # apart, so the toolkit must stay where it is
        done = shell(folder, script)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


def test_programs_at_once_each_keep_a_trace_and_their_findings(project):
    done = shell(project, "./demo fail > first & ./demo race > /dev/null; wait; cat first", "--json", "-o", "out")
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["command"]["status"]) == (1, False, 0)
    assert done.stderr.startswith(OUTPUT)
    racing, clean = sorted(report["programs"], key=lambda program: program["status"])
    assert (clean["ok"], clean["status"], clean["launches"], clean["findings"]) == (True, 3, 2, [])
    assert {Path(program["trace"]).name for program in (clean, racing)} == {"demo.asm", "demo-2.asm"}
    assert ascsim.run(clean["trace"])["out"][[0, 32]].tolist() == [10, 20]
    (finding,) = report["findings"]
    assert (finding["code"], finding["file"]) == ("race", racing["trace"])
    source = Path(finding["source"]["file"]).read_text().splitlines()
    assert source[finding["source"]["line"] - 1].endswith("// races")


def test_a_program_checks_itself_without_exec(project):
    done = run(project, "./demo", "race")
    assert (done.returncode, done.stdout) == (1, OUTPUT)
    assert "error[race]" in done.stderr
    assert "first.asc:15" in done.stderr


def test_an_edited_header_rebuilds_its_source_alone(project):
    later = time.time() + 100
    os.utime(project / "include" / "step.h", (later, later))
    run(project, "make", "-f", "CMakeFiles/first.dir/build.make", "CMakeFiles/first.dir/depend")
    planned = run(project, "make", "-n").stdout
    assert [name for name in ("first.asc", "twins.cpp", "launch.asc") if f'{name}" -o' in planned] == ["first.asc"]


def test_libraries_from_ctypes_keep_their_own_auto_sync(project):
    (project / "load.py").write_text(
        "import ctypes, os\n"
        "libraries = [ctypes.CDLL('./on.so'), ctypes.CDLL('./off.so')]\n"
        "os.remove('off.so')\n"
        "assert ctypes.CDLL('libascendcl.so').aclrtMalloc(ctypes.byref(ctypes.c_void_p()), 64, 0) == 0\n"
        "for library in libraries: library.run_chain()\n"
    )
    build = "bisheng -fPIC -shared -s -O2 -std=c++17 --npu-arch=dav-2201 -I/no/such tensors.asc -lruntime"
    script = f"{build} -o on.so && {build} --cce-auto-sync=off -o off.so && '{sys.executable}' load.py"
    report = json.loads(shell(project, script, "--json").stdout)
    (finding,) = report["findings"]
    lines = Path(finding["file"]).read_text().splitlines()
    launches = [number for number, line in enumerate(lines, 1) if line.startswith(".launch")]
    assert (report["command"]["status"], finding["code"], len(launches)) == (0, "race", 2)
    assert finding["line"] > launches[1]


def test_products_cannot_be_mixed(project):
    done = run(project, *ASCSIM, "cc", "--npu-arch=dav-3510", "-shared", "launch.asc", "./libtwins.so", "-o", "x.so")
    assert (done.returncode, (project / "x.so").exists()) == (1, False)
    assert "launch.asc is compiled for 950" in done.stderr
    done = shell(project, "./demo clean", "--product", "950")
    assert done.returncode == 1
    assert "is compiled for a2, and the program runs on 950" in done.stdout


def test_an_interrupt_keeps_the_trace_and_leaves_no_process(project):
    command = [*ASCSIM, "exec", "-o", "cut", "--", "sh", "-c", "./demo endless; sleep 100"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() + process.stdout.readline() == OUTPUT
        process.send_signal(signal.SIGTERM)  # a job in the background ignores SIGINT
        process.communicate(timeout=60)  # the pipes close only when all processes have ended
    assert process.returncode == 130
    assert ".launch twins" in (project / "cut" / "demo.asm").read_text()


def test_a_command_that_fails(compiler, tmp_path):
    late = shell(tmp_path, "sleep 100", "--timeout", "0.1")
    assert (late.returncode, late.stdout) == (1, "failed: the command was stopped: the time was up\n")
    missing = run(tmp_path, *ASCSIM, "exec", "--", "./missing")
    assert missing.returncode == 2
    assert "cannot run ./missing" in missing.stdout
    assert not list(tmp_path.iterdir())
