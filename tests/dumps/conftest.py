import pytest

from ascsim.dumps import read_dump


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a dump, from a file of the given name."""

    def read(content, name="device.log"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dump(path)

    return read
