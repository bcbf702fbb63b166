import os
import shutil

import pytest


@pytest.fixture(scope="session")
def compiler(tmp_path_factory):
    """Skips without a compiler, except in CI. All tests share a runtime, outside the user's own cache."""
    if not (os.environ.get("CI") or shutil.which("g++") or shutil.which("clang++")):
        pytest.skip("recording needs a C++ compiler")
    base = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"))
        yield
