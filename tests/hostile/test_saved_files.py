"""Files that were saved badly are named as such."""

import shutil

import pytest
from click.testing import CliRunner

from cli.main import main


def test_an_empty_trace_does_not_pass_for_a_kernel(tmp_path):
    (tmp_path / "empty.asm").touch()
    assert "nothing to run" in CliRunner().invoke(main, ["run", str(tmp_path / "empty.asm")]).output


@pytest.mark.skipif(not shutil.which("g++"), reason="needs a compiler")
def test_a_utf16_source_is_refused_by_name(tmp_path):
    (tmp_path / "k.asc").write_text("int main() {}", "utf-16")
    done = CliRunner().invoke(main, ["record", str(tmp_path / "k.asc"), "-o", str(tmp_path / "k.asm")])
    assert done.exit_code == 2
    assert "k.asc is UTF-16" in done.output
