"""A disk that fills up costs no earlier file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ascsim.files import Drafts


def run_with_room_for(size, folder, *arguments, stdout=subprocess.PIPE):
    (folder / "t.asm").write_text(".gm float z[100] = 1\n.print z\n")
    start = f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({size}, {size})); from cli.main import main; main()"
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-B", "-c", start, "run", "t.asm", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True)


def test_a_small_npy_that_is_cut_short_replaces_nothing(tmp_path):
    (tmp_path / "z.npy").write_text("old")
    done = run_with_room_for(300, tmp_path, "--save", "z=z.npy")
    assert (done.returncode, (tmp_path / "z.npy").read_text()) == (2, "old")
    assert sorted(os.listdir(tmp_path)) == ["t.asm", "z.npy"]


def test_output_that_does_not_fit_is_an_error(tmp_path):
    with (tmp_path / "log").open("w") as log:
        done = run_with_room_for(10, tmp_path, stdout=log)
    assert (done.returncode, done.stderr) == (2, "error[file]: cannot write the output: File too large\n")


def test_files_that_belong_together_are_replaced_together(tmp_path):
    (tmp_path / "data").write_text("old")
    with pytest.raises(OSError, match=r"cannot write .*trace"), Drafts() as drafts:
        for path in (tmp_path / "data", tmp_path / "missing" / "trace"):
            with drafts.of(path) as stream:
                stream.write(b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("data", "old")]
