import os
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from ascsim.testing import assert_matches

ROOT = Path(__file__).parent.parent.parent


def test_assert_matches():
    actual = np.array([1, 2, 3.25], ml_dtypes.bfloat16)
    assert_matches(actual, [1, 2, 3.25])
    assert_matches(actual, [1, 2, 3], atol=0.25)
    with pytest.raises(AssertionError, match=r"1 of 3 elements differs(?s:.*)0x4050"):
        assert_matches(actual, [1, 2, 3])
    with pytest.raises(AssertionError, match="3 elements"):
        assert_matches(actual, [1, 2])


def run_pytest(folder, *arguments):
    (folder / "good.asm").write_text(".gm float x[4]\n.expect x = 1  #~ undefined\n")
    (folder / "bad.asm").write_text(".gm float x[4] = 2\n.expect x = [2, 2, 2, 3]\n")
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "pytest", "-p", "ascsim.pytest_plugin", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout


def test_the_plugin_is_off_and_light_until_asked_for(tmp_path):
    (tmp_path / "test_light.py").write_text("import sys\ndef test(): assert 'numpy' not in sys.modules\n")
    assert "1 passed in" in run_pytest(tmp_path)


@pytest.mark.parametrize("arguments", [["--ascsim"], ["-o", "ascsim=true", "-p", "xdist.plugin", "-n", "2"]])
def test_the_plugin_fails_a_trace_with_its_diff(tmp_path, arguments):
    (tmp_path / "cli.py").write_text("raise ImportError('the project has a module of this name')")
    output = run_pytest(tmp_path, *arguments)
    assert "1 failed, 1 passed" in output and "error[mismatch]" in output and "0x40400000" in output
