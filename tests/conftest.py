import gc
import os
import shutil

import pytest

from ascsim.recording.replaying import Replay

_FINDINGS = Replay.findings


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # or every full collection would walk through all the tests and declarations


def _findings_held_to_a_run(replay, expected):
    """Every recording of the tests that leaves its replay out must get the findings that the replay has."""
    found = _FINDINGS(replay, expected)
    assert list(map(str, found.findings)) == list(map(str, _FINDINGS(replay, None).findings))
    return found


@pytest.fixture(scope="session")
def compiler(tmp_path_factory):
    """Skips without a compiler, except in CI. All tests share a runtime, outside the user's own cache."""
    if not (os.environ.get("CI") or shutil.which("g++") or shutil.which("clang++")):
        pytest.skip("recording needs a C++ compiler")
    base = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"))
        patch.setattr(Replay, "findings", _findings_held_to_a_run)
        yield


@pytest.fixture
def runs_needed(compiler, monkeypatch):
    """For each recording of the test, whether its findings needed a replay."""
    needed, findings = [], Replay.findings
    monkeypatch.setattr(Replay, "findings", lambda self, known: needed.append(known is None) or findings(self, known))
    return needed
